// A job as the app and `sidehand job list` show it.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { ignore } from '../contract/debug.js';
import { onlyCopiesOut } from '../flow/check/shape.js';
import { columnKey } from '../flow/file/flow.js';
import { Inbox } from './inbox.js';
import { ID_COLUMN } from './ledger.js';
import { reachOf } from './reach.js';
import type { Runner } from './runner.js';
import { flowText, stepViews, versionOf } from './steps.js';
import { settingsOf } from './store.js';
import type { JobDetail, JobSummary } from './views.js';

/** A job whose flow or secrets file has a mistake is still listed. Its `blocked` names the mistake. */
function unlessBroken<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    return ignore('describing a job')(error);
  }
}

export function summaryOf(runner: Runner): JobSummary {
  const { job } = runner;
  const { name, schedule, folder } = job.saved;
  const reach = unlessBroken(() => reachOf(job.flow, job.saved));
  return {
    id: job.id,
    name,
    site: reach?.sites[0] ?? reach?.apps[0] ?? '',
    blocked: job.blocked,
    running: runner.current?.progress,
    next_run: runner.nextRun?.toISOString() ?? null,
    last_run: job.history.runs[0] ?? null,
    schedule: schedule ?? undefined,
    folder: folder ?? undefined,
    attention: new Inbox(runner).size,
    revision: job.revision,
  };
}

export async function detailOf(runner: Runner): Promise<JobDetail> {
  const { job } = runner;
  // A folder's file is often moved away after its run.
  const file = job.saved.file && existsSync(job.saved.file) ? job.saved.file : undefined;
  const flow = unlessBroken(() => job.flow);
  const inFile = flow && file ? (await job.sheet).columns : [];
  const columns = [
    ...(flow?.columns.map((column) => column.name) ?? []),
    ...inFile,
    ...(job.ledger.last?.columns ?? []),
  ];
  return {
    ...summaryOf(runner),
    settings: settingsOf(job.saved),
    takes: flow ? job.takes : 'none',
    setup: flow ? stepViews(flow, flow.setup, ['setup']) : [],
    steps: flow ? stepViews(flow, flow.steps, ['steps']) : [],
    stepsVersion: flow ? versionOf(flowText(flow.file)) : '',
    key: flow?.key ?? [],
    copiesOut: flow !== undefined && onlyCopiesOut(flow),
    readsBack: flow !== undefined && job.readsBack,
    looksFirst: flow?.check && flow.check.skip_existing === true,
    columns: columns.filter((one, at) => one !== ID_COLUMN && columns.map(columnKey).indexOf(columnKey(one)) === at),
    secrets: unlessBroken(() => job.secrets) ?? [],
    reach: flow ? reachOf(flow, job.saved) : { sites: [], apps: [], files: [], secrets: [], permissions: [] },
    history: job.history.runs,
    file: file && path.basename(file),
    out: job.paths.out,
  };
}
