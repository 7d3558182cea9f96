import path from 'node:path';
import type { InlineImage } from '../../contract/result.js';
import { cut } from '../../contract/text.js';
import {
  counted,
  duration,
  moment,
  type Badge,
  type Card,
  type Picture,
  type Report,
  type Tone,
} from '../../recordings/report.js';
import type { Columns } from '../rows/columns.js';
import type { Flow } from '../file/flow.js';
import { ROW_STATUSES, type Outcome, type RowStatus } from '../journal/journal.js';
import { caveats, quoted, type NextStep } from './next-steps.js';
import type { WorkerPool } from '../pool.js';
import { detailColumns, withoutId } from './results.js';
import type { RunState } from '../journal/run-state.js';
import { isPartway, type Tally } from './tally.js';
import { systemsOf } from '../file/stages.js';
import { stepTitle } from '../file/step-title.js';

const TONES: Record<RowStatus, Tone> = {
  done: 'good',
  failed: 'bad',
  unknown: 'unsure',
  mismatch: 'unsure',
  incomplete: 'unsure',
  pending: 'idle',
};
const PASSED: Badge = { text: 'passed', tone: 'good' };
const MARKED: Badge = { text: 'marked as done', tone: 'idle' };
/** These keep the report's size from following the number of rows. */
const MOST = { cards: 200, factsInCard: 20, rows: 1_000, columns: 5 };

export interface RunFacts {
  flow: Flow;
  state: RunState;
  columns: Columns;
  /** None where only the report is made. */
  pool?: WorkerPool;
  startedAt: Date;
  dryRun: boolean;
  checkOnly?: boolean;
  /** The words of the command that began the run, from `sidehand` on. */
  command?: string[];
  /** Of a saved job: what a person has done to rows in its inbox, by their index. */
  inbox?: Map<number, string>;
}

/** What the summary has worked out and written. */
interface Ending {
  next: NextStep[];
  tally: Tally;
  results: string;
  workbook: string;
  retry?: string;
}

type TableRow = NonNullable<Report['table']>['rows'][number];

function badgeOf({ status, passed, marked }: Outcome): Badge {
  if (passed) return PASSED;
  return marked && status === 'done' ? MARKED : { text: status, tone: TONES[status] };
}

function picturesOf(image: InlineImage | undefined, caption: string): Picture[] {
  return image ? [{ caption, image }] : [];
}

function adviceFor(outcome: Outcome, name: string, state: RunState): string {
  const [markDone, retry] = ['--mark-done', '--retry'].map((option) => `${option} ${quoted(name)}`);
  if (isPartway(outcome, state))
    return `--resume goes on in ${outcome.stage}, and repeats nothing that is saved. If you do that part by hand, add ${markDone}.`;
  if (outcome.existed && outcome.status === 'unknown')
    return `Compare the site's record with the row, then resume with ${markDone} if it is right.`;
  switch (outcome.status) {
    case 'incomplete':
      return `It was saved, and is never repeated. Do its remaining steps by hand, then resume with ${markDone}.`;
    case 'mismatch':
      return `Correct the record on the site, then resume with ${markDone}. If the site does not have it, ${retry} enters it again.`;
    case 'unknown':
      return `It may have been saved. Look it up on the site, then resume with ${markDone} if it is there, or ${retry} if not.`;
    default:
      return 'It was not entered. --resume tries it again.';
  }
}

function adviceInApp({ status, existed }: Outcome): string {
  if (status === 'failed')
    return "It was not entered. Unless you have skipped it, correct it or try it again in the app's inbox.";
  if (status === 'incomplete') return "Part of it was saved, and is never repeated. Finish it from the app's inbox.";
  const doubt = status === 'unknown' && !existed ? 'It may have been saved. ' : '';
  return `${doubt}Compare the site's record with the row, then settle it in the app's inbox.`;
}

const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** The first jobs of each of these kinds in turn, up to a number. */
function jobsHaving(state: RunState, kinds: RowStatus[][], most: number): number[] {
  const found = kinds.map((): number[] => []);
  for (let index = 0; index < state.jobs.length; index++) {
    const { status } = state.outcomeOf(index);
    const list = found[kinds.findIndex((kind) => kind.includes(status))];
    if (list && list.length < most) list.push(index);
  }
  return found.flat().slice(0, most);
}

function failures({ state, pool, checkOnly, inbox }: RunFacts): Card[] {
  const card = (index: number): Card => {
    const { place, row, outcome } = state.job(index);
    const attempt = pool?.trace.attempts.get(index);
    const facts = withoutId(state.table, row.cells).map((cell, column): [string, string] => [
      state.table.columns[column] ?? '',
      cut(cell, 200),
    ]);
    const advice = inbox ? adviceInApp(outcome) : adviceFor(outcome, state.names.nameOf(index), state);
    return {
      title: capitalized(place),
      badge: badgeOf(outcome),
      durationMs: attempt?.durationMs,
      message: cut(outcome.error ?? '', 2_000),
      advice: checkOnly ? undefined : advice,
      facts: facts.filter(([, cell]) => cell).slice(0, MOST.factsInCard),
      pictures: picturesOf(attempt?.picture, 'Where it stopped'),
    };
  };
  // Rows that only a person can settle go before those that a second run will.
  const troubled = jobsHaving(state, [['mismatch', 'unknown', 'incomplete'], ['failed']], MOST.cards);
  const badge = badgeOf({ status: 'pending' });
  const stop: Card = { title: 'The run ended early', badge, message: pool?.stopped, pictures: [] };
  return [...(stop.message ? [stop] : []), ...troubled.map(card)];
}

function repairCards({ pool }: RunFacts): Card[] {
  const { file = '', changes = [] } = pool?.repaired ?? {};
  return changes.map(({ line, before, after }) => ({
    title: `Line ${line} of the flow`,
    badge: { text: 'repaired', tone: 'unsure' },
    advice: `A model chose it, and the row then verified. The changed flow is ${file}`,
    facts: [
      ['Before', before],
      ['After', after],
    ],
    pictures: [],
  }));
}

function rowTable({ flow, state, inbox }: RunFacts, tally: Tally, total: number): Report['table'] {
  const details = detailColumns(flow, tally, false, inbox);
  const shown = jobsHaving(state, [['mismatch', 'unknown', 'incomplete', 'failed'], ['done'], ['pending']], MOST.rows);
  const firstCells = (cells: string[]): string[] => withoutId(state.table, cells).slice(0, MOST.columns);
  const line = (id: string, at: string, cells: string[], outcome: Outcome, job?: number): TableRow => {
    const texts = [...firstCells(cells), ...details.map(([, cell]) => cell(outcome, job))];
    return { id, cells: [at, badgeOf(outcome), ...texts.map((text) => cut(text, 60))] };
  };
  const at = (number: number, file?: string): string =>
    [number > 0 && `line ${number}`, file && path.basename(file)].filter(Boolean).join(' of ');
  const current = shown.toSorted((a, b) => a - b).map((index) => state.job(index));
  const rows = [
    ...current.map(({ index, number, row, outcome }) =>
      line(`row-${number}`, at(row.line, row.origin?.file), row.cells, outcome, index),
    ),
    ...[...state.earlier.values()]
      .slice(0, MOST.rows - shown.length)
      .map(({ cells, outcome, line: number, source = 'an earlier run' }, index) =>
        line(`earlier-${index}`, at(number, source), cells[0] ?? state.table.columns.map(() => ''), outcome),
      ),
  ];
  return {
    heading: rows.length < total ? `${rows.length} of the ${total} rows: the results have them all` : 'Rows',
    columns: ['Where', 'Status', ...firstCells(state.table.columns), ...details.map(([name]) => name)],
    rows,
  };
}

function overview({ next, tally, results, workbook, retry }: Ending): Pick<Report, 'notes' | 'files'> {
  const files: [string | undefined, string][] = [
    [workbook, 'Every row with its status and the reason'],
    [results, 'The same, as text'],
    [retry, 'The rows that are not entered. You may correct them here, and resume with this file as --rows'],
  ];
  return {
    notes: [...next, ...caveats(tally).map((text) => ({ text }))],
    files: files.flatMap(([file, content]) => (file ? [[path.basename(file), content]] : [])),
  };
}

function wordingOf({ dryRun, checkOnly }: RunFacts): { kind: string; verb: string } {
  if (dryRun) return { kind: 'Dry run', verb: 'passed' };
  return checkOnly ? { kind: 'Check', verb: 'match' } : { kind: 'Run', verb: 'done' };
}

export function runReport(facts: RunFacts, ending: Ending): Report {
  const { flow, state, pool, startedAt, dryRun } = facts;
  const { counts } = ending.tally;
  const total = state.jobs.length + state.earlier.size;
  const passed = pool?.passed ?? 0;
  const { kind, verb } = wordingOf(facts);
  const outcome = `${dryRun ? passed : counts.done} of ${counted(total, 'row')} ${verb}`;
  const effort = pool && `this run tried ${pool.finished} in ${duration(Date.now() - +startedAt)}`;
  const occasion = `${pool ? kind : 'Report'} of ${moment(startedAt)}`;
  const totals = ROW_STATUSES.map((status) => ({
    ...badgeOf({ status }),
    count: counts[status],
    ...(dryRun && status === 'pending' && { text: 'not tried', count: counts.pending - passed }),
  }));
  const steps = (pool?.trace.firstRow ?? []).map(({ step, durationMs, picture }): Card => ({
    title: stepTitle(step),
    badge: { text: step.commit ? 'commit' : 'ok', tone: 'good' },
    durationMs,
    advice: `Line ${step.line} of the flow`,
    pictures: picturesOf(picture, 'After the step'),
  }));
  return {
    title: flow.name,
    subtitle: [occasion, outcome, effort, ...systemsOf(flow)].filter(Boolean).join(' · '),
    totals: dryRun ? [{ ...PASSED, count: passed }, ...totals] : totals,
    ...overview(ending),
    failures: failures(facts),
    timeline: [...(pool?.trace.attempts ?? [])].map(([index, { lane, startMs, durationMs }]) => {
      const job = state.job(index);
      const { text, tone } = badgeOf(job.outcome);
      const title = `${capitalized(job.place)}: ${text}, ${duration(durationMs)}`;
      return { id: `row-${job.number}`, title, tone, lane, startMs, durationMs };
    }),
    sections: [
      { heading: 'Repairs', cards: repairCards(facts) },
      { heading: 'The first row, step by step', cards: steps, asFilmstrip: true },
    ],
    table: rowTable(facts, ending.tally, total),
  };
}
