// The length that a list's pages state, and whether that many records were read.
import type { Pagination } from '../page/observe/paged-list.js';
import type { Doubt } from './list-end.js';

export class StatedLength {
  /** Totals that are known to be the list's own. */
  private readonly totals: number[] = [];
  private readonly pages: Pagination[] = [];

  /** `read` counts the records so far, including this page's. */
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

  /** One page's count proves nothing: it may be the number shown so far, which grows as the list does. */
  isReached(read: number): boolean {
    const first = this.pages[0];
    const last = this.pages.at(-1);
    if (!first || !last || read === 0) return false;
    if (this.totals.length > 0)
      return this.totals.every((total) => total === read) && (last.range?.total !== undefined || this.pages.length > 1);
    if (this.steadyCount === read) return true;
    if (last.next) return false;
    const isWhole = ({ fraction }: Pagination): boolean => fraction?.isPlain === true && fraction.whole === read;
    if (this.pages.length > 1) return isWhole(first) && isWhole(last);
    return last.exists && last.figures.includes(read) && read > 1 && !last.back && last.page === undefined;
  }

  /** `isAtEnd`: the list was followed from its first page until there was no next one. */
  doubts(read: number, isAtEnd: boolean): Doubt[] {
    const first = this.pages[0];
    const last = this.pages.at(-1);
    const [from] = this.totals;
    const to = this.totals.find((total) => total !== from);
    if (from !== undefined && to !== undefined) return [{ kind: 'total_changed', from, to }];
    if (!first || !last || !isAtEnd) return [];
    const total = this.total ?? (last.figures.includes(read) ? undefined : last.count?.value);
    if (total !== undefined && read < total) return [{ kind: 'short', read, total }];
    const { fraction, range } = last;
    if (range && range.to === range.total && read > range.to) return [{ kind: 'excess', read, stated: range.to }];
    if (range || !fraction || fraction.part >= fraction.whole || read === fraction.whole) return [];
    // "2 of 5" is about this list if it went up with the pages, or if it fits a first page.
    const hasRisen = first.fraction && first.fraction.part < fraction.part;
    const fitsFirstPage = fraction.isPlain && !last.back && (fraction.part === 1 || fraction.part === read);
    return hasRisen || fitsFirstPage ? [{ kind: 'states_more', ...fraction }] : [];
  }

  /** A count that is the same on several pages. */
  private get steadyCount(): number | undefined {
    const value = this.pages[0]?.count?.value;
    return this.pages.length > 1 && this.pages.every(({ count }) => count?.value === value) ? value : undefined;
  }

  /** A grid may state the length of its page, or of all that it has loaded so far. */
  private rowCountOf({ rowCount }: Pagination, read: number): number | undefined {
    return rowCount !== undefined && (rowCount > read || rowCount === this.totals.at(-1)) ? rowCount : undefined;
  }
}
