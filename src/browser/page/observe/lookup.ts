// What Node asks of one document about a description: its best matches, or else what comes nearest.
import { indexOfNth, textsOfWithin, type Description, type Purpose } from '../../../contract/names.js';
import { similarity } from '../../../contract/similarity.js';
import { foldSpace } from '../../../contract/text.js';
import { isLargePage } from '../dom/tree.js';
import { isHeader } from '../locate/cells.js';
import { CANDIDATES_LISTED, type Candidate, type SearchRequest, type SearchResult } from '../locate/matches.js';
import type { Found } from './found.js';
import { canClick, isCell, isContainer, SUITS } from './purposes.js';
import { FIRST_FINDS, Search } from './search.js';

const FINDS_TO_SUGGEST_FROM = 3_000;

export function search(requests: SearchRequest[]): SearchResult[] {
  let after: Search | undefined;
  return requests.map(({ wanted, purpose, isFrameNamed }) => {
    const mayStopEarly = (wanted.within ?? wanted.nth) === undefined && isLargePage();
    const start = mayStopEarly && new Search(wanted, { limit: FIRST_FINDS, onHover: true });
    const early = start ? start.best(purpose) : [];
    // Two perfect fits settle it as ambiguous, since nothing further down can fit better.
    const isSettled = start && (!start.look.stopped || (early.length > 1 && !early[0]?.fit.some(Boolean)));
    const own = isSettled ? start : (after = new Search(wanted, { after, onHover: true }));
    const named = isSettled ? early : own.best(purpose);
    const matches = named.length === 0 && isFrameNamed ? own.soleField() : named;
    const [first] = matches;
    const { nth } = wanted;
    const index = nth === undefined ? undefined : indexOfNth(nth, matches.length);
    const listed = matches.filter((_, at) => (index === undefined ? at < CANDIDATES_LISTED : at === index));
    const order = new Map(nth === undefined ? [] : own.found.map(({ element }, place) => [element, place]));
    return {
      best: first && {
        fit: first.fit,
        count: matches.length,
        uncounted: own.look.stopped,
        listed: listed.map(({ found }) => ({ entry: own.describer.entry(found), candidate: own.candidate(found) })),
        places: nth === undefined ? undefined : matches.map(({ found }) => order.get(found.element) ?? 0),
      },
      frames: own.frames,
    };
  });
}

/** The elements that suit this purpose, each with its similarity to the description. */
export function suggest(wanted: Description, purpose: Purpose): (Candidate & { likeness: number })[] {
  const look = new Search(
    { ...wanted, within: undefined, column: undefined },
    { limit: FINDS_TO_SUGGEST_FROM, unfiltered: true },
  );
  const suits =
    purpose === 'any' || purpose === 'scope'
      ? [canClick, isContainer]
      : SUITS[purpose].filter((test) => test !== isCell);
  const { role, name = wanted.name_contains ?? '' } = wanted;
  const [within] = textsOfWithin(wanted.within);
  const headers = [wanted.column ?? [], typeof wanted.within === 'object' ? Object.keys(wanted.within) : []].flat();
  const isShown = (header: string): boolean => look.found.some(({ text }) => isHeader(foldSpace(text), header));
  const unknown = headers.find((header) => !isShown(header));
  const wantsHeaders = purpose === 'table' || unknown !== undefined;
  const likenessOf = (found: Found): number =>
    unknown !== undefined && found.role === 'columnheader'
      ? 2 + similarity(look.describer.name(found), unknown)
      : similarity(look.describer.name(found), name);
  return look.found
    .filter((found) => found.kind !== 'run' && found.kind !== 'frame')
    .filter(
      (found) =>
        (role === undefined ? suits.some((test) => test(found)) : look.hasRole(found)) ||
        (wantsHeaders && found.role === 'columnheader') ||
        (name !== '' && look.hasName(found)),
    )
    .map((found) => ({ found, likeness: likenessOf(found) }))
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, within === undefined ? CANDIDATES_LISTED : 20 * CANDIDATES_LISTED)
    .map(({ found, likeness }) => {
      const candidate = look.candidate(found);
      return { ...candidate, likeness: likeness + (within ? similarity(candidate.context ?? '', within) / 2 : 0) };
    })
    .filter((candidate) => candidate.name !== '' || role !== undefined);
}
