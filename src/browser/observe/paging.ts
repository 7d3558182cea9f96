// Follows a list through its pages: by a Next control, page numbers, "Load more", endless scrolling or a virtual grid.
import { hasCode, SidehandError } from '../../contract/errors.js';
import type { Call } from '../../session/call.js';
import type { Wanted } from '../locate/find.js';
import type { Link, ListPage, Pagination } from '../page/observe/paged-list.js';
import type { Tab } from '../tab/tab.js';
import {
  mayBeEndless,
  signsOfEnd,
  wholenessOf,
  type Doubt,
  type Ending,
  type Proof,
  type Wholeness,
} from './list-end.js';
import type { ShownPage } from './last-page.js';
import { StatedLength } from './list-length.js';
import { findShift, haveSameRecords, sourceOf, type Batch, type Source } from './list-shift.js';
import { OpenList, Stopped, TIME_RAN_OUT, type Arrival, type Inputs, type List } from './open-list.js';
import { isLaterPage, PageTurner } from './page-turner.js';
import { sweepTime } from './content.js';
import { RecordSet, type Records } from './record-set.js';

export interface PagingRequest {
  /** How many to read. */
  pages: number;
  next?: Wanted;
  inputs: Inputs;
}

type Move = 'more' | 'scroll' | 'next';

const MOST_RECORDS = 1_000_000;
/** To a caller who asked for one page, these doubts only mean that there are others. */
const SIGNS_OF_MORE: ReadonlySet<Doubt['kind']> = new Set(['short', 'states_more', 'unexplained']);

export class ListWalker {
  readonly isTable: boolean;
  private readonly list: OpenList;
  private readonly turner: PageTurner;
  private readonly hasColumns: boolean;
  private readonly records: RecordSet;
  private readonly stated = new StatedLength();
  private readonly batches: Batch[] = [];
  private readonly proofs: Proof[] = [];
  private readonly doubts: Doubt[] = [];
  private page: ListPage | undefined;
  /** How many records the current page shows, including those that were appended to it. */
  private shown = 0;

  constructor(
    private readonly tab: Tab,
    call: Call,
    list: List,
    private readonly request: PagingRequest,
  ) {
    this.list = new OpenList(tab, call, list, request.inputs);
    this.isTable = !list.handle.cards;
    this.hasColumns = this.isTable || list.handle.cards?.captions !== undefined;
    this.records = new RecordSet(this.hasColumns);
    this.turner = new PageTurner(tab, this.list, request.next, (page) => this.records.rowsOf(page));
  }

  /** Starts at the first page if all pages are wanted, and else at the current one. */
  async read(): Promise<Records & Wholeness> {
    const { records, stated, doubts, proofs } = this;
    const wantsAll = this.request.pages === Infinity;
    const hasSeenEnd = (): boolean => proofs.length > 0 || stated.isReached(records.length);
    let isUnchanged: boolean | undefined;
    try {
      if ((await this.list.awaitFirst()) === 'failed') doubts.push({ kind: 'request_failed' });
      const startedAt = wantsAll ? await this.turner.rewind() : undefined;
      await this.walk(() => false);
      const [first] = this.batches;
      const isLater = first && !wantsAll && isLaterPage(this.tab, first.fingerprint, first.pagination);
      const wasPassed = !startedAt || this.batches.some(({ rows }) => haveSameRecords(startedAt, rows));
      if (first && (isLater || !isFirstPage(first, wantsAll) || (!wasPassed && proofs.length > 0)))
        doubts.push({ kind: wantsAll ? 'not_from_start' : 'more_pages' });
      if (hasSeenEnd() && this.batches.length > 1) {
        const shift = await findShift(this.list, this.turner, this.batches);
        if (typeof shift === 'number') doubts.push({ kind: 'shifted', page: shift });
        if (shift !== 'unknown') isUnchanged = shift === 'none';
      }
    } catch (error) {
      const isLate = hasCode(error, 'operation_timeout') && records.length > 0;
      if (!(error instanceof Stopped) && !isLate) throw error;
      if (hasSeenEnd()) doubts.push({ kind: 'unchecked' });
      else this.noteStop(isLate ? TIME_RAN_OUT : (error as Error).message);
    }
    const { dropped, ...read } = records.finish({ total: stated.total, isUnchanged });
    const count = read.rows.length;
    if (stated.isReached(count)) proofs.push('total_reached');
    else if (dropped > 0) doubts.push({ kind: 'repeats', count: dropped });
    const isAtEnd = !doubts.some(({ kind }) => kind === 'more_pages' || kind === 'stopped');
    const ofLength = stated.doubts(count, isAtEnd);
    const asked = (doubt: Doubt): Doubt =>
      this.request.pages === 1 && SIGNS_OF_MORE.has(doubt.kind) ? { kind: 'more_pages' } : doubt;
    return { ...read, ...wholenessOf(proofs, [...doubts, ...ofLength].map(asked)) };
  }

  /** Goes on from this page until one shows the record, and returns that one. `indexIn` finds it among a page's rows. */
  async seek(indexIn: (shown: Records) => number): Promise<ShownPage | undefined> {
    let found: { records: Records; share: number } | undefined;
    let headers: string[][] = [];
    const isFound = (page: ListPage): boolean => {
      const own = new RecordSet(this.hasColumns);
      headers = page.isAddition ? headers : page.headers;
      own.add({ ...page, headers }, false);
      const shown = own.finish();
      const index = indexIn(shown);
      if (index >= 0) found = { records: shown, share: (index + 0.5) / shown.rows.length };
      return index >= 0;
    };
    try {
      await this.list.awaitFirst();
      await this.walk(isFound);
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
      this.noteStop(error.message);
    }
    if (found) {
      const { records, share } = found;
      const handle = await this.list.run((page, own) => page.scrollListTo(own, share).then(() => own));
      return { world: this.list.world, handle, records, fingerprint: this.list.state.fingerprint };
    }
    const { missing } = wholenessOf(this.proofs, this.doubts);
    if (missing) throw new SidehandError('target_not_found', `The record was not found. ${missing}`, 'Try again.');
    return undefined;
  }

  private noteStop(cause: string): void {
    this.doubts.push({ kind: 'stopped', page: Math.max(1, this.batches.length), cause });
  }

  /** The control that a move from the latest batch uses. */
  private linkOf(move: Move | undefined): Link | undefined {
    return move && move !== 'scroll' ? this.batches.at(-1)?.pagination[move] : undefined;
  }

  private async walk(isEnough: (page: ListPage) => boolean): Promise<void> {
    let move: Move | undefined;
    for (;;) {
      // A virtual list that also loads as it scrolls is extended to its full length first, and then read once.
      if (this.list.state.height !== undefined && this.request.pages > 1 && !(await this.turner.look()).exists)
        await this.extend();
      const known = this.page?.extent;
      const page = await this.list.run((inPage, handle, visit) => inPage.readList(handle, known, sweepTime(visit)));
      if (isEnough(page)) return;
      const batch = await this.take(page, move);
      if (!batch) return;
      if (this.records.length >= MOST_RECORDS) throw new Stopped(`A read takes ${MOST_RECORDS} records at most.`);
      move = await this.moveOn(batch);
      if (!move) return;
    }
  }

  private async extend(): Promise<void> {
    let arrival: Arrival;
    do arrival = await this.list.scroll();
    while (arrival === 'changed');
    if (arrival === 'failed') this.doubts.push({ kind: 'request_failed' });
  }

  /** Adds a page's records. Undefined if the page was seen before, or belongs to another list. */
  private async take(page: ListPage, move: Move | undefined): Promise<Batch | undefined> {
    const before = this.batches.at(-1);
    const { fingerprint } = this.list.state;
    const seen = this.batches.findIndex((batch) => batch.fingerprint === fingerprint);
    if (seen >= 0) {
      this.endAt(move, seen === this.batches.length - 2 ? 'went_back' : 'same');
      return undefined;
    }
    this.shown = page.records.length + (page.isAddition ? this.shown : 0);
    const link = this.linkOf(move);
    if (link) this.turner.noteLedOn(link, move === 'next');
    const pagination = await this.turner.look(this.shown);
    const isOtherList = before?.pagination.heading !== pagination.heading && !pagination.range && !pagination.fraction;
    if (link?.isGuess && isOtherList) {
      this.doubts.push({ kind: 'unexplained', name: link.name });
      return undefined;
    }
    this.page = page;
    const rows = this.records.add(page, move !== 'next');
    const isPage = rows.length === this.shown || move === 'next';
    const batch = { rows, fingerprint, pagination, isPage: isPage && !page.isAddition };
    this.batches.push(batch);
    this.stated.note(pagination, this.records.length);
    if (page.missing) this.doubts.push({ kind: 'undrawn', cause: page.missing });
    if (before && batch.isPage) {
      if (!followsOn(before.pagination, pagination)) this.doubts.push({ kind: 'skipped', page: this.batches.length });
      this.turner.noteLeft((this.batches[0] as Batch).pagination.address);
    }
    return batch;
  }

  /** The ways to get more records from this page, in the order in which to try them. */
  private movesFrom(pagination: Pagination): Move[] {
    const { more } = pagination;
    const mayGrow = mayBeEndless(pagination, this.shown) && !this.stated.isReached(this.records.length);
    // A virtual list has been extended already, unless one page was asked for.
    const scrolls = mayGrow && (this.list.state.height === undefined || this.request.pages === 1);
    // A scroll does no harm, so it is tried before a control that is only a guess.
    const order: Move[] =
      more?.isGuess && !this.turner.hasLedOn(more) ? ['scroll', 'more', 'next'] : ['more', 'scroll', 'next'];
    return order.filter((move) => (move === 'scroll' ? scrolls : pagination[move]));
  }

  /** Returns the move that brought more. If none did, it notes a proof of the end or a doubt. */
  private async moveOn(batch: Batch): Promise<Move | undefined> {
    const { pagination } = batch;
    const { more, next } = pagination;
    const hasEnough = this.batches.length >= this.request.pages;
    // A total may be an estimate or a cap, as in "of 1,000+", so a control that is surely enabled is still tried.
    const leadsOn = [more, next].some((link) => link && !link.isGuess);
    if (this.stated.isReached(this.records.length) && !leadsOn) {
      this.proofs.push('total_reached');
      return undefined;
    }
    if (hasEnough && (more ?? next)) {
      this.doubts.push({ kind: 'more_pages' });
      return undefined;
    }
    const moves = this.movesFrom(pagination);
    const taken = new Set(this.batches.flatMap(({ source }) => source?.request ?? []));
    // The browser drops a response body when its document goes, so it is read before the page is turned.
    const source = (): Promise<Source | undefined> => sourceOf(this.tab.traffic, batch.rows, taken);
    if (more ?? next) batch.source = await source();
    const scroll = (): Promise<Arrival> => (this.request.pages === 1 ? this.list.tryScroll() : this.list.scroll());
    let outcome: { move?: Move; arrival: Arrival } = { arrival: 'same' };
    for (const move of moves) {
      const arrival =
        move === 'scroll' ? await scroll() : await this.turner.follow(pagination, move, this.batches.length === 1);
      if (arrival === 'changed' && hasEnough) {
        this.doubts.push({ kind: 'more_pages' });
        return undefined;
      }
      if (arrival === 'changed' && move === 'scroll') batch.source ??= await source();
      if (arrival === 'changed') return move;
      if (move !== 'scroll' || arrival !== 'same') outcome = { move, arrival };
      if (arrival !== 'same') break;
    }
    // A "Load more" control may only disappear after a click that brought nothing.
    const isSpent = outcome.move === 'more' && outcome.arrival === 'same' && !(await this.turner.look(this.shown)).more;
    this.endAt(isSpent ? undefined : outcome.move, outcome.arrival);
    return undefined;
  }

  /** Nothing came after the latest batch: notes the proof or the doubt that follows from that. */
  private endAt(move: Move | undefined, arrival: Ending['arrival']): void {
    const link = this.linkOf(move);
    const { proof, doubt } = signsOfEnd(this.batches, { link, arrival, failures: this.list.failures });
    if (proof) this.proofs.push(proof);
    if (doubt) this.doubts.push(doubt);
  }
}

/** A list may leave Previous enabled on its first page, so after a rewind only a stated position counts. */
function isFirstPage(
  { pagination: { range, page, fraction, exists, back }, rows }: Batch,
  wasRewound: boolean,
): boolean {
  if (range ?? page) return (range?.from ?? page) === 1;
  const countsPages =
    exists && fraction?.isPlain && ![1, rows.length].includes(fraction.part) && fraction.whole !== rows.length;
  return !countsPages && (wasRewound || !back);
}

function followsOn(before: Pagination, now: Pagination): boolean {
  if (before.page && now.page) return now.page === before.page + 1;
  return !before.range || !now.range || now.range.from <= before.range.to + 1;
}
