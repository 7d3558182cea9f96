// A press anywhere closes an open popup, so that is no sign that the element which was pressed does anything.
import { contains, floats, hasArea } from '../dom/tree.js';

/** What an earlier action changed as it opened some popups. */
interface Opening {
  opener: Element | undefined;
  popups: Element[];
  changed: Set<Element>;
}

const POPUPS = '[role=menu],[role=listbox],[popover]';
const MOST_OPENINGS = 4;
const MOST_CHILDREN = 5;

let openings: Opening[] = [];

/** For an action that is over. A popup may be one of the elements that it changed, or a child of one. */
export function noteOpening(opener: Element | undefined, changed: Element[]): void {
  const popups = changed
    .flatMap((element) => (element.children[MOST_CHILDREN] ? element : [element, ...element.children]))
    .filter((element) => floats(element) && hasArea(element) && element.textContent.trim() !== '');
  openings = openings.filter((opening) => opening.popups.some(hasArea)).slice(1 - MOST_OPENINGS);
  if (popups.length > 0) openings.push({ opener, popups, changed: new Set(changed) });
}

function controls(target: Element, popup: Element): boolean {
  const ids = target.closest('[aria-controls]')?.getAttribute('aria-controls')?.split(/\s+/) ?? [];
  return contains(popup, target) || ids.includes(popup.id);
}

/** Whether this element went or changed only because a popup closed that has nothing to do with `target`. */
export function isDismissal(element: Element, target: Element): boolean {
  const isOwn = ({ opener, popups }: Opening): boolean =>
    (opener !== undefined && (contains(opener, target) || contains(target, opener))) ||
    popups.some((popup) => controls(target, popup));
  const opening = openings.findLast(
    ({ opener, popups, changed }) =>
      !popups.every(hasArea) &&
      (changed.has(element) || [...popups, ...(opener ? [opener] : [])].some((part) => contains(part, element))),
  );
  if (opening) return !isOwn(opening);
  return element.matches(POPUPS) && !hasArea(element) && !controls(target, element);
}
