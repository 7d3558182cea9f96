// What passes between the app's page and its server. Types only. Every path is relative to the app's link.
//
//   POST api/NAME               `Api[NAME]`'s argument as JSON. It gives the result, or 400 or more with a `Refusal`
//   POST api/upload?name=FILE   the file's bytes. It gives `Upload`
//   GET  api/files/JOB/PATH     a `Download` or a picture
//   GET  api/export/JOB         the job as one file
//   WS   live?job=JOB           the live view of a job's run. Without `job`, that of the sessions of agents
import type { Answer, Question } from '../teach/draft/questions.js';
import type { Trial } from '../teach/lesson/trial.js';
import type {
  InboxItem,
  JobDetail,
  JobSettings,
  JobSummary,
  MailServer,
  Preview,
  Problem,
  Reading,
  RowAction,
  RowFilter,
  RowView,
  StepEdit,
  StepView,
} from '../jobs/views.js';

export type * from '../jobs/views.js';
export type { Answer, Question, Trial };

export interface Refusal {
  problem: Problem;
}

export interface Upload {
  upload: string;
}

export interface Teaching {
  name: string;
  url: string;
  /** `ended`: it has become `job`, or has a `problem`. It stays until `teach.close`. */
  phase: 'opening' | 'recording' | 'asking' | 'trying' | 'ended';
  /** The row that the person is to enter. */
  firstRow: { column: string; value: string }[];
  /** What has been recorded so far. */
  recorded: StepView[];
  /** While `asking`. Once none is left, or after `teach.proceed`, the flow is tried and saved. */
  questions: Question[];
  trial?: Trial;
  /** The names of what was typed to sign in. `teach.close` can keep it for the job. */
  typedSecrets: string[];
  /** What the recorder wants the person to know, in English. */
  notes: string[];
  job?: string;
  problem?: Problem;
}

export interface AppState {
  jobs: JobSummary[];
  teaching?: Teaching;
  /** Whether there is a desktop to teach on, a keychain for passwords, and a mail server for notices. */
  can: { teach: boolean; keychain: boolean; mail: boolean };
  /** Sidehand starts when the person signs in to the machine, so schedules outlast a restart. */
  startsAtLogin: boolean;
  timezone: string;
  version: string;
}

type Job = { job: string };
type Nothing = Record<string, never>;

export interface Api {
  /** Cheap enough to ask for twice a second. */
  state(args: Nothing): AppState;
  /** Adds the demo's job, with its site and a file of rows, or finds it. */
  'demo.add'(args: Nothing): Job;

  /** Opens a browser for the person to do the first row in. Without an upload, the job's file is made from what they type. */
  'teach.start'(args: {
    url: string;
    name?: string;
    upload?: string;
    reading?: Reading;
    ownBrowser?: boolean;
    language?: string;
  }): {
    /** The file cannot be read yet, and nothing has started: call again with these settled in `reading`. */
    choices?: Preview['choices'];
  };
  /** The person has done the row. Closing the browser says so too. */
  'teach.finish'(args: Nothing): Nothing;
  'teach.answer'(args: { id: string; answer: Answer }): Nothing;
  /** Takes what is `assumed` for the questions that are left. */
  'teach.proceed'(args: Nothing): Nothing;
  /** Gives the teaching up, or puts an ended one away. */
  'teach.close'(args: { keepSecrets?: 'keychain' | 'memory' }): Nothing;

  'job.get'(args: Job): JobDetail;
  'job.set'(args: Job & Partial<JobSettings>): JobDetail;
  'job.edit'(args: Job & { stepsVersion: string; edit: StepEdit }): JobDetail;
  /** Refused with `no_keychain` unless there is one, or `keep` is `memory`. An empty value forgets it. */
  'job.secret'(args: Job & { name: string; value: string; keep?: 'keychain' | 'memory' }): JobDetail;
  'job.remove'(args: Job): Nothing;
  /** The job is `blocked` by `needs_acceptance`: show its `reach`. */
  'job.import'(args: Upload): JobDetail;
  'job.accept'(args: Job): JobDetail;

  /** Makes an upload the job's file. */
  'rows.drop'(args: Job & Upload): Preview;
  'rows.preview'(args: Job): Preview;
  'rows.choose'(args: Job & { reading: Reading }): Preview;
  /** At most 500 rows. `total` is of the filter. */
  'rows.page'(args: Job & { offset: number; limit: number; filter?: RowFilter }): { total: number; rows: RowView[] };

  /** Runs the job on its file. `trial` enters only the first row that is new and has no fault. */
  'run.start'(args: Job & { trial?: boolean }): Nothing;
  /** The rows under way are finished. */
  'run.stop'(args: Job): Nothing;

  /** Questions first. Of all jobs, without `job`. */
  'inbox.list'(args: { job?: string; offset?: number; limit?: number }): { total: number; items: InboxItem[] };
  /** `cells` are the edited ones, with `retry`. A `run` item takes `retry` or `dismiss`. */
  'inbox.settle'(args: Job & { id: string; action: RowAction; cells?: string[][] }): Nothing;
  'inbox.answer'(args: Job & { id: string; agreed: boolean }): Nothing;

  /** The next three times of a schedule. */
  'schedule.preview'(args: { schedule: string; timezone?: string }): { times: string[] };
  /** For picking a folder or a file of rows. Without `path`, the person's home. */
  'folder.list'(args: { path?: string }): {
    path: string;
    parent?: string;
    entries: { name: string; path: string; isFolder: boolean }[];
  };
  'notice.test'(args: Job): Nothing;
  'mail.get'(args: Nothing): { server?: MailServer };
  'mail.set'(args: MailServer & { password?: string }): Nothing;
  'login.set'(args: { startsAtLogin: boolean }): Nothing;
}

export type ApiName = keyof Api;
export type ApiArguments<Name extends ApiName> = Parameters<Api[Name]>[0];
export type ApiResult<Name extends ApiName> = ReturnType<Api[Name]>;
