// What the pages of a list have said of its length, and whether that was reached.
import type { Pagination } from '../page/observe/paged-list.js';
import type { Doubt } from './list-end.js';

export class StatedLength {
  /** Totals that are known to be the list's own. */
  private readonly totals: number[] = [];
  private readonly pages: Pagination[] = [];

  /** `read` is how many records have been read, this page's among them. */
  note(page: Pagination, read: number): void {
    const total = page.range?.total ?? this.rowCountOf(page, read);
    const goesOn = (page.next ?? page.more) !== undefined;
    // A list that does not know its length says "more than 20", or counts one record ahead.
    const isOpenEnded = goesOn && total !== undefined && total <= read + 1 && this.totals.length === 0;
    if (total !== undefined && !isOpenEnded) this.totals.push(total);
    this.pages.push(page);
  }

  get total(): number | undefined {
    return this.totals.at(-1) ?? this.steadyCount;
  }

  /** A count that only says how many are shown so far grows with the list, so one page cannot prove it. */
  isReached(read: number): boolean {
    const [first, last] = [this.pages[0], this.pages.at(-1)];
    if (!first || !last || read === 0) return false;
    if (this.totals.length > 0)
      return this.totals.every((total) => total === read) && (last.range?.total !== undefined || this.pages.length > 1);
    const isInPager = last.exists && !last.next && last.figures.includes(read) && read > 1;
    const isWhole = ({ fraction }: Pagination): boolean => fraction?.isPlain === true && fraction.whole === read;
    return (
      this.steadyCount === read ||
      (this.pages.length === 1
        ? isInPager && !last.back && last.page === undefined
        : isWhole(first) && isWhole(last) && !last.next)
    );
  }

  /** `isAtEnd`: the list was followed from its first page until nothing led on. */
  doubts(read: number, isAtEnd: boolean): Doubt[] {
    const [first, last] = [this.pages[0], this.pages.at(-1)];
    const [from] = this.totals;
    const to = this.totals.find((total) => total !== from);
    if (from !== undefined && to !== undefined) return [{ kind: 'total_changed', from, to }];
    if (!first || !last || !isAtEnd) return [];
    const total = this.total ?? (last.figures.includes(read) ? undefined : last.count?.value);
    if (total !== undefined && read < total) return [{ kind: 'short', read, total }];
    const { fraction, range } = last;
    if (range && range.to === range.total && read > range.to) return [{ kind: 'excess', read, stated: range.to }];
    const counts =
      fraction &&
      ((this.pages.length > 1 && first.fraction && first.fraction.part < fraction.part) ||
        (fraction.isPlain && !last.back && (fraction.part === 1 || fraction.part === read)));
    return counts && fraction.part < fraction.whole && read !== fraction.whole && !range
      ? [{ kind: 'states_more', ...fraction }]
      : [];
  }

  private get steadyCount(): number | undefined {
    const value = this.pages[0]?.count?.value;
    return this.pages.length > 1 && this.pages.every(({ count }) => count?.value === value) ? value : undefined;
  }

  /** A grid may state the length of its page, or of all that it has loaded so far. */
  private rowCountOf({ rowCount }: Pagination, read: number): number | undefined {
    return rowCount !== undefined && (rowCount > read || rowCount === this.totals.at(-1)) ? rowCount : undefined;
  }
}
