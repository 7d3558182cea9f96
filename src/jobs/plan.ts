// What a run is to do, for each way in which a job gets its rows.
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { TableBuilder, type Row, type Table } from '../documents/sheets/table.js';
import { reachedCommit } from '../flow/journal/journal.js';
import type { RunState } from '../flow/journal/run-state.js';
import { isRetryFile } from '../flow/rows/changed-rows.js';
import { readDocuments } from '../flow/rows/documents.js';
import { identityOf, JobList } from '../flow/rows/jobs.js';
import { wantedBy } from '../flow/rows/read.js';
import type { RunOptions } from '../flow/run.js';
import type { Client } from '../tools/client.js';
import { stampOf } from './arrivals.js';
import type { Job } from './job.js';
import { ID_COLUMN, type Entry } from './ledger.js';
import { errorOf, JobError } from './problem.js';
import { layoutOf, newRowId } from './recognise.js';
import { isOwnRow, type Sheet } from './sheet.js';
import type { RowAction, Trigger } from './views.js';

/** What a person has decided in the inbox. */
export interface Settlement {
  entry: Entry;
  action: Exclude<RowAction, 'dismiss'>;
  cells: string[][];
}

export interface RunRequest {
  trigger: Trigger;
  file?: string;
  /** Only the first row that is new and has no fault. */
  trial?: boolean;
  /** The file's size and time when it was found to be complete. */
  stamp?: string;
  /** Of a flow with no rows: the id under which a run that was cut off had begun. */
  row?: string;
  /** Rows from the inbox, to run in place of a file. They all came from one file. */
  settlements?: Settlement[];
}

export interface RunPlan {
  file?: string;
  sheet?: Sheet;
  /** There is no row to enter or to look for, so no browser starts and the journal does not grow. */
  isIdle?: boolean;
  options: Partial<RunOptions>;
  /** A run that only notes settlements, before this one. */
  before?: Partial<RunOptions>;
  /** Called once the journal is open, before any row is entered. */
  prepare?(state: RunState): void;
  /** Whether the run is to enter this row. */
  takes(state: RunState, index: number): boolean;
  /** Whether the row is left out of the run's counts. */
  isSkipped?(state: RunState, index: number): boolean;
}

const indexesOf = (state: RunState): number[] => Array.from({ length: state.jobs.length }, (_, index) => index);

/** A run takes a file named like its own retry file for one, and would guess at corrections in it. So it gets another name. */
export const nameForRun = (file: string): string => (isRetryFile(file) ? file.replace(/(?=\.\w+$)/, ' (rows)') : file);

async function ofFile(
  job: Job,
  { file = job.saved.rows ?? job.saved.file, trial, stamp }: RunRequest,
): Promise<RunPlan> {
  if (!file) throw new JobError('needs_rows', 'This job needs a file of rows.', 'Drop one on it, or give --rows.');
  const sheet = await job.sheetToRun(file);
  if (stamp && stamp !== (await stampOf(file)))
    throw new JobError('bad_file', `${file} was being written again.`, 'It is run once it is whole.');
  if (!sheet.rows) throw errorOf(sheet.problem ?? { code: 'bad_file', detail: `${file} cannot be read.` });
  const { table, notation, state: known } = sheet.rows;
  const isOpen = (index: number): boolean => isOwnRow(table, known, index) && !sheet.isSkipped(index);
  const open = [...known.open].filter(isOpen);
  const hasFault = trial ? await sheet.hasFault() : undefined;
  const isGood = (index: number): boolean => !hasFault?.(index);
  const isNew = (index: number): boolean => known.outcomeOf(index).status === 'pending';
  const taken = new Set(trial ? [open.find((one) => isGood(one) && isNew(one)) ?? open.find(isGood) ?? open[0]] : open);
  // A row that was edited after it was entered shows only when its file is read. Recording it puts it in the inbox.
  const isChanged = (state: RunState, index: number): boolean =>
    state.outcomeOf(index).status === 'mismatch' &&
    job.ledger.entries.get(state.jobs.idOf(index))?.outcome.status !== 'mismatch';
  const mayBeSettled = (index: number): boolean =>
    isChanged(known, index) || (known.outcomeOf(index).status === 'unknown' && job.readsBack);
  return {
    file,
    sheet,
    isIdle: open.length === 0 && !indexesOf(known).some(mayBeSettled),
    options: { ...notation, table, rows: nameForRun(file) },
    prepare: (state) => {
      for (const index of indexesOf(state))
        if (isChanged(state, index)) state.record(state.job(index), state.outcomeOf(index));
    },
    takes: (_state, index) => taken.has(index),
    isSkipped: (_state, index) => sheet.isSkipped(index),
  };
}

/** A flow with no rows is done anew each time. Only a run that was cut off goes on with the same one. */
function ofNoRows(job: Job, { row }: RunRequest): RunPlan {
  const { last } = job.ledger;
  // The last id can be used again if nothing was saved under it.
  const isUnused = last?.columns.join() === ID_COLUMN && (last.outcome.read_only ?? !reachedCommit(last.outcome));
  const id = row ?? (isUnused ? last.id : newRowId(0));
  if (job.saved.running) job.saved.running.row = id;
  job.save();
  const rows = [{ line: 1, cells: [id] }];
  const table: Table = { columns: [ID_COLUMN], rows, numbers: 'typed', idColumn: ID_COLUMN };
  return { options: { table }, takes: (_state, index) => index === 0 };
}

/** The site or the flow's own folder has the rows, or one document has arrived. */
async function ofOwnRows(job: Job, { file, trial }: RunRequest, client: Client): Promise<RunPlan> {
  const { flow } = job;
  const isSkipped = (state: RunState, index: number): boolean =>
    job.isDismissed(state.jobs.idOf(index), state.outcomeOf(index));
  let first: number | undefined;
  const takes: RunPlan['takes'] = (state, index) => !isSkipped(state, index) && (!trial || index === (first ??= index));
  if (!file) return { options: {}, takes, isSkipped };
  if (!flow.documents) throw new JobError('bad_file', 'This job takes its rows from the site.', 'Give it no others.');
  const documents = { ...flow.documents, files: path.join(path.dirname(file), '*') };
  const table = await readDocuments({ ...flow, documents }, documents, { client }, [file]);
  return { file, options: { table, rows: file }, takes, isSkipped };
}

/** The rows as the journal has them, with the person's corrections, and in the notation of the file that they came in. */
function ofSettlements(job: Job, settlements: Settlement[]): RunPlan {
  const { flow, saved } = job;
  const { id, columns, source } = (settlements[0] as Settlement).entry;
  const problemOf = (cells: string[]): string | undefined => {
    const builder = new TableBuilder({ line: 0, cells: columns }, wantedBy(flow));
    builder.add({ line: 1, cells });
    return builder.finish('unsure').rows.at(0)?.problem;
  };
  const rows = settlements.flatMap(({ entry: { line }, cells: group }) =>
    group.map((cells): Row => ({
      line,
      cells,
      problem: problemOf(cells),
      origin: flow.documents && { file: cells[0] },
    })),
  );
  const idColumn = columns.includes(ID_COLUMN) ? ID_COLUMN : undefined;
  const table: Table = { columns, rows, numbers: 'unsure', idColumn, isMixed: flow.documents && true };
  // The flow's key may have changed since. A row whose correction changes its own key is known by the old one.
  const idOf = ({ entry }: Settlement, index: number): string =>
    isDeepStrictEqual(job.ledger.history.header?.identity, identityOf(flow, table))
      ? entry.key
      : new JobList(flow, table).idOf(index);
  const named = (action: RowAction, isWanted: (entry: Entry) => boolean): string[] =>
    settlements.flatMap((one, index) => (one.action === action && isWanted(one.entry) ? idOf(one, index) : []));
  const retry = named('retry', ({ outcome }) => outcome.status === 'unknown' || outcome.status === 'mismatch');
  const markDone = named('mark_done', () => true);
  const { dateOrder = saved.reading.dateOrder, decimal = saved.reading.decimal } = layoutOf(id, saved.layouts) ?? {};
  let file = source;
  if (flow.documents) file = saved.folder ? path.join(saved.folder, path.basename(source ?? '_')) : undefined;
  const options = { table, rows: file, dateOrder, decimal, retry, markDone };
  // A row that is marked as done may have further stages.
  const reportOnly = markDone.length === settlements.length && settlements.every(({ entry }) => !entry.outcome.stages);
  if (flow.rows && !reportOnly) {
    const isOurs = (state: RunState, index: number): boolean =>
      settlements.some(({ entry }) => entry.key === state.jobs.idOf(index));
    return {
      options: {},
      before: { ...options, reportOnly: true },
      takes: isOurs,
      isSkipped: (...row) => !isOurs(...row),
    };
  }
  return {
    file,
    options: { ...options, reportOnly },
    // Record the corrections now, so that they are kept even if no browser starts.
    prepare: (state) => {
      for (const index of state.open)
        if (isOwnRow(table, state, index) && state.outcomeOf(index).status === 'failed')
          state.record(state.job(index), state.outcomeOf(index));
    },
    takes: (state, index) => isOwnRow(table, state, index),
  };
}

export async function planRun(job: Job, request: RunRequest, client: Client): Promise<RunPlan> {
  // Leave out rows whose status was changed by the run that these waited for.
  const settlements = request.settlements?.filter(
    ({ entry }) => job.ledger.open.get(entry.id)?.outcome.status === entry.outcome.status,
  );
  if (settlements)
    return settlements.length > 0 ? ofSettlements(job, settlements) : { isIdle: true, options: {}, takes: () => false };
  const { takes } = job;
  if (takes === 'site' || takes === 'documents') return ofOwnRows(job, request, client);
  return takes === 'file' || request.file ? ofFile(job, request) : ofNoRows(job, request);
}
