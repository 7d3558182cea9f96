// Follows a list through its pages: by a Next control, page numbers, "Load more", endless scrolling or a virtual grid.
import { hasCode, SidehandError } from '../../contract/errors.js';
import type { Call } from '../../session/call.js';
import type { Wanted } from '../locate/find.js';
import type { ListPage, Pagination } from '../page/observe/paged-list.js';
import type { Tab } from '../tab/tab.js';
import { signsOfEnd, wholenessOf, type Doubt, type Ending, type Proof, type Wholeness } from './list-end.js';
import { StatedLength } from './list-length.js';
import { findShift, haveSameRecords, sourceOf, type Batch, type Source } from './list-shift.js';
import { OpenList, Stopped, TIME_RAN_OUT, type Arrival, type Inputs, type List } from './open-list.js';
import { PageTurner } from './page-turner.js';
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

const isSameList = (one: Pagination, other: Pagination): boolean => one.heading === other.heading;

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
  /** The records of the page that is shown, with all that was added to it. */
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

  /** From the first page on, if all are wanted. */
  async read(): Promise<Records & Wholeness> {
    const { records, stated, doubts, proofs } = this;
    let isUnchanged: boolean | undefined;
    try {
      if ((await this.list.awaitFirst()) === 'failed') doubts.push({ kind: 'request_failed' });
      const startedAt = this.request.pages === Infinity ? await this.turner.rewind() : undefined;
      await this.walk(() => false);
      const [first] = this.batches;
      const wasPassed = !startedAt || this.batches.some(({ rows }) => haveSameRecords(startedAt, rows));
      if (first && (!isFirstPage(first, this.request.pages === Infinity) || (!wasPassed && proofs.length > 0)))
        doubts.push({ kind: this.request.pages === Infinity ? 'not_from_start' : 'more_pages' });
      if ((proofs.length > 0 || stated.isReached(records.length)) && this.batches.length > 1) {
        const shift = await findShift(this.list, this.turner, this.batches);
        if (typeof shift === 'number') doubts.push({ kind: 'shifted', page: shift });
        if (shift !== 'unknown') isUnchanged = shift === 'none';
      }
    } catch (error) {
      const isLate = hasCode(error, 'operation_timeout') && records.length > 0;
      if (!(error instanceof Stopped) && !isLate) throw error;
      const cause = isLate ? TIME_RAN_OUT : (error as Error).message;
      doubts.push(
        proofs.length > 0 || stated.isReached(records.length)
          ? { kind: 'unchecked' }
          : { kind: 'stopped', page: Math.max(1, this.batches.length), cause },
      );
    }
    const { dropped, ...read } = records.finish({ total: stated.total, isUnchanged });
    const count = read.rows.length;
    if (stated.isReached(count)) proofs.push('total_reached');
    else if (dropped > 0) doubts.push({ kind: 'repeats', count: dropped });
    const isAtEnd = !doubts.some(({ kind }) => kind === 'more_pages' || kind === 'stopped');
    const ofLength = stated.doubts(count, isAtEnd);
    // Whoever asks for one page is told of the rest, and has what they asked for.
    const asked = (doubt: Doubt): Doubt =>
      this.request.pages === 1 && ['short', 'states_more', 'unexplained'].includes(doubt.kind)
        ? { kind: 'more_pages' }
        : doubt;
    return { ...read, ...wholenessOf(proofs, [...doubts, ...ofLength].map(asked)) };
  }

  /** Goes on from this page until one shows the record. `indexIn` finds it among the rows of a page. */
  async seek(indexIn: (shown: Records) => number): Promise<boolean> {
    let found: number | undefined;
    let headers: string[][] = [];
    const isFound = (page: ListPage): boolean => {
      const own = new RecordSet(this.hasColumns);
      headers = page.isAddition ? headers : page.headers;
      own.add({ ...page, headers }, false);
      const shown = own.finish();
      const index = indexIn(shown);
      if (index >= 0) found = (index + 0.5) / shown.rows.length;
      return index >= 0;
    };
    try {
      await this.list.awaitFirst();
      await this.walk(isFound);
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
      this.doubts.push({ kind: 'stopped', page: Math.max(1, this.batches.length), cause: error.message });
    }
    const share = found;
    if (share !== undefined) return this.list.run((page, handle) => page.scrollListTo(handle, share)).then(() => true);
    const { missing } = wholenessOf(this.proofs, this.doubts);
    if (missing) throw new SidehandError('target_not_found', `The record was not found. ${missing}`, 'Try again.');
    return false;
  }

  private async walk(isEnough: (page: ListPage) => boolean): Promise<void> {
    for (let move: Move | undefined; ;) {
      // A virtual list that also loads on is brought to its full length first, and then read once.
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

  /** Undefined if the page is no new one of this list. */
  private async take(page: ListPage, move: Move | undefined): Promise<Batch | undefined> {
    const before = this.batches.at(-1);
    const { fingerprint } = this.list.state;
    const seen = this.batches.findIndex((batch) => batch.fingerprint === fingerprint);
    if (before && seen >= 0) return void this.endAt(move, seen === this.batches.length - 2 ? 'went_back' : 'same');
    this.shown = page.records.length + (page.isAddition ? this.shown : 0);
    const link = move && move !== 'scroll' ? before?.pagination[move] : undefined;
    if (link) this.turner.noteLedOn(link, move === 'next');
    const pagination = await this.turner.look(this.shown);
    if (
      before &&
      link?.isGuess &&
      !isSameList(before.pagination, pagination) &&
      !pagination.range &&
      !pagination.fraction
    )
      return void this.doubts.push({ kind: 'unexplained', name: link.name });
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

  /** Returns the move that brought more. If none did, it has noted what that proves. */
  private async moveOn(batch: Batch): Promise<Move | undefined> {
    const { pagination } = batch;
    const { more, next, exists, range } = pagination;
    // A total may be an estimate or a cap, as in "of 1,000+", so a control that is surely live is still tried.
    const leadsOn = [more, next].some((link) => link && !link.isGuess);
    if (this.stated.isReached(this.records.length) && !leadsOn) return void this.proofs.push('total_reached');
    if (this.batches.length >= this.request.pages && (more ?? next))
      return void this.doubts.push({ kind: 'more_pages' });
    const isPartDrawn = range !== undefined && range.to - range.from + 1 > this.shown;
    const mayGrow = !exists || isPartDrawn || more?.isGuess === true;
    const scrolls =
      mayGrow &&
      !this.stated.isReached(this.records.length) &&
      this.request.pages > 1 &&
      this.list.state.height === undefined;
    // A scroll does no harm, so it comes before a guess.
    const order: Move[] =
      more?.isGuess && !this.turner.hasLedOn(more) ? ['scroll', 'more', 'next'] : ['more', 'scroll', 'next'];
    const moves = order.filter((move) => (move === 'scroll' ? scrolls : pagination[move]));
    const taken = new Set(this.batches.flatMap(({ source }) => source?.request ?? []));
    // The browser drops an answer with its document.
    const source = (): Promise<Source | undefined> => sourceOf(this.tab.traffic, batch.rows, taken);
    if (more ?? next) batch.source = await source();
    let outcome: { move?: Move; arrival: Arrival } = { arrival: 'same' };
    for (const move of moves) {
      const arrival =
        move === 'scroll'
          ? await this.list.scroll()
          : await this.turner.follow(pagination, move, this.batches.length === 1);
      if (arrival === 'changed' && this.batches.length >= this.request.pages)
        return void this.doubts.push({ kind: 'more_pages' });
      if (arrival === 'changed' && move === 'scroll') batch.source ??= await source();
      if (arrival === 'changed') return move;
      if (move !== 'scroll' || arrival !== 'same') outcome = { move, arrival };
      if (arrival !== 'same') break;
    }
    // A control that had nothing more to bring may say so only now.
    const isSpent = outcome.move === 'more' && outcome.arrival === 'same' && !(await this.turner.look(this.shown)).more;
    this.endAt(isSpent ? undefined : outcome.move, outcome.arrival);
    return undefined;
  }

  /** Notes what it proves that nothing came after the latest batch. */
  private endAt(move: Move | undefined, arrival: Ending['arrival']): void {
    const link = move && move !== 'scroll' ? this.batches.at(-1)?.pagination[move] : undefined;
    const { proof, doubt } = signsOfEnd(this.batches, { link, arrival, failures: this.list.failures });
    if (proof) this.proofs.push(proof);
    if (doubt) this.doubts.push(doubt);
  }
}

/** A list may leave Previous on at its start, so after a rewind only a stated place counts. */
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
