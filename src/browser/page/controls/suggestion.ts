// Suggestions under a text input that does not say that it has any.
import { mutations } from '../dom/mutations.js';
import { isDisabled } from '../dom/roles.js';
import { ancestors, descendants, floats, hasArea, hasPointerCursor, lineage } from '../dom/tree.js';
import { idOf } from '../locate/registry.js';
import { asOption, OPTIONS, optionsIn, rowsWithoutRole } from './list.js';
import { noSuchOption, pickOption } from './options.js';
import { layersBeside } from './popup.js';
import { BUTTONS, widgetOf } from './widget.js';

const MENUS = '[role=listbox],[role=menu]';
const NEAR_LEVELS = 3;
const TO_ANOTHER_PAGE = 'a[href]:not([href=""],[href^="#"],[href^="javascript:"])';

/** A field with its own suggestions turns the browser's autocomplete off, or has a list or a hidden input beside it. */
export function maySuggest(field: Element, text = ''): boolean {
  if (!(field instanceof HTMLInputElement) || field.type !== 'text' || field.list || text === '') return false;
  // Chrome may ignore "off", so pages also give it a word that it does not know.
  if (field.autocomplete === 'off' || (field.autocomplete === '' && field.hasAttribute('autocomplete'))) return true;
  const isPart = (one: Element | null): boolean =>
    one !== null && (one.matches(`input[type=hidden],${MENUS},ul:empty`) || (one.matches('div,ul') && floats(one)));
  // A searchable select draws one border around its input and its arrow.
  const isIcon = (one: Element): boolean => !one.textContent.trim() && one.matches('svg,i,:has(svg,i)');
  const hasArrow = !field.name && [...(field.parentElement?.children ?? [])].some(isIcon);
  if (hasArrow && getComputedStyle(field).borderBottomWidth === '0px') return true;
  const place = field.closest('label') ?? field;
  return [field.nextElementSibling, place.nextElementSibling, place.previousElementSibling].some(isPart);
}

export interface Suggestions {
  /** There are rows to choose from, as opposed to hints, or links to other pages. */
  offers: boolean;
  match?: { id: number; label: string };
  /** Why there is no match, with what there is. */
  missing: ReturnType<typeof noSuchOption>;
}

function listsUnder(field: Element): Element[] {
  const { left, right, bottom } = field.getBoundingClientRect();
  const hangsFromField = (list: Element): boolean => {
    const box = list.getBoundingClientRect();
    return hasArea(list) && Math.abs(box.top - bottom) < 40 && box.left < right && box.right > left;
  };
  const around = ancestors(field, NEAR_LEVELS).at(-1);
  const layers = layersBeside(field);
  return layers.length > 0 || !around ? layers : descendants(around, MENUS).filter(hangsFromField);
}

export function suggestionsFor(id: number, text: string): Suggestions {
  const field = widgetOf(id);
  const isFresh = (row: Element, list: Element): boolean =>
    mutations.restyled.has(list) || lineage(row).some((at) => mutations.added.has(at));
  const isChoice = (row: Element, list: Element): boolean =>
    list.matches(MENUS) ||
    row.matches(`${OPTIONS},${BUTTONS},:has(a)`) ||
    [row, ...row.children].some(hasPointerCursor);
  const rows = listsUnder(field).flatMap((list) => {
    const marked = optionsIn(list);
    const isUsable = (row: Element): boolean =>
      isFresh(row, list) && !isDisabled(row) && !row.matches(`${TO_ANOTHER_PAGE},:has(${TO_ANOTHER_PAGE})`);
    const usable = (marked.length > 0 ? marked : rowsWithoutRole(list)).filter(isUsable);
    return usable.map((row) => ({ ...asOption(row), value: undefined, invitesClick: isChoice(row, list) }));
  });
  const match = pickOption(rows, text);
  return {
    offers: rows.some(({ invitesClick }) => invitesClick) && !field.closest('search,[role=search]'),
    match: match && { id: idOf(match.element), label: match.label },
    missing: noSuchOption(rows, text),
  };
}
