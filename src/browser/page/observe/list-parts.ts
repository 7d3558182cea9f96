// The elements that a list is made of, whether it is a table or cards.
import { contains, isRendered } from '../dom/tree.js';
import { windowedIn, type Windowed } from '../dom/windowed.js';
import { isCaptionLine } from './box-table.js';
import { cardsOf, isHeadingCard, type CardShape } from './cards.js';
import { classifyRows, isFiller } from './row-kinds.js';
import { rowsIn } from './table.js';

/**
 * A list, and how to find it again on its other pages. A table is known by its headers, and by its index among the
 * tables that have them.
 */
export type ListHandle = { id: number } & (
  { cards: CardShape } | { cards?: undefined; headers: string; ordinal: number }
);

export const SAMPLED = 200;
export const END_ITEMS = 3;

export function partsOf(root: Element, { cards }: ListHandle): { headers: Element[]; records: Element[] } {
  if (!cards) return classifyRows(rowsIn(root));
  const all = cardsOf(root, cards).filter(isRendered);
  if (cards.isFlat) return { headers: [], records: all };
  const headers = all.slice(0, 1).filter((card) => isCaptionLine(card, cards.captions));
  if (all[0] instanceof HTMLTableRowElement) return classifyRows(all);
  if (cards.captions) return { headers, records: classifyRows(all.slice(headers.length)).records };
  const isAside = (card: Element, index: number): boolean =>
    isHeadingCard(card, cards) || ((index < END_ITEMS || index >= all.length - END_ITEMS) && isFiller(card));
  return { headers, records: all.filter((card, index) => !isAside(card, index)) };
}

export function windowOf(root: Element, items: Element[]): Windowed | undefined {
  const [first] = items;
  if (!first || items.length >= SAMPLED) return undefined;
  return windowedIn(root).find(({ list }) => contains(list, first) && list !== first);
}
