// The desktop programs of a run. Workers take turns at them, a whole stage at a time.
import { createHash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { Mutex } from 'async-mutex';
import { ignore } from '../../contract/debug.js';
import type { InlineImage } from '../../contract/result.js';
import { Caller } from '../../library/caller.js';
import { lockFile, type Unlock } from '../../session/process-lock.js';
import { hasDisplay } from '../../session/settings.js';
import type { CallOptions, Client } from '../../tools/client.js';
import type { Step, StepOf } from '../file/flow.js';
import type { Stage } from '../file/stages.js';
import type { Outcome } from '../journal/journal.js';
import type { RowHooks } from '../row-run.js';
import type { Scope } from '../rows/scope.js';
import { RunStop } from '../sign-in/sign-ins.js';
import { explained } from '../steps/explain.js';
import { AppRow } from './app-row.js';
import { App, appsFolder } from './app.js';
import { Leftover } from './commits.js';
import type { HeldField } from './fields.js';

/** One row's stage in an app, as its worker sees it. */
export interface AppVisit {
  outcome: Promise<Outcome>;
  /** What the app shows, or showed when the row went wrong. */
  picture(): Promise<InlineImage | undefined>;
  /** Set if every other row would fail as this one has. */
  stop?: RunStop;
}

const MOST_FIELDS = 200;
/** How long another run gets to finish with an app. */
const OTHER_RUN_MS = 60_000;

export class Apps {
  private readonly turns = new Mutex();
  private readonly apps = new Map<string, App>();
  /** For each stage, the fields that its rows have set, the last value of each. */
  private readonly earlier = new Map<Stage, Map<string, HeldField>>();
  private readonly locks = new Map<string, Unlock>();
  private readonly tools: Caller;
  private row: AppRow | undefined;

  constructor(
    private readonly client: Client,
    private readonly dryRun: boolean,
    private readonly warn?: (message: string) => void,
  ) {
    const options: CallOptions = { onTakeOver: async () => this.row?.notePerson() };
    const call: Client['call'] = async (tool, args) => {
      const result = await client.call(tool, args, options);
      if ('taken_over' in result) await this.row?.notePerson();
      return result;
    };
    const watched: Client = { call, close: () => client.close() };
    this.tools = new Caller(watched, `flow-${randomUUID().slice(0, 8)}-desktop`);
  }

  /** `newScope` gives the row's values, anew for each try. */
  enter(stage: Stage, { argument }: StepOf<'app'>, newScope: () => Scope, hooks: RowHooks): AppVisit {
    const app = this.appFor(argument, stage.file);
    let last: { image?: InlineImage } | undefined;
    const picture = async (): Promise<InlineImage | undefined> =>
      last ? last.image : app.picture().catch(ignore('picturing an app'));
    const run = async (): Promise<Outcome> => {
      try {
        const outcome = await this.attempt(app, stage, newScope, hooks);
        last = { image: outcome.error === undefined ? undefined : await picture() };
        visit.stop = outcome.status === 'done' && !outcome.read_only ? await this.lossIn(app, stage) : undefined;
        return visit.stop ? { ...outcome, status: 'unknown', error: explained(visit.stop) } : outcome;
      } catch (error) {
        visit.stop =
          error instanceof RunStop ? error : new RunStop(`${argument.name} cannot be opened. ${explained(error)}`, '');
        last = {};
        return { status: 'failed', error: explained(visit.stop).trim() };
      } finally {
        this.row = undefined;
        await app.tidy().catch(ignore('closing what a row opened'));
        if (app.owesMessage) await app.quit().catch(ignore('closing an app'));
      }
    };
    const visit: AppVisit = { outcome: this.turns.runExclusive(run), picture };
    return visit;
  }

  /** Closes the apps that the run has started. */
  async close(): Promise<void> {
    for (const app of this.apps.values()) {
      const { launched, isPrivate, spec } = app;
      if (launched && !(await app.quit().catch(ignore('closing an app')))) {
        const fate = isPrivate
          ? 'It ends with its private desktop, and what it has not saved is lost'
          : 'It is left open';
        this.warn?.(`${spec.name} did not close when it was asked to, and may have unsaved changes. ${fate}.`);
      }
    }
    for (const unlock of this.locks.values()) unlock();
    if (this.apps.size > 0) await this.client.call('end_session', { session: this.tools.session });
  }

  /** An app ends with its private desktop, so there a row that it has not saved is not entered. */
  private async lossIn(app: App, stage: Stage): Promise<RunStop | undefined> {
    const { steps } = stage.whole;
    const comesBack = steps
      .slice(steps.indexOf(stage.opening as Step) + 1)
      .some((step) => step.action === 'app' && this.appFor(step.argument, stage.file) === app);
    const isLost = async (): Promise<boolean> => app.tidy().then(() => app.hasUnsavedChanges());
    if (!app.isPrivate || comesBack || !(await isLost().catch(ignore('looking for unsaved changes')))) return undefined;
    const hint = 'Add a step that saves, and give the row to --retry.';
    return new RunStop(`${app.spec.name} has not saved the row, and ends with its private desktop.`, hint);
  }

  /** Throws only if the app cannot be opened, and then nothing of the row has been sent. */
  private async attempt(
    app: App,
    stage: Stage,
    newScope: () => Scope,
    hooks: RowHooks,
    isFirst = true,
  ): Promise<Outcome> {
    await this.lock(app.spec.name);
    await app.begin();
    const earlier = this.earlier.get(stage) ?? new Map<string, HeldField>();
    this.earlier.set(stage, earlier);
    const mayRestart = isFirst && app.launched && app.rows > 1;
    const row = (this.row = new AppRow(app, stage, newScope(), hooks, {
      dryRun: this.dryRun,
      mayRestart,
      earlier: [...earlier.values()],
    }));
    const outcome = await row.run();
    for (const field of row.fields.all) {
      const key = JSON.stringify([field.windowId, field.wanted]);
      earlier.set(key, { ...field, original: earlier.get(key)?.original ?? field.original });
    }
    for (const key of [...earlier.keys()].slice(0, -MOST_FIELDS)) earlier.delete(key);
    // A row that went wrong may have left the app in a form of its main window, where the next one cannot begin.
    const isStuck = app.lastWentWrong && row.fields.all.length === 0 && !outcome.rejected && !outcome.declined;
    app.lastWentWrong = outcome.error !== undefined;
    if (!mayRestart || outcome.status !== 'failed' || !(isStuck || row.error instanceof Leftover)) return outcome;
    await app.tidy();
    if ((await app.quit()) || (isStuck && (await app.endIfPrivate()))) earlier.clear();
    return this.attempt(app, stage, newScope, hooks, false);
  }

  /** For the whole run: another run's copy of the app would undo this one's saves, or type into its forms. */
  private async lock(name: string): Promise<void> {
    const key = createHash('sha256').update(name.toLowerCase()).digest('hex').slice(0, 16);
    const inUse = (pid?: number): Error =>
      new RunStop(`Another run${pid ? ` (process ${pid})` : ''} is using ${name}.`, 'Use --resume when it has ended.');
    if (!this.locks.has(key))
      this.locks.set(key, await lockFile(path.join(appsFolder(), `${key}.lock`), inUse, OTHER_RUN_MS));
  }

  private appFor(written: StepOf<'app'>['argument'], flowFile: string): App {
    const besideFlow = (arg: string): string => {
      const file = path.resolve(path.dirname(flowFile), arg);
      return arg !== '' && existsSync(file) ? file : arg;
    };
    const { name, args } = written;
    const spec = { ...written, name: /[\\/]/.test(name) ? besideFlow(name) : name, args: args?.map(besideFlow) };
    const key = JSON.stringify([spec.name.toLowerCase(), spec.args ?? [], spec.window]);
    const app = this.apps.get(key) ?? new App(spec, this.tools, !hasDisplay());
    this.apps.set(key, app);
    return app;
  }
}
