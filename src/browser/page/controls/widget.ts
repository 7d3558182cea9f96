// The part of the page that a widget takes up, and what it shows there.
import { usableLanguage } from '../../../language/locale.js';
import { hasWord } from '../../../language/words.js';
import { leadingTexts } from '../dom/names.js';
import { FIELDS, isTextInput } from '../dom/roles.js';
import { hasWords } from '../dom/text.js';
import {
  ancestors,
  childrenOf,
  contains,
  descendants,
  floats,
  hasArea,
  hasPointerCursor,
  isRendered,
  lineage,
  parentOf,
} from '../dom/tree.js';
import { elementOf, successorOf } from '../locate/registry.js';

export const LISTS = '[role=listbox],[role=menu],[role=tree],[role=grid]';
export const BUTTONS = 'button,a,[role=button]';
const MESSAGES = '[aria-live],[role=alert],[role=status],[role=log],[role=tooltip],[role=dialog]';
const BOX_LEVELS = 6;
const FRAME_HEIGHT_PX = 200;
const ICON_PX = 40;
const HANGING_PX = 20;

/** For a field that shows its value in one input and is edited in another: that other one. */
export const editingTwins = new WeakMap<Element, Element>();

/** The element that stands for a widget now: itself, the one drawn in its place, or its twin while that is edited. */
export function widgetOf(id: number): Element {
  const twin = editingTwins.get(elementOf(id));
  return twin && hasArea(twin) ? twin : elementOf(successorOf(id));
}

/** `cursor` is inherited, so only the outermost element that has it is the clickable one. */
const isClickable = (element: Element): boolean => hasPointerCursor(element) && !hasPointerCursor(parentOf(element));
export const looksLikeButton = (element: Element): boolean => element.matches(BUTTONS) || isClickable(element);
export const isWritable = (element: Element): boolean =>
  isRendered(element) && (isTextInput(element) ? !element.readOnly : element.matches(':read-write[contenteditable]'));

/** The text in an input, or in the editable element that stands for one. */
export const typedIn = (input: Element): string =>
  isTextInput(input) ? input.value : input.textContent.replaceAll('\u200b', '').trim();

/** The part of the page that is this widget and no other field. `own` are further fields of it. */
export function boxOf(widget: Element, own: Element[] = []): Element {
  const isOwn = (field: Element): boolean =>
    own.includes(field) ||
    contains(widget, field) ||
    contains(field, widget) ||
    !hasArea(field) ||
    getComputedStyle(field).pointerEvents === 'none' ||
    field.closest(`${LISTS},[aria-hidden=true]`) !== null;
  let box = widget;
  const around = lineage(widget).filter((at) => !(at instanceof HTMLSlotElement));
  for (const at of around.slice(1, BOX_LEVELS + 1)) {
    if (at.matches('form,body,main,fieldset,tr,dialog,[role=dialog]') || at.querySelector('h1,h2,h3')) break;
    if (!descendants(at, FIELDS).every(isOwn)) break;
    box = at;
  }
  return box;
}

const isClear = (color: string): boolean => color === 'rgba(0, 0, 0, 0)';
const hasEdge = (style: CSSStyleDeclaration): boolean =>
  parseFloat(style.borderBottomWidth) > 0 || style.boxShadow !== 'none';

function isPainted(element: Element): boolean {
  const style = getComputedStyle(element);
  return hasEdge(style) || (!isTextInput(element) && !isClear(style.backgroundColor));
}

/** Whether it has a visible edge or background, which may come from a pseudo-element or a layer over it. */
function isDrawn(element: Element): boolean {
  if (!hasArea(element)) return false;
  const width = element.getBoundingClientRect().width;
  const isLayer = (child: Element): boolean =>
    getComputedStyle(child).position === 'absolute' && child.getBoundingClientRect().width >= width - 2;
  return (
    isPainted(element) ||
    ['::before', '::after'].some((part) => hasEdge(getComputedStyle(element, part))) ||
    [...element.children].some((child) => isLayer(child) && isPainted(child))
  );
}

/** The box that a person sees as the field, which holds its value, its chips and its input. */
export function frameOf(widget: Element, own: Element[] = []): Element {
  const line = lineage(widget);
  const [first = widget, second] = line.slice(0, line.indexOf(boxOf(widget, own)) + 1).filter(isDrawn);
  const wrapsInput =
    first === widget &&
    isTextInput(widget) &&
    second !== undefined &&
    second === parentOf(widget) &&
    second.getBoundingClientRect().height < FRAME_HEIGHT_PX &&
    !second.querySelector('label');
  return wrapsInput ? second : first;
}

/** What to click in order to open the widget. Its own element may be a sliver, or let the pointer through. */
export function openerOf(widget: Element): Element {
  const frame = frameOf(widget);
  const inner = widget.getBoundingClientRect();
  const outer = frame.getBoundingClientRect();
  const isInside = inner.left >= outer.left - 1 && inner.right <= outer.right + 1;
  const { pointerEvents, opacity } = getComputedStyle(widget);
  if (hasArea(widget) && isInside && pointerEvents !== 'none' && (opacity !== '0' || isTextInput(widget)))
    return widget;
  return frame === widget ? (ancestors(widget, 3).filter(hasArea).find(hasPointerCursor) ?? widget) : frame;
}

/** Whether it floats well beyond its parent, as a drop-down list with no role does. */
function hangsOut(element: Element): boolean {
  const parent = parentOf(element);
  if (!parent || !floats(element)) return false;
  const own = element.getBoundingClientRect();
  const outer = parent.getBoundingClientRect();
  return outer.height > 1 && (own.bottom > outer.bottom + HANGING_PX || own.top < outer.top - HANGING_PX);
}

const isAside = (element: Element, widget: Element): boolean =>
  !contains(element, widget) && (element.matches(`${LISTS},${MESSAGES},label,legend,select`) || hangsOut(element));

/** The texts that the widget shows as its value: never those of its input, its list or its label. */
export function textsOf(widget: Element): string[] {
  const isHint = (element: Element): boolean => isAside(element, widget) || isWritable(element);
  const within = (root: Element): string[] =>
    isWritable(root) ? [] : leadingTexts(root, 200, isHint).filter(hasWords);
  const frame = frameOf(widget);
  return within(frame === widget && within(frame).length === 0 ? boxOf(widget) : frame);
}

/** A chosen item, drawn apart inside the field. */
export interface Chip {
  element: Element;
  texts: string[];
  remover?: Element;
}

function removerIn(chip: Element): Element | undefined {
  const isIcon = (part: Element): boolean =>
    hasArea(part) && part.getBoundingClientRect().width <= ICON_PX && !hasWords(part.textContent.replace(/^x$/i, ''));
  const isNamed = (part: Element): boolean => hasWord('remove', part.textContent);
  const parts = descendants(chip, '*');
  return (
    parts.findLast((part) => part.matches(BUTTONS) && (isIcon(part) || isNamed(part))) ??
    parts.find((part) => isIcon(part) && /^[×✕✖x]$/i.test(part.textContent.trim())) ??
    parts.find((part) => isIcon(part) && isClickable(part)) ??
    // In a chip that is itself a button, or that sits in line with an input, the last icon is the remove button.
    (chip.matches('a,[role=button]') || (chip.matches(':has(~ input)') && isPainted(chip))
      ? [...chip.children].slice(-1).find(isIcon)
      : undefined)
  );
}

export function asChip(element: Element): Chip {
  const remover = removerIn(element);
  return { element, remover, texts: leadingTexts(element, 4, (part) => part === remover).filter(hasWords) };
}

export function chipsOf(widget: Element): Chip[] {
  const chips: Chip[] = [];
  const visit = (element: Element): void => {
    // Chips may be the rows of a grid, each with its button.
    const isGrid = element.matches(
      '[role=grid]:has([role=gridcell] + [role=gridcell]:last-child:nth-child(-n+3) button)',
    );
    if ((isAside(element, widget) && !isGrid) || !isRendered(element) || isWritable(element)) return;
    const holdsWidget = contains(element, widget) || descendants(element, `input,${LISTS}`).some(isRendered);
    const chip = holdsWidget || element.matches('button,a[href],fieldset') ? undefined : asChip(element);
    const ownsButton = chip?.remover?.parentElement === element;
    if (chip?.texts.length && (ownsButton || isDrawn(element))) chips.push(chip);
    else for (const child of childrenOf(element)) if (child instanceof Element) visit(child);
  };
  visit(frameOf(widget));
  return chips;
}

export function languageOf(element: Element): string {
  const owner = lineage(element).find((at) => at.hasAttribute('lang'));
  return usableLanguage(owner?.getAttribute('lang') ?? '');
}
