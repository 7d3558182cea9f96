import { statSync } from 'node:fs';
import path from 'node:path';
import { invalidArguments } from '../contract/errors.js';
import { LIMITS } from '../contract/limits.js';
import type { Client } from '../tools/client.js';
import { attended, type AskOptions } from './steps/asking.js';
import { browserOptions, type BrowserChoice } from './browser-options.js';
import { forCheckOnly } from './check/shape.js';
import type { Columns, NotationOptions } from './rows/columns.js';
import { columnsFor } from './rows/doubts.js';
import type { Flow } from './file/flow.js';
import { loadFlow } from './file/load.js';
import { withOrigin } from './file/origin.js';
import { WorkerPool, type PoolOptions } from './pool.js';
import { documentsFolder, readDocuments } from './rows/documents.js';
import { readRows, type RowOptions } from './rows/read.js';
import type { Table } from '../documents/sheets/table.js';
import type { Outcome } from './journal/journal.js';
import { isSameFile, RUN_FILES, RunFolder, type ResumeOptions } from './journal/run-folder.js';
import { RunState, type Counts, type StateOptions } from './journal/run-state.js';
import { SignIns } from './sign-in/sign-ins.js';
import { hasAction } from './file/tree.js';
import { summarize, type RunSummary } from './results/summary.js';
import { warningsAbout } from './file/warnings.js';
import { setupsOf, stagesOf } from './file/stages.js';
import type { RunPlan } from './plan.js';
import { Worker } from './worker.js';

export type { RunSummary };

export interface RunOptions
  extends RowOptions, NotationOptions, ResumeOptions, StateOptions, PoolOptions, AskOptions, BrowserChoice {
  /** The flow's file. */
  flow: string;
  /** CSV, TSV, XLSX, JSON or JSON Lines. Without it the flow runs once. */
  rows?: string;
  /** The rows have been read and checked. Told the counts of the runs before this one. */
  onStart?: (counts: Counts) => void;
  /** The rows, where the caller has read them. `rows` then only names their file. */
  table?: Table;
  /** The results and the counts leave out the rows that only earlier runs had. */
  ownRowsOnly?: boolean;
  /** The journal has been taken up, and no row has begun. */
  onState?: (state: RunState) => void;
  /** The words of the command that began the run, from which the summary and the report make the next one. */
  command?: string[];
  /** Of a saved job, whose rows a person settles in its inbox. `actionsIn`: what they did there, by the row's index. */
  inbox?: { actionsIn(state: RunState): Map<number, string> };
  /** The folder for the journal, the results, the report and downloads. */
  out: string;
  /** Its policy must allow `out` and the files to upload. */
  client: Client;
  /** Another site in place of the flow's, such as a test system's. */
  origin?: string;
  /** One worker signs in, and the others get a copy. Default: with `profile`, or if the setup asks a person. */
  shareSignIn?: boolean;
}

function checkOptions(options: RunOptions): void {
  const { rows, out, workers = 1, profile, ownBrowser, shareSignIn } = options;
  const { resume, reportOnly, checkOnly, dryRun, retry = [], markDone = [] } = options;
  if (checkOnly && (resume || reportOnly || dryRun)) {
    throw invalidArguments(
      'A check enters nothing and keeps no run.',
      'Leave out --resume, --report-only and --dry-run.',
    );
  }
  if (!Number.isInteger(workers) || workers < 1 || workers > LIMITS.sessions) {
    throw invalidArguments(`--workers takes a whole number from 1 to ${LIMITS.sessions}.`);
  }
  if (ownBrowser && (profile ?? shareSignIn === false)) {
    const flag = profile ? '--profile' : '--no-share-sign-in';
    throw invalidArguments('Your own browser has its own sign-ins.', `Leave out ${flag} or --own-browser.`);
  }
  if (profile && workers > 1 && shareSignIn === false)
    throw invalidArguments('One browser at a time can use a profile.', 'Leave out --workers or --no-share-sign-in.');
  if (statSync(out, { throwIfNoEntry: false })?.isFile())
    throw invalidArguments(`${out} is a file.`, 'Give --out a folder.');
  const { journal, results, workbook, report } = RUN_FILES;
  if ([journal, results, workbook, report].some((name) => isSameFile(rows, path.join(out, name)))) {
    throw invalidArguments(
      `This run would overwrite its own rows, ${rows}.`,
      'Give the first file or the retry file, with --resume.',
    );
  }
  if (retry.length + markDone.length > 0 && !resume && !reportOnly) {
    throw invalidArguments('--retry and --mark-done settle a row of an earlier run.', 'Add --resume.');
  }
}

function planOf(flow: Flow, columns: Columns, options: RunOptions): RunPlan {
  const { rows, profile, ownBrowser = false, workers = 1, dryRun = false, signal, onWarning } = options;
  const { onAsk = (message, url) => onWarning?.(`${message} Do it at ${url}`) } = options;
  const client = attended(options.client, { onAsk, signal });
  const needsSharing = profile !== undefined || hasAction(setupsOf(flow), 'ask');
  const inputs = [rows, flow.file].flatMap((file) => (file ? path.dirname(path.resolve(file)) : []));
  return {
    flow,
    stages: stagesOf(flow),
    client,
    dryRun,
    checkOnly: options.checkOnly ?? false,
    signIns: new SignIns(
      client,
      (workers > 1 || (Boolean(options.spareWorkers) && hasAction(flow.steps, 'ask'))) &&
        (Boolean(ownBrowser) || (options.shareSignIn ?? needsSharing)),
      Boolean(ownBrowser),
    ),
    columns,
    folders: {
      inputs: flow.documents ? [documentsFolder(flow), ...inputs] : [...new Set([...inputs, process.cwd()])],
      out: path.resolve(options.out),
    },
    browser: browserOptions(flow, options),
  };
}

/** Takes each row through a flow, at most once. It throws only for what is wrong before the first row. */
export async function runFlow(options: RunOptions): Promise<RunSummary> {
  const startedAt = new Date();
  const loaded = withOrigin(loadFlow(options.flow), options.origin);
  const flow = options.checkOnly ? forCheckOnly(loaded) : loaded;
  checkOptions(options);
  if (!options.table && (flow.rows ?? flow.documents) && (options.rows ?? options.inputs)) {
    const source = flow.rows ? 'the site' : 'documents';
    throw invalidArguments(`${flow.file} takes its rows from ${source}.`, 'Give it no others.');
  }
  // Mistakes in a file of rows are found before a folder is made.
  const read = (): Promise<Table> =>
    flow.documents ? readDocuments(flow, flow.documents, options) : readRows(flow, options.rows, options);
  const table = options.table ?? (flow.rows ? undefined : await read());
  let state = table && new RunState(flow, table, options);
  const columns = state && columnsFor(flow, state.table, options);
  const folder = await RunFolder.open(path.resolve(options.out), flow, options);
  const noRows: Table = { columns: folder.history.header?.columns ?? [], rows: [], numbers: 'typed' };
  const plan = planOf(flow, columnsFor(flow, noRows, options), options);
  const reader = flow.rows && !options.reportOnly ? new Worker(plan) : undefined;
  try {
    state ??= new RunState(flow, (flow.rows && (await reader?.readList(flow.rows))) ?? noRows, options);
    plan.columns = columns ?? columnsFor(flow, state.table, options);
    await state.resume(folder);
    options.onState?.(state);
    await folder.clearSummaries();
    const pool = options.reportOnly
      ? undefined
      : new WorkerPool(plan, state, { activity: options.client.activity, ...options });
    if (pool) {
      if (flow.steps.some(({ action }) => action === 'app'))
        plan.apps = new (await import('./desktop/apps.js')).Apps(plan.client, plan.dryRun, options.onWarning);
      const entersEveryRow = !folder.history.hasRecords && !options.checkOnly;
      for (const warning of warningsAbout(flow, plan.columns, entersEveryRow)) options.onWarning?.(warning);
      options.onStart?.(state.counts);
      await pool.run(reader).finally(() => plan.apps?.close());
    }
    if (options.ownRowsOnly) state.earlier.clear();
    const { dryRun = false, checkOnly, command } = options;
    const inbox = options.inbox?.actionsIn(state);
    return await summarize(
      { flow, state, columns: plan.columns, pool, startedAt, dryRun, checkOnly, command, inbox },
      folder,
      options.rows,
    );
  } finally {
    await Promise.allSettled([reader?.close(), state?.close()]);
    folder.close();
  }
}

/** What a check has found of a row. */
export type Checked = Pick<Outcome, 'check' | 'uncompared'>;

/** Notes the first row as done without running it: a person or a model entered it while the flow was being taught. */
export async function markEntered(
  options: Pick<RunOptions, 'flow' | 'rows' | 'table' | 'out' | keyof RowOptions> & { checked?: Checked },
): Promise<void> {
  const flow = loadFlow(options.flow);
  // The row is on the site, so no doubt about its digits may keep it from being noted.
  const table =
    options.table ?? (await readRows(flow, options.rows, { ...options, numbers: options.numbers ?? 'shown' }));
  const state = new RunState(flow, table, options);
  const folder = await RunFolder.open(path.resolve(options.out), flow, options);
  try {
    await state.resume(folder);
    state.record(state.job(0), { status: 'done', taught: true, ...options.checked });
    await state.flush();
  } finally {
    await state.close().finally(() => folder.close());
  }
}
