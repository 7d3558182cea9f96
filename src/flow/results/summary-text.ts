import { counted } from '../../recordings/report.js';
import { caveats } from './next-steps.js';
import type { RunSummary } from './summary.js';

/** The counts, the way on, and where the results are. */
export function summaryLines(summary: RunSummary): string[] {
  const { counts, stopped, passed, next, savedFiles, skippedSteps, repaired, unwritten = [] } = summary;
  const isDry = passed !== undefined;
  const { pending, ...others } = counts;
  const tally = Object.entries(isDry ? { ...others, ready: passed, 'not tried': pending - passed } : counts)
    .filter(([status, rows]) => rows > 0 || (status === 'done' && !isDry))
    .map(([status, rows]) => `${rows} ${status}`);
  const title = isDry ? 'Dry run, nothing submitted: ' : summary.checkOnly ? 'Checked, nothing entered: ' : '';
  const extras = [
    summary.existed && `${summary.existed} on the site already`,
    savedFiles > 0 && `${counted(savedFiles, 'file')} saved`,
    skippedSteps > 0 && `${counted(skippedSteps, 'step')} skipped`,
  ];
  const written = (label: string, file?: string): string | false =>
    file !== undefined && !unwritten.some((one) => one.file === file) && `${label.padEnd(8)} ${file}`;
  return [
    stopped,
    [`${title}${tally.join(', ')}`, ...extras].filter(Boolean).join('; '),
    Object.values(counts).every((rows) => rows === 0) && 'There were no rows to enter.',
    ...(isDry ? [] : caveats(summary)),
    ...next.flatMap(({ text, command }) => [text, command && `  ${command}`]),
    ...unwritten.map(({ file, cause }) => `${file} could not be written: ${cause}.`),
    unwritten.length > 0 &&
      !isDry &&
      'Nothing is lost. Once that is fixed, the same command with --report-only writes the results.',
    ...(repaired?.changes ?? []).map(({ line, before, after }) => `Repaired line ${line}: ${before} is now ${after}.`),
    repaired && `From now on run ${repaired.file}. To resume this run with it, add --accept-changed-flow.`,
    written('Results:', summary.results),
    written('Retry:', summary.retry),
    written('Report:', summary.report),
  ].filter((line) => typeof line === 'string');
}
