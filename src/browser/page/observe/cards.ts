// Repeated cards or list items: where they are, and the fields of one.
import { foldSpace } from '../../../contract/text.js';
import { countsOf } from '../collections.js';
import { visibleText } from '../dom/text.js';
import { childElements, contains, isInline, isRendered, lineage, parentOfAll, shownChildren } from '../dom/tree.js';
import { captionsInGrid, captionsOver, cellsOfLine, lineStartsIn } from './box-table.js';
import { fixedBoxValue, iconValue, ligatureValue } from './icon-value.js';
import { CLICKABLE, PAGER } from './surroundings.js';
import { cellText, fieldText } from './table.js';

/** A record's fields, each under a key that is the same in every record of its list. */
export type Fields = [key: string, text: string][];

const NEVER_CARDS = 'script,style,option,br,td,th,dt,dd,svg,template,thead';
export const NAVIGATION = 'nav,header,footer,aside,[role=navigation],[role=menu],[role=menubar],[role=tablist]';
const TITLES = 'h1,h2,h3,h4,h5,h6';
const NAMED_FIELDS = 'dd,[itemprop],[data-label],[data-field]';
const SAMPLE = 30;
const PAGER_CHARS = 120;

/** Its first class that is the same on every card, and no state or stripe. */
const classOf = (element: Element): string =>
  [...element.classList].find((name) => !/\d$|odd|even|active|selected|first|last/i.test(name)) ?? '';
/** The tags and classes of its first children. */
const buildOf = (element: Element): string =>
  childElements(element)
    .slice(0, 3)
    .map((child) => `${child.localName}.${classOf(child)}`)
    .join();
const textLength = (element: Element): number =>
  foldSpace(element.textContent + (element.shadowRoot?.textContent ?? '')).length;

function commonest(values: string[]): string {
  return [...countsOf(values)].sort(([, a], [, b]) => b - a)[0]?.[0] ?? '';
}

/** How the cards of one list are known, on any of its pages. */
export interface CardShape {
  /** The tags and classes of their two nearest ancestors, and their own tag. */
  place: string;
  className: string;
  build: string;
  /** The captions over their columns, if they are the lines of a table that is made of boxes. */
  captions?: string[];
  /** The list is a CSS grid of cells, with no element for a row. */
  isFlat?: boolean;
}

export interface Cards {
  root: Element;
  shape: CardShape;
}

function placeOf(parent: Element): string {
  return lineage(parent)
    .slice(0, 2)
    .map((at) => (at === document.body ? 'body' : `${at.localName}.${classOf(at)}`))
    .join('<');
}

/**
 * Groups the elements under a root by `CardShape.place`. Cards that a gallery wraps in several rows fall in one group.
 */
function byPlace(root: Element, only?: string): Map<string, Element[]> {
  const groups = new Map<string, Element[]>();
  const visit = (parent: Element): void => {
    const children = childElements(parent);
    const around = children.length > 0 ? placeOf(parent) : '';
    for (const child of children) {
      const place = `${child.localName}<${around}`;
      if (only === undefined ? !child.matches(NEVER_CARDS) : place === only) {
        const group = groups.get(place) ?? [];
        groups.set(place, group);
        group.push(child);
      }
      if (place !== only && child.localName !== 'svg') visit(child);
    }
  };
  visit(root);
  return groups;
}

function fits(element: Element, { className, build }: CardShape): boolean {
  const own = classOf(element);
  if (className) return [...element.classList].includes(className) || (build !== '' && buildOf(element) === build);
  return own === '' || buildOf(element) === build;
}

export function cardsOf(root: Element, shape: CardShape): Element[] {
  if (shape.isFlat) {
    const grid = [root, ...root.querySelectorAll('*')].find(
      (at) => `<${placeOf(at)}` === shape.place && captionsInGrid(at)?.join() === shape.captions?.join(),
    );
    return grid ? lineStartsIn(grid) : [];
  }
  return (byPlace(root, shape.place).get(shape.place) ?? []).filter((element) => fits(element, shape));
}

/** Whether an item is a heading between cards that have several parts. */
export function isHeadingCard(card: Element, { build }: CardShape): boolean {
  if (card.matches('[role=heading],[role=separator]')) return true;
  if (!build.includes(',') || card.childElementCount > 1 || card.querySelector('a[href]')) return false;
  return (
    /head|group|divider|separator/i.test(card.className) ||
    card.querySelector(TITLES)?.textContent.trim() === card.textContent.trim()
  );
}

/** The items of a pager repeat too, and may outnumber the records of a last page. */
function isPager(items: Element[]): boolean {
  const controls = items.filter((item) => item.matches(CLICKABLE) || item.querySelector(CLICKABLE));
  const areBare = items.every((item) => /^[^\p{L}]{0,4}$/u.test(foldSpace(item.textContent)));
  const box = items[0]?.closest(PAGER);
  return (
    (controls.length > 0 && areBare) ||
    (!!box && textLength(box) < PAGER_CHARS && controls.length > 0 && !box.querySelector(TITLES))
  );
}

/** Higher for many cards that are built alike, with much text spread evenly among them. */
function scoreOf(cards: Element[], shape: CardShape): number {
  const sample = cards.slice(0, SAMPLE);
  const lengths = sample.map(textLength);
  const total = lengths.reduce((sum, length) => sum + length, 0);
  if (total === 0 || isPager(sample)) return 0;
  const alike = sample.filter((card) => buildOf(card) === shape.build).length / sample.length;
  const evenness = Math.min(1, 2 * (1 - Math.max(...lengths) / total) + 0.05);
  const isWrapper = sample.every((card) => card.childElementCount === 1);
  const weight = (shape.build === '' && !cards[0]?.matches('li') ? 0.3 : 1) * (isWrapper ? 0.99 : 1);
  const aside = cards[0]?.closest(NAVIGATION) ? 0.05 : 1;
  return (total / sample.length) * cards.length * Math.log2(cards.length + 1) * alike * evenness * weight * aside;
}

/** The repeated elements may be the cells or captions of one row of a table of boxes. This finds that table's rows. */
function linesNear([cell]: Element[]): Cards | undefined {
  const next = cell?.parentElement?.nextElementSibling;
  for (const line of [cell?.parentElement, next, next?.firstElementChild]) {
    const root = line?.parentElement;
    const captions = line && captionsOver([line]);
    if (!line || !root || !captions) continue;
    return {
      root,
      shape: { place: `${line.localName}<${placeOf(root)}`, className: classOf(line), build: buildOf(line), captions },
    };
  }
  return undefined;
}

/** In a CSS grid whose children are all cells, the first cell of each row stands for that row. */
function linesOfGrid([cell]: Element[]): Cards | undefined {
  const root = cell?.parentElement;
  const captions = root && captionsInGrid(root);
  return root && captions
    ? { root, shape: { place: `<${placeOf(root)}`, className: '', build: '', captions, isFlat: true } }
    : undefined;
}

/** The main list of cards inside an element, or else the one that the element is a part of. */
export function findCards(scope: Element, mayBeList?: (cards: Element[]) => boolean): Cards | undefined {
  for (const root of lineage(scope)) {
    const lists = [...byPlace(root)].flatMap(([place, all]) => {
      const shown = all.length > SAMPLE * 10 ? all : all.filter(isRendered);
      const sample = shown.slice(0, SAMPLE);
      const shape = { place, className: commonest(sample.map(classOf)), build: commonest(sample.map(buildOf)) };
      const cards = shown.filter((element) => fits(element, shape));
      const isMarked = cards[0]?.matches('li,article,[role=listitem],[role=article]') && root === scope;
      const isRepeated = cards.length > 1 && (shape.className !== '' || shape.build !== '' || cards.length > 2);
      const holdsScope = root === scope || cards.some((card) => contains(card, scope));
      return (isRepeated || isMarked) && holdsScope ? { shape, cards, score: scoreOf(cards, shape) } : [];
    });
    const best = lists
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score)
      .find(({ cards }) => mayBeList?.(cards) ?? true);
    if (!best) continue;
    const mayBeCells = best.shape.build === '' || root !== scope;
    const lines = linesOfGrid(best.cards) ?? (mayBeCells ? linesNear(best.cards) : undefined);
    if (lines) return lines;
    return { root: parentOfAll(best.cards) ?? root, shape: { ...best.shape, captions: captionsOver(best.cards) } };
  }
  return undefined;
}

function nameOfField(element: Element): string {
  const term = element.matches('dt + dd') && element.previousElementSibling;
  const label = term && foldSpace(visibleText(term)).replace(/:$/, '');
  const given = ['itemprop', 'data-label', 'data-field'].map((name) => element.getAttribute(name)).find(Boolean);
  return label || given || classOf(element) || (element.closest(TITLES) ? 'title' : element.localName);
}

export const byColumn = (cells: string[]): Fields => cells.map((text, column) => [String(column), text]);

/** The icons that are parts of a card by themselves. One before a text, in a box with it, is that text's ornament. */
function looseIcons(box: Element, card: Element): string[] {
  const nodes = [...shownChildren(box)];
  const lastText = box === card ? -1 : nodes.findLastIndex((node) => node.textContent?.trim());
  return nodes.flatMap((node, at) => {
    if (!(node instanceof Element) || node.matches('dt,button')) return [];
    if (!node.matches('svg') && node.textContent.trim()) return looseIcons(node, card);
    return (at > lastText && !node.matches(NAMED_FIELDS) && iconValue(node, card)) || [];
  });
}

export function fieldsOf(card: Element, { captions, isFlat }: CardShape): Fields {
  if (captions) {
    const cells = cellsOfLine(card, isFlat ? captions.length : undefined);
    return byColumn(cells.map((cell, column) => cellText(cell, captions[column])));
  }
  const fields: Fields = [];
  const counts = new Map<string, number>();
  const add = (name: string, text: string): void => {
    // An empty field keeps its place among those of its name.
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    if (text) fields.push([count > 1 ? `${name} ${count}` : name, text]);
  };
  const visit = (element: Element, name: string): void => {
    if (!isRendered(element) || (element !== card && element.matches('dt,button,[role=button],svg'))) return;
    const value = fieldText(element);
    if (value !== undefined) return add(name, value);
    const isDrawn = element.matches(NAMED_FIELDS) && !visibleText(element).trim();
    const drawn = isDrawn && (fixedBoxValue(element) ?? iconValue(element, card));
    if (drawn) return add(name, drawn);
    const nodes = [...shownChildren(element)];
    const children = nodes.filter((node) => node instanceof Element);
    const own = foldSpace(nodes.map((node) => (node instanceof Text ? node.data : ' ')).join(''));
    // A sentence with a link or a bold word in it is one field. Parts between mere separators are several.
    const isSentence = /[\p{L}\d]/u.test(own) && children.every((child) => isInline(getComputedStyle(child)));
    if (element.matches('i:empty,img,br,hr,input')) return;
    if (isSentence || children.length === 0) {
      const text = visibleText(element).trim();
      return add(name, ligatureValue(element, text, card) || text);
    }
    if (/[\p{L}\d]/u.test(own)) add(name, own);
    for (const child of children) {
      const isPlain =
        element !== card && children.length === 1 && !classOf(child) && !child.matches(`dd,[itemprop],${TITLES}`);
      visit(child, isPlain ? name : nameOfField(child));
    }
  };
  visit(card, 'text');
  const link = card.closest('a[href]') ?? card.querySelector('a[href]:not([href^="#"])');
  if (fields.length > 0 && link instanceof HTMLAnchorElement && link.protocol.startsWith('http'))
    add('link', link.href);
  if (fields.length > 0) for (const icon of looseIcons(card, card)) add('icon', icon);
  return fields;
}
