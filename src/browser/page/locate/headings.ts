// Which heading a field stands under.
import { FIELDS } from '../dom/roles.js';
import { contains, isRendered, lineage, precedes } from '../dom/tree.js';

export const HEADINGS = 'h1,h2,h3,h4,h5,h6,[role=heading],summary,legend';

/** A summary or a legend is under any heading. */
export const levelOf = (heading: Element): number =>
  Number(heading.getAttribute('aria-level') ?? heading.localName.slice(1)) || (heading.localName === 'legend' ? 7 : 6);

/**
 * The last heading of this one's rank that opens another section before the element. A card's second heading may be
 * its price, so only one that has a field before it opens a section.
 */
export function headingAfter(heading: Element, element: Element, box: Element): Element | undefined {
  const later = [...box.querySelectorAll(HEADINGS)].findLast(
    (other) =>
      precedes(heading, other) && precedes(other, element) && levelOf(other) <= levelOf(heading) && isRendered(other),
  );
  const isBetween = (field: Element): boolean =>
    later !== undefined && precedes(heading, field) && precedes(field, later);
  return later && [...box.querySelectorAll(FIELDS)].some(isBetween) ? later : undefined;
}

/** Where two sections have boxes that are built alike, the second starts with its box and not with its heading. */
export function startOf(heading: Element, previous: Element): Element {
  const boxOf = (one: Element, other: Element): Element => lineage(one).findLast((at) => !contains(at, other)) ?? one;
  const [box, before] = [boxOf(heading, previous), boxOf(previous, heading)];
  const isAlike = box.localName === before.localName && box.classList[0] === before.classList[0];
  // A box that holds nothing but the first heading is a title bar, and its fields may come in the next.
  return isAlike && before.textContent.trim() !== previous.textContent.trim() ? box : heading;
}

export function hasSections(box: Element): boolean {
  const first = box.querySelector(HEADINGS);
  const last = first && [...box.querySelectorAll(FIELDS)].at(-1);
  return Boolean(last && headingAfter(first, last, box));
}
