// Knows, at any moment, whether the script that is running was set off by an action. What runs while an input event is
// dispatched is the action's; so is the work that this schedules (a pending task), and whatever that sets up in turn.
import { CALLBACK_MS, FOLLOW_MS, PENDING_TASK_MS, SIDE_LOAD_MS } from '../../timing.js';
import type { HookMessage, TaskKind, Sign } from './hooks.js';

/** `incidental`: caused by the focus or the pointer moving. `reply`: a message on a shared channel, such as a WebSocket. */
export type CauseKind = 'direct' | 'incidental' | 'reply';

/** One action, as its causes report to it. */
export interface Follower {
  isOver: boolean;
  /** Its script set up work that cannot be followed. */
  onLost(): void;
  /** With no cause, the page did it by itself. */
  onScheduled(task: Extract<HookMessage, { type: 'scheduled' }>, cause: Cause | undefined): void;
  /** Returns whether it counts as the action's own work. */
  onSign(sign: Sign, cause: Cause): boolean;
  onError(message: string): void;
  onAnswerRead(url: string): void;
}

export interface Cause {
  follower: Follower;
  kind: CauseKind;
  /** When the input came, or the latest answer from the server that it led to. */
  inputAt: number;
  /** Whether this run of script changed the document, and how many in a row before it did not. */
  changed: boolean;
  idleRuns: number;
  /** This run set up more work. */
  hasScheduled?: boolean;
  /** How many runs of it have begun since the action ended. */
  lateRuns: number;
}

interface PendingTask {
  kind: TaskKind;
  since: number;
  delay: number;
  dueAt: number;
  repeats: boolean;
  cause: Cause;
  isDone: boolean;
}

/** Which pending tasks to wait for, besides requests and animation frames. */
export interface Reach {
  timerMs: number;
  incidentalTimerMs: number;
  replies: boolean;
  /** Not timers of a length that has only ever led to nothing in this document. */
  skipsIdleTimers?: boolean;
}

/** The microtasks of a task run before any other task, so a chain of them marks its end. A page's own are far shorter. */
export const TASK_MICROTASKS = 200;
/** A loop that keeps changing nothing is watching for something, and leads nowhere. */
const MOST_IDLE_RUNS = 3;
/** Enough for a debounce and a retry, and not for a poll that the action started. */
const MOST_LATE_RUNS = 8;
const MOST_TASKS = 2_000;

const pendingTasks = new Map<number, PendingTask>();
const waiters = new Set<() => void>();
/** For each length of timer that actions have set, whether any has changed the document or set up more work. */
const timersMatter = new Map<number, boolean>();
let channel = '';
let lastRun: { cause: Cause; at: number } | undefined;
let following: Follower | undefined;
let hooksAreOn = false;
let running: Cause | undefined;
let dispatching: { event: Event; cause: Cause }[] = [];
let idsSeen = 0;
let isSweeping = false;
let idCheck: { follower: Follower; unseen: number } | undefined;

export const signalHooks = (name: string, init: FocusEventInit = {}, to: Window = window): boolean =>
  !to.dispatchEvent(new FocusEvent(`${channel}-${name}`, { ...init, cancelable: true }));

/** Timers and frames are numbered in order, which gives away those set through a function that the page kept earlier. */
function unseenIds(): number {
  const [timer, frame] = [window.setTimeout(Number), requestAnimationFrame(Number)];
  clearTimeout(timer);
  cancelAnimationFrame(frame);
  return timer + frame - (idsSeen += 2);
}

function beginIdCheck({ follower, kind }: Cause): void {
  if (kind !== 'incidental' && !follower.isOver) idCheck ??= { follower, unseen: unseenIds() };
}

export function endIdCheck(): void {
  if (idCheck && unseenIds() > idCheck.unseen) idCheck.follower.onLost();
  idCheck = undefined;
}

function ownCause(): Cause | undefined {
  return running ?? dispatching.find(({ event }) => event.eventPhase !== Event.NONE)?.cause;
}

/** A handler in one frame may call into another of the same origin. */
function isRunningInRelative(within: Window): boolean {
  const isReadable = Object.getPrototypeOf(within) !== null;
  if (isReadable && within !== window && signalHooks('ask', {}, within)) return true;
  return Array.from({ length: within.length }, (_, index) => within[index] as Window).some(isRunningInRelative);
}

export function newCause(follower: Follower, kind: CauseKind): Cause {
  return { follower, kind, inputAt: performance.now(), changed: false, idleRuns: 0, lateRuns: 0 };
}

/** The action that caused the running script, if any did. */
export function currentCause(): Cause | undefined {
  const { event } = window;
  if (!ownCause() && event?.isTrusted && !(event.target instanceof Node))
    signalHooks('resume', { relatedTarget: event.target });
  const own = ownCause();
  if (own || !following || !top?.length) return own;
  return isRunningInRelative(top) ? newCause(following, 'direct') : undefined;
}

export function causeDispatch(event: Event, cause: Cause): void {
  if (ownCause()) return;
  endIdCheck();
  dispatching = [{ event, cause }];
  if (cause.kind === 'direct') lastRun = { cause, at: performance.now() };
  if (event.bubbles) beginIdCheck(cause);
}

/** For a listener on the window that hears an event last. */
export function endDispatch(event: Event): void {
  if (dispatching[0]?.event === event) endIdCheck();
}

/** The rest of this task is the action's. */
export function causeTask(cause: Cause, onEnd?: () => void): void {
  endIdCheck();
  running = cause;
  hooksAreOn = signalHooks('on');
  beginIdCheck(cause);
  let left = TASK_MICROTASKS;
  const step = (): void => {
    if (running !== cause) return;
    if (left-- > 0) return void Promise.resolve().then(step);
    running = undefined;
    lastRun = { cause, at: performance.now() };
    onEnd?.();
    endIdCheck();
    if (!following) signalHooks('off');
    wake();
  };
  step();
}

function wake(): void {
  for (const waiter of [...waiters]) waiter();
}

function run(id: number, again: boolean): boolean {
  const task = pendingTasks.get(id);
  if (!task) return false;
  const { cause: before, kind } = task;
  const isInterval = task.repeats;
  const isSpent = before.follower.isOver && (isInterval || before.lateRuns >= MOST_LATE_RUNS);
  if (!again || isSpent) pendingTasks.delete(id);
  if (isSpent) return false;
  // An event on an awaited object may be asked about more than once.
  if (again && !isInterval && ownCause()) return true;
  const cause = {
    ...before,
    kind: kind === 'reply' && before.kind === 'direct' ? kind : before.kind,
    inputAt: kind === 'request' ? performance.now() : before.inputAt,
    changed: false,
    hasScheduled: false,
    idleRuns: before.changed || kind === 'request' ? 0 : before.idleRuns + Number(kind !== 'task'),
    lateRuns: before.lateRuns + Number(before.follower.isOver),
  };
  if (isInterval) Object.assign(task, { cause, dueAt: performance.now() + task.delay });
  causeTask(cause, () => {
    if (kind !== 'timer' || timersMatter.size >= MOST_TASKS) return;
    timersMatter.set(task.delay, timersMatter.get(task.delay) === true || cause.changed || cause.hasScheduled);
  });
  return true;
}

/** A rejection is reported in a task of its own, which follows the one that it came from. */
function hearError({ message, isRejection }: Extract<HookMessage, { type: 'error' }>): void {
  const isFresh = lastRun !== undefined && performance.now() - lastRun.at < CALLBACK_MS;
  const cause = currentCause() ?? (isRejection && isFresh ? lastRun?.cause : undefined);
  if (cause && cause.kind !== 'incidental') cause.follower.onError(message);
}

function hearScheduled(message: Extract<HookMessage, { type: 'scheduled' }>): boolean {
  const { id, kind, delay = 0, repeats = false, counted, dormant = false } = message;
  if (counted) idsSeen++;
  const cause = currentCause();
  if (!cause) following?.onScheduled(message, undefined);
  else if (pendingTasks.size >= MOST_TASKS) cause.follower.onLost();
  else {
    const since = performance.now();
    pendingTasks.set(id, { kind, since, delay, dueAt: since + delay, repeats, cause, isDone: dormant });
    cause.hasScheduled = true;
    cause.follower.onScheduled(message, cause);
  }
  return pendingTasks.has(id);
}

/** Returns whether the message is about something that an action caused. */
function hear(message: HookMessage): boolean {
  switch (message.type) {
    case 'ready':
      return (hooksAreOn = following !== undefined && signalHooks('on'));
    case 'scheduled':
      return hearScheduled(message);
    case 'run':
      return run(message.id, message.again === true);
    case 'awaited':
    case 'done': {
      const task = pendingTasks.get(message.id);
      // The page's own listeners may not have run yet, and a channel can bring further replies.
      if (task && task.kind !== 'timer' && task.kind !== 'frame') task.isDone = message.type === 'done';
      else pendingTasks.delete(message.id);
      wake();
      return true;
    }
    case 'sign': {
      const cause = currentCause();
      if (cause) cause.hasScheduled = true;
      return cause?.follower.onSign(message.sign, cause) ?? false;
    }
    case 'error':
      hearError(message);
      return false;
    case 'answer_read':
      (following ?? running?.follower)?.onAnswerRead(message.url);
      return false;
  }
}

function onHookMessage(event: Event): void {
  if (hear(JSON.parse((event as CustomEvent<string>).detail) as HookMessage)) event.preventDefault();
}

function onRelativeAsking(event: Event): void {
  if (following && ownCause()?.kind === 'direct' && ownCause()?.follower === following) event.preventDefault();
}

export function startFollowing(follower: Follower, hookChannel: string): void {
  channel = hookChannel;
  following = follower;
  window.addEventListener(channel, onHookMessage);
  window.addEventListener(`${channel}-ask`, onRelativeAsking);
  for (const [id, { cause, isDone }] of pendingTasks)
    if (isDone || performance.now() - cause.inputAt > PENDING_TASK_MS) pendingTasks.delete(id);
  hooksAreOn = signalHooks('on');
}

/** Pending tasks stay, so that a request which one of them makes later is still known for the action's. */
export function stopFollowing(): void {
  following = idCheck = undefined;
  dispatching = [];
  signalHooks('off');
}

export const canFollow = (): boolean => hooksAreOn;

/**
 * A timer may be cleared without our hearing of it. Timers fire in order, so one that a later timer of ours overtakes
 * was cleared. https://html.spec.whatwg.org/multipage/timers-and-user-prompts.html#run-steps-after-a-timeout
 */
function dropClearedTimers(): void {
  const dueBy = performance.now() - CALLBACK_MS;
  const isOverdue = ({ kind, dueAt }: PendingTask): boolean => kind === 'timer' && dueAt < dueBy;
  if (isSweeping || idCheck || ![...pendingTasks.values()].some(isOverdue)) return;
  isSweeping = true;
  setTimeout(() => {
    isSweeping = false;
    for (const [id, task] of pendingTasks) if (isOverdue(task)) pendingTasks.delete(id);
    wake();
  }, 1);
}

export function openTasks(follower: Follower): PendingTask[] {
  dropClearedTimers();
  return [...pendingTasks.values()].filter(({ cause, isDone }) => cause.follower === follower && !isDone);
}

const isIdleLoop = ({ cause }: PendingTask): boolean => !cause.changed && cause.idleRuns >= MOST_IDLE_RUNS;
const isIdleTimer = ({ delay }: PendingTask): boolean => delay > CALLBACK_MS && timersMatter.get(delay) === false;

/** The one-off timers of the action's own work that fall due within `ms`. */
export function timersDue(follower: Follower, ms: number): PendingTask[] {
  const isDue = ({ kind, repeats, dueAt, cause }: PendingTask): boolean =>
    kind === 'timer' && !repeats && cause.kind !== 'incidental' && dueAt <= performance.now() + ms;
  return openTasks(follower).filter((task) => isDue(task) && !isIdleLoop(task));
}

/** How much longer the action's pending tasks are worth waiting for. Its requests are, at least until `answersBy`. */
export function timeToWait(follower: Follower, reach: Reach, answersBy: number): number {
  const worthUntil = (task: PendingTask): number => {
    const { kind, since, delay, dueAt, repeats, cause } = task;
    if (kind === 'request') return Math.max(since + SIDE_LOAD_MS, answersBy);
    if (kind === 'task') return cause.inputAt + SIDE_LOAD_MS;
    if (kind === 'reply') return reach.replies ? since + SIDE_LOAD_MS : 0;
    const longest = repeats ? CALLBACK_MS : cause.kind === 'incidental' ? reach.incidentalTimerMs : reach.timerMs;
    const isIdle = isIdleLoop(task) || (reach.skipsIdleTimers && isIdleTimer(task));
    // Counted from when it falls due, as a busy machine may run it late.
    return !isIdle && delay <= longest && dueAt <= cause.inputAt + FOLLOW_MS + CALLBACK_MS ? dueAt + SIDE_LOAD_MS : 0;
  };
  return Math.max(0, Math.max(...openTasks(follower).map(worthUntil)) - performance.now());
}

/** Resolves when a pending task has run or ended, or after `ms`. */
export function nextTaskEvent(ms: number): Promise<void> {
  return new Promise((resolve) => {
    const finish = (): void => {
      clearTimeout(timer);
      waiters.delete(finish);
      resolve();
    };
    const timer = setTimeout(finish, ms);
    waiters.add(finish);
  });
}
