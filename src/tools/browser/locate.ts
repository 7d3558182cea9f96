// From a tool's arguments to the tab and the elements that they mean.
import type { Observation } from '../../contract/evidence.js';
import type { Action } from '../../browser/act/action.js';
import { refsIn } from '../../browser/act/expect.js';
import { compact, takeUpdates, type Changes } from '../../browser/observe/updates.js';
import { perform, type ActionRequest, type PerformedWith } from '../../browser/act/perform.js';
import { bindingsOf, type Address } from '../../browser/tab/bindings.js';
import type { Wanted } from '../../browser/locate/find.js';
import {
  checkDescription,
  refOf,
  resolveForConsent,
  withTargets,
  type Locator,
  type Search,
  type Targets,
} from '../../browser/locate/locator.js';
import type { Target } from '../../browser/tab/refs.js';
import { namesElement, type Purpose } from '../../contract/names.js';
import type { Spot } from '../../browser/act/click.js';
import type { Tab } from '../../browser/tab/tab.js';
import { Visit } from '../../browser/tab/visit.js';
import { changedFields } from '../../browser/controls/committed.js';
import { invalidArguments, SidehandError } from '../../contract/errors.js';
import { cut, quote } from '../../contract/text.js';
import type { ToolContext } from '../tool.js';
import type { AsLeft } from './shapes.js';

/** For each argument that takes a description, the one that takes a ref in its place. */
const REF_ARGUMENTS = { find: 'ref', destination: 'destination_ref', scope: 'scope_ref' } as const;

interface Naming extends Partial<Record<keyof typeof REF_ARGUMENTS, Wanted | string>> {
  ref?: string;
  destination_ref?: string;
  scope_ref?: string;
}

/** A description, given as `argument`, such as `next`. */
export function searchFor(given: Wanted | string, purpose: Purpose, argument: string): Search {
  const wanted = typeof given === 'string' ? { name: given } : given;
  checkDescription(wanted, argument);
  if (!namesElement(wanted) && wanted.purpose !== 'record')
    throw invalidArguments(`${argument} needs a name, a role or a column.`);
  return { argument, wanted, purpose };
}

/** The ref or the description that the caller gave, if it gave one. */
export function locatorOf(
  args: Naming,
  purpose: Purpose,
  key: keyof typeof REF_ARGUMENTS = 'find',
): Locator | undefined {
  const ref = args[REF_ARGUMENTS[key]];
  const wanted = args[key];
  if (ref !== undefined && wanted !== undefined)
    throw invalidArguments(`Give ${REF_ARGUMENTS[key]} or ${key}, not both.`);
  return wanted === undefined ? ref : searchFor(wanted, purpose, key);
}

export function requireLocator(args: Naming, purpose: Purpose, where = ''): Locator {
  const locator = locatorOf(args, purpose);
  if (locator === undefined) throw invalidArguments(`Give ref or find${where}.`);
  return locator;
}

/** The tab that the handles and these locators agree on. */
export function tabOf({ session }: ToolContext, address: Address, locators: readonly (Locator | undefined)[]): Tab {
  return bindingsOf(session).locate(address, locators.map(refOf));
}

async function requireUnchanged(visit: Visit, refs: string[]): Promise<void> {
  const changed_fields = (await changedFields(visit, refs)).filter(({ state }) => state !== 'same');
  if (changed_fields.length === 0) return;
  const message = 'A field no longer holds what it was filled with.';
  throw new SidehandError('browser_input_incomplete', message, 'Fill it again.', { changed_fields });
}

/** Locks the tab, finds the elements, and performs an action on them. */
export function act<const Locators extends readonly (Locator | undefined)[], Result extends Observation>(
  context: ToolContext,
  { as_left: asLeft, ...given }: Address & ActionRequest & { as_left?: AsLeft },
  locators: Locators,
  work: (action: Action, targets: Targets<Locators>) => Promise<Result>,
): Promise<PerformedWith<Result>> {
  const { call } = context;
  if (asLeft?.by_person && context.session.control.isTouched)
    throw new SidehandError(
      'session_paused',
      'A person has worked in the session.',
      'Look at the page, then decide again.',
    );
  const refs = asLeft?.fields;
  const request = { ...given, beforeInput: refs && ((visit: Visit) => requireUnchanged(visit, refs)) };
  const tab = tabOf(context, request, [...locators, ...refsIn(request.expect)]);
  let earlier: Changes = {};
  return Visit.run(tab, call, (visit) =>
    withTargets(visit, locators, async (targets) => {
      // This runs again if an element was replaced. Keep the changes that the refused attempt has already collected.
      earlier = { ...earlier, ...call.findings.changes };
      const performed = await perform(visit, request, (action) => work(action, targets));
      return { ...performed, changes: compact({ ...earlier, ...performed.changes }) };
    }),
  );
}

/** Locks the tab to read it, and adds what has happened in it since the last call. */
export async function look<Result extends object>(
  { call }: ToolContext,
  tab: Tab,
  work: (visit: Visit) => Promise<Result>,
): Promise<Result & { changes?: Changes }> {
  try {
    const result = await Visit.run(tab, call, work);
    const title = tab.unreported.navigation && (await call.deadline.race(tab.title()));
    const { changes } = result as { changes?: Changes };
    return { ...result, changes: compact({ ...changes, ...takeUpdates(tab, title) }) };
  } catch (error) {
    call.report({ changes: compact(takeUpdates(tab)) });
    throw error;
  }
}

/** An element or a point, whichever the caller gave. */
export function spotOf(
  target: Target | undefined,
  x: number | undefined,
  y: number | undefined,
  names = 'ref or find, or x and y',
): Spot {
  if (target && (x ?? y) !== undefined) throw invalidArguments(`Give ${names}, not both.`);
  if (target) return target;
  if (x === undefined || y === undefined) throw invalidArguments(`Give ${names}.`);
  return { x, y };
}

export function requireOne(args: Record<string, unknown>, names: string[], where = ''): void {
  if (names.filter((name) => args[name] !== undefined).length !== 1)
    throw invalidArguments(`Give exactly one of ${names.join(', ')}${where}.`);
}

/** Names an action's element and its site, for the question that asks a person's consent. */
export async function subjectOf(
  context: ToolContext,
  args: Address & Naming & { x?: number; y?: number },
  purpose: Purpose,
): Promise<string> {
  const { x, y } = args;
  const locator = locatorOf(args, purpose);
  const tab = tabOf(context, args, [locator]);
  const entry =
    typeof locator === 'object'
      ? await Visit.run(tab, context.call, (visit) => resolveForConsent(visit, locator))
      : tab.refs.find(locator ?? '');
  const element =
    entry && `${entry.role} ${quote(cut(entry.name, 80))}${entry.context ? ` in ${quote(entry.context)}` : ''}`;
  const { url } = tab;
  return `${element ?? (x === undefined ? 'the focused element' : `the point ${x},${y}`)} on ${new URL(url).host || url}`;
}
