// A file of rows as its job sees it: read, matched with the journal, and judged cell by cell.
// An `index` here is a place in `RunState.jobs`, where a group of rows counts as one.
import path from 'node:path';
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { quote } from '../contract/text.js';
import type { Row, Table } from '../documents/sheets/table.js';
import { namesIn, onlyCreates } from '../flow/check/shape.js';
import { columnKey, type Flow } from '../flow/file/flow.js';
import type { Outcome } from '../flow/journal/journal.js';
import type { RunFolder } from '../flow/journal/run-folder.js';
import { noCounts, RunState } from '../flow/journal/run-state.js';
import { reasonOf } from '../flow/results/reasons.js';
import type { NotationOptions } from '../flow/rows/columns.js';
import { columnsFor } from '../flow/rows/doubts.js';
import { wantedBy } from '../flow/rows/read.js';
import { CellJudges } from './cells.js';
import type { Ledger } from './ledger.js';
import { JobError, problemOf } from './problem.js';
import { notationFor, readFor, type FileReading } from './reading.js';
import { recognised } from './recognise.js';
import type { Layout, SavedJob } from './store.js';
import type { Counts, Preview, Problem, RowFilter, RowStatus, RowView } from './views.js';

/** What a sheet needs of its job. */
export interface SheetOwner {
  saved: SavedJob;
  ledger: Ledger;
  isDismissed(id: string, outcome: Outcome): boolean;
  /** Its place among the job's layouts. A new one is added. */
  layoutNumber(layout: Layout): number;
}

/** The rows of a sheet that could be read. */
interface SheetRows {
  table: Table;
  notation: NotationOptions;
  state: RunState;
}

const ROWS_AT_A_TIME = 2_000;

/** A run also takes up unfinished rows of earlier files, which come after the table's own. */
export const isOwnRow = (table: Table, state: RunState, index: number): boolean =>
  (state.jobs.rowIndexes(index)[0] ?? 0) < table.rows.length;

/** The columns by which the check finds a record. Not needed with `skip_existing`, which looks before it enters a row. */
function foundBy(flow: Flow): string[] | undefined {
  const { find, skip_existing: looksFirst } = flow.check ?? {};
  const names = namesIn(find ?? {});
  const areColumns = names.length > 0 && names.every((name) => wantedBy(flow).includes(columnKey(name)));
  return areColumns && !looksFirst && onlyCreates(flow) ? names : undefined;
}

export class Sheet {
  rows: SheetRows | undefined;
  /** Why it cannot be run. An unsettled date order or decimal mark is none: it fails only the rows that need it. */
  problem: Problem | undefined;
  /** By index: the rows under way. */
  readonly active = new Map<number, () => 'working' | 'waiting'>();
  isRunning = false;
  private reading: FileReading = { choices: [], matches: [], fileColumns: [] };
  private judges: CellJudges | undefined;
  private indexOfRow = new Uint32Array();
  private bad: Promise<Uint8Array> | undefined;

  private constructor(
    readonly file: string,
    private readonly flow: Flow,
    private readonly owner: SheetOwner,
  ) {}

  /** Never throws: what is wrong with the file becomes its `problem`. */
  static async read(file: string, flow: Flow, owner: SheetOwner): Promise<Sheet> {
    const sheet = new Sheet(file, flow, owner);
    await sheet.load().catch((error: unknown) => {
      const { code, detail } = problemOf(error, 'bad_file');
      sheet.problem = { code, detail: detail.replaceAll(file, path.basename(file)) };
    });
    return sheet;
  }

  private async load(): Promise<void> {
    const { flow, file, owner } = this;
    const { saved, ledger } = owner;
    this.reading = await readFor(flow, file, saved.reading, ledger.last);
    const { table: own, doubt, matches, fileColumns } = this.reading;
    if (!own) throw doubt as Error;
    const lacking = matches.filter(({ chosen }) => !chosen).map(({ column }) => quote(column));
    if (lacking.length > 0) {
      const hint = `Its columns are ${fileColumns.map(({ name }) => quote(name)).join(', ')}.`;
      throw new JobError('needs_choice', `There is no column ${lacking.join(', ')} in ${file}.`, hint);
    }
    const used = flow.columns.length > 0 ? wantedBy(flow) : own.columns.map(columnKey);
    const reading = { ...saved.reading, locale: saved.reading.locale ?? flow.locale };
    const { columns, layout, choices } = notationFor(own, used, reading);
    const notation = columns.options;
    this.reading.choices.push(...choices);
    const hasKey = (flow.key ?? flow.groupBy) !== undefined;
    const today = { columns, layout: owner.layoutNumber(layout), hasKey, foundBy: hasKey ? undefined : foundBy(flow) };
    const table = recognised(today, { ...saved, entries: ledger.entries.values() });
    const state = new RunState(flow, table, { rows: file, lasting: true, reportOnly: true });
    await state.resume({ history: ledger.history } as RunFolder);
    // What a run would refuse before its first row is refused here.
    columnsFor(flow, table, notation);
    this.judges = new CellJudges(flow, columns, file);
    this.indexOfRow = new Uint32Array(table.rows.length);
    for (let index = 0; index < state.jobs.length; index++)
      for (const row of state.jobs.rowIndexes(index)) this.indexOfRow[row] = index;
    this.rows = { table, notation, state };
  }

  /** Shows a run's rows as it goes. */
  follow(state: RunState): void {
    if (this.rows) this.rows.state = state;
    this.isRunning = true;
  }

  get columns(): string[] {
    return this.reading.table?.columns ?? [];
  }

  isSkipped(index: number): boolean {
    const { state } = this.rows as SheetRows;
    const outcome = state.outcomeOf(index);
    // The status is tested first, as unpacking every row of a large file is slow.
    return (
      outcome.status === 'failed' && this.owner.isDismissed(state.jobs.rowsOf(index)[0]?.cells.at(-1) ?? '', outcome)
    );
  }

  async hasFault(): Promise<(index: number) => boolean> {
    const bad = await (this.bad ??= this.findFaults());
    return (index) => this.rows?.state.jobs.rowIndexes(index).some((row) => bad[row]) ?? false;
  }

  /** Of its own rows, a group counting as one. */
  get counts(): Counts {
    const counts = noCounts();
    const { table, state } = this.rows ?? {};
    for (let index = 0; table && state && index < state.jobs.length; index++)
      if (isOwnRow(table, state, index) && !this.isSkipped(index)) counts[this.statusOf(index)]++;
    return counts;
  }

  async preview(): Promise<Preview> {
    const { choices, matches, fileColumns } = this.reading;
    const { counts, problem } = this;
    const used = wantedBy(this.flow);
    const total = this.rows?.table.rows.length ?? 0;
    const already = counts.done + counts.mismatch + counts.unknown + counts.incomplete;
    return {
      file: path.basename(this.file),
      ready: !problem && choices.every(({ chosen }) => chosen),
      problem: problem?.code === 'needs_choice' ? undefined : problem,
      choices,
      matches,
      fileColumns,
      total,
      counts,
      already,
      columns: (this.rows?.table.columns.slice(0, -1) ?? []).map((name) => ({
        name,
        used: used.includes(columnKey(name)),
      })),
      fresh: counts.pending + counts.failed,
      bad: (await this.rowsMatching('bad')).length,
    };
  }

  async page(offset: number, limit: number, filter: RowFilter): Promise<{ total: number; rows: RowView[] }> {
    const rows = await this.rowsMatching(filter);
    return {
      total: rows.length,
      rows: Array.from(rows.subarray(offset, offset + limit), (row) => this.viewOf(row)),
    };
  }

  /** During a run, a row that is saved and has yet to be read back is `unknown` in the journal, but needs nobody. */
  private statusOf(index: number): RowStatus {
    const { status, entry, check } = (this.rows as SheetRows).state.outcomeOf(index);
    const isUnderWay = this.isRunning && status === 'unknown' && (this.active.has(index) || (entry && !check));
    return isUnderWay ? 'pending' : status;
  }

  private async rowsMatching(filter: RowFilter): Promise<Uint32Array> {
    const all = this.indexOfRow.map((_, row) => row);
    if (filter === 'all') return all;
    const bad = filter === 'bad' && (await (this.bad ??= this.findFaults()));
    return all.filter((row) => {
      if (bad && !bad[row]) return false;
      const index = this.indexOfRow[row] as number;
      const status = this.isSkipped(index) ? 'skipped' : this.statusOf(index);
      if (bad) return status === 'pending' || status === 'failed';
      return filter === 'attention'
        ? status !== 'done' && status !== 'pending' && status !== 'skipped'
        : status === filter;
    });
  }

  private async findFaults(): Promise<Uint8Array> {
    const bad = new Uint8Array(this.indexOfRow.length);
    const { table, state } = this.rows ?? {};
    for (let index = 0; table && state && index < state.jobs.length; index++) {
      if (index % ROWS_AT_A_TIME === 0) await yieldToOthers();
      const rows = state.jobs.rowsOf(index);
      const isBroken = state.jobs.merged(rows).problem !== undefined;
      for (const row of rows)
        bad[row.number - 1] = Number(isBroken || this.judges?.judged(row).some(({ fault }) => fault));
    }
    return bad;
  }

  private viewOf(position: number): RowView {
    const { table, state } = this.rows as SheetRows;
    const row = table.rows.at(position) as Row;
    const index = this.indexOfRow[position] as number;
    const outcome = state.outcomeOf(index);
    const judged = this.judges?.judged(row).slice(0, -1) ?? [];
    const note = this.owner.saved.notes[row.cells.at(-1) ?? ''];
    const inFile = note?.original ? this.reading.table?.rows.at(position)?.cells : undefined;
    const view: RowView = {
      line: row.line,
      cells: judged.map(({ detail, ...cell }, at) =>
        inFile && inFile[at] !== cell.text ? { ...cell, inFile: inFile[at] } : cell,
      ),
      status: this.active.get(index)?.() ?? (this.isSkipped(index) ? 'skipped' : outcome.status),
    };
    if (view.status === 'unknown' && this.statusOf(index) === 'pending') view.status = 'working';
    if (view.status === 'working' || view.status === 'waiting') return view;
    if (outcome.status === 'done') {
      const { check, uncompared, existed, marked, taught } = outcome;
      return { ...view, checked: check === 'matches', uncompared, existed, marked, taught };
    }
    if (outcome.status !== 'pending') return { ...view, reason: reasonOf(outcome) };
    // It has not been tried yet. Say why it is going to fail, if it is.
    const { problem } = state.jobs.merged(state.jobs.rowsOf(index));
    const { fault, text: value, detail = '' } = judged.find((cell) => cell.fault) ?? {};
    if (!problem) return fault ? { ...view, reason: { code: 'bad_cell', fault, value, detail } } : view;
    const reason = reasonOf({ status: 'failed', error: problem });
    if (reason.code === 'changed') return { ...view, reason };
    if (reason.code !== 'bad_cell') return { ...view, reason: { code: 'bad_cell', fault: 'other', detail: problem } };
    const named = view.cells[table.columns.findIndex((name) => problem.includes(quote(name)))];
    if (named) named.fault = reason.fault;
    return { ...view, reason };
  }
}
