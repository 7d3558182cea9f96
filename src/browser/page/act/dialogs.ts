// Tells a dialog that awaits an answer from a cover that will go by itself.
import { isDisabled } from '../dom/roles.js';
import { contains, descendants, elementAt, hasArea, lineage } from '../dom/tree.js';
import { indicatorIn, isOnlyIndicator } from '../observe/busy.js';

const DIALOGS = 'dialog[open],[role=dialog],[role=alertdialog],[aria-modal=true]';
const ANSWERS = 'button,[role=button],a[href],input:not([type=hidden]),select,textarea';

export function isBackdrop(cover: Element): boolean {
  const { width, height } = cover.getBoundingClientRect();
  return width * height > innerWidth * innerHeight * 0.8;
}

function isOnTop(control: Element): boolean {
  const { left, top, width, height } = control.getBoundingClientRect();
  const hit = elementAt(left + width / 2, top + height / 2);
  return hit !== undefined && (contains(control, hit) || contains(hit, control));
}

/** The layer in the middle of the window, which is where a dialog without a role is. */
function middleLayer(element: Element): Element | undefined {
  const hit = elementAt(innerWidth / 2, innerHeight / 2);
  return hit && lineage(hit).findLast((at) => !contains(at, element) && getComputedStyle(at).position === 'fixed');
}

/** `cover` lies over the element. Without one, the element is inert. */
export function isBehindDialog(element: Element, cover?: Element): boolean {
  const blocksAll = !cover || isBackdrop(cover);
  const marked = descendants(document.documentElement, DIALOGS).filter(
    (dialog) => blocksAll || contains(dialog, cover) || contains(cover, dialog),
  );
  return [...marked, ...(blocksAll ? [cover, middleLayer(element)] : [])].some(
    (dialog) =>
      dialog &&
      !contains(dialog, element) &&
      descendants(dialog, ANSWERS).some((one) => hasArea(one) && !isDisabled(one) && isOnTop(one)) &&
      !indicatorIn([dialog]),
  );
}

/** Whether a layer with a loading indicator lies over all of a field, whose value the page may be about to set. */
export function isUnderIndicator(field: Element): boolean {
  const box = field.getBoundingClientRect();
  const hit = elementAt(box.left + box.width / 2, Math.min(Math.max(0, box.top + box.height / 2), innerHeight - 1));
  const layer = hit && !contains(field, hit) && lineage(hit).findLast((at) => !contains(at, field));
  if (!layer) return false;
  const { left, top, right, bottom } = layer.getBoundingClientRect();
  const isOver = left <= box.left && right >= box.right && top <= box.top && bottom >= box.bottom;
  const isLayer = getComputedStyle(layer).position === 'fixed' ? isOver || isBackdrop(layer) : isOver;
  return isLayer && isOnlyIndicator(layer);
}
