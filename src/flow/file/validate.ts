// What the schema cannot see: templates, the order of steps, and which names the rows must supply.
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import { namesIn } from '../check/shape.js';
import { columnKey, type Check, type ColumnUse, type Flow, type Mistake, type Step } from './flow.js';
import type { ActionName } from './schema.js';
import { BUILT_IN_NAMES, checkUrlTemplate, placeholdersOf } from './template.js';
import { allSteps, confirmationsIn, hasCommit } from './tree.js';

type Path = readonly PropertyKey[];
type WrittenFlow = Pick<Flow, 'url' | 'setup' | 'steps' | 'key' | 'groupBy' | 'rows' | 'check'>;

const CAN_COMMIT: ActionName[] = ['click', 'double_click', 'press', 'navigate', 'upload', 'fill', 'type', 'download'];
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
const RESERVED_COLUMNS = ['status', 'error'];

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
  if (where[0] === 'setup') return 'setup runs again in each browser, so it cannot commit.';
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

  flow({ url, setup, steps, key = [], groupBy, rows, check }: WrittenFlow): void {
    this.template(url, ['url']);
    this.attempt(['url'], () => checkUrlTemplate(url));
    const dependsOnRow = this.columns.length > 0;
    if (dependsOnRow && setup[0] && setup[0].action !== 'navigate') {
      this.mistake(['setup', 0], 'The url depends on the row, so setup must start with navigate.');
    }
    if (dependsOnRow && rows) this.mistake(['url'], 'The rows come from the list at url, so url cannot use a column.');
    for (const name of key) this.columns.push({ name, line: this.lineOf(['key']), ...(groupBy && { perLine: true }) });
    if (groupBy) this.columns.push({ name: groupBy, line: this.lineOf(['group_by']) });
    this.steps(setup, ['setup'], []);
    const readInSetup = new Set(this.reads.keys());
    this.steps(steps, ['steps'], []);
    if (!check) return;
    const commits = check.url === url ? allSteps(steps).filter(({ commit }) => commit) : [];
    this.check(check, commits);
    if (this.mistakes.length > 0) return;
    const read = namesIn([check.url, check.steps, check.find]).find(
      (name) => this.reads.has(columnKey(name)) && !readInSetup.has(columnKey(name)),
    );
    if (check.skip_existing && read) {
      this.mistake(['check', 'skip_existing'], `Before a row is entered, {{${read}}} has not been read.`);
    }
  }

  /** `commits`: those of the flow that start from the check's page. */
  private check({ steps, ...keys }: Check, commits: Step[]): void {
    for (const [text, at] of textsIn(keys, ['check'])) this.template(text, at);
    this.attempt(['check', 'url'], () => checkUrlTemplate(keys.url, 'http://flow.invalid/'));
    const needsFind = (['open', 'pages', 'next'] as const).find((key) => keys[key] && !keys.find);
    if (needsFind) this.mistake(['check', needsFind], `${needsFind} is about a list, so it needs find.`);
    for (const { action, argument, commit, line } of allSteps(steps)) {
      const isCommit =
        commit ?? commits.some((one) => one.action === action && isDeepStrictEqual(one.argument, argument));
      if (isCommit) this.mistakes.push({ line, message: 'A check only looks, so it cannot commit.' });
      else if (!IN_CHECK.includes(action))
        this.mistakes.push({ line, message: `A check cannot ${action}. Its steps are: ${IN_CHECK.join(', ')}.` });
    }
    if (!hasCommit(steps)) this.steps(steps, ['check', 'steps'], []);
  }

  /** `after`: the steps that follow the list. */
  private steps(list: Step[], path: Path, after: Step[]): void {
    for (const [index, step] of list.entries()) {
      const where = [...path, index];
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
    const perLine = isIn('each', 'lines') || (where[0] === 'check' && where[1] === 'lines');
    this.attempt(where, () => {
      for (const { name } of placeholdersOf(template)) {
        if (name === '$line' && !perLine) throw new Error('{{$line}} counts only inside each and lines.');
        if (name === '$ext' && !(isIn('download') && where.at(-1) === 'as')) {
          throw new Error('{{$ext}} is known only in the name of a download.');
        }
        if (this.reads.has(columnKey(name)) || BUILT_IN_NAMES.includes(name)) continue;
        if (where[0] === 'setup') throw new Error(`setup runs before the rows, so it cannot use {{${name}}}.`);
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
