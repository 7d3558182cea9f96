// Takes one lesson at a time from its address to a saved job.
import { copyFileSync, mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { quote } from '../contract/text.js';
import { columnKey } from '../documents/sheets/table.js';
import { newJobId, type Jobs } from '../jobs/jobs.js';
import { busyWith, errorOf, JobError, outdated, problemOf } from '../jobs/problem.js';
import { readChosen } from '../jobs/reading.js';
import { newJob, pathsOf } from '../jobs/store.js';
import { Runtime } from '../runtime/runtime.js';
import { hasDisplay, type Settings } from '../session/settings.js';
import type { OutlinedStep } from '../teach/draft/outline.js';
import { isOpen } from '../teach/draft/questions.js';
import { Lesson } from '../teach/lesson/lesson.js';
import type { Answer, Choice, ProblemCode, Reading, StepView, Teaching, ValueView } from './api.js';

interface Start {
  url: string;
  name?: string;
  /** Without a file of rows, one is made from what the person types. */
  rows?: string;
  reading?: Reading;
  ownBrowser?: boolean;
  language?: string;
}

export const canTeach = ({ browserEndpoint, grid, headless }: Settings): boolean =>
  Boolean(browserEndpoint ?? grid) || (hasDisplay() && !headless);

/** Completes an address as a browser does. Without a scheme, a local host gets http and any other https. */
export function addressOf(typed: string): string {
  const given = typed.trim();
  const isLocal = /^(localhost|[\d.]+|\[[\da-f:]+\]|[^./]+)(:\d+)?([/?#]|$)/i.test(given);
  const hasScheme = /^[a-z][\w+.-]*:(?!\d+([/?#]|$))/i.test(given);
  const address = hasScheme ? given : `${isLocal ? 'http' : 'https'}://${given}`;
  if (URL.canParse(address) && /^https?:$/.test(new URL(address).protocol)) return new URL(address).href;
  throw new JobError('bad_address', `${quote(typed)} is not the address of a site.`, 'Copy it from your browser.');
}

function viewOf({ id, action, label, fields, commit }: OutlinedStep): StepView {
  const valueOf = ({ secret, column, value }: OutlinedStep['fields'][number]): ValueView => {
    if (secret) return { kind: 'secret', name: secret };
    return column ? { kind: 'column', column } : { kind: 'text', text: value };
  };
  const views = fields.map((field) => ({ id: field.id, name: field.label, value: valueOf(field) }));
  return { id, action, target: label, fields: views, commit, optional: false, absent: false };
}

/** Which columns the job will use is not known yet, so a doubt about any of them is asked. */
async function choicesFor(rows: string, reading: Reading): Promise<Choice[]> {
  const { table, choices } = await readChosen(rows, [], reading);
  const keys = table?.columns.map(columnKey).filter((key, _, all) => all.indexOf(key) === all.lastIndexOf(key));
  const further = keys ? (await readChosen(rows, keys, reading)).choices : [];
  return [...choices, ...further.filter(({ setting }) => !choices.some((one) => one.setting === setting))];
}

/** One teaching, until the person puts it away. */
class Session {
  readonly id = newJobId();
  readonly giveUp = new AbortController();
  phase: Teaching['phase'] = 'opening';
  ending: Pick<Teaching, 'trial' | 'job' | 'problem'> = {};
  lesson: Lesson | undefined;
  isFinished = false;
  /** What is under way, which giving up waits for. */
  work: Promise<unknown> = Promise.resolve();

  constructor(readonly start: Start & { name: string }) {}
}

export class Teacher {
  private session: Session | undefined;

  constructor(
    private readonly jobs: Jobs,
    private readonly settings: Settings,
  ) {}

  get view(): Teaching | undefined {
    if (!this.session) return undefined;
    const { start, phase, ending, lesson, isFinished } = this.session;
    const draft = isFinished ? lesson?.draft : undefined;
    return {
      name: start.name,
      phase,
      ...ending,
      firstRow: Object.entries(lesson?.firstRow ?? {}).map(([column, value]) => ({ column, value })),
      recorded: (draft?.steps ?? lesson?.recorded ?? []).map(viewOf),
      questions: phase === 'asking' ? (draft?.questions ?? []) : [],
      typedSecrets: [...(lesson?.typedSecrets.keys() ?? [])],
      notes: draft?.doubts ?? [],
    };
  }

  /** Returns the choices that are to be made first, if there are any. */
  async start(given: Start): Promise<Choice[] | undefined> {
    const url = addressOf(given.url);
    if (!given.ownBrowser && !canTeach(this.settings))
      throw new JobError('no_display', 'Teaching needs a window that you can work in.', 'Start Sidehand on a desktop.');
    const refuse = (error: unknown): never => {
      throw errorOf(problemOf(error, 'bad_file'));
    };
    const choices = given.rows ? await choicesFor(given.rows, given.reading ?? {}).catch(refuse) : [];
    if (choices.some(({ chosen }) => !chosen)) return choices;
    if (this.session?.phase === 'ended') await this.close();
    if (this.session) throw busyWith('Another job is being taught.');
    const reading = Object.fromEntries(choices.map(({ setting, chosen }) => [setting, chosen])) as Reading;
    const name = this.jobs.freeName(given.name?.trim() || new URL(url).hostname);
    const session = new Session({ ...given, url, name, reading });
    this.session = session;
    this.enqueue(session, () => this.open(session));
    return undefined;
  }

  finish(session = this.session): void {
    if (session?.phase !== 'recording' || !session.lesson) return;
    const { lesson } = session;
    session.phase = 'trying';
    const stopRecording = async (): Promise<void> => {
      await lesson.finish();
      session.isFinished = true;
    };
    this.enqueue(session, stopRecording, 'nothing_recorded');
    this.enqueue(session, () => this.askOrSave(session, lesson));
  }

  answer(id: string, answer: Answer): void {
    const { lesson } = this.asking();
    if (!lesson.draft.questions.some((question) => question.id === id)) throw outdated('That question');
    if (lesson.answer(id, answer).questions.length === 0) this.proceed();
  }

  proceed(): void {
    const { session, lesson } = this.asking();
    if (lesson.draft.questions.some(isOpen))
      throw new JobError('needs_choice', 'A question is still open.', 'Answer it first.');
    session.phase = 'trying';
    this.enqueue(session, () => this.tryAndSave(session, lesson));
  }

  async close(keepSecrets?: 'keychain' | 'memory'): Promise<void> {
    const { session } = this;
    if (!session) return;
    const { job } = session.ending;
    if (job && keepSecrets) {
      const taught = this.jobs.find(job).job;
      for (const [name, value] of session.lesson?.typedSecrets ?? [])
        if (taught.secrets.some((secret) => secret.name === name)) await taught.setSecret(name, value, keepSecrets);
    }
    this.session = undefined;
    session.giveUp.abort();
    // A browser may take long to open, and the person should not wait for that.
    void session.work.then(() => this.discard(session));
    await session.lesson?.close();
  }

  private asking(): { session: Session; lesson: Lesson } {
    const { session } = this;
    if (session?.phase !== 'asking' || !session.lesson) throw outdated('The teaching');
    return { session, lesson: session.lesson };
  }

  /** Does `work` after what is under way. An error ends the teaching, and becomes its problem. */
  private enqueue(session: Session, work: () => Promise<void>, otherwise?: ProblemCode): void {
    session.work = session.work
      .then(() => (session.phase === 'ended' || session.giveUp.signal.aborted ? undefined : work()))
      .catch(async (error: unknown) => {
        session.ending.problem = problemOf(error, otherwise);
        session.phase = 'ended';
        await this.discard(session);
      });
  }

  private async discard({ id, lesson, ending }: Session): Promise<void> {
    await lesson?.close();
    if (!ending.job) rmSync(pathsOf(id).root, { recursive: true, force: true });
  }

  private async open(session: Session): Promise<void> {
    const { start } = session;
    const paths = pathsOf(session.id);
    mkdirSync(paths.rows, { recursive: true, mode: 0o700 });
    const rows = start.rows && path.join(paths.rows, path.basename(start.rows));
    if (rows) copyFileSync(start.rows as string, rows);
    const job = { places: [paths.files], isConfined: false, secrets: {} };
    const lesson = await Lesson.start({
      ...start.reading,
      url: start.url,
      name: start.name,
      language: start.language,
      rows,
      out: path.join(paths.files, 'flow.yaml'),
      settings: { ...this.settings, flows: undefined, idleMs: undefined, ownBrowser: start.ownBrowser, job },
      newRuntime: (settings) => new Runtime(settings),
    });
    session.lesson = lesson;
    session.phase = 'recording';
    void lesson.ended.then(() => this.finish(session));
  }

  private async askOrSave(session: Session, lesson: Lesson): Promise<void> {
    if (lesson.draft.questions.length > 0) session.phase = 'asking';
    else await this.tryAndSave(session, lesson);
  }

  private async tryAndSave(session: Session, lesson: Lesson): Promise<void> {
    const asked = lesson.draft.questions.map(({ id }) => id);
    session.ending.trial = await lesson.trial(session.giveUp.signal);
    if (session.giveUp.signal.aborted) return;
    if (lesson.draft.questions.some(({ id }) => !asked.includes(id))) {
      session.phase = 'asking';
      return;
    }

    const { start, id } = session;
    const paths = pathsOf(id);
    // The lesson also writes a journal and a secrets file. Delete both: a job has its own journal, and uses the keychain.
    const scratch = path.join(paths.root, 'lesson');
    const { rows, secrets, skipsFirst, allowDirs } = await lesson.write(scratch);
    rmSync(scratch, { recursive: true, force: true });
    if (secrets && secrets !== this.settings.secretsFile) rmSync(secrets, { force: true });
    const { draft } = lesson;
    const { job } = await this.jobs.add(
      {
        ...newJob(this.jobs.freeName(start.name), path.join(paths.files, 'flow.yaml')),
        ownBrowser: start.ownBrowser ?? false,
        notify: ['desktop'],
        reading: { ...draft.notation, ...start.reading },
        launch: allowDirs.length > 0 ? { allowDirs } : {},
        secretSites: Object.fromEntries([...draft.secrets].map(([name, origin]) => [name, [origin]])),
        file: rows,
      },
      id,
      (taught) => (skipsFirst ? taught.noteFirstAsTaught(lesson.checked) : Promise.resolve()),
    );
    session.ending.job = job.id;
    session.phase = 'ended';
  }
}
