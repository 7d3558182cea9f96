// Showing one more thing to a flow that exists: `sidehand record --add`.
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { decodeText } from '../../contract/decode.js';
import { invalidArguments } from '../../contract/errors.js';
import { sameName } from '../../contract/names.js';
import { loadFlow } from '../../flow/file/load.js';
import { renamePatientlySync } from '../../session/rename.js';
import { demonstrate, requireWindow, type Recording } from '../demonstration/demonstrate.js';
import { additionTo, type Addition } from '../draft/add/add.js';
import { fieldsIn } from '../draft/add/shown-row.js';
import { stemOf } from '../draft/files.js';
import { isOpen, type Answer, type Answers } from '../draft/questions.js';
import { rowsInFile, type Rows } from '../draft/rows.js';
import { withOwnSecrets } from '../draft/sign-in.js';
import { fieldsOf, originOf, type DraftStep } from '../draft/step.js';
import type { LessonOptions } from './lesson.js';
import { tryDraft, type Attempt, type Engine } from './trial.js';

export class Adding {
  private steps: DraftStep[] = [];
  private typedSecrets = new Map<string, string>();
  private answers: Answers = {};

  private constructor(
    private readonly options: LessonOptions,
    private readonly rows: Rows | undefined,
    private readonly runtime: Engine,
    private readonly recording: Recording,
  ) {}

  /** Without `rows`, it uses the CSV file that `record` wrote beside the flow. */
  static async start(options: LessonOptions & { url: string }): Promise<Adding> {
    const { out, settings } = options;
    requireWindow(settings);
    if (!existsSync(out)) throw invalidArguments(`There is no flow ${out} to add to.`, 'Leave out --add to make it.');
    loadFlow(out);
    const file = options.rows ?? [`${stemOf(out)}.csv`].find((one) => existsSync(one));
    const rows = file === undefined ? undefined : await rowsInFile(file, out, options);
    const runtime = options.newRuntime(settings);
    try {
      return new Adding(options, rows, runtime, await demonstrate(runtime, { ...options, isAdding: true }));
    } catch (error) {
      await runtime.close();
      throw error;
    }
  }

  get ended(): Promise<void> {
    return this.recording.ended;
  }

  /** Reads the flow afresh each time, since the person may be editing it. */
  get draft(): Addition {
    return this.draftWith(this.answers);
  }

  async finish(): Promise<void> {
    const { steps, secretValues: typed } = await this.recording.finish();
    await this.close();
    const own = withOwnSecrets(steps, { typed, known: [], cells: [] });
    this.steps = own.steps;
    this.typedSecrets = own.values;
  }

  answer(id: string, answer: Answer): void {
    const answers = { ...this.answers, [id]: answer };
    this.draftWith(answers);
    this.answers = answers;
  }

  /** Runs a check that was added on the row that was shown. Undefined if there is none, or a secret is lacking. */
  async trial(signal?: AbortSignal): Promise<Attempt | undefined> {
    const { out, settings, newRuntime, profile } = this.options;
    const { text, rows, isCheck } = this.draft;
    const flow = loadFlow(out);
    const typed = this.steps.flatMap((step) =>
      fieldsOf(step).map((field) => ({ ...field, url: step.frameUrl ?? step.url })),
    );
    const lacking = fieldsIn([flow, ...Object.values(flow.sites ?? {})].flatMap(({ setup }) => setup)).filter(
      ({ secret }) => secret && !this.runtime.host.secrets.isSet(secret),
    );
    const secrets = lacking.flatMap(({ label, secret: name = '' }) => {
      const field = typed.find(({ target, secret }) => secret && sameName(target.name ?? '', label));
      const value = this.typedSecrets.get(field?.secret ?? '');
      return value === undefined ? [] : { name, value, origin: originOf(field?.url) };
    });
    if (!isCheck || flow.rows || secrets.length < lacking.length) return undefined;
    const how = { ...rows.notation, profile, settings, newRuntime, secrets, signal };
    return (await tryDraft({ yaml: text, rows, records: 1, entered: true, read: {}, files: [] }, out, how)).check;
  }

  /** The flow is replaced only by one that loads. */
  write(): Addition {
    const addition = this.draft;
    if (addition.questions.some(isOpen))
      throw invalidArguments(
        'A question is open, so the flow is as it was.',
        'Show it again at a terminal, with --rows.',
      );
    const file = realpathSync(this.options.out);
    const next = path.join(path.dirname(file), `.${randomUUID()}.yaml`);
    try {
      writeFileSync(next, addition.text, { mode: statSync(file).mode });
      loadFlow(next);
      renamePatientlySync(next, file);
    } finally {
      rmSync(next, { force: true });
    }
    return addition;
  }

  close(): Promise<void> {
    return this.runtime.close();
  }

  private draftWith(answers: Answers): Addition {
    const { out } = this.options;
    return additionTo(loadFlow(out), decodeText(readFileSync(out), out), this.steps, this.rows, answers);
  }
}
