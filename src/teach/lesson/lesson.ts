// One job that is taught by showing it, from the open browser to the written flow. `record` and the app both use it.
import path from 'node:path';
import { showToPerson } from '../../browser/desktop/presence.js';
import { bindingsOf } from '../../browser/tab/bindings.js';
import { invalidArguments } from '../../contract/errors.js';
import { Caller } from '../../library/caller.js';
import type { Host } from '../../session/host.js';
import { sessionsOf } from '../../session/sessions.js';
import { hasDisplay, type Settings } from '../../session/settings.js';
import type { Client } from '../../tools/client.js';
import { Demonstration } from '../demonstration/demonstration.js';
import type { Rows } from '../draft/columns.js';
import { draftFlow, type Draft } from '../draft/draft.js';
import { prepareRun, requireNewFile, writeFlow, type NextRun, type NextRunOptions } from '../draft/files.js';
import { isOpen, type Answer, type Answers } from '../draft/questions.js';
import { firstRowOf, rowsInFile, rowsOfSteps } from '../draft/rows.js';
import type { DraftStep } from '../draft/step.js';
import { tryDraft, untried, type Trial } from './trial.js';

type Engine = Client & { host: Host };

export interface LessonOptions extends NextRunOptions {
  /** The page to start on. */
  url: string;
  /** The flow to write, a new file. */
  out: string;
  /** The flow's title. Default: the name of its file. */
  name?: string;
  settings: Settings;
  /** Makes a Runtime: one for the recording, and one for each trial. The lesson closes them. */
  newRuntime(settings: Settings): Engine;
  /** Given each step, in English, as it is understood. */
  onStep?(title: string): void;
}

interface Shown {
  steps: DraftStep[];
  doubts: string[];
}

const SESSION = 'record';

export class Lesson {
  /** Resolves when the person has ended the recording in the browser. `finish` may be called sooner. */
  ended: Promise<void> = Promise.resolve();
  private stop: (() => Promise<Shown>) | undefined;
  private shown: Shown | undefined;
  private readonly answers: Answers = {};

  private constructor(
    private readonly options: LessonOptions,
    private readonly rows: Rows | undefined,
    private readonly runtime: Engine,
  ) {}

  /** Reads the rows and opens the browser. Whatever is wrong with the options is thrown before the person begins. */
  static async start(options: LessonOptions): Promise<Lesson> {
    const { settings, out } = options;
    if (!(settings.browserEndpoint ?? settings.grid) && (settings.headless || !hasDisplay()))
      throw invalidArguments(
        'Recording needs a window that you can work in.',
        'Run it on a desktop, without --headless.',
      );
    requireNewFile(out);
    const rows = options.rows === undefined ? undefined : await rowsInFile(options.rows, out, options);
    const lesson = new Lesson(options, rows, options.newRuntime(settings));
    try {
      await lesson.record();
    } catch (error) {
      await lesson.close();
      throw error;
    }
    return lesson;
  }

  /** What the person is to enter. */
  get firstRow(): Record<string, string> {
    return this.rows ? firstRowOf(this.rows) : {};
  }

  /** The flow as it stands, with the questions that are left. */
  get draft(): Draft {
    if (!this.shown) throw new Error('The recording has not been finished.');
    const { out, name = path.parse(out).name } = this.options;
    const rows = this.rows ?? ((job: DraftStep[]) => rowsOfSteps(job, out));
    return draftFlow(this.shown.steps, { name, doubts: this.shown.doubts, rows, answers: this.answers });
  }

  /** Ends the recording and closes its browser. Throws if nothing was done. */
  async finish(): Promise<Draft> {
    this.shown ??= await this.stop?.();
    await this.runtime.close();
    return this.draft;
  }

  /** `id` is that of a question, or of a field or a step to change. An answer may bring up further questions. */
  answer(id: string, answer: Answer): Draft {
    this.answers[id] = answer;
    return this.draft;
  }

  /** Enters nothing. A failure is told in the result, and may bring up a question. */
  async trial(signal?: AbortSignal): Promise<Trial> {
    const { draft, options } = this;
    if (draft.questions.some(isOpen)) return untried('open_questions');
    const { settings, profile } = options;
    const clientFor = (folder: string): Client =>
      options.newRuntime({ ...settings, headless: true, allowDirs: [...(settings.allowDirs ?? []), folder] });
    return tryDraft(draft, { ...draft.notation, profile, signal, clientFor });
  }

  /** Writes the flow, with any open questions in it. `run` is the folder whose journal is to have the first row as done. */
  async write(run?: string): Promise<NextRun> {
    const { draft, options } = this;
    writeFlow(options.out, draft);
    return prepareRun(options.out, draft, this.runtime.host, { ...options, run });
  }

  /** At any time, also to give up. */
  close(): Promise<void> {
    return this.runtime.close();
  }

  private async record(): Promise<void> {
    const { url, profile: name } = this.options;
    const tools = new Caller(this.runtime, SESSION);
    const profile = name ? { mode: 'isolated_named' as const, name } : undefined;
    const prepared = await tools.call('browser_prepare', { profile, allow_launch: true });
    const session = sessionsOf(this.runtime.host).open(SESSION);
    session.hold();
    const { browser } = bindingsOf(session).binding(prepared);
    const demonstration = new Demonstration(browser, (title) => this.options.onStep?.(title));
    await demonstration.begin(() => tools.call('browser_navigate', { url }));
    const tab = bindingsOf(session).tab({});
    await showToPerson(browser, tab);
    this.ended = demonstration.closed;
    this.stop = async () => {
      const { steps, doubts } = await demonstration.finish();
      return { steps: [{ action: 'navigate', to: url, tab: tab.id, url }, ...steps], doubts };
    };
  }
}
