// A job as the app and the commands show it. The page imports only the types. Times are ISO strings.
import { z } from 'zod';
import type { RowStatus } from '../flow/journal/journal.js';
import type { Counts } from '../flow/journal/run-state.js';
import type { CellFault, Difference, Reason } from '../flow/results/reasons.js';

export type { CellFault, Counts, Difference, Reason, RowStatus };

export type ProblemCode =
  | 'no_such_job'
  | 'name_taken'
  | 'bad_name'
  | 'bad_address'
  | 'bad_schedule'
  | 'bad_folder'
  | 'bad_notify'
  | 'bad_flow'
  | 'bad_file' // it cannot be read as rows
  | 'file_too_large'
  | 'file_missing'
  | 'not_a_job_file'
  | 'needs_rows'
  | 'needs_choice' // an encoding, a sheet or a column has yet to be picked
  | 'needs_password'
  | 'needs_acceptance'
  | 'no_keychain'
  | 'no_display'
  | 'no_browser'
  | 'sign_in_failed'
  | 'site_down'
  | 'too_many_failures'
  | 'unanswered'
  | 'stopped' // by a person
  | 'interrupted' // Sidehand or the machine stopped
  | 'busy' // the job is running, or another one is being taught
  | 'outdated' // the question, row or steps that this was about have changed since
  | 'nothing_recorded'
  | 'notice_failed'
  | 'other';

/** Why a request was refused, or a run ended early. */
export interface Problem {
  code: ProblemCode;
  detail: string;
}

export type Trigger = 'person' | 'command' | 'schedule' | 'catch_up' | 'folder' | 'inbox';

export interface RunRecord {
  id: string;
  trigger: Trigger;
  /** The name of its file of rows. */
  file?: string;
  started_at: string;
  ended_at: string;
  /** Every row that it was to enter is done. */
  ok: boolean;
  /** Of the rows of its file, also those that an earlier run entered. The latest run's follow the inbox, as its results do. */
  counts: Counts;
  /** Rows that this run got done, and rows that it left alone because they were done before. */
  entered: number;
  already: number;
  /** Of `entered`: those that no check has found on the site. */
  not_read_back: number;
  /** Of `entered`: those that only read or saved files, and so entered nothing. */
  only_read?: number;
  /** How many files those saved, and the first of them. `rows`: below its header, if it is a table. */
  copied?: { files: number; name: string; rows?: number };
  /** Of `already`: those that a person has marked as done. */
  marked?: number;
  /** The fields that the check left out, of the rows that this run got done or found on the site. */
  not_compared?: string[];
  /** Rows that this run sent and that are not done: the site has them, or may have. */
  in_doubt?: number;
  /** It was to try one row only. */
  trial?: boolean;
  problem?: Problem;
  /** A notice of it could not be sent. */
  notice_problem?: Problem;
  /** For `api/files/JOB/PATH`. Only the latest runs keep theirs. */
  downloads: Download[];
}

export interface Download {
  kind: 'results' | 'workbook' | 'report' | 'saved';
  name: string;
  path: string;
}

export interface RunProgress {
  id: string;
  trigger: Trigger;
  file?: string;
  phase: 'starting' | 'running' | 'stopping';
  started_at: string;
  finished: number;
  total: number;
  troubled: number;
  left_ms?: number;
  /** The rows under way. */
  working: RowPlace[];
}

export interface JobSummary {
  id: string;
  name: string;
  /** The origin that it starts on. */
  site: string;
  /** What it needs before it can run. */
  blocked?: Problem;
  running?: RunProgress;
  next_run: string | null;
  last_run: RunRecord | null;
  schedule?: string;
  folder?: string;
  /** Its items in the inbox. */
  attention: number;
  /** Grows whenever its steps, settings, rows, inbox or history may have changed: ask for them again. */
  revision: number;
}

export type ValueView =
  | { kind: 'column'; column: string; format?: string }
  | { kind: 'read' | 'secret'; name: string }
  | { kind: 'text'; text: string }
  /** Text with `{{column}}` in it. */
  | { kind: 'template'; text: string };

export interface StepView {
  id: string;
  /** As in a flow: fill, click, expect, navigate, if, lines, site and so on. */
  action: string;
  /** What it acts on or looks for: a name, an address, a key, a message. It may hold `{{column}}`. */
  target?: string;
  within?: string;
  /** The name under which it keeps a value or a file. */
  as?: string;
  /** What it enters, each of which can be edited or removed by its own `id`. */
  fields: { id: string; name: string; value: ValueView }[];
  /** It is skipped where this is empty or says no. Mostly `{{column}}`. */
  when?: string;
  commit: boolean;
  optional: boolean;
  /** With `expect` and `if`: the target should not be there. */
  absent: boolean;
  /** With `expect` and `if`: the target is part of the page's address. */
  inAddress?: boolean;
  /** The steps of an `each`, or the two branches of an `if`. */
  then?: StepView[];
  else?: StepView[];
}

export type StepEdit =
  | { kind: 'column'; id: string; column: string }
  | { kind: 'text'; id: string; text: string }
  | { kind: 'remove'; id: string }
  | { kind: 'look_first'; isOn: boolean }
  /** The columns that tell one record from another. None, if empty. */
  | { kind: 'key'; columns: string[] };

/** What a job will touch. */
export interface Reach {
  sites: string[];
  apps: string[];
  /** The files that it uploads or reads, as its steps name them. */
  files: string[];
  secrets: string[];
  permissions: string[];
}

export interface SecretView {
  name: string;
  sites: string[];
  /** `memory`: until Sidehand stops. */
  kept: 'keychain' | 'memory' | 'file' | 'missing';
  /** A user name, which need not be hidden as it is typed. */
  isUserName: boolean;
}

export interface JobSettings {
  name: string;
  /** Five cron fields, in `timezone`. */
  schedule: string | null;
  timezone: string | null;
  /** The path of the file that a scheduled run reads. */
  rows: string | null;
  folder: string | null;
  /** `desktop`, `http(s)` URLs and `mailto:` addresses. */
  notify: string[];
  ownBrowser: boolean;
}

export interface JobDetail extends JobSummary {
  settings: JobSettings;
  /** `none`: it runs once. `site` and `documents`: it finds its own rows. */
  takes: 'file' | 'none' | 'site' | 'documents';
  setup: StepView[];
  steps: StepView[];
  /** To give with an edit, so that it cannot land on steps that have changed since. */
  stepsVersion: string;
  readsBack: boolean;
  /** It saves files, and enters no record. */
  copiesOut: boolean;
  /** The check's `skip_existing`. Left out if the flow has no check. */
  looksFirst?: boolean;
  key: string[];
  /** Those that its steps use, then the others of its latest file. */
  columns: string[];
  secrets: SecretView[];
  reach: Reach;
  /** Newest first. */
  history: RunRecord[];
  /** The file that was dropped or run last. `rows.preview` and `rows.page` are about it. */
  file?: string;
  /** The folder on this machine in which its results and saved files are. */
  out: string;
}

const shortText = z.string().max(500);

/** How a job's files are read. It is remembered. */
export const readingSchema = z
  .object({
    encoding: shortText,
    sheet: shortText,
    dateOrder: z.enum(['dmy', 'mdy', 'ymd']),
    decimal: z.enum(['point', 'comma']),
    numbers: z.enum(['shown', 'exact']),
    hiddenRows: z.enum(['skip', 'include']),
    locale: shortText,
    /** For a column of the steps, the file's column that stands for it. */
    columns: z.record(shortText, shortText),
  })
  .partial();
export type Reading = z.infer<typeof readingSchema>;

/** Something to pick: `rows.choose` takes `{ [setting]: value }`. */
export interface Choice {
  setting: Exclude<keyof Reading, 'columns' | 'locale'>;
  /** The cell that raises the question, as it is written. */
  cell?: string;
  /** `sample` is how it then reads: text, an ISO date, or plain digits with a point. */
  options: { value: string; sample: string }[];
  /** Left out while the question is open. */
  chosen?: string;
}

export interface Preview {
  file: string;
  /** No choice or column is open, and there is no `problem`. */
  ready: boolean;
  problem?: Problem;
  choices: Choice[];
  /** Columns of the steps that the file has under no such name. `chosen` is the match, and `guess` a likely one. */
  matches: { column: string; chosen?: string; guess?: string }[];
  /** The file's own columns, each with its first value. */
  fileColumns: { name: string; sample: string }[];
  /** The columns of `RowView.cells`. */
  columns: { name: string; used: boolean }[];
  total: number;
  /** Rows that a run would try, rows that it would leave alone, and rows with a fault. */
  fresh: number;
  already: number;
  bad: number;
  counts: Counts;
}

export interface CellView {
  text: string;
  /** What it is taken for, where that is not its text: in the steps' format, or else as an ISO date or plain digits. */
  entered?: string;
  kind?: 'date' | 'number';
  /** What the file has, where `text` is a correction from the inbox. */
  inFile?: string;
  fault?: CellFault;
}

export interface RowView {
  line: number;
  cells: CellView[];
  /** `skipped`: a person dismissed it in the inbox. */
  status: RowStatus | 'working' | 'waiting' | 'skipped';
  /** With `done`: the record was found on the site. */
  checked?: boolean;
  /** With `checked`: the fields that were not compared. */
  uncompared?: string[];
  /** With `done`: the site had the record already; only a person has said so; it was entered while teaching. */
  existed?: boolean;
  marked?: boolean;
  taught?: boolean;
  /** With `pending`: why it is going to fail. */
  reason?: Reason;
}

export type RowFilter = 'all' | 'bad' | 'attention' | 'done' | 'pending';

export interface MailServer {
  host: string;
  port: number;
  user?: string;
  from: string;
}

interface InboxEntry {
  /** It is never used again for another question, or for another outcome of the row. */
  id: string;
  job: string;
  jobName: string;
}

/** Where a row stood, and its key or first cells. */
export interface RowPlace {
  file?: string;
  line: number;
  label: string;
}

export type RowAction = 'retry' | 'mark_done' | 'check' | 'dismiss';

export type InboxItem = InboxEntry &
  (
    | {
        kind: 'row';
        status: 'failed' | 'mismatch' | 'unknown' | 'incomplete';
        row: RowPlace;
        reason: Reason;
        columns: string[];
        /** One list for each row of a group. */
        cells: string[][];
        editable: boolean;
        actions: RowAction[];
        /** It waits for its turn to be tried again. */
        queued: boolean;
        /** For `api/files/JOB/PATH`. */
        picture?: string;
      }
    /** `hand_over`: do it in the live view, then answer. `confirm`: yes or no. With no `row`, it is about signing in. */
    | { kind: 'question'; asks: 'hand_over' | 'confirm'; text: string; row?: RowPlace }
    /** A run that nobody watched could not start, or stopped early. It takes `retry` or `dismiss`. */
    | { kind: 'run'; run: RunRecord }
  );
