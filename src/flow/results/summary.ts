// What a run leaves behind: its results, the rows to correct, its report and its counts.
import { rm, writeFile } from 'node:fs/promises';
import { ignore } from '../../contract/debug.js';
import { sheetFormatOf, writeSheet } from '../../browser/files/sheets.js';
import { messageOf } from '../../contract/errors.js';
import { renderReport } from '../../recordings/report.js';
import { storageCause } from '../../session/storage-error.js';
import type { Outcome } from '../journal/journal.js';
import { nextSteps, stepsInApp, type NextStep } from './next-steps.js';
import type { RepairSummary } from '../steps/repairs.js';
import { detailColumns, resultRows, retryRows } from './results.js';
import { isSameFile, type RunFolder } from '../journal/run-folder.js';
import { runReport, type RunFacts } from './run-report.js';
import type { Counts } from '../journal/run-state.js';
import { checksOf } from '../check/shape.js';
import { tallyOf } from './tally.js';
import { renamePatiently } from '../../session/rename.js';

export interface RunSummary {
  /** Of all the rows, also those of the runs that this one resumed. A group counts as one. */
  counts: Counts;
  /** Every row is done, or in a dry run got as far as its commit; and the results are written. */
  ok: boolean;
  /** What became of the row, where it was not given in a file, or was the only one taken. */
  row?: Outcome;
  /** Why rows were left untried. */
  stopped?: string;
  /** In a dry run: how many of the pending rows got as far as their commit. */
  passed?: number;
  /** The rows were looked up, and none was entered. */
  checkOnly?: true;
  /** Rows that are done because the site had them already. */
  existed?: number;
  /** Rows that are done because a person marked them so. */
  marked?: number;
  /** The fields that rows which are done have set, and that their check did not compare. */
  notCompared?: string[];
  /** Rows that are done on the page's word, with no `check` that found them on the site. */
  notReadBack: number;
  /** What is left for a person to do. */
  next: NextStep[];
  savedFiles: number;
  /** Steps that `optional` or `when` left out. */
  skippedSteps: number;
  results: string;
  workbook: string;
  /** The failed rows, to correct and give as rows, with any that were not tried. */
  retry?: string;
  report: string;
  repaired?: RepairSummary;
  /** Each of those files that could not be written, with the cause. The journal has all that they would. */
  unwritten?: { file: string; cause: string }[];
}

/** Windows gives any of the first three for a file that Excel has open. */
const CAUSES: Record<string, string | undefined> = {
  EBUSY: 'another program has it open',
  EPERM: 'another program has it open, or it is protected',
  EACCES: 'another program has it open, or it is protected',
  EISDIR: 'a folder has its name',
};

export async function summarize(facts: RunFacts, folder: RunFolder, rowsFile: string | undefined): Promise<RunSummary> {
  const { flow, state, dryRun, pool } = facts;
  const unwritten: NonNullable<RunSummary['unwritten']> = [];
  const write = async (file: string, make: (part: string) => Promise<void>): Promise<string> => {
    const part = `${file}.part`;
    try {
      await make(part);
      await renamePatiently(part, file);
    } catch (error) {
      const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? storageCause(error) ?? messageOf(error);
      unwritten.push({ file, cause });
      await rm(part, { force: true }).catch(ignore('removing a partial file'));
    }
    return file;
  };
  const sheet = (file: string, rows: Iterable<string[]>): Promise<string> =>
    write(file, (part) =>
      writeSheet(part, sheetFormatOf(file) ?? 'csv', rows, (name, text) => facts.columns.parse(name, text)),
    );

  const tally = tallyOf(flow, state);
  const { counts, passed, existed, marked, notCompared, notReadBack, savedFiles, skippedSteps } = tally;
  const details = detailColumns(flow, tally, dryRun, facts.inbox);
  const results = await sheet(folder.file('results'), resultRows(state, details));
  const workbook = await sheet(folder.file('workbook'), resultRows(state, details));
  let retry: string | undefined;
  if (counts.failed > 0 && rowsFile && !facts.checkOnly) {
    retry = folder.file(/\.xls.$/i.test(rowsFile) ? 'retryWorkbook' : 'retryText');
    // If this run took its rows from the retry file, that holds a person's corrections.
    if (!isSameFile(rowsFile, retry)) await sheet(retry, retryRows(state));
  }
  const next = facts.inbox
    ? stepsInApp(counts)
    : nextSteps({ ...facts, ...tally, hasCheck: checksOf(flow).length > 0 });
  const page = runReport(facts, { next, tally, results, workbook, retry: facts.inbox ? undefined : retry });
  const report = await write(folder.file('report'), (part) => writeFile(part, renderReport(page)));

  const total = state.jobs.length + state.earlier.size;
  const stopped = pool?.stopped;
  const isComplete = dryRun ? counts.failed + tally.failedPartway === 0 && !stopped : counts.done === total;
  return {
    counts,
    ok: isComplete && unwritten.length === 0,
    ...(!rowsFile && !(flow.rows ?? flow.documents) && { row: state.outcomeOf(0) }),
    ...(pool?.only !== undefined && pool.only < state.jobs.length && { row: state.outcomeOf(pool.only) }),
    stopped,
    ...(dryRun && { passed }),
    ...(facts.checkOnly && { checkOnly: true }),
    ...(existed > 0 && { existed }),
    ...(marked > 0 && { marked }),
    ...(notCompared.size > 0 && { notCompared: [...notCompared] }),
    notReadBack,
    next,
    savedFiles,
    skippedSteps,
    results,
    workbook,
    retry,
    report,
    ...(pool?.repaired && { repaired: pool.repaired }),
    ...(unwritten.length > 0 && { unwritten }),
  };
}
