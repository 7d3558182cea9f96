// Comboboxes, listboxes, cascaders, tree selects, and buttons that open a list or a dialog of choices.
import { foldSpace } from '../../../contract/text.js';
import { hasWord } from '../../../language/words.js';
import { isBareSelect, isInBareSelect } from '../dom/bare-select.js';
import { isDisabled, isSelectOnly, isTextInput, keysOfFace, labelsOf, roleOf, selectBehind } from '../dom/roles.js';
import { optionLabel, validationOf } from '../dom/state.js';
import { hasWords } from '../dom/text.js';
import {
  contains,
  descendants,
  focusedElement,
  hasArea,
  hasPointerCursor,
  isRendered,
  lineage,
  parentOf,
  referenced,
} from '../dom/tree.js';
import { elementOf, idOf } from '../locate/registry.js';
import { describeAlone } from '../observe/describe.js';
import type { FieldPlan, FieldState } from '../types.js';
import { onlyValue, type Kind } from './kind.js';
import {
  asOption,
  expanderOf,
  hasArrowAfter,
  markOf,
  optionElements,
  OPTIONS,
  optionsUnder,
  scrollList,
  takesSeveral,
} from './list.js';
import { sameLabel } from './labels.js';
import { noSuchOption, pickOption, type Option } from './options.js';
import { notePopups, popupsOf, saysExpanded } from './popup.js';
import { nativeOptions } from './select.js';
import { describeChip, tagsOf, type ShownChip } from './tags.js';
import { boxOf, isWritable, textsOf, typedIn, widgetOf } from './widget.js';

const OPENS_POPUP = '[aria-haspopup]:not([aria-haspopup=false])';

/** Whether it is known to open a list. A fill must never press a button that does something else. */
export function opensPopup(field: Element): boolean {
  if (isWritable(field) || field.matches('a[href]:not([href="#"],[aria-haspopup])')) return false;
  if (field.matches(OPENS_POPUP) || parentOf(field)?.matches(OPENS_POPUP) || isBareSelect(field)) return true;
  // On a mobile form, the whole row around a read-only input may be the thing to tap.
  if (isTextInput(field)) {
    const line = lineage(field);
    return (
      hasPointerCursor(field) ||
      (!field.closest('a[href],tr') && line.slice(1, line.indexOf(boxOf(field)) + 1).some(hasPointerCursor))
    );
  }
  return field.matches('button:not([role],[aria-pressed])') && labelsOf(field).length > 0;
}

export const choice: Kind = {
  recognizes(field, { typing, values }) {
    if (typing || !values || (field as HTMLInputElement).list) return false;
    // In a text of several lines, suggestions complete a word and not the value.
    const suggests = ':is([aria-autocomplete=list],[aria-autocomplete=both]):not(textarea,[aria-multiline=true])';
    if (field.matches(`${suggests},[role=combobox],[role=listbox],[aria-haspopup=listbox]`)) return true;
    return (
      opensPopup(field) ||
      (selectBehind(field) ?? keysOfFace(field)) !== undefined ||
      (isTextInput(field) &&
        (field.closest('[role=combobox]') !== null || isInBareSelect(field) || isSelectOnly(field)))
    );
  },
  plan: (field, values) => (selectBehind(field)?.multiple === false ? { expected: [onlyValue(values)] } : {}),
  read: (field) => shownIn(field).texts,
  // A select-only combobox is often a read-only input.
  isLocked: (field) => field.getAttribute('aria-readonly') === 'true' && !isTextInput(field),
};

export interface Offered {
  id: number;
  label: string;
  mark?: 'checked' | 'selected';
  /** What to click for the options under it. */
  expander?: number;
  /** It has an arrow after its label. That is weak evidence of a branch, used only where the caller gave a path through it. */
  hasArrow?: boolean;
}

export interface Offer {
  open: boolean;
  count: number;
  /** The option that was asked for. */
  match?: Offered;
  marked: Offered[];
  /** Options that have others under them. */
  branches: Offered[];
  /** The list says that it takes several choices. */
  multiple: boolean;
  /** Where to type in order to search. */
  search?: number;
  /** That is the widget's own input, as opposed to one in its popup. */
  editable: boolean;
  focused: boolean;
  busy: boolean;
  /** The page has asked a server since the widget was opened, so the list may be only its first page. */
  fetched: boolean;
  /** Enter would take an option other than the text that was typed. */
  enterPicksAnother: boolean;
  missing: NonNullable<FieldPlan['notYet']>;
}

/** Every label that a widget has offered. If the widget shows one of these, that is a choice and not a caption. */
const offeredLabels = new WeakMap<Element, Set<string>>();
let requests: PerformanceObserver | undefined;
let fetched = false;

export function beginChoosing(id: number): void {
  notePopups(widgetOf(id));
  fetched = false;
  requests?.disconnect();
  requests = new PerformanceObserver((entries, observer) => {
    const types = entries.getEntries().map((entry) => (entry as PerformanceResourceTiming).initiatorType);
    fetched = types.includes('fetch') || types.includes('xmlhttprequest');
    if (fetched) observer.disconnect();
  });
  requests.observe({ type: 'resource' });
}

/** The label of the option that has this value in the widget's hidden select, or else the text itself. */
export function labelToSearch(id: number, wanted: string): string {
  const select = selectBehind(widgetOf(id));
  return (select && pickOption(nativeOptions(select), wanted)?.label) ?? wanted;
}

const inputsOf = (widget: Element): Element[] =>
  [widget, ...descendants(widget, 'input,textarea')].filter((one) => isTextInput(one) || isWritable(one));

function searchInPopup(widget: Element): Element | undefined {
  const isSearch = (one: Element): boolean => isTextInput(one) && isWritable(one) && hasArea(one);
  return popupsOf(widget)
    .flatMap((popup) => descendants(popup, 'input'))
    .find(isSearch);
}

/** `under` keeps to the options beneath a branch. */
export function offer(id: number, wanted: string, under?: number): Offer {
  const widget = widgetOf(id);
  const all = optionElements(widget);
  const options = (under === undefined ? all : optionsUnder(elementOf(under), all)).map(asOption);
  const usable = options.filter(({ element }) => !isDisabled(element));
  const match = wanted ? pickOption(usable, labelToSearch(id, wanted)) : undefined;
  const labels = offeredLabels.get(widget) ?? new Set();
  for (const { label, title } of options) labels.add(title ?? label);
  offeredLabels.set(widget, labels);
  const offered = ({ element, label, title }: Option): Offered => {
    const expander = expanderOf(element, all);
    return { id: idOf(element), label: title ?? label, mark: markOf(element), expander: expander && idOf(expander) };
  };
  const own = inputsOf(widget).find(isWritable);
  const search = own ?? searchInPopup(widget);
  const focused = focusedElement();
  const active = search && referenced(search, 'aria-activedescendant')[0];
  const activeText = active?.textContent.trim() ?? '';
  return {
    open: all.length > 0 || saysExpanded(widget) === true,
    count: options.length,
    match: match && { ...offered(match), id: describeAlone(match.element).id, hasArrow: hasArrowAfter(match.element) },
    marked: usable.filter(({ element }) => markOf(element)).map(offered),
    branches: usable.filter(({ element }) => expanderOf(element, all)).map(offered),
    multiple: selectBehind(widget)?.multiple ?? all.slice(0, 3).some(takesSeveral),
    search: search && idOf(search),
    editable: own !== undefined,
    focused: focused !== undefined && contains(widget, focused),
    busy: boxOf(widget).querySelector('[aria-busy=true]') !== null,
    fetched,
    enterPicksAnother:
      active !== undefined &&
      options.some(({ element }) => element === active) &&
      !sameLabel(activeText, wanted) &&
      !(activeText.includes(wanted) && (hasWord('create', activeText) || /["“'«„「]/.test(activeText))),
    missing: noSuchOption(usable, wanted),
  };
}

export const isCollapsedRow = (id: number): boolean => elementOf(id).matches('[role=treeitem][aria-expanded=false]');

export function scrollOptions(id: number, wanted: string, fromTop: boolean): Promise<boolean> {
  return scrollList(optionElements(widgetOf(id))[0], labelToSearch(id, wanted), fromTop);
}

export interface Shown extends Omit<FieldState, 'values'> {
  /** What the widget shows as its value, its inputs aside. */
  texts: string[];
  /** They come from a hidden select or from the options' own state, and hold no caption or placeholder. */
  certain: boolean;
  typed: string;
  chips: ShownChip[];
  /** Those of `texts` that it has offered as options. */
  offered: string[];
}

/** Undefined if neither a hidden select nor the options' own state gives them. */
function certainChoices(widget: Element, select: HTMLSelectElement | undefined): string[] | undefined {
  if (select) return [...select.selectedOptions].filter((option) => option.value !== '').map(optionLabel);
  if (roleOf(widget) !== 'listbox') return undefined;
  const marked = descendants(widget, OPTIONS).filter(markOf).map(asOption);
  return marked.map(({ title, label }) => title ?? label);
}

function shownIn(widget: Element): Shown {
  const select = selectBehind(widget);
  const certain = certainChoices(widget, select);
  const chips = roleOf(widget) === 'listbox' ? [] : tagsOf(widget);
  const own = certain ?? textsOf(widget);
  const texts = certain ?? [...own, ...chips.flatMap((chip) => chip.texts).filter((text) => !own.includes(text))];
  return {
    texts,
    certain: certain !== undefined,
    typed: foldSpace(inputsOf(widget).filter(isRendered).map(typedIn).find(hasWords) ?? ''),
    chips: chips.map(describeChip),
    offered: texts.filter((text) => offeredLabels.get(widget)?.has(text)),
    masked: false,
    validation: validationOf(select ?? widget),
  };
}

/** Undefined if the widget has left the page. */
export function shownChoices(id: number): Shown | undefined {
  const widget = widgetOf(id);
  return widget.isConnected ? shownIn(widget) : undefined;
}
