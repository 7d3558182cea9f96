// Waiting for an app to show something.
import { setTimeout as delay } from 'node:timers/promises';
import { SidehandError } from '../../contract/errors.js';
import { described, type Description } from '../../contract/names.js';
import { readUntil } from '../../contract/poll.js';
import { has, type Control } from '../../native/controls/controls.js';
import { notFound, type ControlPurpose } from '../../native/controls/locate.js';
import type { AppWindow } from '../../native/state/app-state.js';
import { isReadable, type App, type View } from './app.js';
import { linesOfView, partIn, valueIn, withoutTimes } from './reading.js';

/** An app gives no sign that it has finished. It is taken to have, once it has shown the same for this long. */
export const QUIET_MS = 300;
/** A window that has not come to rest by then changes by itself. */
const RESTLESS_MS = 3_000;

const FORM_CONTROLS = new Set(['textbox', 'spinbutton', 'combobox', 'checkbox', 'radio', 'button']);

export interface Search {
  wanted: Description;
  purpose: ControlPurpose;
  /** Picks it among one window's controls, or throws if several fit. */
  pick(controls: Control[]): Control | undefined;
}

export interface Found {
  view: View;
  window: AppWindow;
  control: Control;
}

export function until(app: App, holds: (view: View) => boolean, ms: number, read?: 'unblocked'): Promise<View> {
  return readUntil(() => app.view(read), holds, ms);
}

export async function settledView(app: App): Promise<View> {
  const looks = (view: View): string =>
    withoutTimes(
      JSON.stringify([
        linesOfView(view),
        view.map(({ title, controls }) => [title, controls.map(({ value }) => value)]),
      ]),
    );
  const endAt = performance.now() + RESTLESS_MS;
  for (let view = await app.view(); ;) {
    const before = looks(view);
    await delay(QUIET_MS);
    view = await app.view();
    if ((looks(view) === before && isReadable(view)) || performance.now() > endAt) return view;
  }
}

/** In the newest window that has it. One that cannot be read yet may have it, so none behind that counts. */
function firstIn<T>(windows: View, pick: (controls: Control[]) => T | undefined): [AppWindow, T] | undefined {
  for (const window of windows) {
    const found = pick(window.controls);
    if (found !== undefined) return [window, found];
    if (!window.complete) return undefined;
  }
  return undefined;
}

function absence(windows: View, { wanted, purpose }: Omit<Search, 'pick'>): SidehandError {
  const unread = windows.find(({ complete }) => !complete);
  if (!unread) return notFound(windows[0]?.controls ?? [], wanted, purpose);
  const cause = unread.note ?? 'The window holds more than can be read.';
  return new SidehandError('tool_unsupported', `${described(wanted)} cannot be looked for.`, cause);
}

/** Waits until it is there and enabled. `whole`: the view also has the windows that a dialog blocks. */
export async function findControl(app: App, search: Search, ms: number, whole = false): Promise<Found> {
  const usable = (view: View): View => view.filter(({ blocked }) => !blocked);
  const pick = (view: View): [AppWindow, Control] | undefined =>
    firstIn(usable(view), (controls) => search.pick(controls));
  const isReady = (view: View): boolean => pick(view)?.[1].states.includes('enabled') === true;
  // A field or a button is found without reading a long list beside it.
  const { within, column, nth, name } = search.wanted;
  const brief =
    !whole && name !== undefined && (within ?? column ?? nth) === undefined ? await app.view('brief') : undefined;
  const isEnough =
    brief &&
    isReady(brief) &&
    (usable(brief).every(({ complete }) => complete) ||
      (FORM_CONTROLS.has(pick(brief)?.[1].role ?? '') && pick(brief)?.[1].row === undefined));
  const view = brief && isEnough ? brief : await until(app, isReady, ms, whole ? undefined : 'unblocked');
  const [window, control] = pick(view) ?? [];
  if (!window || !control) throw absence(usable(view), search);
  if (has(control, 'enabled') && control.id !== undefined) return { view, window, control };
  const cause = has(control, 'enabled') ? 'takes no input' : 'is disabled';
  throw new SidehandError('element_action_unavailable', `${described(search.wanted)} ${cause}.`, 'Look at the app.');
}

/** By its name, or by a pattern of the text around it. An empty place is taken for one that is still to be filled. */
export async function findValue(app: App, source: Description | string, ms: number): Promise<string> {
  const wanted = typeof source === 'string' ? { name: source } : source;
  const pick = (view: View): [AppWindow, string] | undefined =>
    firstIn(view, (controls) => (typeof source === 'string' ? partIn(controls, source) : valueIn(controls, source)));
  await until(app, (view) => Boolean(pick(view)?.[1]), ms);
  const view = await settledView(app);
  const [window, value] = pick(view) ?? [];
  if (value === '') throw new SidehandError('target_not_found', `${described(wanted)} is empty.`, 'Look at the app.');
  // Part of a table is not the table.
  if (value === undefined || (!window?.complete && value.includes('\n')))
    throw absence(view, { wanted, purpose: 'read' });
  return value;
}
