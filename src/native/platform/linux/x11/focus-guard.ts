import { ignore } from '../../../../contract/debug.js';
import type { Release } from '../../../desktop.js';
import { managerCaughtUp, ping } from './catch-up.js';
import type { XConnection } from './connection.js';
import { x11, type XEvent } from './protocol.js';
import { placeBelow } from './restack.js';
import type { FocusBlocks } from './focus-block.js';
import { activeWindow, frameOf, isViewable, pidOf, stackingOrder } from './windows.js';

const ANY_KEY = 0;
const ANY_MODIFIER = 0x8000;
const FREEZE = 0;
const DONT_FREEZE = 1;
const REPLAY_KEYBOARD = 5;
const REVERT_TO_PARENT = 2;
const FROM_APPLICATION = 1;
const ANY_BUTTON_DOWN = 0x700;
/** How long after a window opens its taking the focus is the app's doing, and not the person's. */
const OPENING_MS = 400;
const BUSY_OPENING_MS = 2_000;
/** How long another app's window is watched before it shows, in case it turns out to be a dialog of ours. */
const UNCLAIMED_MS = 5_000;
const { FocusChange, StructureNotify } = x11.eventMask;

interface Watcher {
  isOurs(pid: number): boolean | Promise<boolean>;
  onTaken(): void;
  betweenCalls?: boolean;
}

/** A window that may be about to take the focus. */
interface Candidate {
  /** Where the person was working when it came up. */
  userWindow: Promise<number | undefined>;
  /** Set if it was created during a watch. */
  unblock?: Promise<Release | undefined>;
  /** Set once it is on the screen. Settles when the guard stops tracking it. */
  opening?: Promise<void>;
}

/**
 * Keeps windows that open, or activate themselves, from taking the person's keys. An app decides that in the moment it
 * shows a window, too late for a block. So each new window gets a key grab: a key that would reach it freezes the
 * keyboard instead, the focus is put back, and the key is replayed to where it was meant to go.
 */
export class FocusGuard {
  private readonly watchers = new Set<Watcher>();
  private readonly candidates = new Map<number, Candidate>();
  /** How many actions are running on each window. It is a candidate for as long as one is. */
  private readonly actedOn = new Map<number, number>();
  private userWindow: Promise<number | undefined> = Promise.resolve(undefined);
  private activeAtom = 0;

  constructor(
    private readonly x: XConnection,
    private readonly blocks: FocusBlocks,
  ) {
    // A window that vanishes while it is being judged takes no keys.
    x.listen((event) => void this.onEvent(event).catch(ignore('handling a window event')));
  }

  async watch(watcher: Watcher): Promise<Release> {
    this.activeAtom = await this.x.atom('_NET_ACTIVE_WINDOW');
    if (this.watchers.size === 0) this.userWindow = activeWindow(this.x);
    this.watchers.add(watcher);
    await this.userWindow;
    return async () => {
      await this.awaitMapping().catch(ignore('waiting for new windows to be mapped'));
      await Promise.all([...this.candidates.values()].map(async ({ opening }) => opening));
      this.watchers.delete(watcher);
      if (this.watchers.size === 0) await Promise.all([...this.candidates.keys()].map((id) => this.untrack(id)));
    };
  }

  /** For a window that is acted on. Returns the function that stops it. */
  catchKeys(id: number): () => void {
    this.actedOn.set(id, (this.actedOn.get(id) ?? 0) + 1);
    if (!this.candidates.has(id)) this.track(id);
    let stopped = false;
    return () => {
      if (stopped) return;
      stopped = true;
      const left = this.actedOn.get(id)! - 1;
      if (left > 0) return void this.actedOn.set(id, left);
      this.actedOn.delete(id);
      if (!this.candidates.get(id)?.opening) void this.untrack(id);
    };
  }

  /**
   * Openbox lists a new window in _NET_CLIENT_LIST_STACKING before it maps and raises it (client_manage, in client.c).
   * A caller that has seen the window in that list must not go on before its MapNotify has arrived.
   */
  private async awaitMapping(): Promise<void> {
    const listed = (await stackingOrder(this.x)).map((id) => this.candidates.get(id));
    if (listed.some((candidate) => candidate?.unblock && !candidate.opening)) await managerCaughtUp(this.x);
  }

  private async onEvent(event: XEvent): Promise<void> {
    const { name, wid } = event;
    if (name === 'KeyPress') return this.onCaughtKey(wid);
    if (this.watchers.size === 0) return;
    if (name === 'PropertyNotify' && event.atom === this.activeAtom) return this.followPerson();
    if (name === 'CreateNotify' && !event.overrideRedirect && !this.x.isOwn(wid)) return this.onCreated(wid);
    if (name === 'ClientMessage' && event.message_type === this.activeAtom) return this.onActivation(event);
    if (!this.candidates.has(wid)) return;
    if (name === 'MapNotify') return this.open(wid);
    if (name === 'FocusIn') return void (await this.returnFocus(wid));
    if (name === 'DestroyNotify') return this.untrack(wid);
  }

  private followPerson(): void {
    const earlier = this.userWindow;
    this.userWindow = activeWindow(this.x).then(
      (active) => (active === undefined || this.candidates.has(active) ? earlier : active),
      ignore('reading the active window'),
    );
  }

  private track(id: number): Candidate {
    const candidate = { userWindow: this.userWindow };
    this.candidates.set(id, candidate);
    this.x.post('GrabKey', id, 0, ANY_MODIFIER, ANY_KEY, DONT_FREEZE, FREEZE);
    this.x.post('ChangeWindowAttributes', id, { eventMask: FocusChange | StructureNotify });
    return candidate;
  }

  private async onCreated(id: number): Promise<void> {
    // Block it too: if the app does not overwrite the input hints, as Chromium does not, the focus never moves at all.
    const candidate = this.track(id);
    const expire = (): void => {
      if (this.candidates.get(id) === candidate && !candidate.opening) void this.untrack(id);
    };
    candidate.unblock = this.watchersOf(id).then(
      (watchers) => (watchers.length > 0 ? this.blocks.hold(id) : void setTimeout(expire, UNCLAIMED_MS).unref()),
      ignore("finding a new window's owner"),
    );
    // On a busy machine the window may be mapped before `track` has asked for its events, and no MapNotify comes.
    if (await isViewable(this.x, id)) await this.open(id);
  }

  private async onActivation({ wid, data }: XEvent): Promise<void> {
    if (data[0] !== FROM_APPLICATION) return this.untrack(wid);
    if (this.candidates.has(wid) || this.blocks.covers(wid)) return;
    this.track(wid);
    const clicked = (await this.x.request('QueryPointer', this.x.root)).keyMask & ANY_BUTTON_DOWN;
    return clicked ? this.untrack(wid) : this.open(wid);
  }

  private async onCaughtKey(grabbed: number): Promise<void> {
    // A new frame is a new window too, and its grab comes before that of the window in it.
    const opening = [...this.candidates].flatMap(([id, candidate]) =>
      candidate.opening && id !== grabbed ? [id] : [],
    );
    const frames = await Promise.all(
      opening.map((id) => frameOf(this.x, id).catch(ignore("finding a window's frame", 0))),
    );
    const id = opening[frames.indexOf(grabbed)] ?? grabbed;
    const [watchers, userWindow] = await Promise.all([
      this.watchersOf(id).catch(ignore("finding a window's owner", [])),
      this.userWindowFor(id),
    ]);
    // In one step, or the app could take the focus again before the key is replayed.
    this.x.post('GrabServer');
    if (watchers.length > 0 && userWindow !== undefined) this.x.post('SetInputFocus', userWindow, REVERT_TO_PARENT);
    this.x.post('AllowEvents', REPLAY_KEYBOARD, 0);
    this.x.post('UngrabServer');
    for (const watcher of watchers) watcher.onTaken();
  }

  /** The watchers whose app this window, or its owner, belongs to. A dialog of the person's own window is theirs. */
  private async watchersOf(id: number): Promise<Watcher[]> {
    const userWindow = await this.userWindowFor(id);
    if (userWindow === undefined || userWindow === id) return [];
    if ((await this.x.numbers(id, 'WM_TRANSIENT_FOR')).includes(userWindow)) return [];
    const [ours, theirs] = await Promise.all([this.pidsBehind(id), this.pidsBehind(userWindow)]);
    const found: Watcher[] = [];
    for (const watcher of this.watchers) {
      const owns = async (pids: number[]): Promise<boolean> =>
        (await Promise.all(pids.map(async (pid) => watcher.isOurs(pid)))).includes(true);
      if ((await owns(ours)) && !(watcher.betweenCalls && (await owns(theirs)))) found.push(watcher);
    }
    return found;
  }

  private async userWindowFor(id: number): Promise<number | undefined> {
    const candidate = this.candidates.get(id);
    // An app may create a window long before it shows it.
    return candidate?.opening ? candidate.userWindow : candidate && this.userWindow;
  }

  private async pidsBehind(id: number): Promise<number[]> {
    const owners = await this.x.numbers(id, 'WM_TRANSIENT_FOR');
    return Promise.all([id, ...owners].map((window) => pidOf(this.x, window)));
  }

  /** Returns whether the window is one to keep the focus from. */
  private async returnFocus(id: number): Promise<boolean> {
    const [watchers, userWindow] = await Promise.all([this.watchersOf(id), this.userWindowFor(id)]);
    if (watchers.length === 0 || userWindow === undefined) return false;
    const { focus } = await this.x.request('GetInputFocus');
    const focusParent = focus > 1 ? (await this.x.request('QueryTree', focus)).parent : 0;
    if (focus !== id && focusParent !== id) return true;
    await this.x.request('SetInputFocus', userWindow, REVERT_TO_PARENT);
    for (const watcher of watchers) watcher.onTaken();
    return true;
  }

  private async open(id: number): Promise<void> {
    const candidate = this.candidates.get(id);
    if (!candidate || candidate.opening) return;
    candidate.userWindow = this.userWindow;
    candidate.opening = this.keepBehind(id)
      .catch(ignore('keeping a new window behind'))
      .then(() => this.opened(id));
    await candidate.opening;
  }

  private async opened(id: number): Promise<void> {
    const ending = this.untrack(id);
    if (this.actedOn.has(id)) this.track(id);
    await ending;
  }

  /** For as long as the window is opening, puts it back beneath the person's each time the stack changes. */
  private async keepBehind(id: number): Promise<void> {
    const stacking = await this.x.atom('_NET_CLIENT_LIST_STACKING');
    const end = performance.now() + OPENING_MS;
    const settle = async (): Promise<void> => {
      await managerCaughtUp(this.x);
      const userWindow = await this.userWindowFor(id);
      if (!(await this.returnFocus(id)) || userWindow === undefined) return;
      const family = [id, ...(await this.x.numbers(id, 'WM_TRANSIENT_FOR'))];
      const order = await stackingOrder(this.x);
      const covering = order.slice(order.indexOf(userWindow)).filter((other) => family.includes(other));
      await placeBelow(this.x, covering, userWindow);
    };
    if ((await this.watchersOf(id)).length === 0) return;
    const restacked = (event: XEvent): boolean => event.name === 'PropertyNotify' && event.atom === stacking;
    while (performance.now() < end) await this.x.eventAfter(settle, restacked, end - performance.now());
    // A busy app may not yet have come to asking for the focus.
    await ping(this.x, id, BUSY_OPENING_MS);
    await settle();
  }

  private async untrack(id: number): Promise<void> {
    const candidate = this.candidates.get(id);
    if (!candidate) return;
    this.candidates.delete(id);
    this.x.post('UngrabKey', id, ANY_KEY, ANY_MODIFIER);
    this.x.post('ChangeWindowAttributes', id, { eventMask: 0 });
    // It may have become the active window while it was a candidate.
    this.followPerson();
    const unblock = await candidate.unblock;
    await unblock?.();
  }
}
