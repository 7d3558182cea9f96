// Pickers made of columns that turn or scroll, such as a mobile date sheet or lists of hours and minutes.
import { monthNamed } from '../../../language/locale.js';
import type { Part } from '../../../language/moment.js';
import { contains, descendants, elementAt, hasArea, parentOf } from '../dom/tree.js';
import { elementOf, idOf } from '../locate/registry.js';
import { dispatchPress, popupsOf } from './popup.js';
import { languageOf, widgetOf } from './widget.js';

interface Column {
  rows: Element[];
  numbers: number[];
}

/** A wheel moves by a transform, so no scroll brings a row into view. True if the row had to be pressed by script. */
export function turnWheelTo(id: number): boolean {
  const row = elementOf(id);
  const list = parentOf(row);
  const slot = list && parentOf(list);
  if (!list || !slot || getComputedStyle(list).transform === 'none' || getComputedStyle(slot).overflowY !== 'hidden')
    return false;
  const { left, top, width, height } = row.getBoundingClientRect();
  const hit = elementAt(left + width / 2, top + height / 2);
  const { top: from, bottom: to } = slot.getBoundingClientRect();
  if ((hit && contains(row, hit)) || (top >= from && top + height <= to)) return false;
  dispatchPress(row, true);
  return true;
}

/** A column is a stack of rows that count upwards, each a month's name or a number with at most a one-letter unit. */
function asColumn(list: Element, language: string): Column | undefined {
  const rows = [...list.children].filter((row) => row.textContent.trim() !== '');
  const numbers = rows.map(({ textContent }) => {
    const text = textContent.trim();
    return Number(/^(\d{1,4})\s?\p{L}?$/u.exec(text)?.[1] ?? monthNamed(text, language)?.month);
  });
  const [first, second] = rows.slice(0, 2).map((row) => row.getBoundingClientRect());
  const countsUp = numbers.every((number, index) => number > (numbers[index - 1] ?? -1));
  return first && second && first.left === second.left && first.top < second.top && countsUp
    ? { rows, numbers }
    : undefined;
}

export function wheelsIn(popups: Element[], language: string): Column[] {
  const lists = popups.flatMap((popup) => descendants(popup, ':has(> * + *):not(select,table *)'));
  return lists.filter(hasArea).flatMap((list) => asColumn(list, language) ?? []);
}

const FITS: Record<Part, (last: number) => boolean> = {
  year: (last) => last > 999,
  month: (last) => last <= 12,
  day: (last) => last > 12 && last <= 31,
  hour: (last) => last === 23,
  minute: (last) => last >= 30 && last <= 59,
  second: (last) => last >= 30 && last <= 59,
};

/** The row for the last of `parts`. Each takes the first column that fits it, and that no part before it has taken. */
export function rowOnWheel(id: number, parts: Part[], number: number): number | undefined {
  const widget = widgetOf(id);
  const columns = wheelsIn(popupsOf(widget), languageOf(widget));
  let column: Column | undefined;
  for (const part of parts) {
    const index = columns.findIndex(({ numbers }) => FITS[part](numbers.at(-1) ?? 0));
    if (index < 0) return undefined;
    [column] = columns.splice(index, 1);
  }
  const row = column?.rows[column.numbers.indexOf(number)];
  return row && idOf(row);
}
