// How a call names an element, by a ref or by a description, and the way from there to the element.
import { hasCode, invalidArguments } from '../../contract/errors.js';
import { described, type Description, type Purpose } from '../../contract/names.js';
import type { Call } from '../../session/call.js';
import { staleRef } from '../errors.js';
import type { OutlineEntry } from '../page/types.js';
import { targetOf } from '../tab/bindings.js';
import { timeLeft } from '../tab/loading.js';
import type { RefEntry } from '../tab/refs.js';
import type { Visit } from '../tab/visit.js';
import { findEach, locate, type Located, type Wanted } from './find.js';

export interface Search {
  /** The argument that gave it, such as `find` or `fields[2]`. */
  argument: string;
  wanted: Wanted;
  purpose: Purpose;
  /** It is not waited for, as input to an earlier element may reveal it. */
  isLater?: boolean;
}

/** A ref, or a description. */
export type Locator = string | Search;
export type Resolved = RefEntry & { ref: string };
export type Targets<Locators> = {
  -readonly [Index in keyof Locators]: undefined extends Locators[Index] ? Resolved | undefined : Resolved;
};

/** What a result says of an element that was found by its description. */
export interface Found extends Pick<
  OutlineEntry,
  'role' | 'name' | 'context' | 'value' | 'states' | 'actions' | 'visibility'
> {
  argument: string;
  ref: string;
  frame: 'main' | 'iframe' | 'oopif';
}

/** A stale ref elsewhere in the call looks like an element that was replaced, but finding it again changes nothing. */
const SAME_FINDS = 3;

/** What a person has agreed to, by argument. */
const approved = new WeakMap<Call, Map<string, Located>>();

const wordsFor = ({ role, name, context }: RefEntry): string => described({ role, name, within: context });

const isLocated = (match: Located | Error | undefined): match is Located => match !== undefined && 'ref' in match;

/** Refuses keys that make no sense together, where to leave one out would widen the search. */
export function checkDescription({ within, within_column }: Description, argument: string): void {
  if (within_column !== undefined && typeof within !== 'string')
    throw invalidArguments(`${argument} has within_column, so within must be the text of that cell.`);
}

export function refOf(locator: Locator | undefined): string | undefined {
  return typeof locator === 'string' ? locator : undefined;
}

export function reportFound({ call, tab }: Visit, argument: string, { ref, entry, world }: Located): void {
  const { role, name, context, value, states, actions, visibility } = entry;
  const { main } = tab.frames;
  const frame = world.frame === main ? 'main' : world.cdp === main.cdp ? 'iframe' : 'oopif';
  const others = (call.findings.found ?? []).filter((one) => one.argument !== argument);
  const found: Found = { argument, ref, role, name, context, value, states, actions, frame, visibility };
  call.report({ found: [...others, found] });
}

/** The element, with what was found added to the call's result. */
export async function resolve(visit: Visit, locator: Locator): Promise<Resolved> {
  if (typeof locator === 'string') return { ...targetOf(visit.tab, locator), ref: locator };
  const located = await locate(visit, locator.wanted, locator.purpose);
  const agreed = approved.get(visit.call)?.get(locator.argument);
  if (agreed && wordsFor(agreed) !== wordsFor(located))
    throw staleRef(`the person agreed to ${wordsFor(agreed)}, and the match is now ${wordsFor(located)}`);
  reportFound(visit, locator.argument, located);
  return located;
}

/** Waits for the first of these, and reports it with those after it for as long as each has one match too. */
export async function resolveLeading(visit: Visit, searches: Search[]): Promise<void> {
  const look = (): ReturnType<typeof findEach> =>
    findEach(
      visit,
      searches.map(({ wanted }) => wanted),
      'any',
    );
  const [first] = searches;
  let matches = searches.length > 1 ? await look() : [];
  if (first && !isLocated(matches[0])) {
    await resolve(visit, first);
    matches = searches.length > 1 ? await look() : [];
  }
  for (const [index, match] of matches.entries()) {
    if (!isLocated(match)) return;
    reportFound(visit, (searches[index] as Search).argument, match);
  }
}

/** Finds the element that a person is asked about. The call then acts on one that reads the same, or on none. */
export async function resolveForConsent(visit: Visit, { argument, wanted, purpose }: Search): Promise<Resolved> {
  const located = await locate(visit, wanted, purpose);
  approved.set(visit.call, (approved.get(visit.call) ?? new Map<string, Located>()).set(argument, located));
  return located;
}

const isSearch = (locator: Locator | undefined): locator is Search => typeof locator === 'object';

/** The elements, less those of `isLater` that are not there yet. These share one walk of the page with the others. */
async function resolveAll(visit: Visit, locators: readonly (Locator | undefined)[]): Promise<(Resolved | undefined)[]> {
  const searches = locators.filter(isSearch);
  const wanted = searches.map(({ wanted, purpose }) => ({ purpose, ...wanted }));
  const matches = searches.some(({ isLater }) => isLater) ? await findEach(visit, wanted, 'any') : [];
  const isReady = searches.every(({ isLater }, index) => isLater || isLocated(matches[index]));
  const targets: (Resolved | undefined)[] = [];
  for (const locator of locators) {
    const match = isReady && isSearch(locator) ? matches[searches.indexOf(locator)] : undefined;
    if (isSearch(locator) && isLocated(match)) {
      reportFound(visit, locator.argument, match);
      targets.push(match);
    } else if (locator === undefined || (isSearch(locator) && locator.isLater)) targets.push(undefined);
    else targets.push(await resolve(visit, locator));
  }
  return targets;
}

/** Runs `work` on the elements. One that the page replaces before any input is sent is found again. */
export async function withTargets<const Locators extends readonly (Locator | undefined)[], T>(
  visit: Visit,
  locators: Locators,
  work: (targets: Targets<Locators>) => Promise<T>,
): Promise<T> {
  const searches = locators.some(isSearch);
  for (let last = '', repeats = 0; ;) {
    const targets = await resolveAll(visit, locators);
    try {
      return await work(targets as Targets<Locators>);
    } catch (error) {
      const refs = targets.map((target) => target?.ref).join();
      repeats = refs === last ? repeats + 1 : 0;
      last = refs;
      const mayRetry = searches && !visit.call.sent && repeats < SAME_FINDS && timeLeft(visit) > 0;
      if (!mayRetry || !hasCode(error, 'browser_ref_stale')) throw error;
    }
  }
}
