import { existsSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { invalidArguments } from '../contract/errors.js';
import { LIMITS } from '../contract/limits.js';
import { renderReport } from '../record/report.js';
import type { Client } from '../runtime/client.js';
import { Crew, type CrewOptions } from './crew.js';
import type { Flow } from './flow.js';
import { Ledger, RUN_FILES, type Counts, type ResumeOptions } from './ledger.js';
import { loadFlow } from './load.js';
import { withOrigin } from './origin.js';
import { writeResults } from './results.js';
import { readRows, type RowOptions } from './rows/read.js';
import { runReport } from './run-report.js';
import { Columns } from './scope.js';
import type { NotationOptions } from './values/notation.js';

export interface RunOptions extends RowOptions, NotationOptions, ResumeOptions, CrewOptions {
  /** The flow's file. */
  flow: string;
  /** CSV, TSV, XLSX, JSON or JSON Lines. Without it the flow runs once. */
  rows?: string;
  /** The folder for the journal, the results, the report and downloads. */
  out: string;
  /** Its policy must allow `out` and the files to upload. */
  client: Client;
  /** Another site in place of the flow's, such as a test system's. */
  origin?: string;
  /** The name of a browser profile that is kept between runs, with its sign-ins. */
  profile?: string;
  /** How long a worker waits for its browser, as in a Grid's queue. Default: 30 s. */
  launchTimeoutMs?: number;
  onWarning?: (message: string) => void;
}

export interface RunSummary {
  /** Of all the rows, also those of the runs that this one resumed. */
  counts: Counts;
  /** Every row is done; in a dry run, every row that was tried got as far as its commit. */
  ok: boolean;
  /** Why rows were left untried. */
  stopped?: string;
  results: string;
  report: string;
}

function isSameFile(one: string, other: string): boolean {
  const [a, b] = [one, other].map((file) => statSync(file, { bigint: true, throwIfNoEntry: false }));
  return a !== undefined && a.dev === b?.dev && a.ino === b.ino;
}

function checkOptions(flow: Flow, { rows, out, workers = 1, dryRun, profile, onWarning }: RunOptions): void {
  if (!Number.isInteger(workers) || workers < 1 || workers > LIMITS.sessions) {
    throw invalidArguments(`--workers takes a whole number from 1 to ${LIMITS.sessions}.`);
  }
  if (profile && workers > 1)
    throw invalidArguments('One browser at a time can use a profile.', 'Leave out --workers.');
  if (statSync(out, { throwIfNoEntry: false })?.isFile())
    throw invalidArguments(`${out} is a file.`, 'Give --out a folder.');
  if (rows && Object.values(RUN_FILES).some((name) => isSameFile(rows, path.join(out, name)))) {
    throw invalidArguments(`This run would overwrite its own rows, ${rows}.`, 'Give the first file, with --resume.');
  }
  if (flow.steps.some(({ commit }) => commit)) return;
  const hint = 'Add "commit: true" to the step that submits.';
  if (dryRun) throw invalidArguments(`${flow.file} has no commit step for a dry run to stop at.`, hint);
  if (rows) onWarning?.(`${flow.file} has no commit step, so a resumed row may be submitted twice. ${hint}`);
}

/** Takes each row through a flow, at most once. It throws only for what is wrong before the first row. */
export async function runFlow(options: RunOptions): Promise<RunSummary> {
  const { client, rows, profile, dryRun = false } = options;
  const startedAt = new Date();
  const flow = withOrigin(loadFlow(options.flow), options.origin);
  checkOptions(flow, options);
  const table = await readRows(flow, rows, options);
  const out = path.resolve(options.out);
  // No error: a run can be killed before it has a journal.
  if (options.resume && !existsSync(path.join(out, RUN_FILES.journal))) {
    options.onWarning?.(`${out} holds no run to resume, so every row is entered.`);
  }
  const ledger = await Ledger.open(out, flow, table, options);
  try {
    const inputs = [rows, flow.file].flatMap((file) => (file ? path.dirname(path.resolve(file)) : []));
    const job = {
      flow,
      client,
      dryRun,
      columns: new Columns(table, options),
      folders: { inputs: [...new Set([...inputs, process.cwd()])], out },
      browser: {
        timeout_ms: options.launchTimeoutMs,
        profile: profile ? { mode: 'isolated_named' as const, name: profile } : undefined,
      },
    };
    const crew = new Crew(job, ledger, options);
    await crew.run();

    const [results, report] = [path.join(out, RUN_FILES.results), path.join(out, RUN_FILES.report)];
    writeResults(results, table.columns, flow.reads, ledger.entries);
    writeFileSync(report, renderReport(runReport({ flow, columns: table.columns, ledger, crew, startedAt, dryRun })));
    const { counts } = ledger;
    const ok = dryRun ? counts.failed === 0 && !crew.stopped : counts.done === ledger.entries.length;
    return { counts, ok, stopped: crew.stopped, results, report };
  } finally {
    await ledger.close();
  }
}
