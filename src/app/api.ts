// What passes between the app's page and its server. Types only. Every path is relative to the app's link.
//
//   POST api/NAME               the JSON argument of a call in calls.ts. It gives the result, or 400 or more with a `Refusal`
//   POST api/upload?name=FILE   the file's bytes. It gives `Upload`
//   GET  api/files/JOB/PATH     a `Download` or a picture
//   GET  api/export/JOB         the job as one file
//   WS   live?job=JOB           the live view of a job's run. Without `job`, that of the sessions of agents
import type { Answer, Question } from '../teach/draft/questions.js';
import type { Trial } from '../teach/lesson/trial.js';
import type { JobSummary, Problem, StepView } from '../jobs/views.js';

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
}
