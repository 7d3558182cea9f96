// The page's calls: the shape of each one's argument, and what it does.
import { readdir, stat } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { z } from 'zod';
import { ignore } from '../contract/debug.js';
import { packageVersion } from '../contract/package.js';
import { ROW_EXTENSIONS } from '../jobs/arrivals.js';
import { detailOf, summaryOf } from '../jobs/describe.js';
import { Inbox } from '../jobs/inbox.js';
import type { Jobs } from '../jobs/jobs.js';
import { busyWith, errorOf, JobError } from '../jobs/problem.js';
import type { Runner } from '../jobs/runner.js';
import { timesAfter } from '../jobs/schedule.js';
import { readingSchema } from '../jobs/share.js';
import { noCounts } from '../jobs/sheet.js';
import { editFlow } from '../jobs/steps.js';
import { knownFolder } from '../session/known-folders.js';
import { absolutePath } from '../session/real-path.js';
import type { Settings } from '../session/settings.js';
import type { Answer, ApiArguments, ApiName, ApiResult, Preview } from './api.js';
import { canTeach, type Teacher } from './teacher.js';
import type { Uploads } from './uploads.js';

/** What only the layers above can do. */
export interface AppSetUp {
  settings: Settings;
  /** Serves the demo's site, and gives its address. */
  demoSite(): Promise<string>;
  /** Copies the demo's flow, rows and receipts into a folder. */
  demoFiles(folder: string): Promise<{ flow: string; rows: string }>;
  autostart: { isEnabled(): boolean; set(isEnabled: boolean): void };
}

export interface Parts extends AppSetUp {
  jobs: Jobs;
  teacher: Teacher;
  uploads: Uploads;
}

export interface Call<Arguments, Result> {
  takes: z.ZodType<Arguments>;
  run(args: Arguments): Result | Promise<Result>;
}

type Calls = {
  [Name in ApiName]: Call<
    ApiArguments<Name>,
    Record<string, never> extends ApiResult<Name> ? ApiResult<Name> | void : ApiResult<Name>
  >;
};

const MOST = { rows: 500, items: 200, entries: 1_000 };

const text = z.string().max(100_000);
const count = z.int().nonnegative();
const nothing = z.object({});
const ofJob = z.object({ job: text });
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

async function listFolder(given = knownFolder('Documents')): Promise<ApiResult<'folder.list'>> {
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

export function callsOf(parts: Parts): Calls {
  const { jobs, teacher, uploads, autostart, settings } = parts;
  const idle = (name: string): Runner => {
    const runner = jobs.find(name);
    if (runner.current) throw busyWith('This job is running.');
    return runner;
  };
  const previewOf = async ({ job }: Runner): Promise<Preview> => (await job.sheet).preview();
  // Both ask another program, which is too slow for each look at the state.
  let startsAtLogin: boolean | undefined;
  let hasKeychain = true;
  void jobs.keychain.isAvailable().then((isAvailable) => (hasKeychain = isAvailable));

  return {
    state: {
      takes: nothing,
      run: () => ({
        jobs: jobs.all.map(summaryOf),
        teaching: teacher.view,
        can: { teach: canTeach(settings), keychain: hasKeychain, mail: jobs.notices.canMail },
        startsAtLogin: (startsAtLogin ??= autostart.isEnabled()),
        timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
        version: packageVersion(),
      }),
    },
    'demo.add': {
      takes: nothing,
      run: async () => ({ job: (await jobs.demo((folder) => parts.demoFiles(folder))).job.id }),
    },

    'teach.start': {
      takes: z.object({
        url: text,
        name: text.optional(),
        upload: text.optional(),
        reading: readingSchema.optional(),
        ownBrowser: z.boolean().optional(),
        language: text.optional(),
      }),
      run: async ({ upload, ...start }) => ({
        choices: await teacher.start({ ...start, rows: upload && uploads.fileOf(upload) }),
      }),
    },
    'teach.finish': { takes: nothing, run: () => teacher.finish() },
    'teach.answer': { takes: z.object({ id: text, answer }), run: (args) => teacher.answer(args.id, args.answer) },
    'teach.proceed': { takes: nothing, run: () => teacher.proceed() },
    'teach.close': {
      takes: z.object({ keepSecrets: keep.optional() }),
      run: ({ keepSecrets }) => teacher.close(keepSecrets),
    },

    'job.get': { takes: ofJob, run: ({ job }) => detailOf(jobs.find(job)) },
    'job.set': {
      takes: ofJob.extend(
        z
          .object({
            name: text,
            schedule: orNone,
            timezone: orNone,
            rows: place,
            folder: place,
            notify: z.array(text.trim()).max(20),
            ownBrowser: z.boolean(),
          })
          .partial().shape,
      ),
      run: async ({ job, ...changes }) => {
        const runner = jobs.find(job);
        await jobs.change(runner, changes);
        return detailOf(runner);
      },
    },
    'job.edit': {
      takes: ofJob.extend({
        stepsVersion: text,
        edit: z.discriminatedUnion('kind', [
          z.object({ kind: z.literal('column'), id: text, column: text.trim().min(1) }),
          z.object({ kind: z.literal('text'), id: text, text }),
          z.object({ kind: z.literal('remove'), id: text }),
          z.object({ kind: z.literal('key'), columns: z.array(text).max(10) }),
        ]),
      }),
      run: ({ job, stepsVersion, edit }) => {
        const runner = idle(job);
        const { ledger, saved } = runner.job;
        // Under another key, the journal keeps only the rows that reached the site.
        if (
          edit.kind === 'key' &&
          [...ledger.open.values()].some(
            ({ id, outcome }) => outcome.status === 'failed' && !saved.notes[id]?.dismissed,
          )
        )
          throw new JobError(
            'busy',
            'Rows that were not entered are still in the inbox.',
            'Correct or dismiss them first.',
          );
        editFlow(runner.job.flow, stepsVersion, edit);
        return detailOf(runner);
      },
    },
    'job.secret': {
      takes: ofJob.extend({ name: text, value: text, keep: keep.optional() }),
      run: async ({ job, name, value, keep: where = 'keychain' }) => {
        await jobs.find(job).job.setSecret(name, value, where);
        return detailOf(jobs.find(job));
      },
    },
    'job.remove': { takes: ofJob, run: ({ job }) => jobs.remove(jobs.find(job)) },
    'job.import': {
      takes: z.object({ upload: text }),
      run: async ({ upload }) => detailOf(await jobs.import(uploads.fileOf(upload))),
    },
    'job.accept': { takes: ofJob, run: ({ job }) => detailOf(jobs.accept(jobs.find(job))) },

    'rows.drop': {
      takes: ofJob.extend({ upload: text }),
      run: ({ job, upload }) => {
        const runner = idle(job);
        if (runner.job.takes === 'site' || runner.job.takes === 'documents')
          throw new JobError('bad_file', 'This job finds its own rows.');
        runner.job.drop(uploads.fileOf(upload));
        return previewOf(runner);
      },
    },
    'rows.preview': { takes: ofJob, run: ({ job }) => previewOf(jobs.find(job)) },
    'rows.choose': {
      takes: ofJob.extend({ reading: readingSchema }),
      run: ({ job: name, reading }) => {
        const runner = idle(name);
        const { saved } = runner.job;
        saved.reading = { ...saved.reading, ...reading, columns: { ...saved.reading.columns, ...reading.columns } };
        runner.job.save();
        return previewOf(runner);
      },
    },
    'rows.page': {
      takes: ofJob.extend({
        offset: count,
        limit: count,
        filter: z.enum(['all', 'bad', 'attention', 'done', 'pending']).optional(),
      }),
      run: async ({ job, offset, limit, filter = 'all' }) =>
        (await jobs.find(job).job.sheet).page(offset, Math.min(limit, MOST.rows), filter),
    },

    'run.start': {
      takes: ofJob.extend({ trial: z.boolean().optional() }),
      run: async ({ job: name, trial }) => {
        const { job } = idle(name);
        if (job.blocked) throw errorOf(job.blocked);
        const file = job.takes === 'file' ? (job.saved.file ?? job.saved.rows ?? undefined) : undefined;
        if (job.takes === 'file' && (!file || file === job.saved.file)) {
          const { ready, problem } = await (await job.sheet).preview();
          if (!ready)
            throw errorOf(problem ?? { code: 'needs_choice', detail: 'Say first how the file is to be read.' });
        }
        idle(name).start({ trigger: 'person', file, trial });
      },
    },
    'run.stop': { takes: ofJob, run: ({ job }) => jobs.find(job).stop() },

    'inbox.list': {
      takes: z.object({ job: text, offset: count, limit: count }).partial(),
      run: ({ job, offset = 0, limit = MOST.items }) => {
        const all = (job ? [jobs.find(job)] : jobs.all).flatMap((runner) => new Inbox(runner).items);
        all.sort((one, other) => Number(other.isQuestion) - Number(one.isQuestion));
        return {
          total: all.length,
          items: all.slice(offset, offset + Math.min(limit, MOST.items)).map((item) => item.make()),
        };
      },
    },
    'inbox.settle': {
      takes: ofJob.extend({
        id: text,
        action: z.enum(['retry', 'mark_done', 'check', 'dismiss']),
        cells: z.array(z.array(text)).optional(),
      }),
      run: ({ job, id, action, cells }) => new Inbox(jobs.find(job)).settle(id, action, cells),
    },
    'inbox.answer': {
      takes: ofJob.extend({ id: text, agreed: z.boolean() }),
      run: ({ job, id, agreed }) => new Inbox(jobs.find(job)).answer(id, agreed),
    },

    'schedule.preview': {
      takes: z.object({ schedule: text, timezone: text.optional() }),
      run: (timetable) => ({ times: timesAfter(timetable, new Date(), 3).map((time) => time.toISOString()) }),
    },
    'folder.list': { takes: z.object({ path: text.optional() }), run: (args) => listFolder(args.path || undefined) },
    'notice.test': {
      takes: ofJob,
      run: ({ job }) => {
        const { name, notify } = jobs.find(job).job.saved;
        return jobs.notices.send(notify, { job: name, ok: true, counts: noCounts(), event: 'test' });
      },
    },
    'mail.get': { takes: nothing, run: () => ({ server: jobs.notices.mailServer }) },
    'mail.set': {
      takes: z.object({
        host: text.trim().min(1),
        port: z.int().min(1).max(65_535),
        user: text.optional(),
        from: text.trim().min(1),
        password: text.optional(),
      }),
      run: (server) => jobs.notices.setMailServer(server),
    },
    'login.set': {
      takes: z.object({ startsAtLogin: z.boolean() }),
      run: (args) => {
        startsAtLogin = undefined;
        autostart.set(args.startsAtLogin);
      },
    },
  };
}
