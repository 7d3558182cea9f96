// The context of an element: the few words that say which row, card, group or dialog it is in.
import { memoized } from '../collections.js';
import { tidy } from '../dom/captions.js';
import { hasWords } from '../dom/text.js';
import { ancestors, parentOf } from '../dom/tree.js';
import { leadingTexts } from '../dom/names.js';
import { DIALOGS, drawnBoxOf, FIELDS, labelsOf } from '../dom/roles.js';
import { headingAfter, SECTION_TITLES } from './headings.js';
import { isLayout, RECORDS } from './lists.js';

export interface ItemIdentity {
  item: Element;
  texts: string[];
  /** Where the texts are, in an item that has several sections. */
  heading?: Element;
}

const TITLED = `fieldset,${DIALOGS}`;
const HEADERS = 'h2,h3,h4,h5,h6,legend,[role=heading]';
const NOT_FIXED = `${FIELDS},button,[role=button],output,time,[role=status],[role=alert],[role=timer],[aria-live],[aria-hidden=true],[role^=menuitem],[role=tab]`;
const ORDINAL = /^#?\d{1,3}[.)]?$/;
const MOST_TEXTS = 8;
const CONTEXT_TEXTS = 4;
const MOST_LEVELS = 10;
const SHAPE_LABELS = 3;

/** Whether it is a part of the box in which a combobox draws its value. */
function showsChoice(element: Element): boolean {
  const input = element.querySelector('input[role=combobox]');
  return input !== null && drawnBoxOf(input)?.contains(element) === true;
}

/** The heading of a section that folds is a button. */
function isTitle(control: Element): boolean {
  const heading = control.parentElement;
  return heading?.matches(HEADERS) === true && heading.textContent.trim() === control.textContent.trim();
}

/** An item's first texts, without those that change as it is used: values, buttons, clocks and messages. */
export function fixedTexts(item: Element, count: number): string[] {
  if (showsChoice(item)) return [];
  return leadingTexts(
    item,
    count,
    (element) => (element.matches(NOT_FIXED) && !isTitle(element)) || showsChoice(element),
  );
}

function shapeOf(element: Element): string {
  const children = [];
  for (let child = element.firstElementChild; child && children.length < 3; child = child.nextElementSibling)
    children.push(child.localName);
  return `${element.localName}.${element.classList[0] ?? ''}>${children.join()}`;
}

function twinOf(element: Element): Element | undefined {
  const shape = shapeOf(element);
  return [element.nextElementSibling, element.previousElementSibling].find(
    (sibling): sibling is Element => !!sibling && shapeOf(sibling) === shape,
  );
}

/** Remembers each item's texts for the length of one walk. */
export class Items {
  private readonly textsOf = memoized(identifyingTexts);

  isItem(element: Element): boolean {
    return element !== document.body && element !== document.documentElement && !!this.textsOf(element)?.length;
  }

  identityOf(item: Element): ItemIdentity {
    return { item, texts: this.textsOf(item) ?? fixedTexts(item, 1) };
  }

  around(element: Element, name: string): ItemIdentity | undefined {
    let at: Element | undefined = element.matches(RECORDS) ? element : parentOf(element);
    for (let level = 0; at && at !== document.body && level < MOST_LEVELS; level++, at = parentOf(at)) {
      const texts = this.textsOf(at);
      if (!texts?.length) continue;
      // A wrapper that starts with the field's own label is no record. Its other texts are hints or errors.
      const isWrapper =
        element.matches(FIELDS) && !at.matches(RECORDS) && name.startsWith(texts[0]?.replace(/\s*:$/, '') ?? '');
      if (isWrapper || isLineOfForm(at, texts, element, name)) continue;
      const heading = at.matches(`${RECORDS},${DIALOGS}`) ? undefined : laterHeading(at, texts, element);
      return heading ? { item: at, texts: fixedTexts(heading, 1), heading } : { item: at, texts };
    }
    return undefined;
  }
}

/** If a box is identified by its first heading and has more sections, the heading of the element's own section. */
function laterHeading(item: Element, texts: string[], element: Element): Element | undefined {
  const first = item.querySelector(SECTION_TITLES);
  return first?.textContent.includes(texts.at(-1) ?? '') ? headingAfter(first, element, item) : undefined;
}

/** A form may be laid out as a table, with several labels and their fields in a row. A list repeats its labels. */
function isRowOfPairs(row: Element, field: Element): boolean {
  const own = labelsOf(field).find((label) => row.contains(label) && label !== row.querySelector('label'));
  const caption = own?.textContent.trim();
  const beside = [row.previousElementSibling, row.nextElementSibling];
  return !!caption && row.matches('tr') && !beside.some((other) => other?.textContent.includes(caption));
}

/**
 * Whether an item is a line of a form: it starts with a label, and unlike a record's its neighbour has no field of this
 * name.
 */
function isLineOfForm(item: Element, texts: string[], field: Element, name: string): boolean {
  if (!name || isTitled(item) || !field.matches(`${FIELDS},[role=textbox]`)) return false;
  if (item.matches(RECORDS) && !isRowOfPairs(item, field)) return false;
  const label = item.querySelector('label');
  return (
    label !== null && tidy(label.textContent).startsWith(texts[0] ?? '') && !twinOf(item)?.innerHTML.includes(name)
  );
}

/** In a drawing, a shape is grouped with its label and its handles. */
const isLabelledShape = (element: Element): boolean =>
  element instanceof SVGGElement &&
  [...element.children].some((child) => child instanceof SVGGeometryElement) &&
  element.getElementsByTagName('text').length <= SHAPE_LABELS;

function isTitled(element: Element): boolean {
  return element.matches(TITLED) || element.firstElementChild?.matches(HEADERS) === true;
}

function identifyingTexts(item: Element): string[] | undefined {
  const alike = item.matches('p,td,th,label,span,form,[role*=cell]') ? undefined : twinOf(item);
  const twin = alike && !isLayout(item) ? alike : undefined;
  if (!twin && !item.matches(RECORDS))
    return (isTitled(item) && !item.matches('main,form')) || isLabelledShape(item) ? fixedTexts(item, 1) : undefined;

  // A row number, or a caption that the next row has too, does not say which record this is.
  const texts = fixedTexts(item, MOST_TEXTS);
  const twinTexts = twin ? fixedTexts(twin, MOST_TEXTS) : [];
  const distinctive = texts.findIndex(
    (text, index) => !ORDINAL.test(text) && hasWords(text) && text !== twinTexts[index],
  );
  // Nor do the links that every row starts with.
  const links = new Set(distinctive > 0 ? [...item.querySelectorAll('a')].map((link) => link.textContent.trim()) : []);
  return texts
    .slice(0, Math.max(distinctive, 0) + 1)
    .filter((text, index) => index === distinctive || !links.has(text) || text !== twinTexts[index])
    .slice(-CONTEXT_TEXTS);
}

/** The dialog, fieldset or section around an element, known by its title. */
export function titledAround(element: Element): ItemIdentity | undefined {
  const item = ancestors(element, MOST_LEVELS - 1).find((at) => isTitled(at) && !at.matches('main,form,body'));
  return item && { item, texts: fixedTexts(item, 1) };
}

export function stillIdentifies(identity: ItemIdentity, same = (a: string, b: string) => a === b): boolean {
  const { heading, texts } = identity;
  const item = heading ?? identity.item;
  if (heading && !heading.isConnected) return false;
  const now = fixedTexts(item, MOST_TEXTS);
  // A title is the first text. A row's context may leave out some that come before it.
  const places = texts.length === 1 && !item.matches(RECORDS) && !twinOf(item) ? now.slice(0, 1) : now;
  return texts.every((text) => places.some((shown) => same(text, shown)));
}
