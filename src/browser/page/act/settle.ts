// What a document has under way, and the wait until it has finished what an action set off.
import {
  CALLBACK_MS,
  DEBOUNCE_MS,
  FOLLOW_MS,
  LONGEST_SETTLE_MS,
  OUTCOME_MS,
  RECHECK_MS,
  RESPONSE_BODY_MS,
  SHORT_ANIMATION_MS,
} from '../../timing.js';
import { mutations } from '../dom/mutations.js';
import { nextFrame, nextTask } from '../dom/tree.js';
import { indicatorIn, TEXTS, type Indicator } from '../observe/busy.js';
import type { PageWork, Work } from '../types.js';
import { canFollow, endIdCheck, nextTaskEvent, openTasks, timersDue, timeToWait, type Reach } from './causes.js';
import { isBackdrop } from './dialogs.js';
import type { Trace } from './trace.js';

/**
 * How long to wait after input. `input`: until its own tasks have run. `checks`: also for a value's debounced checks.
 * `reaction`: until the outcome shows, or none can. With none, the wait takes at least a frame, as a scroll needs.
 */
export type Patience = 'input' | 'checks' | 'reaction';

export interface SettleRequest {
  patience?: Patience;
  mostMs?: number;
  /** The browser has had the answers to its requests, and the page is about to hear of them. */
  isAnswered?: boolean;
  /** The action brought this document, so all that it shows is the action's. */
  isNew?: boolean;
}

const SHOWING_OR_MOVING =
  /opacity|transform|translate|scale|height|width|visibility|display|top|left|right|bottom|margin|clip|grid/i;

/** Animations that end within `ms`, and that show, hide or move something. */
function transitions(older: Set<Animation>, ms: number): Animation[] {
  return document.getAnimations().filter((animation) => {
    const { effect } = animation;
    if (older.has(animation) || animation.playState !== 'running' || !(effect instanceof KeyframeEffect)) return false;
    const { target } = effect;
    if (Number(effect.getComputedTiming().endTime) > ms || effect.pseudoElement || !target) return false;
    if (!target.textContent.trim() && !isBackdrop(target)) return false;
    // A control's own hover and focus effects lead to nothing.
    if (target.closest('button,a,label') && (animation instanceof CSSTransition || animation instanceof CSSAnimation))
      return false;
    return effect
      .getKeyframes()
      .some((frame) => Object.keys(frame).some((property) => SHOWING_OR_MOVING.test(property)));
  });
}

const AT_ONCE: Reach = { timerMs: CALLBACK_MS, incidentalTimerMs: CALLBACK_MS, replies: false };
const FOR_CHECKS: Reach = { timerMs: DEBOUNCE_MS, incidentalTimerMs: DEBOUNCE_MS, replies: false };
const FOR_OUTCOME: Reach = { timerMs: FOLLOW_MS, incidentalTimerMs: CALLBACK_MS, replies: true };
/** What has shown may yet be followed up, or taken back. */
const FOR_FOLLOW_UP: Reach = { ...AT_ONCE, timerMs: DEBOUNCE_MS, skipsIdleTimers: true };

/** Returns whether there were any to wait for. */
async function tasksRun(trace: Trace, { patience, isAnswered }: SettleRequest, endsAt: number): Promise<boolean> {
  const answersBy = performance.now() + (isAnswered ? RESPONSE_BODY_MS : 0);
  const timeFor = (reach: Reach): number => timeToWait(trace, reach, answersBy);
  for (let waited = false; ; waited = true) {
    let ms = timeFor(AT_ONCE);
    if (ms === 0 && patience === 'checks') ms = timeFor(FOR_CHECKS);
    if (ms === 0 && patience === 'reaction' && timeFor(FOR_OUTCOME) > 0)
      ms = timeFor(FOR_FOLLOW_UP) || (trace.awaitsOutcome ? timeFor(FOR_OUTCOME) : 0);
    ms = Math.min(ms, endsAt - performance.now());
    if (ms <= 0) return waited;
    await nextTaskEvent(Math.min(ms, RECHECK_MS));
  }
}

export async function settleAfter(trace: Trace, request: SettleRequest): Promise<void> {
  endIdCheck();
  const endsAt = performance.now() + (request.mostMs ?? Infinity);
  await tasksRun(trace, request, endsAt);
  const moreTasksRun = (): Promise<boolean> => tasksRun(trace, { patience: request.patience }, endsAt);
  // Nothing is left that a frame could bring, but for events that the input itself has queued.
  if (request.patience && isFollowed(trace) && !trace.needsFrame) {
    await nextTask();
    // Styles alone may open or close a widget's popup as the focus moves.
    const isMoving = request.patience === 'input' && transitions(trace.olderAnimations, SHORT_ANIMATION_MS).length > 0;
    if (!isMoving && !(await moreTasksRun()) && !trace.needsFrame) return;
  }
  const count = (): number => (isFollowed(trace) ? mutations.caused : mutations.count);
  const giveUpAt = Math.min(endsAt, performance.now() + LONGEST_SETTLE_MS);
  do {
    const before = count();
    await nextFrame();
    const animations = transitions(trace.olderAnimations, SHORT_ANIMATION_MS);
    if (animations.length > 0) {
      const ended = Promise.allSettled(animations.map((animation) => animation.finished));
      await Promise.race([ended, new Promise((resolve) => setTimeout(resolve, giveUpAt - performance.now()))]);
    } else if (!(await moreTasksRun()) && count() === before) break;
  } while (performance.now() < giveUpAt);
  trace.needsFrame = false;
}

const isFollowed = (trace: Trace): boolean => trace.hasInput && canFollow() && !trace.isLost;

function workOf(trace: Trace, timersMs: number, transitionMs: number, indicator: Indicator | undefined): Work[] {
  const work: Work[] = [];
  const due = timersDue(trace, timersMs);
  if (due.length > 0) work.push({ kind: 'timer', what: 'work that the page has put off' });
  if (openTasks(trace).some(({ kind, since }) => kind === 'task' && performance.now() - since < OUTCOME_MS))
    work.push({ kind: 'task', what: 'data that the page is reading' });
  const isOwn = ({ effect }: Animation): boolean => trace.hasChanged((effect as KeyframeEffect).target);
  if (transitionMs > 0 && transitions(trace.olderAnimations, transitionMs).some(isOwn))
    work.push({ kind: 'transition', what: 'a transition to end' });
  if (indicator) work.push({ kind: 'indicator', what: `${indicator.words} to go` });
  return work;
}

const documentIndicator = (mostTexts: number): Indicator | undefined =>
  indicatorIn([document.body ?? document.documentElement], mostTexts);

/** What is left of an action's own work. Once its outcome shows, a longer timer is for such things as hiding that. */
export function actionWork(trace: Trace, { patience, isNew }: SettleRequest): Work[] {
  if (isNew) return workOf(trace, 0, 0, documentIndicator(TEXTS.glance));
  if (patience !== 'reaction') return [];
  const indicator = trace.findIndicator();
  const awaitsOutcome = indicator !== undefined || trace.awaitsOutcome;
  return workOf(trace, awaitsOutcome ? OUTCOME_MS : -Infinity, awaitsOutcome ? OUTCOME_MS : 0, indicator);
}

/** All that the document has under way, whoever began it. Of timers, only the latest action's are known. */
export function documentWork(trace: Trace, timersMs = DEBOUNCE_MS): PageWork {
  const isAccountedFor = isFollowed(trace) && !trace.unexplained;
  return {
    work: workOf(trace, timersMs, FOLLOW_MS, documentIndicator(TEXTS.thorough)),
    stillMs: isAccountedFor ? Number.MAX_SAFE_INTEGER : performance.now() - mutations.lastAt,
  };
}
