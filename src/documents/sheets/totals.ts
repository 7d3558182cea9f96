// Finds the rows that add up other rows. A word such as "Total" suggests one, and so do cells that it leaves empty.
import { numberReadings } from '../../language/numbers.js';
import { hasWord, isWord } from '../../language/words.js';
import type { List } from '../packed-list.js';

type Rows = List<{ cells: string[] }>;

/** Notes may follow the totals. */
const LAST_ROWS = 5;
/** No sum is checked over more rows, nor are more rows looked at for a word or a gap. */
const MOST_ROWS = 20_000;
const LABEL_CHARS = 30;

function amountsIn(cell: string): number[] {
  if (/^-?\d*(\.\d\d?)?$/.test(cell)) return [Number(cell), Number(cell)];
  const readings = numberReadings(cell).filter(({ unit }) => unit !== '%');
  return (['point', 'comma'] as const).map((mark) =>
    Number((readings.find((one) => one.mark === mark) ?? readings[0])?.digits),
  );
}

const isAmount = (cell: string): boolean => /\d/.test(cell) && numberReadings(cell).length > 0;

/** How many rows the cell is the sum of: those since the last totals, or all but the totals. 0 if it is no sum. */
function rowsSummed(rows: Rows, position: number, column: number, totals: Set<number>): number {
  const total = amountsIn(rows.at(position)?.cells[column] ?? '');
  const sums = [0, 0];
  let count = 0;
  for (let at = position - 1; at >= -1 && count < MOST_ROWS; at--) {
    if (at >= 0 && !totals.has(at)) {
      const cell = rows.at(at)?.cells[column] ?? '';
      for (const [index, amount] of amountsIn(cell).entries()) sums[index] = (sums[index] ?? 0) + amount;
      if (cell) count++;
      if (Number.isNaN(sums[0])) return 0;
    } else if (sums.some((sum, index) => sum !== 0 && Math.abs(sum - (total[index] ?? 0)) <= slackOf(sum, count)))
      return count;
  }
  return 0;
}

/** Each of the rows may have been rounded to cents. */
const slackOf = (sum: number, count: number): number => Math.min(0.005 * count, Math.abs(sum) / 1_000);

function isTotals(rows: Rows, position: number, totals: Set<number>, isAlwaysFilled: boolean[]): boolean {
  const { cells = [] } = rows.at(position) ?? {};
  const isNearEnd = position >= rows.length - LAST_ROWS;
  const hasGap = isAlwaysFilled.some((always, index) => always && !cells[index]);
  const label = cells.find((cell) => /\p{L}/u.test(cell)) ?? '';
  const isNamed = isWord('totalRow', label.replace(/(?<=\p{sc=Han}) +/gu, ''));
  if (!isNearEnd && !hasGap && !isNamed) return false;
  const mentions = isNamed || (label.length <= LABEL_CHARS && hasWord('totalRow', label));
  const amounts = [...cells.keys()].filter((index) => isAmount(cells[index] ?? ''));
  const isBare = cells.every((cell, index) => cell === label || amounts.includes(index) || !/\p{L}/u.test(cell));
  const isLast = position === rows.length - 1;
  // A company may be called Total, and a third amount may happen to be the sum of two.
  if (isBare && (isNamed ? isLast || (hasGap && amounts.length > 0) : mentions && hasGap && isNearEnd)) return true;
  const summed = (column: number): number => rowsSummed(rows, position, column, totals);
  if (mentions) return amounts.some((column) => summed(column) >= (isNamed ? 1 : 2));
  // With no word for it, every amount has to be a sum, and one of them too long to be so by chance.
  const isTelling = !label || amounts.some((column) => /[1-9]\D?\d+\D?[1-9]/.test(cells[column] ?? ''));
  return (
    isBare &&
    (hasGap || (isLast && label !== '')) &&
    isTelling &&
    amounts.length > 0 &&
    amounts.every((column) => summed(column) >= (hasGap ? 2 : 3))
  );
}

/** Their positions. */
export function totalsIn(rows: Rows): Set<number> {
  const totals = new Set<number>();
  const isAlwaysFilled = (rows.at(0)?.cells ?? []).map(Boolean);
  for (let position = 1; position < rows.length; position++) {
    if (position === MOST_ROWS) position = Math.max(position, rows.length - LAST_ROWS);
    if (isTotals(rows, position, totals, isAlwaysFilled)) totals.add(position);
    else for (const index of isAlwaysFilled.keys()) isAlwaysFilled[index] &&= Boolean(rows.at(position)?.cells[index]);
  }
  return totals;
}
