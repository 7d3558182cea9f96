// The calls that the page makes: each one's argument and what it does. The page takes their types from here.
import { readdir, stat } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { z } from 'zod';
import { ignore } from '../contract/debug.js';
import { noCounts } from '../flow/journal/run-state.js';
import { ROW_EXTENSIONS } from '../jobs/arrivals.js';
import { detailOf, summaryOf } from '../jobs/describe.js';
import { Inbox } from '../jobs/inbox.js';
import type { Jobs, JobsSetUp } from '../jobs/jobs.js';
import { hasKeychain } from '../jobs/keychain.js';
import { canMail, mailServer, sendNotice, setMailServer } from '../jobs/notices.js';
import { busyWith, errorOf, JobError } from '../jobs/problem.js';
import type { Runner } from '../jobs/runner.js';
import { timesAfter } from '../jobs/schedule.js';
import { editFlow } from '../jobs/steps.js';
import { readingSchema } from '../jobs/views.js';
import { knownFolder } from '../session/known-folders.js';
import { absolutePath } from '../session/real-path.js';
import type { Answer, AppState, Preview, StepEdit } from './api.js';
import { canTeach, type Teacher } from './teacher.js';
import type { Uploads } from './uploads.js';

/** What only the layers above can do. */
export interface AppSetUp extends JobsSetUp {
  /** Copies the demo's flow, rows and receipts into a folder. */
  demoFiles(folder: string): Promise<{ flow: string; rows: string }>;
  autostart: { isEnabled(): boolean; set(isEnabled: boolean): void };
}

export interface Parts extends AppSetUp {
  jobs: Jobs;
  teacher: Teacher;
  uploads: Uploads;
}

type Calls = ReturnType<typeof callsOf>;
export type ApiName = keyof Calls;
export type ApiArguments<Name extends ApiName> = Parameters<Calls[Name]>[0];
export type ApiResult<Name extends ApiName> = Awaited<ReturnType<Calls[Name]>>;

interface Listing {
  path: string;
  parent?: string;
  entries: { name: string; path: string; isFolder: boolean }[];
}

const MOST = { rows: 500, items: 200, entries: 1_000 };

const text = z.string().max(100_000);
const count = z.int().nonnegative();
const keep = z.enum(['keychain', 'memory']);
const orNone = text
  .trim()
  .nullable()
  .transform((given) => given || null);
const place = orNone.transform((given) => given && absolutePath(given, os.homedir()));
const answer = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('column'), column: text }),
  z.object({ kind: z.literal('constant'), value: text.optional() }),
  z.object({ kind: z.enum(['field', 'step']), id: text }),
  z.object({ kind: z.literal('text'), text }),
  z.object({ kind: z.literal('format'), format: text }),
  z.object({ kind: z.enum(['today', 'yes', 'none']) }),
]) satisfies z.ZodType<Answer>;
const edit = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('column'), id: text, column: text.trim().min(1) }),
  z.object({ kind: z.literal('text'), id: text, text }),
  z.object({ kind: z.literal('remove'), id: text }),
  z.object({ kind: z.literal('look_first'), isOn: z.boolean() }),
  z.object({ kind: z.literal('key'), columns: z.array(text).max(10) }),
]) satisfies z.ZodType<StepEdit>;
const settings = z.object({
  name: text,
  schedule: orNone,
  timezone: orNone,
  rows: place,
  folder: place,
  notify: z.array(text.trim()).max(20),
  ownBrowser: z.boolean(),
});

/** A function that checks its argument against `shape`, and then passes it to `run`. */
function call<Shape extends z.ZodRawShape, Result>(
  shape: Shape,
  run: (args: z.output<z.ZodObject<Shape>>) => Result,
): (args: z.input<z.ZodObject<Shape>>) => Result {
  const schema = z.object(shape);
  return (args) => run(schema.parse(args));
}

function requireIdle(runner: Runner): Runner {
  if (runner.current) throw busyWith('This job is running.');
  return runner;
}

const previewOf = async ({ job }: Runner): Promise<Preview> => (await job.sheet).preview();

async function listFolder(given = knownFolder('Documents')): Promise<Listing> {
  const folder = absolutePath(given, os.homedir());
  const found = await readdir(folder, { withFileTypes: true }).catch(ignore('listing a folder'));
  if (!found && given === knownFolder('Documents')) return listFolder(os.homedir());
  if (!found) throw new JobError('bad_folder', `The folder ${folder} cannot be opened.`);
  const entries = [];
  for (const entry of found.filter(({ name }) => !/^[.~$]/.test(name))) {
    const file = path.join(folder, entry.name);
    const isFolder =
      (entry.isSymbolicLink() ? await stat(file).catch(ignore('following a link')) : entry)?.isDirectory() ?? false;
    if (isFolder || ROW_EXTENSIONS.includes(path.extname(file).toLowerCase()))
      entries.push({ name: entry.name, path: file, isFolder });
  }
  entries.sort((one, other) => Number(other.isFolder) - Number(one.isFolder) || one.name.localeCompare(other.name));
  const parent = path.dirname(folder);
  return { path: folder, parent: parent === folder ? undefined : parent, entries: entries.slice(0, MOST.entries) };
}

// eslint-disable-next-line @typescript-eslint/explicit-module-boundary-types -- `Calls` is inferred from this.
export function callsOf(parts: Parts) {
  const { jobs, teacher, uploads, autostart } = parts;
  // The page names a job and an upload by their ids. A call gets the job's runner and the upload's path.
  const job = text.transform((id) => jobs.find(id));
  const idleJob = job.transform(requireIdle);
  const upload = text.transform((id) => uploads.fileOf(id));
  // Finding these out takes another program, which is too slow for each `state` call.
  let startsAtLogin: boolean | undefined;
  let keychain = true;
  void hasKeychain().then((isThere) => (keychain = isThere));

  return {
    /** The page asks for this twice a second. */
    state: call({}, (): AppState => ({
      jobs: jobs.all.map(summaryOf),
      teaching: teacher.view,
      can: { teach: canTeach(parts.settings), keychain, mail: canMail() },
      startsAtLogin: (startsAtLogin ??= autostart.isEnabled()),
      timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    })),
    'demo.add': call({}, async () => ({ job: (await jobs.demo((folder) => parts.demoFiles(folder))).job.id })),

    /** If it gives `choices`, nothing has started: call again with those settled in `reading`. */
    'teach.start': call(
      {
        url: text,
        name: text.optional(),
        upload: upload.optional(),
        reading: readingSchema.optional(),
        ownBrowser: z.boolean().optional(),
        language: text.optional(),
      },
      async ({ upload: rows, ...start }) => ({ choices: await teacher.start({ ...start, rows }) }),
    ),
    'teach.finish': call({}, () => teacher.finish()),
    'teach.answer': call({ id: text, answer }, (args) => teacher.answer(args.id, args.answer)),
    /** Takes the suggested answers for the questions that are left. */
    'teach.proceed': call({}, () => teacher.proceed()),
    /** Cancels the teaching, or puts an ended one away. */
    'teach.close': call({ keepSecrets: keep.optional() }, ({ keepSecrets }) => teacher.close(keepSecrets)),

    'job.get': call({ job }, ({ job: runner }) => detailOf(runner)),
    'job.set': call({ job, ...settings.partial().shape }, ({ job: runner, ...changes }) =>
      jobs.change(runner, changes),
    ),
    'job.edit': call({ job: idleJob, stepsVersion: text, edit }, ({ job: runner, stepsVersion, edit }) => {
      // When the key changes, the journal keeps only the rows that reached the site, so failed ones would be lost.
      if (edit.kind === 'key' && runner.job.openEntries.some(({ outcome }) => outcome.status === 'failed'))
        throw new JobError(
          'busy',
          'Rows that were not entered are still in the inbox.',
          'Correct or dismiss them first.',
        );
      editFlow(runner.job.flow, stepsVersion, edit);
      return detailOf(runner);
    }),
    /** An empty value forgets the secret. */
    'job.secret': call(
      { job, name: text, value: text, keep: keep.default('keychain') },
      ({ job: runner, name, value, keep }) => runner.job.setSecret(name, value, keep),
    ),
    'job.remove': call({ job }, async ({ job: runner }) => ({ kept: await jobs.remove(runner) })),
    'job.import': call({ upload }, async ({ upload: file }) => detailOf(await jobs.import(file))),
    'job.accept': call({ job }, ({ job: runner }) => jobs.accept(runner)),

    /** Makes an upload the job's file. */
    'rows.drop': call({ job: idleJob, upload }, ({ job: runner, upload: file }) => {
      if (runner.job.takes === 'site' || runner.job.takes === 'documents')
        throw new JobError('bad_file', 'This job finds its own rows.');
      runner.job.drop(file);
      return previewOf(runner);
    }),
    'rows.preview': call({ job }, ({ job: runner }) => previewOf(runner)),
    'rows.choose': call({ job: idleJob, reading: readingSchema }, ({ job: runner, reading }) => {
      const { saved } = runner.job;
      saved.reading = { ...saved.reading, ...reading, columns: { ...saved.reading.columns, ...reading.columns } };
      runner.job.save();
      return previewOf(runner);
    }),
    'rows.page': call(
      {
        job,
        offset: count,
        limit: count,
        filter: z.enum(['all', 'bad', 'attention', 'done', 'pending']).default('all'),
      },
      async ({ job: runner, offset, limit, filter }) =>
        (await runner.job.sheet).page(offset, Math.min(limit, MOST.rows), filter),
    ),

    /** `trial` enters only the first row that is new and has no fault. */
    'run.start': call({ job: idleJob, trial: z.boolean().optional() }, async ({ job: runner, trial }) => {
      const { saved, takes } = runner.job;
      runner.job.requireReady();
      const file = takes === 'file' ? (saved.file ?? saved.rows ?? undefined) : undefined;
      if (takes === 'file' && (!file || file === saved.file)) {
        const { ready, problem } = await previewOf(runner);
        if (!ready) throw errorOf(problem ?? { code: 'needs_choice', detail: 'Say first how the file is to be read.' });
      }
      // The job may have been started or removed while its file was read.
      requireIdle(jobs.find(runner.job.id)).start({ trigger: 'person', file, trial });
    }),
    /** The rows under way are finished first. */
    'run.stop': call({ job }, ({ job: runner }) => runner.stop()),

    /** Questions first. Without `job`, it lists the items of all jobs. */
    'inbox.list': call(
      { job: job.optional(), offset: count.default(0), limit: count.default(MOST.items) },
      ({ job: only, offset, limit }) => {
        const all = (only ? [only] : jobs.all).flatMap((runner) => new Inbox(runner).items);
        all.sort((one, other) => Number(other.isQuestion) - Number(one.isQuestion));
        const page = all.slice(offset, offset + Math.min(limit, MOST.items));
        return { total: all.length, items: page.map((item) => item.make()) };
      },
    ),
    /** `cells` are the edited ones, with `retry`. */
    'inbox.settle': call(
      {
        job,
        id: text,
        action: z.enum(['retry', 'mark_done', 'check', 'dismiss']),
        cells: z.array(z.array(text)).optional(),
      },
      ({ job: runner, id, action, cells }) => new Inbox(runner).settle(id, action, cells),
    ),
    'inbox.answer': call({ job, id: text, agreed: z.boolean() }, ({ job: runner, id, agreed }) =>
      new Inbox(runner).answer(id, agreed),
    ),

    'schedule.preview': call({ schedule: text, timezone: text.optional() }, (timetable) => ({
      times: timesAfter(timetable, new Date(), 3).map((time) => time.toISOString()),
    })),
    /** For picking a folder or a file of rows. Without `path`, it lists the person's documents. */
    'folder.list': call({ path: text.optional() }, (args) => listFolder(args.path || undefined)),
    'notice.test': call({ job }, ({ job: runner }) => {
      const { name, notify } = runner.job.saved;
      return sendNotice(notify, { job: name, ok: true, counts: noCounts(), event: 'test' });
    }),
    'mail.get': call({}, () => ({ server: mailServer() })),
    'mail.set': call(
      {
        host: text.trim().min(1),
        port: z.int().min(1).max(65_535),
        user: text.optional(),
        from: text.trim().min(1),
        password: text.optional(),
      },
      setMailServer,
    ),
    'login.set': call({ startsAtLogin: z.boolean() }, (args) => {
      startsAtLogin = undefined;
      autostart.set(args.startsAtLogin);
    }),
  };
}
