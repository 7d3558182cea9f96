// The one path of every page action: watch, act, check `expect`, and say what changed.
import { hasCode } from '../../contract/errors.js';
import { combine, verdictOf, type Observation, type Verdict as Outcome } from '../../contract/evidence.js';
import type { DeliveryMode, Route } from '../../contract/result.js';
import { isNotReady, outsideScope } from '../errors.js';
import { describeWork } from '../tab/activity.js';
import { timeLeft } from '../tab/loading.js';
import { OBSTACLE_MS, RECHECK_MS } from '../timing.js';
import { takeSnapshot, withPageFacts, type Snapshot } from '../observe/snapshot.js';
import type { Visit } from '../tab/visit.js';
import { Action, type ActionOptions } from './action.js';
import { pageChanges, type ChangesOptions } from '../observe/changes.js';
import { Expectation, meantPredicates, type Predicate, type Verdict } from './expect.js';
import { compact, takeUpdates, type Changes } from '../observe/updates.js';
import { attend } from './attend.js';
import { chooserNote } from './pickers.js';

export interface ActionRequest extends ActionOptions, ChangesOptions {
  expect?: Predicate[];
  include_snapshot?: boolean;
  delivery_mode?: DeliveryMode;
  ifInterrupted?: Action['ifInterrupted'];
  /** What styles alone bring into view is a hover's doing. */
  isHover?: boolean;
}

/** What a technique returns besides its observation, with what every action returns. */
export type PerformedWith<Result> = Partial<Omit<Result, keyof Observation>> & Performed;

export interface Performed extends Outcome, Partial<Snapshot> {
  route: Route;
  delivery: { mode: DeliveryMode };
  changes?: Changes;
  expect?: Verdict[];
}

/** A dialog of this tab or another opened, or the tab closed. */
export function isInterruption(visit: Visit, error: unknown): boolean {
  return error === visit.signal.reason && hasCode(error, 'browser_dialog_open', 'browser_tab_not_found');
}

/** A page that can no longer be read costs the caller the outline, and never the outcome. */
async function pageAfter(
  action: Action,
  request: ActionRequest,
  readsPage: boolean,
): Promise<Pick<Performed, 'changes' | keyof Snapshot>> {
  const { visit } = action;
  const { tab } = visit;
  let seen: Changes | undefined;
  let snapshot: Snapshot | undefined;
  let title: string | undefined;
  if (readsPage && tab.frames.main.progress !== 'fetching') {
    try {
      if (!request.include_snapshot) [seen, { title }] = await withPageFacts(visit, () => pageChanges(action, request));
      else {
        const before = tab.unreported.navigation === 'page' ? undefined : await pageChanges(action, request);
        snapshot = await takeSnapshot(visit);
        title = snapshot.page.title;
        seen = {
          validation: before?.validation?.map((one) => ({
            ...one,
            ref: snapshot?.refs.find(({ name, states }) => name === one.name && states.invalid)?.ref ?? one.ref,
          })),
        };
      }
    } catch (error) {
      if (!visit.signal.aborted && !hasCode(error, 'browser_ref_stale')) throw error;
      seen ??= { more: !tab.dialog && !tab.closed };
    }
  }
  return {
    ...snapshot,
    changes: compact({
      ...takeUpdates(tab, title),
      ...seen,
      loading: action.work.length > 0 && !tab.dialog && !tab.closed,
      file_chooser: request.wantsChooser ? undefined : chooserNote(action),
    }),
  };
}

/** For an action whose input had all been sent when a dialog opened or the tab closed. */
function cutShort({ consequences }: Action, { blind }: ActionRequest): Observation {
  // A dialog's answer lets the script that was waiting for it go on, so what comes next is its doing.
  return blind
    ? { evidence: ['state_changed'] }
    : combine(consequences.observation(), {
        doubts: ['a dialog opened or the tab closed before the outcome was seen'],
      });
}

async function watched<Result extends Observation>(
  visit: Visit,
  request: ActionRequest,
  act: (action: Action) => Promise<Result>,
): Promise<PerformedWith<Result>> {
  const { call } = visit;
  const expectation = new Expectation(visit, meantPredicates(request.expect));
  const expects = expectation.notEvaluated !== undefined;
  if (expects && !request.blind) await expectation.noteBefore();
  const action = new Action(visit, request);
  action.ifInterrupted = request.ifInterrupted;
  let outcome: Observation;
  try {
    let acted: Result | undefined;
    try {
      outcome = acted = await act(action);
      if (action.blockedUrl) throw outsideScope(action.blockedUrl);
      if (expects && (await expectation.await()).some(({ held_before }) => !held_before))
        outcome = { ...outcome, ...combine(outcome, { evidence: ['expect_held'] }) };
      await action.finish();
      if (expects) await action.reviewWork();
    } catch (error) {
      if (!call.sent || !(acted ?? action.ifInterrupted) || !isInterruption(visit, error)) throw error;
      outcome =
        acted ??
        (action.ifInterrupted === 'judge'
          ? cutShort(action, request)
          : { doubts: ['a dialog opened or the tab closed before the outcome was seen'] });
      call.report({ expect: expectation.notEvaluated });
    }
  } catch (error) {
    if (!call.sent && isNotReady(error)) throw error;
    call.report(await pageAfter(action, { ...request, include_snapshot: false }, call.sent));
    throw error;
  } finally {
    action.end();
  }
  await action.consequences.answered(visit, action.targets);
  const after = await pageAfter(action, request, true);
  const { evidence, doubts, targetMissed, objections, errors, ...own } = outcome;
  const byStyles: Observation = request.isHover
    ? { evidence: ['content_changed'] }
    : { doubts: ['the pointer or the focus brought something into view'] };
  const observation = combine(
    { evidence, doubts, targetMissed, objections, errors },
    { objections: action.consequences.objections },
    action.revealed ? byStyles : undefined,
  );
  visit.deadline.log.note(`saw ${JSON.stringify(observation)}`);
  const underWay = action.work.length > 0 ? [`the page is still waiting for ${describeWork(action.work)}`] : [];
  const verdict = verdictOf(combine(observation, { doubts: underWay }));
  const route = call.findings.route ?? 'trusted_input';
  return {
    route,
    delivery: { mode: request.delivery_mode ?? 'background' },
    ...(own as Partial<Omit<Result, keyof Observation>>),
    ...verdict,
    ...after,
  };
}

/** Tries again, until the deadline, for as long as the target is not ready and no input has been sent. */
async function whenReady<Result>(visit: Visit, attempt: () => Promise<Result>): Promise<Result> {
  const { call, tab } = visit;
  for (let refusal: Error | undefined; ;) {
    const startedAt = performance.now();
    try {
      if (refusal) await visit.inMain((world) => visit.page(world).nextMutation(timeLeft(visit, RECHECK_MS)));
      return await attempt();
    } catch (error) {
      if (call.sent) throw error;
      if (refusal && hasCode(error, 'operation_timeout')) throw refusal;
      if (!isNotReady(error)) throw error;
      refusal = error;
      const tookMs = performance.now() - startedAt;
      if (timeLeft(visit) <= Math.min(tookMs, OBSTACLE_MS)) {
        call.report({ changes: compact(takeUpdates(tab)) });
        throw error;
      }
      // A page that keeps changing must be left time to work.
      await visit.until(() => false, Math.min(tookMs, RECHECK_MS / 2));
    }
  }
}

export function perform<Result extends Observation>(
  visit: Visit,
  request: ActionRequest,
  act: (action: Action) => Promise<Result>,
): Promise<PerformedWith<Result>> {
  return attend(visit, request, () => whenReady(visit, () => watched(visit, request, act)));
}
