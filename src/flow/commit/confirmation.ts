// What became of a commit, as the expect after it tells.
import { hasCode, SidehandError } from '../../contract/errors.js';
import { namesElement, plainText } from '../../contract/names.js';
import { cut, foldSpace, quote } from '../../contract/text.js';
import { findWhole, fixedParts } from '../../contract/whole-text.js';
import { isNegated } from '../../language/negation.js';
import type { Predicate } from '../../library/predicates.js';
import { Tab } from '../../library/tab.js';
import { beyondAlerts, glance, GLANCE_MS, predicatesOf } from '../steps/conditions.js';
import type { StepOf } from '../file/flow.js';
import { pageText, type PageText } from '../steps/page-words.js';
import type { Scope } from '../rows/scope.js';
import type { Commit } from './commit.js';
import { objectionIn } from './objection.js';
import type { StalePage } from './stale-page.js';
import type { CommitEvidence } from './verdict.js';

/** How long a sign of the outcome that is there before the commit gets to go away. */
const FADE_MS = 1_000;
/** The least that the last look at the page gets, to say what it sees. */
const LAST_LOOK_MS = 1_000;
/** Long enough to scroll through a virtual list. */
const LONGEST_LOOK_MS = 2_400;

type Sign = NonNullable<CommitEvidence['sign']>;

/** An expect, with the row's values in it. */
export interface Signs {
  success: Predicate[];
  rejection: Predicate[];
}

export function signsOf({ argument, rejected = [] }: StepOf<'expect'>, scope: Scope): Signs {
  return { success: predicatesOf(argument, scope), rejection: predicatesOf(rejected, scope) };
}

/** For each list of predicates, the one that last did not hold. Trying it first spares the wait on the others. */
const lastUnmet = new WeakMap<object, number>();

function lacksText(page: PageText, predicate: Predicate): boolean {
  const { text, any, within, absent } = predicate;
  if (!page.isWhole || absent || namesElement(predicate) || within !== undefined) return false;
  if (any?.every((one) => lacksText(page, one))) return true;
  return text !== undefined && !page.lines.join(' ').toLowerCase().includes(foldSpace(text).toLowerCase());
}

/** Whether one of them is seen not to hold, at once or after a moment. A `page` that was just read may spare the look. */
async function isUnmet(
  written: StepOf<'expect'>['argument'],
  tab: Tab,
  scope: Scope,
  page?: PageText,
): Promise<boolean> {
  const first = lastUnmet.get(written);
  const predicates = [...predicatesOf(written, scope).entries()].sort(([a], [b]) => +(b === first) - +(a === first));
  if (page && predicates.some(([, predicate]) => lacksText(page, predicate))) return true;
  for (const [index, predicate] of predicates) {
    const opposite: Predicate[] = [{ ...predicate, absent: !predicate.absent }];
    const isAbsent = (await glance(tab, opposite, FADE_MS)) ?? (await glance(tab, opposite, 3 * FADE_MS));
    if (isAbsent === false) continue;
    lastUnmet.set(written, index);
    return true;
  }
  return false;
}

/**
 * Throws if the expect or its `rejected` holds before the commit, as it could then say nothing about it.
 * `isStale`: the page is known to have the last row's confirmation, which will not count.
 */
export async function requireUndecided(
  { argument, rejected, line }: StepOf<'expect'>,
  tab: Tab,
  scope: Scope,
  page: PageText,
  isStale = false,
): Promise<void> {
  if (!isStale && !(await isUnmet(argument, tab, scope, page))) {
    throw new SidehandError(
      'expectation_failed',
      `Not sent: the expect at line ${line} holds already, so it could not show that the commit went through.`,
      'Expect something that only a successful commit brings.',
    );
  }
  if (!rejected || (await isUnmet(rejected, tab, scope, page))) return;
  throw new SidehandError(
    'expectation_failed',
    `Not sent: the rejected of the expect at line ${line} holds already.`,
    'Correct the row, or name something that only a rejection brings.',
  );
}

interface SignOptions {
  /** Whether to give up, with no sign. */
  isLost?: () => Promise<boolean>;
  /** Whether the page is still the one that had the last row's confirmation. */
  isStale?: () => Promise<boolean>;
  /** What `pageShowing` has just given. */
  page?: PageText;
}

/** The page, if it has these plain texts now. That one read then serves their rejected and their wording too. */
async function pageShowing(tab: Tab, predicates: Predicate[]): Promise<PageText | undefined> {
  const isPlain = ({ text, ...rest }: Predicate): boolean =>
    text !== undefined && Object.values(rest).every((one) => one === undefined);
  if (!predicates.every(isPlain)) return undefined;
  const page = await pageText(tab);
  const shown = page.lines.join(' ');
  const isShown = predicates.every(({ text = '' }) => shown.includes(foldSpace(text)));
  return isShown && tab.tools.alerts.length === 0 ? page : undefined;
}

/** Waits for an expect or its `rejected`, on the page or in an alert. */
export async function awaitSign(
  step: StepOf<'expect'>,
  tab: Tab,
  scope: Scope,
  timeoutMs: number,
  { isLost, isStale, page }: SignOptions = {},
): Promise<Sign | undefined> {
  const { success, rejection } = signsOf(step, scope);
  const isRejected = async (): Promise<boolean> => rejection.length > 0 && (await glance(tab, rejection)) === true;
  const holds = async (ms?: number): Promise<boolean | undefined> => {
    if (!(await isStale?.())) return glance(tab, success, ms);
    await glance(tab, [{ any: success, absent: true }], ms);
    return false;
  };
  const lastLookAt = performance.now() + timeoutMs - LAST_LOOK_MS;
  let isConfirmed = page !== undefined || (await holds());
  for (let lookMs = GLANCE_MS; !isConfirmed && performance.now() < lastLookAt;) {
    let wasRejected = await isRejected();
    const wasLost = !wasRejected && (await isLost?.());
    if (wasLost) wasRejected = await isRejected();
    // A rejected row is entered again, so the expect is looked at once more: it may have come meanwhile.
    isConfirmed = await holds(Math.min(lookMs, Math.max(GLANCE_MS, lastLookAt - performance.now())));
    if (wasRejected && isConfirmed === false) return 'rejected';
    if (wasLost && !isConfirmed) return undefined;
    if (isConfirmed === undefined || rejection.length === 0) lookMs = Math.min(2 * lookMs, LONGEST_LOOK_MS);
  }
  if (!isConfirmed) {
    if (await isStale?.()) return (await isRejected()) ? 'rejected' : undefined;
    try {
      await lookLast(tab, success, Math.min(timeoutMs, LAST_LOOK_MS));
    } catch (error) {
      if (hasCode(error, 'expectation_failed') && (await isRejected())) return 'rejected';
      throw error;
    }
  }
  if (!step.rejected || (await isUnmet(step.rejected, tab, scope, page))) return 'confirmed';
  throw bothSignsHold();
}

export function bothSignsHold(): SidehandError {
  const message = 'Both the expect and its rejected hold, so it is not known whether the commit went through.';
  return new SidehandError('expectation_failed', message, 'Name in each something that only its own outcome brings.');
}

export interface CommitSituation {
  tab: Tab;
  commit: Commit;
  /** What the row has entered. */
  values: string[];
  answersAlerts: boolean;
  /** The page's lines before the commit. */
  before?: string[];
  stalePage?: StalePage;
}

/** Like `awaitSign`, but gives up once the commit has failed or its form has come back. Notes doubts about the sign. */
export async function signAfterCommit(
  step: StepOf<'expect'>,
  scope: Scope,
  timeoutMs: number,
  { tab, commit, values, answersAlerts, before, stalePage }: CommitSituation,
): Promise<Sign | undefined> {
  const signs = signsOf(step, scope);
  const counts = (): boolean => commit.facts.isMarked || commit.count > 0;
  const isStale = async (): Promise<boolean> => (await stalePage?.isShown()) === true;
  const isLost = async (): Promise<boolean> =>
    ((await commit.hasFailed(tab)) && counts()) ||
    commit.hasEndedIn(tab, () => objectionIn(tab, commit, values, before));
  const page = (await isStale()) ? undefined : await pageShowing(tab, signs.success);
  const sign = await awaitSign(step, tab, scope, timeoutMs, { isLost, isStale, page });
  if (sign === 'confirmed' && counts()) {
    commit.evidence.doubt ??=
      (!answersAlerts && doubtAlerts(tab, signs)) || (await doubtWording(tab, signs.success, values, page));
  }
  return sign;
}

/** Throws an error that says what does not hold. */
async function lookLast(tab: Tab, predicates: Predicate[], timeoutMs: number): Promise<void> {
  const rest = beyondAlerts(predicates, tab.tools.alerts);
  if (!rest) throw new SidehandError('expectation_failed', 'An alert has words that should be absent.', '');
  if (rest.length > 0) await tab.expect(rest, { timeoutMs });
}

/** An alert that the flow neither answers nor expects may say that something went wrong. */
function doubtAlerts({ tools: { alerts } }: Tab, { success }: Signs): string | undefined {
  if (alerts.length === 0 || beyondAlerts(success, alerts)?.length !== success.length) return undefined;
  return `The page opened the alert ${quote(alerts.join(' '))}. If it should, add "dialog: accept" to the step.`;
}

/** "Could not be created" has the text "created", and proves nothing. `values` are the row's, which say nothing either. */
async function doubtWording(
  tab: Tab,
  success: Predicate[],
  values: string[],
  page?: PageText,
): Promise<string | undefined> {
  const wanted = success.flatMap((one) => (one.absent ? [] : (one.any ?? [one]))).filter(({ absent }) => !absent);
  const texts = wanted.flatMap(({ text }) => text || []);
  const patterns = wanted.flatMap(({ text_is }) => (text_is && fixedParts(text_is).length > 1 ? text_is : []));
  if (texts.length + patterns.length === 0) return undefined;
  const lines = [...tab.tools.alerts, ...(page ?? (await pageText(tab))).lines];
  for (const pattern of patterns) {
    // "Order * created" also fits "Order 7 not created".
    const parts = fixedParts(pattern).filter((part) => /\p{L}/u.test(part) && !isNegated(part, plainText(pattern)));
    const [first, ...others] = lines.filter((line) => findWhole([line], pattern) !== undefined);
    const isDenied = (line: string): boolean => parts.some((part) => isNegated(part, plainText(line), values));
    if (first !== undefined && [first, ...others].every(isDenied))
      return `${quote(cut(first, 200))} fits ${quote(pattern)}, but seems to say the opposite.`;
  }
  for (const text of texts) {
    const wanted = foldSpace(text).toLowerCase();
    const [first, ...others] = lines.filter((line) => foldSpace(line).toLowerCase().includes(wanted));
    if (first !== undefined && [first, ...others].every((line) => isNegated(text, line, values)))
      return `The page has ${quote(text)} only in ${quote(cut(first, 200))}. If that means success, expect it with text_is.`;
  }
  return undefined;
}

/** Loads the commit's page again, in another tab. If the site has a further message, the first may be an earlier row's. */
export async function doubtLeftover(shown: Tab, url: string, signs: Signs, sign: Sign): Promise<string | undefined> {
  const known = new Set((await pageText(shown)).lines);
  const { tab_id } = await shown.tools.session.call('browser_tabs', { action: 'open', url });
  await using tab = new Tab(shown.tools.session, String(tab_id));
  const doubt = "The site had a second message waiting, so the first may have been an earlier row's.";
  if (await glance(tab, signs.success)) return sign === 'confirmed' ? undefined : doubt;
  if (signs.rejection.length > 0 && (await glance(tab, signs.rejection)))
    return sign === 'rejected' ? undefined : doubt;
  return (await pageText(tab, 'messages')).lines.some((line) => !known.has(line)) ? doubt : undefined;
}
