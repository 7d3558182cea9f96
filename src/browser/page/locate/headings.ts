// Which heading a field stands under.
import { FIELDS, HEADINGS } from '../dom/roles.js';
import { areAlike, contains, isRendered, lineage, precedes } from '../dom/tree.js';

export const SECTION_TITLES = `${HEADINGS},summary,legend`;

/** A summary counts as level 6, and a legend as level 7. */
export const levelOf = (heading: Element): number =>
  Number(heading.getAttribute('aria-level') ?? heading.localName.slice(1)) || (heading.localName === 'legend' ? 7 : 6);

/**
 * The last heading of this one's rank that opens another section before the element. A card's second heading may be
 * its price, so only one that has a field before it opens a section.
 */
export function headingAfter(heading: Element, element: Element, box: Element): Element | undefined {
  const later = [...box.querySelectorAll(SECTION_TITLES)].findLast(
    (other) =>
      precedes(heading, other) && precedes(other, element) && levelOf(other) <= levelOf(heading) && isRendered(other),
  );
  if (!later) return undefined;
  const isBetween = (field: Element): boolean => precedes(heading, field) && precedes(field, later);
  return [...box.querySelectorAll(FIELDS)].some(isBetween) ? later : undefined;
}

/** Where a section starts: at its box, if that is built like the previous section's, and else at its heading. */
export function startOf(heading: Element, previous: Element): Element {
  const boxOf = (one: Element, other: Element): Element => lineage(one).findLast((at) => !contains(at, other)) ?? one;
  const box = boxOf(heading, previous);
  const before = boxOf(previous, heading);
  // A box that holds nothing but the first heading is a title bar, and its fields may come in the next.
  return areAlike(box, before) && before.textContent.trim() !== previous.textContent.trim() ? box : heading;
}

export function hasSections(box: Element): boolean {
  const first = box.querySelector(SECTION_TITLES);
  const last = first && [...box.querySelectorAll(FIELDS)].at(-1);
  return Boolean(last && headingAfter(first, last, box));
}
