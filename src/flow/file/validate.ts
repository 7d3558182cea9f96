// What the schema cannot see: templates, the order of steps, and which names the rows must supply.
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import { namesIn } from '../check/shape.js';
import {
  columnKey,
  MAIN_SITE,
  type Check,
  type ColumnUse,
  type Flow,
  type Mistake,
  type Site,
  type Step,
} from './flow.js';
import { stageMistakes } from './app-steps.js';
import type { ActionName } from './schema.js';
import { BUILT_IN_NAMES, checkUrlTemplate, placeholdersOf } from './template.js';
import { checkedStage, splitStages, type StageSteps } from './stages.js';
import { allSteps, beginsStage, confirmationsIn, hasCommit } from './tree.js';

type Path = readonly PropertyKey[];
type WrittenFlow = Pick<Flow, 'url' | 'setup' | 'steps' | 'key' | 'groupBy' | 'rows' | 'check' | 'sites'>;

const CAN_COMMIT: ActionName[] = [
  'click',
  'double_click',
  'press',
  'navigate',
  'upload',
  'fill',
  'type',
  'download',
  'menu',
  'paste',
];
const NEVER_OPTIONAL: ActionName[] = [
  'navigate',
  'expect',
  'ask',
  'tab',
  'if',
  'each',
  'lines',
  'pdf',
  'screenshot',
  'fail',
  'site',
  'app',
];
const IN_CHECK: ActionName[] = [
  'navigate',
  'fill',
  'type',
  'click',
  'double_click',
  'hover',
  'press',
  'expect',
  'if',
  'tab',
];
/** Options that only some steps take. */
const ONLY_WITH: Partial<Record<keyof Step, ActionName[]>> = {
  then: ['if'],
  else: ['if'],
  add: ['lines'],
  rejected: ['expect'],
  until: ['ask'],
  free_text: ['fill', 'lines'],
  empty: ['fill', 'type', 'upload', 'lines'],
};
export const RESERVED_COLUMNS = ['status', 'error'];

/** The path below the keys of a site, which the main site has at the top of the file. */
const inSite = (where: Path): Path => (where[0] === 'sites' ? where.slice(2) : where);

/** Each text in a value, keys too, with its path. */
function* textsIn(value: unknown, where: Path): Generator<[string, Path]> {
  if (typeof value === 'string') yield [value, where];
  if (typeof value !== 'object' || value === null) return;
  for (const [key, item] of Object.entries(value)) {
    const inner = [...where, Array.isArray(value) ? Number(key) : key];
    yield [key, inner];
    yield* textsIn(item, inner);
  }
}

function optionMistake(step: Step): string | undefined {
  const { action } = step;
  if (step.optional && NEVER_OPTIONAL.includes(action)) return `${action} cannot be optional.`;
  const stray = Object.entries(ONLY_WITH).find(([option, actions]) => option in step && !actions.includes(action));
  if (stray) return `${stray[0]} goes with ${stray[1].join(', ')}, not with ${action}.`;
  if (action === 'if' && !step.then && !step.else) return 'if needs a then, an else, or both.';
  if ((action === 'if' || action === 'each') && (step.within ?? step.dialog)) {
    return `${action} takes no within or dialog. Give them to the steps inside it.`;
  }
  if (action === 'read' && RESERVED_COLUMNS.includes(columnKey(step.argument.as))) {
    return `results.csv has a column ${quote(step.argument.as)} of its own. Read it as another name.`;
  }
  return undefined;
}

function commitMistake(step: Step, later: Step[], where: Path): string | undefined {
  if (inSite(where)[0] === 'setup') return 'setup runs again in each browser, so it cannot commit.';
  if (!CAN_COMMIT.includes(step.action)) return `${step.action} cannot commit. These can: ${CAN_COMMIT.join(', ')}.`;
  if (step.optional) return 'A commit cannot be optional.';
  if (confirmationsIn(later).length > 0) return undefined;
  const place = where.includes('each') ? ' inside the each' : '';
  return `A commit needs an expect after it${place}, such as "- expect: { text: Saved }", or no row could be known to be done.`;
}

class Validator {
  readonly columns: ColumnUse[] = [];
  readonly reads = new Map<string, string>();
  readonly mistakes: Mistake[] = [];
  private readonly confirmations = new Set<Step>();

  constructor(private readonly lineOf: (where: Path) => number) {}

  flow(flow: WrittenFlow): void {
    const { steps, key = [], groupBy, rows, sites = {} } = flow;
    if (Object.hasOwn(sites, MAIN_SITE))
      this.mistake(['sites', MAIN_SITE], `${MAIN_SITE} is the site of the flow's own url. Give this one another name.`);
    const all = new Map<string, [Site, Path]>([[MAIN_SITE, [flow, []]]]);
    for (const [name, site] of Object.entries(sites)) all.set(name, [site, ['sites', name]]);
    this.url(flow, []);
    if (rows && this.columns.length > 0)
      this.mistake(['url'], 'The rows come from the list at url, so url cannot use a column.');
    for (const name of key) this.columns.push({ name, line: this.lineOf(['key']), ...(groupBy && { perLine: true }) });
    if (groupBy) this.columns.push({ name: groupBy, line: this.lineOf(['group_by']) });
    for (const [{ setup }, where] of all.values()) this.steps(setup, [...where, 'setup'], []);
    for (const { action, commit, line } of allSteps(rows?.steps ?? [])) {
      if (commit ?? (action === 'tab' || !IN_CHECK.includes(action)))
        this.mistakes.push({
          line,
          message: `The steps to a list only look, so they cannot ${commit ? 'commit' : action}.`,
        });
    }
    if (!hasCommit(rows?.steps ?? [])) this.steps(rows?.steps ?? [], ['rows', 'steps'], []);

    const stages = splitStages(steps);
    this.mistakes.push(...stageMistakes(stages));
    for (const stage of stages) {
      const { opening } = stage;
      const start = opening ? steps.indexOf(opening) : -1;
      const [site, where = []] = all.get(stage.site ?? '') ?? [];
      if (opening) this.steps([opening], ['steps'], [], start);
      if (stage.site !== undefined && !site) {
        this.mistake(
          ['steps', start],
          `There is no site ${quote(stage.site)}. The sites are: ${[...all.keys()].join(', ')}.`,
        );
      }
      if (site && site !== flow) this.url(site, where);
      const readBefore = new Set(this.reads.keys());
      this.steps(stage.steps, ['steps'], [], start + 1);
      if (site?.check && checkedStage(stages, stage.site) === stage)
        this.check(site.check, [...where, 'check'], site.check.url === site.url ? stage : undefined, readBefore);
    }
    for (const [name, [{ check }, where]] of all) {
      if (checkedStage(stages, name)) continue;
      if (name !== MAIN_SITE) this.mistake(where, `No step goes to this site. Add "- site: ${name}".`);
      else if (check)
        this.mistake(['check'], 'This check is about the site of url, which no step uses. Move it to its site.');
    }
  }

  private url({ url, setup }: Site, where: Path): void {
    this.template(url, [...where, 'url']);
    this.attempt([...where, 'url'], () => {
      checkUrlTemplate(url);
      const dependsOnRow = namesIn(url).some((name) => !BUILT_IN_NAMES.includes(name));
      if (dependsOnRow && setup[0] && setup[0].action !== 'navigate')
        this.mistake([...where, 'setup', 0], 'The url depends on the row, so setup must start with navigate.');
    });
  }

  /** `samePage`: the stage that it follows, if that starts from the check's page. `readBefore`: by earlier steps. */
  private check(
    { steps, ...keys }: Check,
    where: Path,
    samePage: StageSteps | undefined,
    readBefore: Set<string>,
  ): void {
    const commits = allSteps(samePage?.steps ?? []).filter(({ commit }) => commit);
    for (const [text, at] of textsIn(keys, where)) this.template(text, at);
    this.attempt([...where, 'url'], () => checkUrlTemplate(keys.url, 'http://flow.invalid/'));
    const needsFind = (['open', 'pages', 'next'] as const).find((key) => keys[key] && !keys.find);
    if (needsFind) this.mistake([...where, needsFind], `${needsFind} is about a list, so it needs find.`);
    for (const { action, argument, commit, line } of allSteps(steps)) {
      const isCommit =
        commit ?? commits.some((one) => one.action === action && isDeepStrictEqual(one.argument, argument));
      if (isCommit) this.mistakes.push({ line, message: 'A check only looks, so it cannot commit.' });
      else if (!IN_CHECK.includes(action))
        this.mistakes.push({ line, message: `A check cannot ${action}. Its steps are: ${IN_CHECK.join(', ')}.` });
    }
    if (!hasCommit(steps)) this.steps(steps, [...where, 'steps'], []);
    if (!keys.skip_existing || this.mistakes.length > 0) return;
    const read = namesIn([keys.url, steps, keys.find]).find(
      (name) => this.reads.has(columnKey(name)) && !readBefore.has(columnKey(name)),
    );
    if (read) this.mistake([...where, 'skip_existing'], `Before a row is entered, {{${read}}} has not been read.`);
  }

  /** `after`: the steps that follow the list. `first`: the index of its first step at `path`. */
  private steps(list: Step[], path: Path, after: Step[], first = 0): void {
    for (const [index, step] of list.entries()) {
      const where = [...path, first + index];
      const later = [...list.slice(index + 1), ...after];
      const { action, argument, then = [], else: otherwise = [], ...options } = step;
      const own = action === 'each' ? options : { ...options, [action]: argument };
      for (const [text, at] of textsIn(own, where)) this.template(text, at);
      if (action === 'navigate' && typeof argument === 'string') {
        this.attempt(where, () => checkUrlTemplate(argument, 'http://flow.invalid/'));
      }
      this.mistake(where, optionMistake(step) ?? (step.commit ? commitMistake(step, later, where) : undefined));
      if (step.commit) for (const expect of confirmationsIn(later)) this.confirmations.add(expect);
      if (action === 'expect' && step.rejected && !this.confirmations.has(step)) {
        this.mistake(where, 'rejected goes on the first expect after a commit.');
      }
      if (beginsStage(step) && (path.length > 1 || path[0] !== 'steps')) {
        const advice = 'To leave its stage out for some rows, give it a when.';
        this.mistake(where, `${action} begins a stage, so it stands among the flow's own steps. ${advice}`);
      }
      if (action === 'read') this.reads.set(columnKey(argument.as), argument.as);
      if (action === 'each') {
        if (path.includes('each')) this.mistake(where, 'An each cannot be inside another.');
        this.steps(argument, [...where, 'each'], []);
      }
      this.steps(then, [...where, 'then'], later);
      this.steps(otherwise, [...where, 'else'], later);
    }
  }

  private template(template: string, where: Path): void {
    const isIn = (...actions: string[]): boolean =>
      where.some((part, index) => actions.includes(String(part)) && typeof where[index - 1] === 'number');
    const perLine = isIn('each', 'lines') || (inSite(where)[0] === 'check' && inSite(where)[1] === 'lines');
    this.attempt(where, () => {
      for (const { name } of placeholdersOf(template)) {
        if (name === '$line' && !perLine) throw new Error('{{$line}} counts only inside each and lines.');
        if (
          name === '$ext' &&
          !(isIn('download') ? where.at(-1) === 'as' : isIn('upload') && where.includes('files'))
        ) {
          throw new Error('{{$ext}} is known only in the name of a download, and of its upload.');
        }
        if (this.reads.has(columnKey(name)) || BUILT_IN_NAMES.includes(name)) continue;
        if (inSite(where)[0] === 'setup') throw new Error(`setup runs before the rows, so it cannot use {{${name}}}.`);
        if (where[0] === 'rows') throw new Error(`These steps lead to the rows, so they cannot use {{${name}}}.`);
        this.columns.push({ name, line: this.lineOf(where), ...(perLine && { perLine }) });
      }
    });
  }

  private attempt(where: Path, check: () => void): void {
    try {
      check();
    } catch (error) {
      this.mistake(where, messageOf(error));
    }
  }

  private mistake(where: Path, message: string | undefined): void {
    if (message) this.mistakes.push({ line: this.lineOf(where), message });
  }
}

export function validateFlow(
  flow: WrittenFlow,
  lineOf: (where: Path) => number,
): { columns: ColumnUse[]; reads: string[]; mistakes: Mistake[] } {
  const validator = new Validator(lineOf);
  validator.flow(flow);
  return { columns: validator.columns, reads: [...validator.reads.values()], mistakes: validator.mistakes };
}
