import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ignore } from '../contract/debug.js';
import { invalidArguments, messageOf } from '../contract/errors.js';
import type { Result } from '../contract/result.js';
import { quote } from '../contract/text.js';
import { describeLastAction } from '../native/action/last-action.js';
import type { Arguments } from '../session/call.js';
import type { ActionObserver, Session } from '../session/session.js';
import { withoutPasswords } from './passwords.js';
import { RECORDING_FILES, RECORDING_VERSION, turnFolder, WITHHELD, type Manifest, type Turn } from './trajectory.js';
import { Video } from './video.js';
import { renamePatientlySync } from '../session/rename.js';

/** The tab or the window that an action is aimed at. Looking at it disturbs no ref and no token. */
export interface Scene extends Pick<Turn, 'page' | 'window' | 'elements'> {
  /** The action's `text` may reach a password field that it does not name. */
  intoPassword?: boolean;
  /** Starts to watch a tab. The returned function ends that. */
  watchOutcome?(): () => Pick<Turn, 'wrote' | 'led_to'>;
  /** A PNG, if one can be taken now. */
  picture(): Promise<Buffer | undefined>;
}
export type SceneReader = (tool: string, args: Arguments) => Promise<Scene | undefined>;

const unheard = (): Promise<void> => Promise.resolve();

function writeJson(file: string, value: unknown): void {
  writeFileSync(`${file}.part`, `${JSON.stringify(value, null, 2)}\n`);
  renamePatientlySync(`${file}.part`, file);
}

/** Writes each action of one session to a folder. */
export class Recorder {
  turns = 0;
  video: Video | undefined;
  /** The last thing that could not be written. */
  problem: string | undefined;
  /** Where set, what it returns is kept beside each picture. */
  readState: ((args: Arguments) => Promise<object | undefined>) | undefined;

  private readonly startedAt = performance.now();
  private scene: Scene | undefined;
  private last: { folder: string; turn: Turn } | undefined;

  constructor(
    readonly folder: string,
    private readonly session: Session,
    private readonly readScene: SceneReader,
  ) {
    if (existsSync(folder) && (!statSync(folder).isDirectory() || readdirSync(folder).length > 0)) {
      throw invalidArguments(`${quote(folder)} is not an empty folder.`, 'Give a new folder for each recording.');
    }
    mkdirSync(folder, { recursive: true });
    const manifest: Manifest = { version: RECORDING_VERSION, session: session.label, started_at: new Date().toJSON() };
    writeJson(path.join(folder, RECORDING_FILES.manifest), manifest);
    session.observer = this.observe;
  }

  get active(): boolean {
    return this.session.observer === this.observe;
  }

  async stop(): Promise<void> {
    if (!this.active) return;
    this.session.observer = undefined;
    await this.video?.finish();
  }

  /** Films the tab or window of the latest action. */
  async film(): Promise<void> {
    this.video = new Video(path.join(this.folder, RECORDING_FILES.video), () => this.picture(this.scene));
    await this.video.started();
  }

  private readonly observe: ActionObserver = async (tool, args) => {
    if (args.action === 'list' || args.action === 'inspect') return unheard;
    if (tool === 'browser_verify') return this.verifying(args);
    const folder = turnFolder(this.folder, ++this.turns);
    const scene = await this.readScene(tool, args).catch(ignore("reading an action's scene"));
    this.scene = scene ?? this.scene;
    const { page, window, elements = {} } = scene ?? {};
    const turn: Turn = {
      version: RECORDING_VERSION,
      tool,
      arguments: scene?.intoPassword ? { ...args, text: WITHHELD } : args,
      start_ms: 0,
      duration_ms: 0,
      ...this.session.host.secrets.redact({ page, window, elements }),
    };
    this.last = { folder, turn };
    const [before, state] = await Promise.all([this.picture(scene), this.readState?.(args)]);
    const outcome = scene?.watchOutcome?.();
    turn.start_ms = this.elapsedMs;
    this.save(folder, turn, 'before', before, state);

    return async (result: Result) => {
      Object.assign(turn, this.session.host.secrets.redact(outcome?.()));
      if (window) turn.native = this.session.host.secrets.redact(describeLastAction(this.session, tool));
      turn.duration_ms = this.elapsedMs - turn.start_ms;
      turn.result = { ...result, image: undefined } as Turn['result'];
      // Opening a tab or launching an app has no scene until it is done.
      const { tab_id, pid } = result as Arguments;
      const isNew = !page && !window && Boolean(tab_id ?? pid);
      const after = isNew
        ? await this.readScene(tool, { tab_id, pid }).catch(ignore("reading an action's scene"))
        : scene;
      this.scene = after ?? this.scene;
      this.save(folder, turn, 'after', ...(await Promise.all([this.picture(after), this.readState?.(args)])));
    };
  };

  /** What the caller waited for is kept with the action before it, so that a replay waits for it too. */
  private async verifying(args: Arguments): ReturnType<ActionObserver> {
    const { last } = this;
    const scene = await this.readScene('browser_verify', args).catch(ignore("reading an action's scene"));
    if (!last || !scene?.page || scene.page.tab_id !== last.turn.page?.tab_id) return unheard;
    return ({ status }) => {
      if (status !== 'ok') return unheard();
      Object.assign(last.turn.elements, this.session.host.secrets.redact(scene.elements));
      last.turn.verified = [...(last.turn.verified ?? []), args.expect as Arguments[]];
      this.save(last.folder, last.turn);
      return unheard();
    };
  }

  private get elapsedMs(): number {
    return Math.round(performance.now() - this.startedAt);
  }

  private async picture(scene: Scene | undefined): Promise<Buffer | undefined> {
    return scene?.picture().catch(ignore('taking a picture'));
  }

  private save(folder: string, turn: Turn, moment?: string, picture?: Buffer, state?: object): void {
    try {
      mkdirSync(folder, { recursive: true });
      writeJson(path.join(folder, RECORDING_FILES.action), withoutPasswords(turn));
      if (state) writeJson(path.join(folder, `${moment}_state.json`), state);
      if (!picture) return;
      writeFileSync(path.join(folder, `${moment}.png`), picture);
      this.video?.show(picture);
    } catch (error) {
      this.problem = messageOf(error);
    }
  }
}
