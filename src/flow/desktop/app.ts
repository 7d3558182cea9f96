// One desktop program during a run: its windows, and putting them back as they were after each row.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { ignore } from '../../contract/debug.js';
import { SidehandError } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { containsName } from '../../contract/names.js';
import { readUntil } from '../../contract/poll.js';
import type { InlineImage } from '../../contract/result.js';
import { quote } from '../../contract/text.js';
import { isWord } from '../../language/words.js';
import { has, type Control } from '../../native/controls/controls.js';
import type { Caller } from '../../library/caller.js';
import type { AppStateRequest, AppWindow } from '../../native/state/app-state.js';
import { stateFolder } from '../../session/settings.js';
import type { StepOf } from '../file/flow.js';
import { RunStop } from '../sign-in/sign-ins.js';

/** The app's windows, the newest first. */
export type View = AppWindow[];

/** How long an app gets to show its next window, as after a splash screen. */
const NEXT_WINDOW_MS = 3_000;
const STARTING_MS = 15_000;
const MOST_CLOSINGS = 8;
const CHANGED_MARK = /^[*•]|[*•]($| [-–—] )/;
const PICTURE_PX = 1_280;

/** What a run that is killed leaves for the next one: which windows were there before its row began. */
const noteSchema = z.array(z.number());

const isSaveButton = ({ role, name }: Control): boolean => role === 'button' && isWord('confirm', name);

export const isReadable = (view: View): boolean => view.every(({ controls }) => controls.length > 0);

export const appsFolder = (): string => path.join(stateFolder(), 'apps');

export class App {
  /** This run started it, and so may close it. */
  launched = false;
  /** A commit ended with no message, which may yet come and be taken for the next row's. */
  owesMessage = false;
  /** How many rows have begun since it was opened. */
  rows = 0;
  lastWentWrong = false;
  private pid: number | undefined;
  /** Other documents of the same process, which are the person's. */
  private foreign: number[] = [];
  /** The windows that were there when the row began. */
  private kept: number[] | undefined;
  /** In the order in which they were first seen. */
  private seen: number[] = [];
  private readonly wereDisabled = new Set<string>();

  constructor(
    readonly spec: StepOf<'app'>['argument'],
    readonly tools: Caller,
    /** It runs on a desktop that nobody else uses. */
    readonly isPrivate: boolean,
  ) {}

  /** Has it running, and notes the windows that a row finds there. */
  async begin(): Promise<void> {
    if (!(await this.isStillOpen())) await this.open();
    this.rows++;
    this.kept = (await this.windows('none')).map(({ window_id }) => window_id);
    if (this.isPrivate) return;
    try {
      writeFileSync(this.noteFile, JSON.stringify(this.kept));
    } catch (error) {
      ignore("noting an app's windows")(error);
    }
  }

  /** Throws if it shows no window, as then every `absent` would hold. */
  async view(read: AppStateRequest['read'] = 'all'): Promise<View> {
    const view = await readUntil(
      () => this.windows(read),
      ({ length }) => length > 0,
      NEXT_WINDOW_MS,
    );
    if (view.length > 0) return view;
    throw new SidehandError('window_target_not_found', `${this.spec.name} has closed.`, '');
  }

  async picture(): Promise<InlineImage | undefined> {
    const [top] = await this.windows('none');
    if (!top) return undefined;
    const { pid, window_id } = top;
    const args = { pid, window_id, include_screenshot: true, max_elements: 1, max_image_dimension: PICTURE_PX };
    return (await this.tools.call('get_window_state', args)).image;
  }

  /** Closes the windows that the row has opened, as their close buttons would. A dialog takes that as Cancel. */
  async tidy(): Promise<void> {
    const { kept } = this;
    for (let closings = 0; kept && closings < MOST_CLOSINGS; closings++) {
      const windows = await this.windows('none');
      const main = windows.findLast(({ is_dialog }) => !is_dialog);
      const extra = windows.find((window) => window !== main && !kept.includes(window.window_id));
      if (!extra) break;
      if (!(await this.closeWindow(extra))) return;
    }
    this.kept = undefined;
    if (!this.isPrivate) rmSync(this.noteFile, { force: true });
  }

  /** Closes it, if this run started it. Returns whether it has closed. */
  async quit(): Promise<boolean> {
    if (!this.launched) return false;
    for (const window of await this.windows('none')) if (!(await this.closeWindow(window))) return false;
    this.forget();
    return true;
  }

  /** Ends it without asking. What it has not saved would be lost with its desktop anyway. */
  async endIfPrivate(): Promise<boolean> {
    if (!this.isPrivate || this.pid === undefined) return false;
    await this.tools.call('kill_app', { pid: this.pid });
    this.forget();
    return true;
  }

  /**
   * Whether it has changes that it would lose. A mark in its title suggests so, as does a Save button that has become
   * enabled. Its refusing to close shows it.
   */
  async hasUnsavedChanges(): Promise<boolean> {
    const view = await this.windows('brief');
    const wantsSave = (button: Control): boolean => has(button, 'enabled') && this.wereDisabled.has(button.name);
    const seemsSo = view.some(
      ({ title, controls }) => CHANGED_MARK.test(title) || controls.filter(isSaveButton).some(wantsSave),
    );
    return seemsSo && this.launched && !(await this.quit());
  }

  private forget(): void {
    this.pid = undefined;
    this.launched = false;
    this.owesMessage = false;
  }

  private get noteFile(): string {
    return path.join(appsFolder(), `${this.pid}.json`);
  }

  /** A window that asks something instead, as about unsaved work, is left as it was: that is for a person to answer. */
  private async closeWindow({ pid, window_id }: AppWindow): Promise<boolean> {
    const { closed, changes } = await this.tools.call('close_window', { pid, window_id });
    for (const question of closed ? [] : (changes?.windows_opened ?? []))
      await this.tools.call('close_window', { pid: question.pid, window_id: question.window_id });
    return closed;
  }

  private async windows(read: AppStateRequest['read']): Promise<View> {
    if (this.pid === undefined) return [];
    const { windows } = await this.tools.call('get_app_state', {
      pid: this.pid,
      except: this.foreign,
      read,
      timeout_ms: LIMITS.longCallMs,
    });
    for (const button of windows.flatMap(({ controls }) => controls))
      if (has(button, 'disabled') && isSaveButton(button)) this.wereDisabled.add(button.name);
    const ids = windows.map(({ window_id }) => window_id);
    this.seen = [...new Set([...this.seen.filter((id) => ids.includes(id)), ...ids])];
    const age = ({ window_id, is_dialog }: AppWindow): number =>
      this.seen.indexOf(window_id) + (is_dialog ? ids.length : 0);
    return windows.sort((a, b) => age(b) - age(a));
  }

  /** Between two rows, a person may have closed it, opened another document, or changed the one in its window. */
  private async isStillOpen(): Promise<boolean> {
    const known = this.seen;
    const mains =
      (await this.windows('none').catch(ignore('looking for the app')))?.filter(({ is_dialog }) => !is_dialog) ?? [];
    const own = mains.filter(({ window_id }) => known.includes(window_id));
    if (own.length === 0) return false;
    this.foreign.push(...mains.filter((window) => !own.includes(window)).map(({ window_id }) => window_id));
    const { name, window: part } = this.spec;
    if (part === undefined || own.some(({ title }) => containsName(title, part))) return true;
    throw new RunStop(
      `The window of ${name} no longer has ${quote(part)} in its title.`,
      'Bring that back, and use --resume.',
    );
  }

  private async open(): Promise<void> {
    if (this.isPrivate) await this.tools.call('start_session', { desktop: 'private' });
    const { pid, launched, other_windows } = await this.tools.call('open_app', this.spec);
    this.pid = pid;
    this.launched = launched;
    this.foreign = other_windows;
    this.seen = [];
    this.rows = 0;
    // An app shows its window a while before it answers questions about it.
    if (launched)
      await readUntil(
        () => this.windows('brief'),
        (view) => isReadable(view.filter(({ blocked }) => !blocked)),
        STARTING_MS,
      );
    else if (!this.isPrivate) await this.tidyAfterKill();
  }

  private async tidyAfterKill(): Promise<void> {
    let note;
    try {
      note = noteSchema.parse(JSON.parse(readFileSync(this.noteFile, 'utf8')));
    } catch (error) {
      return ignore("reading an earlier run's note")(error);
    }
    // The system reuses pids, so the note counts only if one of its windows is still there.
    const ids = (await this.windows('none')).map(({ window_id }) => window_id);
    if (!note.some((id) => ids.includes(id))) return;
    this.kept = note;
    await this.tidy();
  }
}
