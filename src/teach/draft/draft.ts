// The one way from steps to a flow, for record, do, save_flow and recording export.
import { invalidArguments } from '../../contract/errors.js';
import { mapStrings, quote } from '../../contract/text.js';
import type { NotationOptions } from '../../flow/rows/columns.js';
import { literal } from '../../flow/file/template.js';
import { Templater, type Rows, type Tie } from './columns.js';
import { withCommits } from './commit.js';
import { outlineOf, type OutlinedStep } from './outline.js';
import type { Answers, Question } from './questions.js';
import { oneRound } from './rounds.js';
import { splitSignIn } from './sign-in.js';
import { fieldsOf, type DraftStep } from './step.js';
import { tidy } from './tidy.js';
import { titleOf } from './title.js';
import { flowText } from './write.js';

/** A job that has been tidied and tied to its columns. */
export interface DraftedJob {
  /** With their commits marked, and their values as they were entered. */
  steps: DraftStep[];
  ties: Tie[];
  /** The column that tells one record from another, if one is known or likely. */
  key?: string;
  rows: Rows;
  template(steps: DraftStep[]): DraftStep[];
  url(url: string): string;
}

export interface DraftOptions {
  /** The flow's title. */
  name: string;
  /** The rows whose first was entered, or a way to make them from the steps of a row. Without it, values stay. */
  rows?: Rows | ((steps: DraftStep[]) => Rows);
  /** What the caller left out, or is unsure of. */
  doubts?: string[];
  answers?: Answers;
  /** Gives further keys of the flow, such as its check. */
  more?: (job: DraftedJob) => Record<string, unknown>;
}

export interface Draft {
  yaml: string;
  steps: OutlinedStep[];
  /** Those that have no answer yet. The flow won't run while one of them is open. */
  questions: Question[];
  /** What a person should check. The flow starts with the same, as a comment. */
  doubts: string[];
  rows: Rows;
  /** The secrets that it names, each with the origin that it was entered on. */
  secrets: Map<string, string>;
  /** The files that were uploaded. */
  files: string[];
  /** How the rows write dates and numbers, where only the entered values showed it. */
  notation: NotationOptions;
  /** A commit was sent, and the site did not reject it. */
  entered: boolean;
}

const NO_ROWS: Rows = { columns: [], notation: {}, folders: [] };

const firstCells = ({ columns }: Rows): string[] => columns.map(({ cells }) => cells[0] ?? '');

/** The address that the steps start at, and the steps from there on. */
function fromStart(steps: DraftStep[]): [string, DraftStep[]] {
  const [first, ...rest] = steps as [DraftStep, ...DraftStep[]];
  const opensIt = first.action === 'navigate' && typeof first.to === 'string' && rest.length > 0;
  return opensIt ? [first.to as string, rest] : [first.url, steps];
}

function setupOf(setup: DraftStep[]): DraftStep[] {
  if (setup.length === 0) return [];
  const [url, steps] = fromStart(setup);
  const opening: DraftStep = { action: 'navigate', to: url, tab: (steps[0] as DraftStep).tab, url };
  return new Templater(NO_ROWS, []).apply([opening, ...steps]);
}

/** An HTTP sign-in that any step names also answers for the flow's url, whose own step is not written. */
function keepHttpSignIn(done: DraftStep[], written: DraftStep[]): void {
  const httpSignIn = done.findLast((step) => step.httpSignIn)?.httpSignIn;
  const carrier = written.find((step) => step.httpSignIn) ?? written.find(({ dialog }) => !dialog);
  if (httpSignIn && carrier) carrier.httpSignIn ??= httpSignIn;
}

/** Each with the origin that it was entered on. */
function secretsIn(steps: DraftStep[]): [string, string][] {
  return steps.flatMap((step) => {
    const typed = fieldsOf(step).flatMap(({ secret }) => secret ?? []);
    const all = typed.map((secret): [string, string] => [secret, new URL(step.frameUrl ?? step.url).origin]);
    return step.httpSignIn ? [...all, [step.httpSignIn.secret, step.httpSignIn.origin]] : all;
  });
}

function withIds(step: DraftStep, index: number): DraftStep {
  const id = step.id ?? `step-${index + 1}`;
  if (step.action === 'type') return { ...step, id, field: { ...step.field, id: `${id}.1` } };
  if (step.action !== 'fill') return { ...step, id };
  return { ...step, id, fields: step.fields.map((field, at) => ({ ...field, id: `${id}.${at + 1}` })) };
}

export function draftFlow(given: DraftStep[], options: DraftOptions): Draft {
  const done = given.map(withIds);
  const tidied = tidy(done);
  if (!tidied.some(({ action }) => action !== 'navigate' && action !== 'expect')) {
    throw invalidArguments('Nothing was done on a page, so there is no flow to write.', 'Do the job once first.');
  }
  const doubts = [...(options.doubts ?? [])];
  const signIn = splitSignIn(tidied);
  const known = typeof options.rows === 'object' ? firstCells(options.rows) : [];
  const [url, job] = fromStart(oneRound(signIn.steps, known, doubts));
  const rows = (typeof options.rows === 'function' ? options.rows(job) : options.rows) ?? NO_ROWS;

  const templater = new Templater(rows, doubts);
  const marked = withCommits(job, firstCells(rows), doubts);
  // A banner that comes once is waited for once.
  const banners = job.filter(({ timeoutMs, isRemembered }) => timeoutMs && isRemembered);
  const steps = templater.apply(
    marked.map((step) => (banners.includes(step) ? { ...step, timeoutMs: undefined } : step)),
  );
  const parts = {
    name: options.name,
    url: templater.url(url),
    setup: setupOf([...signIn.setup, ...banners]),
    signedOut: mapStrings(signIn.signedOut, literal),
    steps,
    more: options.more?.({
      steps: marked,
      ties: templater.ties,
      rows,
      template: (others) => templater.apply(others),
      url: (address) => templater.url(address),
    }),
  };
  if (templater.unused.length > 0) doubts.push(`No step uses the column ${templater.unused.map(quote).join(', ')}.`);
  for (const step of steps.filter(({ action, timeoutMs }) => action === 'ask' || timeoutMs))
    doubts.push(`Every row waits at ${titleOf(step)}. If the site needs it only once, move it to the setup.`);
  const written = [...parts.setup, ...steps];
  keepHttpSignIn(done, written);
  return {
    yaml: flowText(parts, doubts),
    steps: [...outlineOf(parts.setup, 'setup'), ...outlineOf(steps, 'row')],
    questions: [],
    doubts,
    rows,
    secrets: new Map(secretsIn(written)),
    files: job.flatMap((step) => (step.action === 'upload' ? step.files : [])),
    notation: templater.notation,
    entered: marked.some(({ commit, rejected }) => commit && !rejected),
  };
}
