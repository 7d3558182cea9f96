// One job that is taught by showing it, from the open browser to the written flow. `record` and the app both use it.
import path from 'node:path';
import type { Checked } from '../../flow/run.js';
import type { Settings } from '../../session/settings.js';
import { demonstrate, requireWindow, type DemonstrateOptions, type Recording } from '../demonstration/demonstrate.js';
import { draftFlow, type Draft, type DraftOptions } from '../draft/draft.js';
import { prepareRun, requireNewFile, writeFlow, type NextRun, type NextRunOptions } from '../draft/files.js';
import { draftJob } from '../draft/job/job.js';
import { outlineOf, type OutlinedStep } from '../draft/outline.js';
import { isOpen, type Answer, type Answers } from '../draft/questions.js';
import { firstRowOf, likelyLinesOf, rowsInFile, rowsOfSteps, type Rows } from '../draft/rows.js';
import { withOwnSecrets } from '../draft/sign-in.js';
import type { DraftStep, Shown } from '../draft/step.js';
import { tryDraft, untried, type Engine, type Trial, type TrialOptions } from './trial.js';
import { dropUnfinished, keepUnfinished, readUnfinished } from './unfinished.js';

export interface LessonOptions extends NextRunOptions, Pick<DemonstrateOptions, 'language' | 'onInvite'> {
  /** The flow to write, a new file. */
  out: string;
  /** The flow's title. Default: the name of its file. */
  name?: string;
  /** Without `rows`, values stay in the flow, and no file of rows is made from them. */
  keepsValues?: boolean;
  settings: Settings;
  /** Makes a Runtime: one for the recording, and one for each trial. The lesson closes them. */
  newRuntime: TrialOptions['newRuntime'];
  /** Called with each step's title, in English, as it is recorded. */
  onStep?(title: string): void;
}

/** A one-time code cannot be used again for the trial. */
const ONE_TIME_CODE = /^\d{4,8}$/;

/** The options that the flow's run needs too, without those that are undefined. */
function readingOf(options: NextRunOptions): NextRunOptions {
  const { rows, profile, dateOrder, decimal, locale, numbers, encoding, sheet, hiddenRows } = options;
  const all = { rows, profile, dateOrder, decimal, locale, numbers, encoding, sheet, hiddenRows };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
}

export class Lesson {
  /** Resolves when the person has ended the recording in the browser. `finish` may be called sooner. */
  ended: Promise<void> = Promise.resolve();
  /** What the person typed for each of the flow's secrets. It is in memory only. */
  typedSecrets = new Map<string, string>();
  private recording: Recording | undefined;
  private shown: Shown | undefined;
  private answers: Answers = {};
  private checkFailure: DraftOptions['checkFailure'];
  /** The text of the flow whose check found the first row, and the fields that it left out. */
  private found: { yaml: string; uncompared?: string[] } | undefined;
  private drafted: Draft | undefined;
  /** Its flow has been written before, with open questions. */
  private isResumed = false;

  private constructor(
    private readonly options: LessonOptions,
    private readonly rows: Rows | undefined,
    private readonly runtime: Engine,
  ) {}

  /** Reads the rows and opens the browser. Whatever is wrong with the options is thrown before the person begins. */
  static async start(options: LessonOptions & { url: string }): Promise<Lesson> {
    const { settings, out } = options;
    requireWindow(settings);
    requireNewFile(out);
    const lesson = await Lesson.of(undefined, options);
    try {
      await lesson.record(options.url);
    } catch (error) {
      await lesson.close();
      throw error;
    }
    return lesson;
  }

  /** For a job that has been done already, as by a model. */
  static async of(shown: Shown | undefined, options: LessonOptions): Promise<Lesson> {
    const rows = options.rows === undefined ? undefined : await rowsInFile(options.rows, options.out, options);
    const lesson = new Lesson(options, rows, options.newRuntime(options.settings));
    lesson.shown = shown;
    return lesson;
  }

  /** Goes on with a flow that was written with open questions. */
  static async resume(given: Pick<LessonOptions, 'out' | 'settings' | 'newRuntime'>): Promise<Lesson> {
    const { shown, answers, options, secretsFile } = readUnfinished(given.out);
    const settings = { ...given.settings, secretsFile: given.settings.secretsFile ?? secretsFile };
    const lesson = await Lesson.of(shown, { ...options, ...given, settings });
    lesson.answers = answers;
    lesson.isResumed = true;
    return lesson;
  }

  /** What the person is to enter. */
  get firstRow(): Record<string, string> {
    return this.rows ? { ...firstRowOf(this.rows), ...likelyLinesOf(this.rows) } : {};
  }

  /** The steps so far, while they are being recorded. */
  get recorded(): OutlinedStep[] {
    return outlineOf(this.recording?.steps() ?? [], 'row');
  }

  /** The flow as it stands, with the questions that are left. */
  get draft(): Draft {
    return (this.drafted ??= this.draftWith(this.answers, this.checkFailure));
  }

  /** Set if the check of the flow as it stands has found the first row. */
  get checked(): Checked | undefined {
    const { found } = this;
    return found?.yaml === this.draft.yaml ? { check: 'matches', uncompared: found.uncompared } : undefined;
  }

  /** Ends the recording and closes its browser. Throws if nothing was done. */
  async finish(): Promise<Draft> {
    const { recording, rows, runtime } = this;
    this.recording = undefined;
    if (recording) {
      const { steps, doubts, secretValues: typed } = await recording.finish();
      const own = withOwnSecrets(steps, {
        typed,
        known: runtime.host.secrets.names,
        cells: Object.values(rows ? firstRowOf(rows) : {}),
      });
      this.shown = { steps: own.steps, doubts };
      this.typedSecrets = own.values;
    }
    await runtime.close();
    return this.draft;
  }

  /** `id` is that of a question, or of a field or a step to change. An answer may bring up further questions. */
  answer(id: string, answer: Answer): Draft {
    const answers = { ...this.answers, [id]: answer };
    // An answer that is refused leaves the draft as it was.
    this.drafted = this.draftWith(answers, this.checkFailure);
    this.answers = answers;
    return this.drafted;
  }

  /** Tries the flow without entering anything. A failure is returned, and may raise a question. */
  async trial(signal?: AbortSignal): Promise<Trial> {
    const { options, typedSecrets, runtime } = this;
    const { settings, newRuntime, out } = options;
    const draft = this.draftWith(this.answers);
    if (draft.questions.some(isOpen)) return untried('open_questions');
    const isSpent = (name: string): boolean =>
      draft.secrets.size > 2 && ONE_TIME_CODE.test(typedSecrets.get(name) ?? '');
    const isLacking = (name: string): boolean =>
      !runtime.host.secrets.isSet(name) && (!typedSecrets.has(name) || isSpent(name));
    if ([...draft.secrets.keys()].some(isLacking) || draft.steps.some(({ action }) => action === 'ask'))
      return untried('needs_person');
    const secrets = [...typedSecrets].map(([name, value]) => ({ name, value, origin: draft.secrets.get(name) ?? '' }));
    const how = { ...draft.notation, ...readingOf(options), settings, newRuntime, secrets, signal };
    const trial = await tryDraft(draft, out, how);
    const { check, dryRun } = trial;
    // Don't blame the check if the dry run failed too and nothing was compared: the sign-in may be the cause of both.
    const isChecks =
      check.result === 'failed' && (dryRun.result !== 'failed' || check.check !== undefined) && !signal?.aborted;
    this.checkFailure = isChecks
      ? { problem: check.error, wasRead: check.check === 'differs' || check.check === 'duplicate' }
      : undefined;
    this.found = check.result === 'passed' ? { yaml: draft.yaml, uncompared: check.uncompared } : undefined;
    this.drafted = undefined;
    return trial;
  }

  /** Writes the flow, with any open questions in it. `run` is the folder whose journal is to have the first row as done. */
  async write(run?: string): Promise<NextRun> {
    const { draft, options, shown, answers } = this;
    const { out, name } = options;
    writeFlow(out, draft, this.isResumed);
    const runOptions = { ...readingOf(options), run, checked: this.checked };
    const next = await prepareRun(out, draft, this.runtime.host, runOptions, this.typedSecrets);
    if (shown && draft.questions.some(isOpen)) {
      const [rows, secretsFile] = [next.rows, next.secrets].map((file) => file && path.resolve(file));
      keepUnfinished(out, {
        yaml: draft.yaml,
        shown,
        answers,
        secretsFile,
        options: { ...readingOf(options), name, rows },
      });
    } else if (this.isResumed) dropUnfinished(out);
    this.isResumed = true;
    return next;
  }

  /** May be called at any time, also to give up. */
  close(): Promise<void> {
    return this.runtime.close();
  }

  private draftWith(answers: Answers, checkFailure?: DraftOptions['checkFailure']): Draft {
    if (!this.shown) throw new Error('The recording has not been finished.');
    const { out, name = path.parse(out).name } = this.options;
    const rows = this.rows ?? (this.options.keepsValues ? undefined : (job: DraftStep[]) => rowsOfSteps(job, out));
    const { steps, doubts } = this.shown;
    // Only a person's steps have page views, which draftJob needs.
    const draft = steps.some(({ view }) => view) ? draftJob : draftFlow;
    return draft(steps, { name, doubts, rows, answers, checkFailure });
  }

  private async record(url: string): Promise<void> {
    const recording = await demonstrate(this.runtime, { ...this.options, url, row: this.firstRow });
    this.ended = recording.ended;
    this.recording = recording;
  }
}
