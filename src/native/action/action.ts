// The course of every action on a window: find it, revalidate the element, send, and look at what happened.
import { invalidArguments, SidehandError } from '../../contract/errors.js';
import { verdictOf, type Observation, type Verdict } from '../../contract/evidence.js';
import { readUntil } from '../../contract/poll.js';
import type { DeliveryMode, Route } from '../../contract/result.js';
import { quote } from '../../contract/text.js';
import { showAgentAt } from '../agent-cursor.js';
import { allWindows, findWindow, type WindowAddress } from '../apps/windows.js';
import type { Caller } from '../caller.js';
import type { Desktop, DesktopWindow, Gesture, Release, UiAction } from '../desktop.js';
import { centreOf, contains, pointOf } from '../geometry.js';
import { desktopOf } from '../platform/index.js';
import { activityOf, partsOf } from '../state/activity.js';
import { entryIn, FEW_ITEMS, look, nameOf, type Look } from '../state/look.js';
import { seenBy, staleElement, type ElementAddress } from '../state/seen.js';
import { isSameElement, tidy, type TreeEntry } from '../state/tree.js';
import { Attribution } from './attribution.js';
import { observe, type Before, type Reaction, type Watch } from './changes.js';
import { inBackground, inForeground, subjectOf } from './focus.js';
import { noteAction } from './last-action.js';
import { inTurn } from './turns.js';

/** A form may enable its button a moment after the field has been filled. */
const ENABLING_MS = 700;
const LISTS = new Set(['table', 'tree', 'list', 'listbox']);

export interface ActionRequest extends WindowAddress, ElementAddress {
  delivery_mode?: DeliveryMode;
  capture_id?: string;
  scope?: 'window' | 'desktop';
  /** With `desktop`, x,y are pixels of the desktop's screenshot, though the input goes to the window. */
  coordinate_frame?: 'window' | 'desktop';
}

export interface Outcome extends Verdict {
  route: Route;
  delivery: { mode: DeliveryMode };
}

/** The outcome of a request to the system or the window manager, rather than of input to an app. */
export function bySystem(observation: Observation, mode: DeliveryMode = 'background'): Outcome {
  return { ...verdictOf(observation), route: 'system_api', delivery: { mode } };
}

export function unavailable(cause: string, hint: string): SidehandError {
  return new SidehandError('element_action_unavailable', cause, hint);
}

export function backgroundUnavailable(cause: string, otherWay = ''): SidehandError {
  const hint = `${otherWay ? `${otherWay}, or call` : 'Call'} again with delivery_mode:"foreground".`;
  return new SidehandError('background_unavailable', `Not possible in the background: ${cause}.`, hint);
}

export class Action {
  /** The addressed element, as it is now. */
  element: TreeEntry | undefined;
  /** The route of the latest input. */
  route: Route = 'accessibility';
  /** The window as it was last seen. */
  after: Look | undefined;
  private stopEmulating: Release | undefined;
  private readonly attribution: Attribution;

  constructor(
    readonly caller: Caller,
    readonly desktop: Desktop,
    readonly window: DesktopWindow,
    readonly mode: DeliveryMode,
    readonly before: Before,
    target: TreeEntry | undefined,
  ) {
    const { entries } = before.look;
    const activity = activityOf(caller.session, window.id);
    this.attribution = new Attribution(activity, partsOf(window.title, entries), entries, target);
  }

  /** The entry as it is now; undefined if it has gone. */
  async reread(entry: TreeEntry): Promise<TreeEntry | undefined> {
    const now = await this.desktop.accessibility.read(this.window, entry.handle, this.caller.call.deadline);
    return now && { ...entry, ...tidy(now) };
  }

  /** Refuses unless the entry still is what its snapshot showed, and can be used. */
  async revalidate(reported: TreeEntry): Promise<TreeEntry> {
    const { complete, obstacle } = this.before.look;
    if (obstacle) throw obstacle;
    const inTree = entryIn(this.before.look, reported);
    const reread = (): Promise<TreeEntry | undefined> => this.reread(inTree ?? reported);
    const isSettled = (entry?: TreeEntry): boolean => entry?.states.enabled !== false;
    const read =
      inTree || !complete ? await readUntil(reread, isSettled, ENABLING_MS, this.caller.call.deadline) : undefined;
    // The tree's entry has what a single read lacks: what comes from the element's children and its row.
    const now =
      read && inTree ? { ...inTree, actions: read.actions, states: { ...inTree.states, ...read.states } } : read;
    if (!now || (reported.states.showing && !now.states.showing))
      throw staleElement(`The ${nameOf(reported)} is no longer shown.`);
    if (!isSameElement(reported, now)) throw staleElement(`The ${nameOf(reported)} now stands for something else.`);
    if (!now.states.enabled) throw unavailable(`The ${nameOf(now)} is disabled.`, 'Do first what enables it.');
    return now;
  }

  async obstacleTo(gesture: Gesture): Promise<string | undefined> {
    return this.mode === 'background' ? this.desktop.input.backgroundObstacle(this.window, gesture) : undefined;
  }

  /** Runs `work`, which sends the input and observes its effect, while the focus is guarded or borrowed. */
  async deliver(work: () => Promise<Observation>): Promise<Outcome> {
    const { caller, desktop, window, mode } = this;
    const observation = await (mode === 'background'
      ? inBackground(desktop, caller.call, subjectOf(window), () => work().finally(() => void this.stopEmulating?.()))
      : inTurn(caller, 'foreground', () => inForeground(desktop, caller.call, window, work)));
    return { ...verdictOf(observation), route: this.route, delivery: { mode } };
  }

  /** Makes the app act as if focused until `deliver` ends. False if the platform cannot do that. */
  async holdKeyboard(): Promise<boolean> {
    if (this.mode === 'foreground') return true;
    this.stopEmulating ??= await this.desktop.focus.emulate?.(this.window, this.caller.call.deadline);
    return this.stopEmulating !== undefined;
  }

  async perform(entry: TreeEntry, action: UiAction): Promise<void> {
    await showAgentAt(this.caller, entry.states.showing && entry.frame ? centreOf(entry.frame) : undefined);
    this.route = 'accessibility';
    this.caller.call.sending(this.route, this.mode);
    await this.desktop.accessibility.perform(this.window, entry.handle, action, this.caller.call.deadline);
  }

  async send(gesture: Gesture): Promise<void> {
    const { caller, desktop, window, mode } = this;
    await showAgentAt(caller, pointOf(gesture));
    if (mode === 'foreground') await this.requireInFront(gesture);
    // The person's pointer is put back afterwards, except after a hover.
    const pointer =
      mode === 'foreground' && 'at' in gesture && gesture.kind !== 'move' && (await desktop.screen.cursor());
    this.route = mode === 'background' ? 'synthetic_events' : 'global_input';
    caller.call.sending(this.route, mode);
    try {
      await desktop.input.send(window, gesture, mode, caller.call.deadline);
    } finally {
      if (pointer) await desktop.input.send(undefined, { kind: 'move', at: pointer }, mode, caller.call.deadline);
    }
  }

  /** Waits a moment for a change that the input caused, and reports all changes. */
  async observe(watch: Watch = {}): Promise<Reaction> {
    const reaction = await observe(this.caller, this.window, this.before, this.attribution, watch);
    this.after = reaction.after;
    return reaction;
  }

  /** Real input goes to whatever is in front at that instant. */
  private async requireInFront(gesture: Gesture): Promise<void> {
    const [active, windows] = await Promise.all([this.desktop.focus.active(), allWindows(this.caller)]);
    const depth = windows.find(({ id }) => id === this.window.id)?.zIndex ?? Infinity;
    const covers = ({ zIndex, onScreen, bounds }: DesktopWindow): boolean =>
      'at' in gesture && onScreen && (zIndex ?? -1) > depth && contains(bounds, gesture.at);
    if (active === this.window.id && !windows.some(covers)) return;
    throw new SidehandError('foreground_changed', 'Another window is in front.', 'Call list_windows, then try again.');
  }
}

function requireUnblocked(window: DesktopWindow, windows: DesktopWindow[]): void {
  const dialog = windows.find(({ ownerId, modal, onScreen }) => ownerId === window.id && modal && onScreen);
  if (!dialog) return;
  const hint = `Answer it first: pid ${dialog.pid}, window_id ${dialog.id}.`;
  throw unavailable(`The window is blocked by its dialog ${quote(dialog.title)}.`, hint);
}

/** Finds and locks the window, reads it, revalidates the element, and then runs `work`. */
export async function act<T>(caller: Caller, request: ActionRequest, work: (action: Action) => Promise<T>): Promise<T> {
  const seen = seenBy(caller.session);
  const addressed = seen.element(request);
  const { pid, window_id: windowId, capture_id: captureId } = request;
  const owner = addressed?.snapshot;
  if (owner && ((pid ?? owner.pid) !== owner.pid || (windowId ?? owner.windowId) !== owner.windowId)) {
    const message = `That element is in window ${owner.windowId} of process ${owner.pid}.`;
    throw new SidehandError('target_mismatch', message, 'Give the token alone, or one from the window that you mean.');
  }
  if (request.scope === 'desktop') throw invalidArguments('An element cannot go with scope:"desktop".');
  const implied = owner?.windowId ?? (captureId ? seen.captureById(captureId)?.windowId : undefined);
  const { id } = await findWindow(caller, { pid: pid ?? owner?.pid, window_id: windowId ?? implied });

  return inTurn(caller, id, async () => {
    // It may have moved or closed while this call waited.
    const [window, windows] = await Promise.all([findWindow(caller, { window_id: id }), allWindows(caller)]);
    requireUnblocked(window, windows);
    const { entry } = addressed ?? {};
    // Long lists are slow to read, so they are read whole only if the target may be in one.
    const mayBeInList = entry
      ? entry.context !== undefined || entry.states.selected !== undefined || LISTS.has(entry.role)
      : 'x' in request;
    const options = mayBeInList ? { offscreen: entry?.states.showing === false } : { maxItems: FEW_ITEMS };
    const before = { look: await look(caller, window, options), options, windows };
    const desktop = await desktopOf(caller.session);
    const action = new Action(caller, desktop, window, request.delivery_mode ?? 'background', before, entry);
    if (entry) action.element = await action.revalidate(entry);
    return work(action).finally(() =>
      noteAction(caller.session, {
        window,
        before: before.look.root,
        after: action.after?.root,
        handle: action.element?.handle,
      }),
    );
  });
}

/** Input for whatever is in front, or under a point of the desktop. */
export function actOnDesktop(caller: Caller, request: ActionRequest, gestures: Iterable<Gesture>): Promise<Outcome> {
  caller.host.policy.requireDesktop();
  if (request.delivery_mode === 'background')
    throw backgroundUnavailable('scope:"desktop" uses the real input devices');
  return inTurn(caller, 'foreground', async () => {
    const { input } = await desktopOf(caller.session);
    await allWindows(caller);
    for (const gesture of gestures) {
      await showAgentAt(caller, pointOf(gesture));
      caller.call.sending('global_input', 'foreground');
      await input.send(undefined, gesture, 'foreground', caller.call.deadline);
    }
    const verdict = verdictOf({ doubts: ['it is not known which window got the input'] });
    return { ...verdict, route: 'global_input', delivery: { mode: 'foreground' } };
  });
}

export function isForDesktop({ scope, element_token: token, snapshot_id: snapshot }: ActionRequest): boolean {
  return scope === 'desktop' && token === undefined && snapshot === undefined;
}
