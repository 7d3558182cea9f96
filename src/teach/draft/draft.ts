// Drafts a flow from steps. record, do, save_flow and recording export all go through here.
import { invalidArguments } from '../../contract/errors.js';
import { mapStrings } from '../../contract/text.js';
import { literal } from '../../flow/file/template.js';
import type { NotationOptions } from '../../flow/rows/columns.js';
import { localeNamed } from '../../language/locale.js';
import { notationShownBy } from '../../language/value.js';
import { Templater } from './columns.js';
import { Commits } from './commit.js';
import { conversionOf, type SiteNotation } from './formats.js';
import { LineItems } from './lines.js';
import { outlineOf, type OutlinedStep } from './outline.js';
import { Asker, isOpen, NONE, YES, type Answers, type Question } from './questions.js';
import { oneRound } from './rounds.js';
import { cellIn, columnAnswer, columnNamed, firstCell, firstCells, isUnique, type Column, type Rows } from './rows.js';
import { splitSignIn } from './sign-in.js';
import { addressOpenedBy, byStage, fieldsOf, type DraftStep, type EnteredField } from './step.js';
import { tidy, withoutOverwritten } from './tidy.js';
import type { Tie } from './ties.js';
import { titleOf } from './title.js';
import { questionLine } from './wording.js';
import { flowText, listOf } from './write.js';

/** A job that has been tidied and tied to its columns. */
export interface DraftedJob {
  /** With their commits marked, and their values as they were entered. */
  steps: DraftStep[];
  /** The same steps with templates in place of values. */
  templated: DraftStep[];
  ties: Tie[];
  /** The column that identifies a record, if one is known or likely. */
  key?: string;
  rows: Rows;
  template(steps: DraftStep[]): DraftStep[];
  url(url: string): string;
  /** `secrets` and `doubts` are the draft's own collections, which `more` may add to. */
  secrets: Map<string, string>;
  doubts: string[];
}

export interface DraftOptions {
  /** The flow's title. */
  name: string;
  /** The rows, of which the first was entered, or a function that derives them. Without rows, values stay literal. */
  rows?: Rows | ((steps: DraftStep[]) => Rows);
  /** Notes from the caller about what it left out or is unsure of. */
  doubts?: string[];
  answers?: Answers;
  /** Set if the trial's check failed for the first row. `wasRead`: it found the record, but not as it was entered. */
  checkFailure?: { problem: string; wasRead: boolean };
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
  /** The number of records in the rows, and the values that the steps read for the first. */
  records: number;
  read: Record<string, string>;
  /** The index of the second record's first row, where records have lines. */
  secondRow?: number;
  /** The rows' notation of dates and numbers, where it was inferred from the entered values. */
  notation: NotationOptions;
  /** A commit was sent, and the site did not reject it. */
  entered: boolean;
}

const NO_ROWS: Rows = { columns: [], notation: {}, folders: [] };

/** The address that the steps start at, and the steps from there on. */
function fromStart(steps: DraftStep[]): [string, DraftStep[]] {
  const [first, ...rest] = steps as [DraftStep, ...DraftStep[]];
  const opened = rest.length > 0 ? addressOpenedBy(first) : undefined;
  return opened === undefined ? [first.url, steps] : [opened, rest];
}

function setupOf(setup: DraftStep[]): DraftStep[] {
  if (setup.length === 0) return [];
  const [url, steps] = fromStart(setup);
  const opening: DraftStep = { action: 'navigate', to: url, tab: (steps[0] as DraftStep).tab, url };
  return new Templater(NO_ROWS, {}, new Asker()).apply([opening, ...steps]);
}

/** The step that opens the flow's url is not written, so an HTTP sign-in that it met moves to a step that is. */
function keepHttpSignIn(done: DraftStep[], written: DraftStep[]): void {
  const httpSignIn = done.findLast((step) => step.httpSignIn)?.httpSignIn;
  const carrier = written.find((step) => step.httpSignIn) ?? written.find(({ dialog }) => !dialog);
  if (httpSignIn && carrier) carrier.httpSignIn ??= httpSignIn;
}

/** The names of the secrets that the steps use, each with the origin that it was entered on. */
function secretsIn(steps: DraftStep[]): [string, string][] {
  return steps.flatMap((step) => {
    const typed = fieldsOf(step).flatMap(({ secret }) => secret ?? []);
    const all = typed.map((secret): [string, string] => [secret, new URL(step.frameUrl ?? step.url).origin]);
    const { userSecret, secret, origin = '' } = step.httpSignIn ?? {};
    return [...all, ...[userSecret, secret].flatMap((name): [string, string][] => (name ? [[name, origin]] : []))];
  });
}

function withIds(step: DraftStep, index: number): DraftStep {
  const id = step.id ?? `step-${index + 1}`;
  if (step.action === 'type') return { ...step, id, field: { ...step.field, id: `${id}.1` } };
  if (step.action !== 'fill') return { ...step, id };
  return { ...step, id, fields: step.fields.map((field, at) => ({ ...field, id: `${id}.${at + 1}` })) };
}

/** Many sites declare English wherever they are used, so that language is ignored for the order of dates. */
function notationOfSite(steps: DraftStep[]): SiteNotation {
  const last = steps.findLast((step) => step.language);
  const language = last?.language && localeNamed(last.language);
  const typed = steps.flatMap(fieldsOf).flatMap(({ kind, values }) => (kind === 'text' ? values : []));
  const texts = [...typed, ...steps.flatMap(({ textBefore }) => textBefore?.split('\n') ?? [])];
  const byTyping = notationShownBy(typed);
  const byPages = notationShownBy(texts, language);
  return {
    language,
    decimal: byTyping.decimal ?? byPages.decimal ?? notationShownBy([], language).decimal,
    dateOrder: byTyping.dateOrder ?? (language?.startsWith('en') ? notationShownBy(texts) : byPages).dateOrder,
  };
}

/** Whether every cell is an email address or a code such as PO-700. Names and amounts may repeat by chance. */
const isIdentifier = ({ cells }: Column): boolean =>
  cells.length > 1 && cells.every((cell) => /^\S+@\S+$|^(?=.*\p{L})(?=.*\d)\S{3,}$/u.test(cell));

/** The columns that could be the flow's key, the likeliest first. */
function keysOf({ key, ties }: Templater, rows: Rows): Column[] {
  const typed = ties.all.filter(({ field, template }) => field.kind === 'text' && !template.includes('|'));
  const entered = typed.flatMap((tie) => rows.columns.filter(({ name }) => name === tie.column));
  const likely = [...(key ? [key] : []), ...entered.filter(isIdentifier), ...entered, ...ties.unused];
  return [...new Set(likely)].filter((column) => rows.columns.includes(column) && isUnique(column));
}

/** Assumes a key only for new records: several rows may rightly update the same existing one. */
function keyQuestion(keys: Column[], { makesRecords, ties }: Templater): Question {
  const sure = keys.find((column) => makesRecords && isIdentifier(column) && ties.used.has(column));
  const answers = [...keys.map(columnAnswer), NONE];
  return { id: 'key', kind: 'key_column', answers, assumed: sure ? columnAnswer(sure) : NONE };
}

function withoutChecks({ check: _, sites, ...rest }: Record<string, unknown>): Record<string, unknown> {
  const each = Object.entries((sites ?? {}) as Record<string, Record<string, unknown>>);
  return { ...rest, sites: sites && Object.fromEntries(each.map(([name, site]) => [name, withoutChecks(site)])) };
}

/**
 * Asks whether to keep a check that failed. If it found no record the default is no, as every row would be in doubt.
 */
function keepsCheck({ checkFailure }: DraftOptions, asker: Asker, doubts: string[]): boolean {
  if (!checkFailure) return true;
  const { problem, wasRead } = checkFailure;
  const answers = wasRead ? [YES, NONE] : [NONE, YES];
  const keeps = asker.ask({ id: 'check', kind: 'keep_check', problem, answers, assumed: answers[0] })?.kind === 'yes';
  const doubt = keeps ? 'The check did not pass' : 'The flow has no check, as it did not work';
  doubts.push(`${doubt} for the first row: ${problem}`);
  return keeps;
}

/** Drafts the `setup` and `signed_out` of a further site. */
export function draftSignIn(
  steps: DraftStep[],
  cells: string[],
): { keys: Record<string, unknown>; secrets: [string, string][] } {
  const signIn = splitSignIn(tidy(steps), cells);
  const setup = setupOf(signIn.setup);
  const keys = {
    signed_out: mapStrings(signIn.signedOut, literal),
    setup: setup.length > 0 ? listOf(setup) : undefined,
  };
  return { keys, secrets: secretsIn(setup) };
}

/** Reduces what was done to the sign-in, and the steps of one record from the address where they start. */
function jobIn(done: DraftStep[], rows: Rows, asker: Asker, doubts: string[]) {
  const isKept = ({ id = '' }: DraftStep): boolean => asker.answers[id]?.kind !== 'none';
  const tidied = byStage(done).flatMap(tidy).filter(isKept);
  if (!tidied.some(({ action }) => action !== 'navigate' && action !== 'expect')) {
    throw invalidArguments(
      'Nothing was done on a page or in an app, so there is no flow to write.',
      'Do the job once first.',
    );
  }
  const signIn = splitSignIn(tidied, firstCells(rows));
  const site = notationOfSite(signIn.steps);
  const isFromRow = (field: EnteredField): boolean =>
    rows.columns.some((column) => conversionOf(field, cellIn(rows, column), site));
  const { steps: folded, groupBy } = new LineItems(rows, site, asker, doubts).fold(signIn.steps);
  const stages = byStage(withoutOverwritten(folded.filter(isKept), isFromRow));
  const [url, job] = fromStart(stages.flatMap((stage) => oneRound(stage, firstCells(rows), doubts)));
  return { signIn, site, groupBy, url, job };
}

/** The same steps, rows and answers always give the same draft. */
export function draftFlow(given: DraftStep[], options: DraftOptions): Draft {
  const asker = new Asker(options.answers);
  const doubts = [...(options.doubts ?? [])];
  const done = given.map(withIds);
  const known = typeof options.rows === 'object' ? options.rows : NO_ROWS;
  const { signIn, site, groupBy, url, job } = jobIn(done, known, asker, doubts);
  const rows = typeof options.rows === 'function' ? options.rows(job) : known;

  const read = Object.fromEntries(job.flatMap((step) => (step.action === 'read' ? [[step.as, step.value]] : [])));
  const cells = [...firstCells(rows), ...Object.values(read)];
  const marked = byStage(job).flatMap((stage, index) => new Commits(stage, cells, asker, doubts, index).mark());
  // A late banner whose answer the browser remembers is waited for in the setup, and not for each row.
  const banners = job.filter(({ timeoutMs, isRemembered }) => timeoutMs && isRemembered);
  const templater = new Templater(rows, site, asker);
  if (groupBy) templater.ties.use(groupBy);
  const steps = templater.apply(
    marked.map((step) => (banners.includes(step) ? { ...step, timeoutMs: undefined } : step)),
    url,
  );
  const start = templater.url(url);

  const keys = groupBy || rows.isListed || !marked.some(({ commit }) => commit) ? [] : keysOf(templater, rows);
  const whichKey = keyQuestion(keys, templater);
  const keyAnswer = asker.answers.key ?? whichKey.assumed;
  const key = keyAnswer?.kind === 'column' ? columnNamed(rows.columns, keyAnswer.column) : undefined;
  if (key) templater.ties.use(key);
  const jobStart = done.findIndex(({ id }) => id === job[0]?.id);
  if (rows.columns.length > 0) templater.askAboutRest([...done.slice(0, Math.max(0, jobStart)), ...marked]);
  if (keys.length > 0) asker.ask(whichKey);
  const questions = [...asker.questions];

  const setup = setupOf([...signIn.setup, ...banners]);
  for (const step of steps.filter(({ action, timeoutMs }) => action === 'ask' || timeoutMs))
    doubts.push(`Every row waits at ${titleOf(step)}. If the site needs it only once, move it to the setup.`);
  keepHttpSignIn(done, [...setup, ...steps]);
  const secrets = new Map(secretsIn([...setup, ...steps]));
  const more = options.more?.({
    steps: marked,
    templated: steps,
    ties: templater.ties.all,
    rows,
    secrets,
    doubts,
    key: (key ?? groupBy ?? keys[0])?.name,
    template: (others) => templater.apply(others),
    url: (address) => templater.url(address),
  });
  const hasCheck = keepsCheck(options, asker, doubts);
  questions.push(...asker.questions.filter(({ kind }) => kind === 'keep_check'));
  const open = questions.filter(isOpen);
  const { locale, ...notation } = templater.ties.notation;
  const top = {
    questions: open.length > 0 ? open.map(questionLine) : undefined,
    key: key?.name,
    group_by: groupBy?.name,
    locale,
  };
  const parts = { name: options.name, url: start, top, setup, signedOut: mapStrings(signIn.signedOut, literal), steps };
  return {
    yaml: flowText({ ...parts, more: hasCheck || !more ? more : withoutChecks(more) }, doubts),
    steps: [...outlineOf(setup, 'setup'), ...outlineOf(steps, 'row')],
    questions: [...open, ...questions.filter((question) => !isOpen(question))],
    doubts,
    rows,
    secrets,
    files: job.flatMap((step) => (step.action === 'upload' ? step.files : [])),
    records: groupBy ? new Set(groupBy.cells).size : (rows.columns[0]?.cells.length ?? 0),
    secondRow: groupBy?.cells.findIndex((cell) => cell !== firstCell(groupBy)),
    read,
    notation,
    entered: marked.some(({ commit, rejected }) => commit && !rejected),
  };
}
