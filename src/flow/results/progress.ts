import { duration } from '../../recordings/report.js';
import type { Counts, Job } from '../journal/run-state.js';

export interface Progress {
  /** Of the rows that this run has to enter. */
  finished: number;
  total: number;
  troubled: number;
  elapsedMs: number;
  last: Job;
  /** An earlier run entered `last`, and this one has only read it back. */
  isEarlier: boolean;
  /** Of all the rows, also those of earlier runs. */
  counts: Counts;
}

const REDRAW_MS = { terminal: 100, log: 5_000 };

function progressLine({ finished, total, troubled, elapsedMs }: Progress): string {
  const perSecond = (finished * 1000) / elapsedMs;
  const rate = perSecond >= 1 ? `${perSecond.toFixed(1)} rows/s` : `${(perSecond * 60).toFixed(1)} rows/min`;
  const leftMs = ((total - finished) * elapsedMs) / finished;
  const left = finished < total ? `${duration(leftMs)} left` : `${duration(elapsedMs)} in all`;
  return [`${finished}/${total} rows`, troubled > 0 && `${troubled} not done`, rate, left].filter(Boolean).join(', ');
}

/** One line that is redrawn in a terminal, or a line now and then in a log. Each row that goes wrong gets its own. */
export function showProgress(stream: NodeJS.WriteStream): (progress: Progress) => void {
  const clear = stream.isTTY ? '\r\x1b[K' : '';
  let drawnAt = -Infinity;
  return (progress) => {
    const { place, outcome } = progress.last;
    const isLast = progress.finished === progress.total;
    if (outcome.error) stream.write(`${clear}${place}, ${outcome.status}: ${outcome.error}\n`);
    if (!isLast && progress.elapsedMs - drawnAt < REDRAW_MS[stream.isTTY ? 'terminal' : 'log']) return;
    drawnAt = progress.elapsedMs;
    stream.write(`${clear}${progressLine(progress)}${stream.isTTY && !isLast ? '' : '\n'}`);
  };
}
