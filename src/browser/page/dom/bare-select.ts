// A select that a script draws from plain boxes, with no role.
import { labelBeside } from './captions.js';
import { CONTROLS } from './roles.js';
import { hasWords } from './text.js';
import { ancestors, hasArea, hasPointerCursor } from './tree.js';

const LEAST_WIDTH_PX = 60;
const MOST_HEIGHT_PX = 120;
const ARROW_PX = 32;

/** An icon, a glyph or a shape at the end of the box. */
function endsInArrow(box: Element): boolean {
  const last = box.lastElementChild;
  const parts = [...box.children].filter((part) => hasArea(part) && part.clientWidth <= ARROW_PX);
  const isAtEnd = (part: Element): boolean =>
    box.getBoundingClientRect().right - part.getBoundingClientRect().right <= ARROW_PX;
  return (
    parts.some((part) => !hasWords(part.textContent) && isAtEnd(part)) ||
    [box, last ?? box].some((part) => getComputedStyle(part, '::after').content !== 'none')
  );
}

/**
 * A field-sized box with a pointer cursor that takes the focus or shows an arrow, and has a label or a hidden value.
 */
export function isBareSelect(element: Element): boolean {
  if (!element.matches(':is(div,span):not([role],[contenteditable])') || !hasPointerCursor(element)) return false;
  const { width, height } = element.getBoundingClientRect();
  if (width < Math.max(LEAST_WIDTH_PX, height * 2) || height > MOST_HEIGHT_PX) return false;
  if (element.parentElement?.closest(CONTROLS)) return false;
  const isOwnBox = (): boolean =>
    !hasPointerCursor(element.parentElement) && !element.querySelector(`:is(${CONTROLS}):not(select)`);
  if (!element.matches('[tabindex="0"]') && !(isOwnBox() && endsInArrow(element))) return false;
  return element.querySelector('input[type=hidden],select') !== null || labelBeside(element) !== '';
}

/** Whether an input is the search box of such a select. */
export const isInBareSelect = (input: Element): boolean => ancestors(input, 3).some(isBareSelect);
