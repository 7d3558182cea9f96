// Each row with what became of it.
import { checksOf } from '../check/shape.js';
import { columnKey, type Flow, type Step } from '../file/flow.js';
import { reachedCommit, type Outcome } from '../journal/journal.js';
import { AS_WRITTEN, INPUT_PREFIX } from '../rows/own-file.js';
import type { Row, Table } from '../../documents/sheets/table.js';
import type { RunState } from '../journal/run-state.js';
import { splitStages } from '../file/stages.js';
import { uncomparedIn, type Tally } from './tally.js';
import { allSteps, SAVES_FILE } from '../file/tree.js';

export type ResultColumn = [name: string, cell: (outcome: Outcome, job?: number) => string];

function dryRunVerdict({ passed, stage = '', stages, ...row }: Outcome): string {
  const { status } = stages?.[stage] ?? row;
  if (passed) return 'passed';
  if (status === 'pending') return 'not tried';
  return status === 'failed' ? status : 'entered before';
}

/** What a person has had to do with a row. */
function personIn({ status, marked, taught, person }: Outcome): string {
  if (marked && status === 'done') return 'marked it as done';
  if (taught) return 'entered it while teaching';
  return person ? 'took part' : '';
}

/** What was read, then those details that this flow can have. */
export function detailColumns(
  flow: Flow,
  { hasPerson, notCompared }: Tally,
  dryRun: boolean,
  inbox?: Map<number, string>,
): ResultColumn[] {
  const person = (outcome: Outcome, job = -1): string =>
    [inbox?.get(job), personIn(outcome)].filter(Boolean).join('; ');
  const has = (test: (step: Step) => unknown): boolean => allSteps(flow.steps).some(test);
  const details: (ResultColumn | false)[] = [
    splitStages(flow.steps).length > 1 && ['stage', ({ stage = '' }) => stage],
    checksOf(flow).length > 0 && ['check', ({ check = '' }) => check],
    notCompared.size > 0 && ['not_compared', (outcome) => uncomparedIn(outcome).join('; ')],
    (hasPerson || Boolean(inbox?.size)) && ['person', person],
    dryRun && ['dry_run', dryRunVerdict],
    has(({ action }) => action === 'if') && ['branch', ({ branches = [] }) => branches.join('; ')],
    has(({ optional, when }) => optional || when) && ['skipped', ({ skipped = [] }) => skipped.join('; ')],
    has(({ action }) => SAVES_FILE.includes(action)) && ['files', ({ files = [] }) => files.join('\n')],
  ];
  const read = flow.reads.map(columnKey);
  return [
    ...flow.reads.map((name): ResultColumn => [name, (outcome) => outcome.read?.[name] ?? '']),
    ...details
      .filter((column) => column !== false)
      .map(([name, cell]): ResultColumn => [read.includes(columnKey(name)) ? `run_${name}` : name, cell]),
  ];
}

interface ResultRow extends Pick<Row, 'cells' | 'malformed'> {
  outcome: Outcome;
  /** Left out for a row of an earlier run. */
  job?: number;
}

const VERDICT: ResultColumn[] = [
  ['status', ({ status }) => status],
  ['error', ({ error }) => error ?? ''],
];

/** A row's cells, or the header, without the column that a saved job adds for its own use. */
export function withoutId({ columns, idColumn }: Table, cells: string[]): string[] {
  return idColumn ? cells.filter((_, index) => columns[index] !== idColumn) : cells;
}

function headerOf(table: Table, added: string[]): string[] {
  const columns = withoutId(table, table.columns);
  const taken = new Set(added.map(columnKey));
  return [...columns.map((name) => (taken.has(columnKey(name)) ? INPUT_PREFIX + name : name)), ...added];
}

/** The rows in the order of their file, then those of earlier runs. */
function* rowsWithOutcomes(state: RunState): Generator<ResultRow> {
  const { jobs, table } = state;
  const jobOfRow = new Uint32Array(table.rows.length);
  for (let job = 0; job < jobs.length; job++) for (const index of jobs.rowIndexes(job)) jobOfRow[index] = job;
  for (const [index, job] of jobOfRow.entries()) {
    const { cells, malformed } = table.rows.at(index) as Row;
    yield { cells: withoutId(table, cells), malformed, outcome: state.outcomeOf(job), job };
  }
  for (const { cells, outcome } of state.earlier.values()) {
    for (const row of cells.length > 0 ? cells : [table.columns.map(() => '')])
      yield { cells: withoutId(table, row), outcome };
  }
}

function hasMalformedRow({ rows }: Table): boolean {
  for (const { malformed } of rows) if (malformed) return true;
  return false;
}

/** Each row's status stays under its header, so a malformed row is also given whole in a column of its own. */
export function* resultRows(state: RunState, details: ResultColumn[]): Generator<string[]> {
  const added = [...VERDICT, ...details];
  const asWritten = hasMalformedRow(state.table);
  yield headerOf(state.table, [...added.map(([name]) => name), ...(asWritten ? [AS_WRITTEN] : [])]);
  for (const { cells, malformed = [], outcome, job } of rowsWithOutcomes(state)) {
    yield [...cells, ...added.map(([, cell]) => cell(outcome, job)), ...(asWritten ? [malformed.join(',')] : [])];
  }
}

/** The rows that are still to be entered. A malformed one stays as it was, so that it is refused until it is corrected. */
export function* retryRows(state: RunState): Generator<string[]> {
  const columns = withoutId(state.table, state.table.columns);
  yield headerOf(state.table, ['status', 'error']);
  for (const { cells, malformed, outcome } of rowsWithOutcomes(state)) {
    if (reachedCommit(outcome)) continue;
    if (!malformed) yield [...cells, outcome.status, outcome.error ?? ''];
    // After too few cells, the status would fill the gap.
    else yield malformed.length < columns.length ? malformed : [...malformed, 'failed', outcome.error ?? ''];
  }
}
