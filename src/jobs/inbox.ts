// A job's questions, unfinished runs and rows that need a person. The rows come from its journal, so they survive a kill.
import { createHash } from 'node:crypto';
import path from 'node:path';
import { quote } from '../contract/text.js';
import { columnKey } from '../flow/file/flow.js';
import { reasonOf } from '../flow/results/reasons.js';
import { sessionsOf } from '../session/sessions.js';
import { ID_COLUMN, labelOf, type Entry } from './ledger.js';
import { JobError, outdated } from './problem.js';
import type { Runner } from './runner.js';
import type { SavedRun } from './store.js';
import type { CellFault, InboxItem, RowAction } from './views.js';

interface Question {
  item: InboxItem;
  answer(agreed: boolean): void;
}

/** Faults that are found while a whole file is read, and that a retry of the row alone would miss. */
const SEEN_ONLY_IN_FILE = new Set<CellFault>(['wrong_cell_count', 'digits_lost', 'spreadsheet_error', 'totals_row']);

const withoutId = (cells: string[], { columns }: Entry): string[] => cells.filter((_, at) => columns[at] !== ID_COLUMN);

export class Inbox {
  constructor(private readonly runner: Runner) {}

  get size(): number {
    return this.questions.length + this.runner.job.history.unfinished.length + this.runner.job.openEntries.length;
  }

  /** Questions first. A row's item is made only when it is asked for, as there may be thousands. */
  get items(): { isQuestion: boolean; make(): InboxItem }[] {
    return [
      ...this.questions.map(({ item }) => ({ isQuestion: true, make: () => item })),
      ...this.runner.job.history.unfinished.map((run) => ({
        isQuestion: false,
        make: (): InboxItem => ({ ...this.about(run.id), kind: 'run', run }),
      })),
      ...this.runner.job.openEntries.map((entry) => ({ isQuestion: false, make: () => this.itemOf(entry) })),
    ];
  }

  answer(id: string, agreed: boolean): void {
    const question = this.questions.find(({ item }) => item.id === id);
    if (!question) throw outdated('That question');
    question.answer(agreed);
    this.runner.job.revision++;
  }

  settle(id: string, action: RowAction, edited?: string[][]): void {
    const { job } = this.runner;
    const run = job.history.unfinished.find((one) => one.id === id);
    if (run && (action === 'dismiss' || action === 'retry')) return this.settleRun(run, action);
    const entry = job.ledger.open.get(id.slice(0, id.lastIndexOf(':')));
    if (!entry || this.idOf(entry) !== id || this.queued(entry) || !this.actionsFor(entry).includes(action))
      throw outdated('That row');
    if (action !== 'dismiss') job.requireReady();
    if (action === 'retry' || action === 'check') this.requireColumns(entry);
    const cells = action === 'retry' ? this.corrected(entry, edited) : entry.cells;
    const { original, settled = 0 } = job.saved.notes[entry.id] ?? {};
    const first = cells === entry.cells ? undefined : { columns: entry.columns, cells: entry.cells };
    job.saved.notes[entry.id] = {
      original: original ?? first,
      settled: settled + 1,
      dismissed: action === 'dismiss' || undefined,
    };
    job.save();
    if (action === 'dismiss' || action === 'mark_done') job.removePicture(entry.id);
    if (action !== 'dismiss') this.runner.settle({ entry, action, cells });
    // A run of no rows, which brings the results and their counts up to date.
    else if (!job.blocked) this.runner.start({ trigger: 'inbox', settlements: [] });
  }

  private settleRun(run: SavedRun, action: 'dismiss' | 'retry'): void {
    const { job } = this.runner;
    if (action === 'retry') {
      job.requireReady();
      this.runner.repeat(run);
    }
    run.dismissed = true;
    job.revision++;
    job.history.save();
  }

  private get questions(): Question[] {
    const { current: run } = this.runner;
    const host = run?.host;
    if (!run || !host) return [];
    const itemOf = (question: object, asks: 'hand_over' | 'confirm', text: string, session: string): InboxItem => ({
      ...this.about(run.idOfQuestion(question)),
      kind: 'question',
      asks,
      text: host.secrets.redact(text),
      row: run.rowIn(session),
    });
    const handOvers = sessionsOf(host)
      .list()
      .flatMap(({ label, control }): Question[] => {
        const { openHandOver: asked } = control;
        const answer = (agreed: boolean): void => control.answerHandOver(agreed ? 'done' : 'declined');
        return asked ? [{ item: itemOf(asked, 'hand_over', asked.message, label), answer }] : [];
      });
    const confirmations = [...host.activity.questions].map((asked) => ({
      item: itemOf(asked, 'confirm', asked.text, asked.session),
      answer: (agreed: boolean) => asked.answer(agreed),
    }));
    return [...handOvers, ...confirmations];
  }

  private about(id: string): Pick<InboxItem, 'id' | 'job' | 'jobName'> {
    const { job } = this.runner;
    return { id, job: job.id, jobName: job.saved.name };
  }

  /** Changes with the row's state, so that an action cannot land on a state that the person has not seen. */
  private idOf({ id, outcome, cells }: Entry): string {
    const state = JSON.stringify([outcome.status, cells, this.runner.job.saved.notes[id]?.settled]);
    return `${id}:${createHash('sha256').update(state).digest('hex').slice(0, 12)}`;
  }

  /** The cells with which the row is waiting for a run, if it is. */
  private queued({ id }: Entry): string[][] | undefined {
    return this.runner.queue.flatMap(({ request }) => request.settlements ?? []).find(({ entry }) => entry.id === id)
      ?.cells;
  }

  private get hasFlow(): boolean {
    return this.runner.job.blocked?.code !== 'bad_flow';
  }

  private actionsFor({ outcome: { status, stages, check } }: Entry): RowAction[] {
    if (status === 'failed') return ['retry', 'dismiss'];
    if (status === 'incomplete') return stages ? ['retry', 'mark_done'] : ['mark_done'];
    const mayLook = this.hasFlow && this.runner.job.readsBack && (status === 'unknown' || check !== undefined);
    return [...(mayLook ? (['check'] as const) : []), 'mark_done', 'retry'];
  }

  private isEditable(entry: Entry): boolean {
    const isOurs = entry.columns.includes(ID_COLUMN) || (this.hasFlow && this.runner.job.takes === 'documents');
    return isOurs && entry.columns.length > 1 && entry.outcome.status !== 'incomplete';
  }

  private itemOf(entry: Entry): InboxItem {
    const { job } = this.runner;
    const { outcome, columns, cells, source, line } = entry;
    const queued = this.queued(entry);
    return {
      ...this.about(this.idOf(entry)),
      kind: 'row',
      status: outcome.status as 'failed',
      row: {
        file: source && path.basename(source),
        line,
        label: labelOf(columns, cells[0] ?? [], this.hasFlow ? job.flow.key : undefined),
      },
      reason: reasonOf(outcome),
      columns: withoutId(columns, entry),
      cells: (queued ?? cells).map((row) => withoutId(row, entry)),
      editable: this.isEditable(entry),
      actions: this.actionsFor(entry),
      queued: queued !== undefined,
      picture: job.hasPicture(entry.id) ? job.pictureOf(entry.id) : undefined,
    };
  }

  /** The steps may have been edited since the row came, and would leave a field empty for a column that it lacks. */
  private requireColumns({ columns }: Entry): void {
    const lacking = this.runner.job.flow.columns.find(({ name }) => !columns.map(columnKey).includes(columnKey(name)));
    if (lacking)
      throw new JobError(
        'bad_file',
        `The steps now use ${quote(lacking.name)}, which this row came without.`,
        'Give its file again, with that column.',
      );
  }

  /** Returns `entry.cells` itself if nothing was edited. */
  private corrected(entry: Entry, edited = entry.cells.map((row) => withoutId(row, entry))): string[][] {
    const { columns, outcome } = entry;
    const width = withoutId(columns, entry).length;
    if (edited.length !== entry.cells.length || edited.some(({ length }) => length !== width))
      throw new JobError('other', 'The corrected cells do not fit the row.');
    const cells = entry.cells.map((row, line) =>
      row.map((cell, at) => edited[line]?.[at]?.trim().normalize('NFC') ?? cell),
    );
    const isEdited = JSON.stringify(cells) !== JSON.stringify(entry.cells);
    if (isEdited && !this.isEditable(entry)) throw new JobError('other', 'This row cannot be edited.');
    if (isEdited) return cells;
    const reason = reasonOf(outcome);
    if (reason.code === 'bad_cell' && SEEN_ONLY_IN_FILE.has(reason.fault))
      throw new JobError('bad_file', reason.detail, 'Correct the row first.');
    return entry.cells;
  }
}
