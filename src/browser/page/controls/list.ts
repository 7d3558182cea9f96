// The options that a widget has on offer: in a list, a menu, a tree or a dialog.
import { plainText } from '../../../contract/names.js';
import { leadingTexts, nameOf } from '../dom/names.js';
import { faceOf, isNativeToggle, labelsOf } from '../dom/roles.js';
import { hasWords } from '../dom/text.js';
import {
  contains,
  descendants,
  focusedElement,
  hasArea,
  hasPointerCursor,
  isRendered,
  lineage,
  nextFrame,
  nextTask,
  parentOf,
} from '../dom/tree.js';
import type { Option } from './options.js';
import { controlledBy, isNew, ownersOf, popupsOf } from './popup.js';
import { boxOf, BUTTONS, LISTS, looksLikeButton } from './widget.js';

export const OPTIONS = '[role=option],[role=menuitem],[role=menuitemradio],[role=menuitemcheckbox],[role=treeitem]';
const TOGGLES = '[role=radio],[role=checkbox],input[type=radio],input[type=checkbox]';
const ARROW_PX = 32;
const STEPS_AT_ONCE = 20;
const ICONS = 'svg,img,i,button,[role=img],[role=button],span:empty';

/** Drops the elements that contain others of the list. Tree items are not counted as contained, as branches nest them. */
function innermost(elements: Element[]): Element[] {
  const all = new Set(elements);
  const wrappers = new Set(
    elements
      .filter((one) => !one.matches('[role=treeitem]'))
      .map((one) => lineage(one).find((at) => at !== one && all.has(at))),
  );
  return elements.filter((one) => !wrappers.has(one));
}

export const optionsIn = (root: Element): Element[] => innermost(descendants(root, OPTIONS).filter(hasArea));

export const togglesIn = (root: Element): Element[] =>
  innermost(descendants(root, TOGGLES).filter((one) => hasArea(one) || labelsOf(one).some(hasArea) || faceOf(one)));

export function rowsWithoutRole(popup: Element): Element[] {
  if (popup.matches('body,form,main') || popup.querySelector('select,textarea')) return [];
  const isRow = (one: Element): boolean => hasArea(one) && hasWords(one.textContent) && !one.matches('[role=alert]');
  const marked = descendants(popup, '[aria-selected],li,[role=row],a[href]').filter(isRow);
  const rows = new Set(
    marked.length > 0 ? marked : descendants(popup, '*').filter((one) => isRow(one) && looksLikeButton(one)),
  );
  return [...rows].filter((row) => !rows.has(row.parentElement as Element));
}

export function optionElements(widget: Element): Element[] {
  const focused = focusedElement();
  const owners = [...ownersOf(widget), ...(focused && contains(boxOf(widget), focused) ? [focused] : [])];
  const lists = [...new Set(owners.flatMap(controlledBy))];
  // Elements with the option role inside a closed widget show its value, and are not on offer.
  const collapsed = widget.getAttribute('aria-expanded') === 'false';
  const own = [...new Set([...lists, ...(collapsed ? [] : [widget])].flatMap(optionsIn))];
  if (own.length > 0) return own;
  const popups = popupsOf(widget);
  // Some draw their rows beside an empty list that is there for screen readers.
  const beside = lists.flatMap((list) => (!hasArea(list) && isRendered(list) ? (list.parentElement ?? []) : []));
  const strategies = [
    () => popups.flatMap(optionsIn),
    () => beside.flatMap(rowsWithoutRole),
    () => popups.flatMap(togglesIn),
    () => popups.flatMap(rowsWithoutRole),
    () => optionsIn(document.documentElement).filter((one) => isNew(one) && !(collapsed && contains(widget, one))),
  ];
  for (const strategy of strategies) {
    const found = strategy();
    if (found.length > 0) return [...new Set(found)];
  }
  return [];
}

export function asOption(element: Element): Option {
  const value = element.getAttribute('data-value') ?? element.getAttribute('value') ?? undefined;
  const isApart = (inner: Element): boolean => inner.matches('[aria-hidden=true],[role=group],[role=img]');
  const texts = leadingTexts(element, 8, isApart);
  const isBranch = element.matches('[role=treeitem],[role^=menuitem]') && !element.hasAttribute('aria-label');
  // A highlighted part of a label is inline, and is no title.
  const titled =
    texts.length > 1 && element instanceof HTMLElement && element.innerText.trim().split('\n')[0]?.trim() === texts[0];
  // An icon's name, such as "tick", is not what a person reads.
  const hasIcon = !element.hasAttribute('aria-label') && element.querySelector('[role=img]') !== null;
  const name =
    (isBranch || hasIcon) && texts.length === 1
      ? texts[0]
      : nameOf(element, isNativeToggle(element) ? 'radio' : 'option');
  return { element, label: name || texts.join(' '), value, title: titled ? texts[0] : undefined };
}

/** `checked` is certainly chosen. `selected` may not be, as some lists set aria-selected on the highlighted row. */
export function markOf(option: Element): 'checked' | 'selected' | undefined {
  const [box] = isNativeToggle(option) ? [option] : descendants(option, 'input[type=checkbox]');
  if ((box as HTMLInputElement | undefined)?.checked || option.matches('[aria-checked=true]')) return 'checked';
  return !box && option.matches('[aria-selected=true]') ? 'selected' : undefined;
}

export function takesSeveral(option: Element): boolean {
  return (
    option.matches('[role=checkbox],[type=checkbox],:has([type=checkbox])') ||
    lineage(option).some((at) => at.getAttribute('aria-multiselectable') === 'true')
  );
}

/** Where the option's text is drawn. */
function textBoxOf(option: Element): DOMRect {
  const walker = document.createTreeWalker(labelsOf(option)[0] ?? option, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && !hasWords(walker.currentNode.textContent ?? ''));
  const range = document.createRange();
  range.selectNodeContents(walker.currentNode);
  return range.getBoundingClientRect();
}

/** A cascader's rows have one. A tick looks the same, so on a row with no role it is only a hint. */
export function hasArrowAfter(option: Element): boolean {
  const { right } = textBoxOf(option);
  const isAfter = (icon: Element): boolean => hasArea(icon) && icon.getBoundingClientRect().left >= right;
  // A mobile sheet shows each level of a path as a tab.
  if (option.closest('[role=tabpanel]')?.closest('[role=dialog],dialog')) return true;
  return !option.matches('[role=option]') && !markOf(option) && descendants(option, ICONS).some(isAfter);
}

/** In a tree with no roles, a branch has a separately clickable arrow before its label. */
function arrowBefore(option: Element): Element | undefined {
  const label = option.closest('label') ?? option;
  // Where the whole row is clickable, its arrow is the icon with a transition on `transform`.
  const turns = (at: Element): boolean => getComputedStyle(at).transitionProperty.includes('transform');
  const inner = descendants(label, 'svg,i').find(hasArea);
  if (inner && inner.getBoundingClientRect().right <= textBoxOf(option).left && !label.querySelector('input'))
    return lineage(inner).slice(0, 2).some(turns) ? inner : undefined;
  const arrow = [label, parentOf(label)]
    .map((at) => at?.previousElementSibling)
    .find((one) => one && !hasWords(one.textContent));
  if (!arrow || !hasArea(arrow) || arrow.clientWidth > ARROW_PX || arrow.querySelector('input')) return undefined;
  const icon = arrow.matches('svg,i') ? arrow : descendants(arrow, 'svg,i').find(hasArea);
  return icon && hasPointerCursor(icon) && !hasPointerCursor(parentOf(arrow)) ? icon : undefined;
}

/** What to click in order to see the options under this one: the arrow of a tree's item, or the item of a menu. */
export function expanderOf(option: Element, options: Element[]): Element | undefined {
  const item = option.closest('[role=treeitem]');
  if (item) {
    if (item.getAttribute('aria-expanded') !== 'false') return undefined;
    const { left } = textBoxOf(option);
    const isArrow = (icon: Element): boolean =>
      hasArea(icon) && icon.getBoundingClientRect().right <= left && (hasPointerCursor(icon) || icon.matches(BUTTONS));
    return descendants(item, ICONS).find(isArrow) ?? (hasArrowAfter(option) ? option : undefined);
  }
  if (option.hasAttribute('aria-haspopup')) return option.matches('[aria-haspopup=false]') ? undefined : option;
  if (option.matches('[role^=menuitem]')) return hasArrowAfter(option) ? option : undefined;
  const arrow = option.matches('[role=option]') ? undefined : arrowBefore(option);
  return arrow && optionsUnder(option, options).length === 0 ? arrow : undefined;
}

/** The options one level or more under `parent`: in the next column, indented after it in a tree, or in the next menu. */
export function optionsUnder(parent: Element, options: Element[]): Element[] {
  const after = options.slice(options.indexOf(parent) + 1);
  const leftOf = (option: Element): number => option.getBoundingClientRect().left;
  const beside = after.find((option) => leftOf(option) >= parent.getBoundingClientRect().right - 1);
  if (beside) return after.filter((option) => leftOf(option) === leftOf(beside));
  if (parent.closest('[role=treeitem]') || arrowBefore(parent)) {
    const { left } = textBoxOf(parent);
    const end = after.findIndex((option) => textBoxOf(option).left <= left + 1);
    return end < 0 ? after : after.slice(0, end);
  }
  const listOf = (option: Element): Element | null => option.closest(`${LISTS},ul`);
  const next = after.map(listOf).find((list) => list !== listOf(parent));
  return after.filter((option) => listOf(option) === next);
}

/** Scrolls a list that renders only the rows in view, until it may show `wanted` or is slow to draw. False at its end. */
export async function scrollList(row: Element | undefined, wanted: string, fromTop: boolean): Promise<boolean> {
  // A list with a custom scroll bar has `overflow: hidden`.
  const scrolls = (at: Element): boolean =>
    at.scrollHeight > at.clientHeight + 1 && getComputedStyle(at).overflowY !== 'visible' && !at.matches('html,body');
  const scroller = row && lineage(row).slice(1, 6).find(scrolls);
  const rows = row?.parentElement;
  if (!scroller || !rows) return false;
  if (fromTop) {
    scroller.scrollTo({ top: 0, behavior: 'instant' });
    return true;
  }
  const sought = plainText(wanted);
  const value = CSS.escape(wanted);
  const mayShow = (text: string): boolean =>
    plainText(text).includes(sought) || rows.querySelector(`[value="${value}" i],[data-value="${value}" i]`) !== null;
  for (let steps = 0; steps < STEPS_AT_ONCE; steps++) {
    const top = scroller.scrollTop;
    const text = rows.textContent;
    // Rows that are drawn out of sight have been seen already.
    const drawn = rows.lastElementChild?.getBoundingClientRect().top ?? 0;
    const step = Math.max(scroller.clientHeight * 0.9, drawn - scroller.getBoundingClientRect().top);
    scroller.scrollTo({ top: top + step, behavior: 'instant' });
    if (scroller.scrollTop === top) return steps > 0;
    await nextFrame();
    await nextTask();
    if (rows.textContent === text || !rows.textContent || mayShow(rows.textContent)) break;
  }
  return true;
}
