// Finds the one element that fits a description, across a tab's frames, waiting for it to appear.
import { ignore } from '../../contract/debug.js';
import { SidehandError } from '../../contract/errors.js';
import { described, descriptionIn, indexOfNth, type Description, type Purpose } from '../../contract/names.js';
import { cut } from '../../contract/text.js';
import {
  CANDIDATES_LISTED,
  compareFits,
  type Candidate,
  type SearchRequest,
  type SearchResult,
} from '../page/locate/matches.js';
import type { OutlineEntry } from '../page/types.js';
import { awaitDocument, awaitFramesParsed, timeLeft } from '../tab/loading.js';
import type { RefEntry } from '../tab/refs.js';
import type { Visit } from '../tab/visit.js';
import type { World } from '../tab/world.js';
import { ENABLE_MS, RECHECK_MS, SEARCH_PARSE_MS } from '../timing.js';
import { withDiscovery } from './discover.js';

/** A description as tools take it. The library adds what it knows of the caller's wishes. */
export interface Wanted extends Description {
  purpose?: Purpose;
  /** How long to wait for it, if less than the call may take. */
  wait_ms?: number;
}

/** An element that was found, with a ref in the tab's current snapshot. */
export interface Located extends RefEntry {
  ref: string;
  entry: OutlineEntry;
}

/** `request` is what this document was asked. `path` has the places of the frames that lead to it. */
type Matches = NonNullable<SearchResult['best']> & { world: World; request: SearchRequest; path: number[] };

/** For each request, the best matches of this document and of each frame in it. `searched` gathers the documents. */
async function searchFrom(
  visit: Visit,
  world: World,
  requests: SearchRequest[],
  searched: World[],
): Promise<Matches[][]> {
  const results = await visit.wait(withDiscovery(world, () => visit.page(world).search(requests)));
  searched.push(world);
  const frameIds = new Set(results.flatMap(({ frames }) => frames.map(({ id }) => id)));
  const inFrames = await Promise.all(
    [...frameIds].map(async (id) => {
      const holders = results.map(({ frames }) => frames.find((one) => one.id === id));
      // If the <iframe> is inside the wanted section, so is everything in its document.
      const rest = requests.map(({ wanted, purpose }, index) => ({
        wanted: holders[index]?.within === undefined ? wanted : { ...wanted, within: undefined, column: undefined },
        purpose,
        isFrameNamed: holders[index]?.isNamed,
      }));
      const frame = await visit.frameIn(world, id);
      const inner = frame && (await visit.inFrame(frame, (framed) => searchFrom(visit, framed, rest, searched)));
      return holders.map((holder, index) =>
        (inner?.[index] ?? []).map(({ fit, ...matches }): Matches => ({
          ...matches,
          path: [holder?.place ?? 0, ...matches.path],
          fit: [fit[0], holder?.covered ? 1 : fit[1], holder?.within ?? fit[2], fit[3]],
        })),
      );
    }),
  );
  return results.map(({ best }, index) => [
    ...(best ? [{ ...best, world, request: requests[index] as SearchRequest, path: [] }] : []),
    ...inFrames.flatMap((inner) => inner[index] ?? []),
  ]);
}

function listed(candidates: (Candidate & { ref?: string })[], count = candidates.length): string {
  const shown = candidates.map(
    ({ ref, role, name, context }) =>
      (ref ? `${ref} ` : '') + described({ role, name: cut(name, 60), within: context }),
  );
  return shown.join(', ') + (count > shown.length ? ` and ${count - shown.length} more` : '');
}

function ambiguous({ tab: { refs } }: Visit, wanted: Description, matches: Matches[]): SidehandError {
  const count = matches.reduce((sum, one) => sum + one.count, 0);
  const candidates = matches
    .flatMap(({ world, listed }) => listed.map((one) => ({ world, ...one })))
    .slice(0, CANDIDATES_LISTED)
    .map(({ world, entry, candidate }) => ({ ref: refs.refFor(world, entry), ...candidate }));
  return new SidehandError(
    'target_ambiguous',
    `${matches.some(({ uncounted }) => uncounted) ? 'At least ' : ''}${count} elements match ${described(wanted)}: ${listed(candidates, count)}.`,
    'Tell them apart with {role, name, within, column}, or pick one with nth.',
    { wanted, candidates },
  );
}

async function notFound(visit: Visit, wanted: Description, purpose: Purpose, worlds: World[]): Promise<SidehandError> {
  const suggested = await Promise.all(
    worlds.map((world) => visit.page(world).suggest(wanted, purpose).catch(ignore('looking for similar names', []))),
  );
  const candidates = suggested
    .flat()
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, CANDIDATES_LISTED)
    .map(({ role, name, context }) => ({ role, name, context }));
  return new SidehandError(
    'target_not_found',
    `Nothing matches ${described(wanted)}.${candidates.length > 0 ? ` The page has: ${listed(candidates)}.` : ''}`,
    'Use the whole name, as the page shows it, or name_contains.',
    { wanted, candidates },
  );
}

/** The document that has the match which `nth` picks among those of several, with that match listed. */
async function nthAmong(visit: Visit, nth: string | number, all: Matches[]): Promise<Matches | undefined> {
  const ordered = all
    .flatMap((matches) => (matches.places ?? []).map((place, own) => ({ matches, own, at: [...matches.path, place] })))
    .sort((a, b) => a.at.map((place, depth) => place - (b.at[depth] ?? 0)).find(Boolean) ?? 0);
  const { matches, own = 0 } = ordered[indexOfNth(nth, ordered.length)] ?? {};
  if (!matches || own === indexOfNth(nth, matches.count)) return matches;
  const { wanted, purpose } = matches.request;
  const [{ best } = {}] = await visit.page(matches.world).search([{ wanted: { ...wanted, nth: own + 1 }, purpose }]);
  return best?.count === matches.count ? { ...matches, listed: best.listed } : undefined;
}

async function soleMatch(
  visit: Visit,
  wanted: Description,
  all: Matches[],
): Promise<Located | SidehandError | undefined> {
  const [first] = all.sort((a, b) => compareFits(a.fit, b.fit));
  const best = all.filter(({ fit }) => first && compareFits(fit, first.fit) === 0);
  if (wanted.nth === undefined && first && (first.count > 1 || best.length > 1)) return ambiguous(visit, wanted, best);
  const matches = wanted.nth === undefined ? first : await nthAmong(visit, wanted.nth, best);
  const entry = matches?.listed[0]?.entry;
  if (!matches || !entry) return undefined;
  const { refs } = visit.tab;
  const ref = refs.refFor(matches.world, entry);
  return { ...(refs.find(ref) as RefEntry), ref, entry };
}

/** One look for all of these. Each gives its match, nothing, or the error that says that it has several. */
export async function findEach(
  visit: Visit,
  descriptions: Wanted[],
  purpose: Purpose,
  searched: World[] = [],
): Promise<(Located | SidehandError | undefined)[]> {
  if (descriptions.length === 0) return [];
  const requests = descriptions.map((one) => ({ wanted: descriptionIn(one), purpose: one.purpose ?? purpose }));
  await awaitDocument(visit, SEARCH_PARSE_MS);
  await awaitFramesParsed(visit);
  const matches = await visit.inMain((world) => searchFrom(visit, world, requests, searched));
  return Promise.all(requests.map(({ wanted }, index) => soleMatch(visit, wanted, matches[index] ?? [])));
}

/** One look. Undefined if nothing matches; several matches are an error. */
export async function findNow(
  visit: Visit,
  wanted: Wanted,
  purpose: Purpose,
  searched?: World[],
): Promise<Located | undefined> {
  const [located] = await findEach(visit, [wanted], purpose, searched);
  if (located instanceof SidehandError) throw located;
  return located;
}

async function keepFinding(visit: Visit, wanted: Wanted, purpose: Purpose): Promise<Located> {
  const { wait_ms: waitMs = Infinity } = wanted;
  const startedAt = performance.now();
  let disabledSince: number | undefined;
  for (;;) {
    const lookedAt = performance.now();
    const searched: World[] = [];
    const located = await findNow(visit, wanted, purpose, searched);
    const now = performance.now();
    // Another look must leave time to say what was there, and leave the page time to work.
    const left = Math.min(timeLeft(visit) - 2 * (now - lookedAt), startedAt + waitMs - now);
    if (located) {
      const isEarly = purpose === 'click' && located.entry.states.disabled;
      if (!isEarly || left <= 0 || now - (disabledSince ??= now) > ENABLE_MS) return located;
    } else if (left <= 0) throw await notFound(visit, descriptionIn(wanted), wanted.purpose ?? purpose, searched);
    const { main } = visit.tab.frames;
    const { documents } = main;
    await visit.until(() => main.documents > documents, Math.min(left / 2, now - lookedAt));
    await visit.inMain((world) => visit.page(world).nextMutation(Math.min(left / 2 + 1, RECHECK_MS)));
  }
}

/** Waits for the element within the call's deadline. */
export function locate(visit: Visit, wanted: Wanted, purpose: Purpose): Promise<Located> {
  return visit.deadline.log.during(described(wanted), keepFinding(visit, wanted, purpose));
}

/** Whether it says that no element fits a description, and not that a field lacks an option. */
export function isAbsence(error: unknown): error is SidehandError {
  return error instanceof SidehandError && error.code === 'target_not_found' && error.detail?.wanted !== undefined;
}
