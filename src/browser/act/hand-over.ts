// Waits while a person does a step in a tab.
import { ignore } from '../../contract/debug.js';
import { Deadline } from '../../contract/deadline.js';
import { hasCode, SidehandError } from '../../contract/errors.js';
import { readUntil } from '../../contract/poll.js';
import { Call } from '../../session/call.js';
import type { HandOver } from '../../session/control.js';
import { tabNotFound } from '../errors.js';
import type { Tab } from '../tab/tab.js';
import { Visit } from '../tab/visit.js';
import { Expectation, type Predicate, type Verdict } from './expect.js';
import { HAND_OVER_ROUND_MS } from '../timing.js';

export interface HandOverRequest {
  message: string;
  until: Predicate[];
  /** Shows the request in the caller's host. True if the person is done, false if they decline, else undefined. */
  announce?: (moot: AbortSignal) => Promise<boolean | undefined>;
}

export interface HandOverEnding {
  ended_by: 'until' | 'person';
  expect?: Verdict[];
}

const allHold = (verdicts?: Verdict[]): boolean => verdicts?.every(({ status }) => status === 'satisfied') === true;

/** An open dialog or a page that is still loading is no error here: the condition just does not hold yet. */
async function testRound(tab: Tab, until: Predicate[], signal: AbortSignal): Promise<Verdict[] | undefined> {
  const round = new Call(new Deadline(HAND_OVER_ROUND_MS, signal));
  try {
    return await Visit.run(tab, round, (visit) => new Expectation(visit, until).await());
  } catch (error) {
    if (hasCode(error, 'invalid_arguments')) throw error;
    return round.findings.expect ?? until.map(() => ({ status: 'unknown' }));
  } finally {
    round.deadline.dispose();
  }
}

function notYet(call: Call): SidehandError {
  return new SidehandError(
    'operation_timeout',
    `Nobody has finished the step after ${call.deadline.timeoutMs} ms. The request stays open.`,
    'Give the person the url, and call again with the same message to go on waiting.',
  );
}

/** Resolves with the verdicts if `until` holds first, and with nothing when the request has an answer or is gone. */
async function firstEnding(
  tab: Tab,
  asked: HandOver,
  { until, announce }: HandOverRequest,
  signal: AbortSignal,
): Promise<Verdict[] | void> {
  const { control, host } = tab.browser.session;
  if (announce && !asked.announced) {
    asked.announced = true;
    const hear = (done?: boolean): void => {
      if (done !== undefined && !signal.aborted) control.answerHandOver(done ? 'done' : 'declined');
    };
    announce(signal).then(hear, ignore('announcing a hand-over'));
  }
  const isOver = (verdicts?: Verdict[]): boolean => allHold(verdicts) || signal.aborted || tab.closed;
  const closing = (): Promise<never> =>
    tab.browser.changed.until(() => tab.closed, signal).then(() => Promise.reject(tabNotFound('The tab has closed.')));
  const holding = async (): Promise<Verdict[] | void> => {
    const verdicts = await readUntil(() => testRound(tab, until, signal), isOver, Infinity);
    return allHold(verdicts) ? verdicts : closing();
  };
  return Promise.race([
    host.activity.until(() => control.openHandOver !== asked, signal),
    ...(until.length > 0 ? [holding()] : []),
  ]);
}

export async function handOver(tab: Tab, call: Call, request: HandOverRequest): Promise<HandOverEnding> {
  const { control } = tab.browser.session;
  const { message, until } = request;
  const isSame = control.handOver?.message === message && control.handOver.view === tab.id;
  const asked = (isSame && control.handOver) || { message, view: tab.id, isRepeated: control.unmet === message };
  control.unmet = undefined;
  control.setHandOver(asked);

  const waiting = new AbortController();
  let held;
  try {
    held = await call.deadline.race(firstEnding(tab, asked, request, waiting.signal));
  } catch (error) {
    if (hasCode(error, 'operation_timeout')) throw notYet(call);
    if (!hasCode(error, 'operation_cancelled')) control.endHandOver(asked);
    throw error;
  } finally {
    waiting.abort();
  }
  control.endHandOver(asked);
  if (held) return { ended_by: 'until', expect: held };
  if (asked.answer === 'declined')
    throw new SidehandError('policy_denied', 'The person did not do the step.', 'Ask them what they want.');
  if (!asked.answer)
    throw new SidehandError(
      'operation_cancelled',
      'Another call took the request back.',
      'Ask again if it is still needed.',
    );
  const expect = until.length > 0 ? await testRound(tab, until, call.deadline.signal) : undefined;
  if (expect && !allHold(expect)) control.unmet = message;
  return { ended_by: 'person', expect };
}
