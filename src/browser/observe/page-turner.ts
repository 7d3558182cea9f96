// Looks at a list's pager, and uses it.
import { hasCode, SidehandError } from '../../contract/errors.js';
import { firstPageOf, namesLaterPage } from '../../contract/page-address.js';
import { quote } from '../../contract/text.js';
import { findNow, type Wanted } from '../locate/find.js';
import type { Link, ListPage, Pagination } from '../page/observe/paged-list.js';
import type { Tab } from '../tab/tab.js';
import { Stopped, type Arrival, type OpenList } from './open-list.js';
import { sweepTime } from './content.js';

const MOST_PRESSES = 3;

/** Where a read left each tab, and the address of the first page: the last page may have no link back. */
const leftAt = new WeakMap<Tab, { fingerprint: string; address: string; firstAddress: string }>();

const statesFirst = ({ page, range }: Pagination): boolean => page === 1 || range?.from === 1;

function leftHere(tab: Tab, fingerprint: string): { firstAddress: string } | undefined {
  const left = leftAt.get(tab);
  return left?.fingerprint === fingerprint && left.address === tab.url ? left : undefined;
}

/** Whether its address, or an earlier read, shows that a page with no way back is not the first. */
export function isLaterPage(tab: Tab, fingerprint: string, pagination: Pagination): boolean {
  if (statesFirst(pagination) || pagination.isBackOff) return false;
  return leftHere(tab, fingerprint) !== undefined || namesLaterPage(pagination.address, pagination.exists);
}

export class PageTurner {
  /** The name of the control that has turned a page. Empty if its name changes, as a page number does. */
  private proven: string | undefined;
  private readonly used = new Set<string>();

  constructor(
    private readonly tab: Tab,
    private readonly list: OpenList,
    private readonly wanted: Wanted | undefined,
    private readonly rowsOf: (page: ListPage) => string[][],
  ) {}

  noteLedOn({ name }: Link, isNext: boolean): void {
    this.used.add(name);
    if (isNext) this.proven = /\p{L}/u.test(name) && !/\d/.test(name) ? name : (this.proven ?? '');
  }

  hasLedOn({ name }: Link): boolean {
    return this.used.has(name);
  }

  noteLeft(firstAddress: string): void {
    leftAt.set(this.tab, { fingerprint: this.list.state.fingerprint, address: this.tab.url, firstAddress });
  }

  /** `shown` is how many records the page was found to have. */
  look(shown?: number): Promise<Pagination> {
    const { wanted } = this;
    const isByName = wanted?.name !== undefined && wanted.within === undefined;
    return this.list.run(async (page, handle, visit) => {
      const query = { named: isByName ? wanted.name : undefined, proven: this.proven };
      const pagination = await page.paginationOf(handle, query, shown);
      if (!wanted || pagination.hasNamed) return pagination;
      const found = await findNow(visit, wanted, 'click');
      if (!found && this.proven === undefined && pagination.next && !pagination.back) {
        const message = `The list has more pages, but no control ${quote(wanted.name ?? '')}.`;
        throw new SidehandError('target_not_found', message, 'Correct next, or leave it out.', { argument: 'next' });
      }
      const next =
        found && !found.entry.states.disabled ? { entry: found.entry, name: found.name, isGuess: false } : undefined;
      return { ...pagination, exists: true, next, more: undefined, unexplained: undefined };
    });
  }

  async follow(pagination: Pagination, direction: 'next' | 'more' | 'back', isFromStart = false): Promise<Arrival> {
    for (let presses = 1, current = pagination; ; presses++) {
      const { entry, option, isGuess } = current[direction] as Link;
      const arrival = await this.list
        .press(this.tab.refs.refFor(this.list.world, entry), option)
        .catch(async (error: unknown) => {
          // A pager may be rendered again, and a "More" row may load and remove itself when it is scrolled into view.
          const wentStale = error instanceof Stopped && hasCode(error.cause, 'browser_ref_stale');
          if (!wentStale || presses === MOST_PRESSES) throw error;
          return (await this.list.awaitOwnChange()) === 'changed' ? 'changed' : undefined;
        });
      if (arrival && (arrival !== 'same' || presses === MOST_PRESSES)) return arrival;
      const { address } = current;
      current = await this.look();
      // A link to page 1 looks like one to the second page of a list that counts from 0.
      const wasFirst = direction === 'next' && current.address !== address && isFromStart && (isGuess || !current.back);
      if (!current[direction] || (arrival && !wasFirst)) return 'same';
    }
  }

  /** Goes to the first page. If it had to guess that page's address, it returns the rows that were shown before. */
  async rewind(onPage?: () => Promise<void>): Promise<string[][] | undefined> {
    let pagination = await this.look();
    const seen = new Set<string>();
    while (pagination.back && !statesFirst(pagination) && !seen.has(this.list.state.fingerprint)) {
      seen.add(this.list.state.fingerprint);
      const arrival = await this.follow(pagination, 'back');
      if (arrival === 'empty') throw new Stopped('A page before this one came without records.');
      if (arrival === 'same' && !pagination.range && !pagination.page) return undefined;
      if (arrival !== 'changed') break;
      await onPage?.();
      pagination = await this.look();
    }
    if (pagination.back && !pagination.range && !pagination.page) throw new Stopped('Its first page did not come.');
    if (statesFirst(pagination) || pagination.isBackOff) return undefined;
    const left = leftHere(this.tab, this.list.state.fingerprint);
    const isWhereLeft = left !== undefined;
    const first = isWhereLeft ? left.firstAddress : firstPageOf(pagination.address, pagination.key);
    if (first === undefined) return undefined;
    if (this.list.world.frame.parent) {
      // A frame cannot be navigated by address. If its address ends in =1, it is on the first page already.
      if (isWhereLeft || !/=1(&|$)/.test(pagination.address))
        throw new Stopped('Its frame shows no way to its first page.');
      return undefined;
    }
    const rows = await this.rowsShown();
    const arrival = await this.list.open(first).catch((error: unknown) => {
      if (!(error instanceof Stopped)) throw error;
    });
    if (arrival === 'changed' || arrival === 'same') return rows;
    // Without a pager, ?p=7 may be a record's id, and the address without it an unrelated page.
    const { status = 0 } = this.tab.traffic.document;
    const wasNoPage = !pagination.exists && !isWhereLeft && !arrival && (status === 200 || status === 404);
    await this.list.open(pagination.address);
    if (!wasNoPage) throw new Stopped('Its first page did not come.');
    return undefined;
  }

  async rowsShown(): Promise<string[][]> {
    const page = await this.list.run((inPage, handle, visit) => inPage.readList(handle, undefined, sweepTime(visit)));
    return this.rowsOf(page);
  }
}
