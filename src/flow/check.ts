import { messageOf } from '../contract/errors.js';
import { quote } from '../contract/text.js';
import { columnKey, type ColumnUse, type Flow, type Mistake, type Step } from './flow.js';
import type { ActionName } from './schema.js';
import { BUILT_IN_NAMES, checkUrlTemplate, placeholdersOf } from './template.js';

type Path = readonly PropertyKey[];

const CAN_COMMIT: ActionName[] = ['click', 'double_click', 'press', 'navigate', 'upload', 'fill', 'type', 'download'];
const NEVER_OPTIONAL: ActionName[] = ['navigate', 'expect', 'tab'];
export const OUTCOME_COLUMNS = ['status', 'error'];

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

/** Whether this step is sure to run, and so can prove that a commit went through. */
export function confirms(step: Step): step is Extract<Step, { action: 'expect' }> {
  return step.action === 'expect' && step.when === undefined;
}

function stepMistake(step: Step, later: Step[], inSetup: boolean): string | undefined {
  if (step.optional && NEVER_OPTIONAL.includes(step.action)) return `${step.action} cannot be optional.`;
  if (step.action === 'read' && OUTCOME_COLUMNS.includes(columnKey(step.argument.as))) {
    return `results.csv has a column ${quote(step.argument.as)} of its own. Read it as another name.`;
  }
  if (!step.commit) return undefined;
  if (inSetup) return 'setup runs again in each browser, so it cannot commit.';
  if (!CAN_COMMIT.includes(step.action)) return `${step.action} cannot commit. These can: ${CAN_COMMIT.join(', ')}.`;
  if (step.optional) return 'A commit cannot be optional.';
  const next = later.find((other) => other.commit || confirms(other));
  if (next && !next.commit) return undefined;
  return 'A commit needs an expect after it, such as "- expect: { text: Saved }", or no row could be known to be done.';
}

/** What the schema cannot see: templates, the order of steps, and which names the rows must supply. */
export function checkFlow(
  flow: Pick<Flow, 'url' | 'setup' | 'steps'>,
  lineOf: (where: Path) => number,
): { columns: ColumnUse[]; reads: string[]; mistakes: Mistake[] } {
  const columns: ColumnUse[] = [];
  const reads = new Map<string, string>();
  const mistakes: Mistake[] = [];

  const attempt = (where: Path, check: () => void): void => {
    try {
      check();
    } catch (error) {
      mistakes.push({ line: lineOf(where), message: messageOf(error) });
    }
  };
  const noteNames = (template: string, where: Path): void =>
    attempt(where, () => {
      for (const { name } of placeholdersOf(template)) {
        if (reads.has(columnKey(name)) || BUILT_IN_NAMES.includes(name)) continue;
        if (where[0] === 'setup') throw new Error(`setup runs before the rows, so it cannot use {{${name}}}.`);
        columns.push({ name, line: lineOf(where) });
      }
    });

  noteNames(flow.url, ['url']);
  attempt(['url'], () => checkUrlTemplate(flow.url));
  if (columns.length > 0 && flow.setup[0] && flow.setup[0].action !== 'navigate') {
    mistakes.push({
      line: flow.setup[0].line,
      message: 'The url depends on the row, so setup must start with navigate.',
    });
  }
  for (const list of ['setup', 'steps'] as const) {
    flow[list].forEach((step, index) => {
      const { action, argument, ...options } = step;
      for (const [text, where] of textsIn({ ...options, [action]: argument }, [list, index])) noteNames(text, where);
      if (action === 'navigate' && typeof argument === 'string') {
        attempt([list, index], () => checkUrlTemplate(argument, 'http://flow.invalid/'));
      }
      const message = stepMistake(step, flow[list].slice(index + 1), list === 'setup');
      if (message) mistakes.push({ line: step.line, message });
      if (action === 'read') reads.set(columnKey(argument.as), argument.as);
    });
  }
  return { columns, reads: [...reads.values()], mistakes };
}
