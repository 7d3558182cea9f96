import { writeFileSync } from 'node:fs';
import { text as allOf } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import type { Commands } from '../../app/commands.js';
import { invalidArguments, messageOf } from '../../contract/errors.js';
import type { SavedJob } from '../../jobs/store.js';
import type { JobDetail, JobSummary, RunRecord } from '../../jobs/views.js';
import { DaemonClient } from '../../runtime/daemon/client.js';
import { addSocketFlags, type SocketFlags } from '../daemon-call.js';
import { absolute, collect } from '../flag-values.js';
import { shellLine } from '../invocation.js';
import { addLaunchFlags, settingsFrom, type LaunchFlags } from '../launch-flags.js';
import { EXIT, print, printable, printJson, warn } from '../output.js';
import { addReadingFlags } from '../row-flags.js';
import { STOP_SIGNALS } from '../shutdown.js';
import { announceHandOver, terminalAsk } from '../terminal-ask.js';

type AddFlags = SocketFlags &
  LaunchFlags &
  SavedJob['reading'] &
  Partial<Record<'rows' | 'folder' | 'schedule' | 'timezone' | 'profile' | 'origin' | 'workers', string>> & {
    notify?: string[];
    ownBrowser?: boolean;
  };

const FOLLOW_MS = 200;

const local = (time: string): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

function ask<Name extends keyof Commands>(
  { socket }: SocketFlags,
  command: Name,
  ...[args]: Parameters<Commands[Name]>
): Promise<Awaited<ReturnType<Commands[Name]>>> {
  return new DaemonClient({ socket }).jobs(command, args);
}

function outcomeOf(run: RunRecord): string {
  const { counts, entered, already, marked = 0, not_compared, not_read_back: unread, in_doubt: sent = 0 } = run;
  const { only_read: read = 0, copied } = run;
  const others = Object.entries(counts).filter(([status, count]) => status !== 'done' && count > 0);
  return [
    `${entered - read} entered${unread > 0 ? ` (${unread} not read back)` : ''}`,
    ...(read > 0 ? [`${read} done by only reading`] : []),
    ...(copied ? [`saved ${copied.files === 1 ? copied.name : `${copied.files} files`}`] : []),
    ...(sent > 0 ? [`${sent} more sent to the site`] : []),
    ...(already > marked ? [`${already - marked} entered before`] : []),
    ...(marked > 0 ? [`${marked} marked as done`] : []),
    ...others.map(([status, count]) => `${count} ${status}`),
    ...(not_compared ? [`not compared: ${not_compared.join('; ')}`] : []),
  ].join(', ');
}

function linesOf({ name, blocked, running, next_run: next, last_run: last, folder, attention }: JobSummary): string[] {
  const details = [
    blocked && `cannot run: ${blocked.detail}`,
    running && `running: ${running.finished}/${running.total} rows`,
    next && `next run: ${local(next)}`,
    folder && `watches: ${folder}`,
    last && `last run: ${local(last.started_at)}, ${outcomeOf(last)}${last.problem ? `. ${last.problem.detail}` : ''}`,
    last?.notice_problem?.detail,
    attention > 0 && `in the inbox: ${attention}`,
  ];
  return [name, ...details.flatMap((detail) => (detail ? `  ${detail}` : []))];
}

function reachLines({ name, reach, schedule }: JobDetail): string[] {
  const { sites, apps, files, secrets, permissions } = reach;
  const parts = {
    Sites: sites,
    Apps: apps,
    Files: files,
    Secrets: secrets,
    Permissions: permissions,
    Schedule: schedule ? [schedule] : [],
  };
  const listed = Object.entries(parts).filter(([, items]) => items.length > 0);
  return [`${name} will touch:`, ...listed.map(([kind, items]) => `  ${kind}: ${items.join(', ')}`)];
}

async function add(name: string, flow: string, flags: AddFlags): Promise<void> {
  const { rows, folder, schedule, timezone, notify, ownBrowser, profile, origin, workers } = flags;
  const { encoding, sheet, hiddenRows, numbers, locale, dateOrder, decimal } = flags;
  if (workers && !/^[1-9]\d?$/.test(workers))
    throw invalidArguments('--workers takes a small whole number.', 'Such as 4.');
  const { canMail, ...job } = await ask(flags, 'add', {
    name,
    flow: absolute(flow),
    rows,
    folder,
    schedule,
    timezone,
    notify,
    ownBrowser,
    reading: { encoding, sheet, hiddenRows, numbers, locale, dateOrder, decimal },
    run: { profile, origin, workers: workers ? Number(workers) : undefined },
    launch: { ...settingsFrom(flags), cwd: process.cwd() },
  });
  if (!canMail && notify?.some((target) => /^mailto:/i.test(target)))
    warn('No mail can be sent yet. Give a mail server in the app, or start the daemon with SIDEHAND_SMTP_URL.');
  if (flags.json) return printJson(job);
  print(`Added ${linesOf(job).join('\n')}`);
  if (schedule ?? folder) print('The daemon runs it. To have that start when you sign in: sidehand autostart enable');
}

async function list(flags: SocketFlags): Promise<void> {
  const { jobs, damaged } = await ask(flags, 'list');
  for (const cause of damaged) warn(`A job cannot be opened: ${cause}`);
  if (flags.json) printJson(jobs);
  else print(...(jobs.length > 0 ? jobs.flatMap(linesOf) : ['There are no jobs. See sidehand job add --help.']));
}

async function follow(
  flags: SocketFlags,
  job: string,
  run: string,
): Promise<{ record: RunRecord; attention?: string[] }> {
  for (let announced; ; await sleep(FOLLOW_MS)) {
    const { progress, asking, record, attention } = await ask(flags, 'follow', { job, run });
    const line = progress ? `${progress.finished}/${progress.total} rows` : 'Waiting for the run under way';
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${record ? '' : line}`);
    if (record) return { record, attention };
    if (asking && JSON.stringify(asking) !== announced)
      announceHandOver(asking.message, asking.url ?? 'the inbox, with: sidehand app');
    announced = JSON.stringify(asking);
  }
}

async function run(job: string, flags: SocketFlags & { rows?: string }): Promise<void> {
  const { runs } = await ask(flags, 'start', { job, rows: flags.rows });
  for (const signal of STOP_SIGNALS) {
    process.once(signal, () => {
      console.error('\nStopping after the rows under way.');
      ask(flags, 'stop', { runs }).catch((error: unknown) => warn(messageOf(error)));
    });
  }
  const ends = [];
  for (const id of runs) ends.push(await follow(flags, job, id));
  const records = ends.map(({ record }) => record);
  const ok = records.every((record) => record.ok);
  process.exitCode = ok ? EXIT.ok : EXIT.notOk;
  const { out } = await ask(flags, 'get', { job });
  for (const line of ends.at(-1)?.attention ?? []) console.error(printable(line));
  for (const { problem } of records) if (problem) warn(problem.detail);
  if (flags.json) return printJson({ ...records.at(-1), ok, out, runs: records.length === 1 ? undefined : records });
  if (records.length === 0) return print('Its folder has no file to run.');
  print(...records.map((record) => `${record.file ?? job}: ${outcomeOf(record)}.`), `Results: ${out}`);
  if (ends.at(-1)?.attention?.length) print('Correct or settle those rows in the inbox: sidehand app');
}

async function exportJob(job: string, given: string | undefined, flags: SocketFlags & { out?: string }): Promise<void> {
  const { text } = await ask(flags, 'export', { job });
  const file = given ?? flags.out;
  if (!file) return void process.stdout.write(text);
  try {
    writeFileSync(file, text, { flag: 'wx' });
  } catch (error) {
    throw invalidArguments(`${file} cannot be written: ${messageOf(error)}.`, 'Give a new file.');
  }
  print(`Wrote ${file}. It has no secrets and no rows.`);
}

/** Shows what the job touches, and accepts it if the person says so, there or by `agreed`. */
async function offer(job: JobDetail, flags: SocketFlags, agreed = false): Promise<void> {
  if (!flags.json) print(...reachLines(job));
  const question = flags.json || !process.stdin.isTTY ? undefined : terminalAsk();
  const isAccepted = agreed || (await question?.('Let it run?', new AbortController().signal));
  if (isAccepted) await ask(flags, 'accept', { job: job.id });
  const now = await ask(flags, 'get', { job: job.id });
  if (flags.json) printJson(now);
  else if (isAccepted) print(`Accepted ${linesOf(now).join('\n')}`);
  else print(`It cannot run until you accept that: ${shellLine(['sidehand', 'job', 'accept', job.name])}`);
}

async function secret(job: string, name: string, flags: SocketFlags): Promise<void> {
  if (process.stdin.isTTY)
    throw invalidArguments('The value is read from a pipe, so that it is not shown.', 'Or give it in sidehand app.');
  await ask(flags, 'secret', { job, name, value: (await allOf(process.stdin)).replace(/\r?\n$/, '') });
}

export function define(command: Command): void {
  const sub = (name: string, description: string): Command =>
    addSocketFlags(command.command(name).description(description));
  const adding = sub('add <name> <flow>', 'Save a flow as a job, with one journal for its whole life')
    .option('--rows <file>', 'the file that each run reads', absolute)
    .option('--folder <folder>', 'run it on each file that arrives there', absolute)
    .option('--schedule <cron>', 'such as "0 8 * * MON", for every Monday at 8')
    .option('--timezone <name>', "of the schedule, such as Europe/Berlin (default: this machine's)")
    .option('--notify <target>', 'an http(s) URL, mailto:ADDRESS or desktop; may be repeated', collect)
    .option('--workers <count>', 'how many rows are entered side by side (default: 1)')
    .option('--origin <url>', "another site in place of the flow's, such as a test system")
    .option('--profile <name>', 'a browser profile that keeps its sign-ins between runs')
    .option('--own-browser', 'work in new tabs of the Chrome or Edge that you are signed in to');
  addLaunchFlags(addReadingFlags(adding)).action(add);
  sub('list', 'List the jobs, with their next and last runs').action(list);
  sub('run <name>', 'Run a job now, and wait for it')
    .option('--rows <file>', "this file in place of the job's own", absolute)
    .action(run);
  sub('export <name> [file]', 'Write a job as one file, with no secrets or rows (default: to the output)')
    .option('--out <file>', 'the same as the file')
    .action(exportJob);
  addLaunchFlags(
    sub('import <file>', 'Add an exported job, and show what it will touch')
      .option('--name <name>', 'in place of its own')
      .option('--accept', 'let it run, without asking'),
  ).action(async (file: string, flags: SocketFlags & LaunchFlags & { name?: string; accept?: boolean }) =>
    offer(
      await ask(flags, 'import', { file: absolute(file), name: flags.name, launch: settingsFrom(flags) }),
      flags,
      flags.accept,
    ),
  );
  sub('accept <name>', 'Show what an imported job will touch, and let it run').action(
    async (job: string, flags: SocketFlags) => offer(await ask(flags, 'get', { job }), flags, true),
  );
  sub('secret <name> <secret>', "Put a password from standard input into the system's keychain").action(secret);
  sub('remove <name>', 'Remove a job, with its journal, results and passwords. Files that it saved stay').action(
    async (job: string, flags: SocketFlags) => {
      const { kept } = await ask(flags, 'remove', { job });
      if (flags.json) printJson({ removed: job, kept });
      else print(`Removed ${job}.${kept ? ` The files that it saved stay in ${kept}` : ''}`);
    },
  );
}
