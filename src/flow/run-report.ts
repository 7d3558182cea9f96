import type { InlineImage } from '../contract/result.js';
import { cut } from '../contract/text.js';
import {
  counted,
  duration,
  moment,
  type Badge,
  type Card,
  type Picture,
  type Report,
  type Tone,
} from '../record/report.js';
import type { Crew } from './crew.js';
import type { Flow } from './flow.js';
import { ROW_STATUSES, type RowStatus } from './journal.js';
import type { Entry, Ledger } from './ledger.js';
import { stepTitle } from './steps.js';

const TONES: Record<RowStatus, Tone> = {
  done: 'good',
  failed: 'bad',
  unknown: 'unsure',
  incomplete: 'unsure',
  pending: 'idle',
};
const ADVICE: Partial<Record<RowStatus, string>> = {
  failed: 'It was not submitted. --resume tries it again.',
  unknown: 'It may have been submitted, so it is never repeated. Look it up on the site.',
  incomplete: 'It was submitted, and is never repeated. Do its remaining steps by hand.',
};
const FAILURE_CARDS = 200;
const COLUMNS_IN_TABLE = 5;

export interface RunFacts {
  flow: Flow;
  columns: string[];
  ledger: Ledger;
  crew: Crew;
  startedAt: Date;
  dryRun: boolean;
}

const badgeOf = (status: RowStatus): Badge => ({ text: status, tone: TONES[status] });

function picturesOf(image: InlineImage | undefined, caption: string): Picture[] {
  return image ? [{ caption, image }] : [];
}

function failures({ columns, ledger, crew }: RunFacts): Card[] {
  const card = (entry: Entry): Card => ({
    title: `Row ${entry.number}`,
    badge: badgeOf(entry.outcome.status),
    durationMs: crew.attempts.get(entry)?.durationMs,
    message: entry.outcome.error,
    advice: ADVICE[entry.outcome.status],
    facts: entry.row.cells.flatMap((cell, index) => (cell ? [[columns[index] ?? '', cut(cell, 200)]] : [])),
    pictures: picturesOf(crew.attempts.get(entry)?.picture, 'Where it stopped'),
  });
  // Rows that only a person can settle go before those that a second run will.
  const troubled = ledger.entries
    .filter(({ outcome }) => outcome.status in ADVICE)
    .sort((a, b) => Number(a.outcome.status === 'failed') - Number(b.outcome.status === 'failed'));
  const stop: Card = { title: 'The run ended early', badge: badgeOf('pending'), message: crew.stopped, pictures: [] };
  return [...(crew.stopped ? [stop] : []), ...troubled.slice(0, FAILURE_CARDS).map(card)];
}

export function runReport(facts: RunFacts): Report {
  const { flow, columns, ledger, crew, startedAt, dryRun } = facts;
  const { counts } = ledger;
  const tried = `${crew.attempts.size} of ${counted(ledger.entries.length, 'row')} in ${duration(Date.now() - +startedAt)}`;
  const steps = crew.firstRow.map(({ step, durationMs, picture }): Card => ({
    title: stepTitle(step),
    badge: { text: step.commit ? 'commit' : 'ok', tone: 'good' },
    durationMs,
    advice: `Line ${step.line} of the flow`,
    pictures: picturesOf(picture, 'After the step'),
  }));
  return {
    title: flow.name,
    subtitle: `${dryRun ? 'Dry run' : 'Run'} of ${moment(startedAt)} · ${tried} · ${flow.url}`,
    totals: ROW_STATUSES.map((status) => ({ ...badgeOf(status), count: counts[status] })),
    failures: failures(facts),
    timeline: [...crew.attempts].map(([{ number, outcome }, { lane, startMs, durationMs }]) => ({
      id: `row-${number}`,
      title: `Row ${number}: ${outcome.status}, ${duration(durationMs)}`,
      tone: TONES[outcome.status],
      lane,
      startMs,
      durationMs,
    })),
    sections: [{ heading: 'The first row, step by step', cards: steps, asFilmstrip: true }],
    table: {
      heading: 'Rows',
      columns: ['Row', 'Status', ...columns.slice(0, COLUMNS_IN_TABLE), ...flow.reads],
      rows: ledger.entries.map(({ number, row, outcome }) => {
        const texts = [...row.cells.slice(0, COLUMNS_IN_TABLE), ...flow.reads.map((as) => outcome.read?.[as] ?? '')];
        return {
          id: `row-${number}`,
          cells: [String(number), badgeOf(outcome.status), ...texts.map((text) => cut(text, 60))],
        };
      }),
    },
  };
}
