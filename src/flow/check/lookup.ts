// Looks rows up on the site, as one check says.
import type { InlineImage } from '../../contract/result.js';
import { LIMITS } from '../../contract/limits.js';
import type { Description } from '../../contract/names.js';
import { quote } from '../../contract/text.js';
import { hasWord } from '../../language/words.js';
import { isAbsence } from '../../library/operation.js';
import type { Tab } from '../../library/tab.js';
import { explained } from '../steps/explain.js';
import { awaitFinished, outageOf, requireServed, Unserved } from '../steps/finished-page.js';
import type { Check, Flow, Step } from '../file/flow.js';
import type { Scope } from '../rows/scope.js';
import { RunStop } from '../sign-in/sign-ins.js';
import { withRowValues } from '../steps/targets.js';
import { literal } from '../file/template.js';
import { columnOf, Comparer } from './compare.js';
import type { Expected } from './expected.js';
import { findingOf, keyText, readsFrom, type Finding, type Listing, type Tally } from './listing.js';
import { isRecordPage, waysIn, type Way } from './opening.js';
import { compareRecord, readListing, tableWith, unreadable } from './pages.js';
import { namesIn, onlyCreates } from './shape.js';

/** A signed-in browser, for as long as a look takes. */
export interface Visitor {
  /** Loads a URL afresh, takes the steps that lead on from there, and gives `read` the tab. */
  visit<T>(url: string, steps: Step[], scope: Scope, read: (tab: Tab, mark: number) => Promise<T>): Promise<T>;
  picture(): Promise<InlineImage | undefined>;
}

export interface Sought {
  scope: Scope;
  expected: Expected;
  tally: Tally;
}

interface Search extends Sought {
  /** The ways that have opened another page than the record's, each with the site's refusal if there was one. */
  astray: Map<string, string>;
}

/** Never a verdict: the row's next way is tried. */
const OTHER_PAGE: Finding = { result: 'unreadable' };
/** The row is on the page by then, so what opens it need not be waited for. */
const APPEAR_MS = 1_000;
const NO_LINK = 'The list has no link that opens the record.';
const GONE = new Set([404, 410]);
/** A search may be a POST, but never one of these. */
const CHANGING_METHODS = new Set(['PUT', 'PATCH', 'DELETE']);

/** A page that could not be read says nothing of the record. */
export function failedLook(error: unknown): Finding {
  if (error instanceof RunStop) throw error;
  return {
    result: 'unreadable',
    message: `It could not be read back. ${explained(error).trim()}`,
    outage: outageOf(error),
    isLasting: isAbsence(error),
  };
}

export class Lookup {
  private readonly comparer = new Comparer();
  private readonly onlyCreates: boolean;
  private readonly timeoutMs: number;
  /** The rows on each page of a shared list. With `pageUrls`, it saves `open` from paging through it for each row. */
  private pageSize: number | undefined;
  private measured: Listing | undefined;
  private readonly pageUrls = new Map<number, string>();
  /** The ways that have led earlier rows astray, which are tried last. */
  private readonly misleading = new Set<string>();

  /** `needsLink`: the flow does not say how a record opens, so a click on a mere cell may leave the list in view. */
  constructor(
    flow: Flow,
    private readonly check: Check,
    private readonly needsLink = false,
  ) {
    this.onlyCreates = onlyCreates(flow);
    this.timeoutMs = flow.timeoutMs ?? LIMITS.callMs;
  }

  /** Reads the list, which may serve other rows than this one too. */
  list(visitor: Visitor, sought: Sought): Promise<Listing> {
    return this.visit(visitor, sought, (tab, mark) => this.listIn(tab, mark, sought));
  }

  /** A list that is `given` is not read again. */
  async find(visitor: Visitor, sought: Sought, given?: Listing): Promise<Finding> {
    const search: Search = { ...sought, astray: new Map() };
    let finding = OTHER_PAGE;
    while (finding === OTHER_PAGE) finding = await this.attempt(visitor, search, given);
    return finding;
  }

  private async attempt(visitor: Visitor, sought: Search, given?: Listing): Promise<Finding> {
    let listing = given;
    const { find, open } = this.check;
    try {
      if (!find) return await this.visit(visitor, sought, (tab) => this.recordIn(tab, sought));
      if (listing && !open) return listing.judge(sought.expected, sought.tally, this.onlyCreates);
      const counted = listing?.count(sought.expected, listing.rowsOf(sought.expected.find), sought.tally);
      if (counted) return counted;
      const shortcut = given && (await this.fromKnownPage(visitor, sought, given));
      if (shortcut) return shortcut;
      const finding = await this.visit(visitor, sought, async (tab, mark) => {
        listing = given ?? (await this.listIn(tab, mark, sought));
        if (given) await this.notePageSize(tab, given, sought);
        return open
          ? this.opened(tab, mark, listing, sought)
          : listing.judge(sought.expected, sought.tally, this.onlyCreates);
      });
      // Reading the list has left the page that has the record.
      const again = (tab: Tab, mark: number): ReturnType<Lookup['opened']> =>
        this.opened(tab, mark, listing as Listing, sought);
      const opened = finding ?? (await this.visit(visitor, sought, again));
      return opened ?? failedLook(unreadable(`The list no longer shows ${keyText(sought.expected)}.`));
    } catch (error) {
      if (find || !(error instanceof Unserved) || !GONE.has(error.httpStatus ?? 0)) return failedLook(error);
      return { result: 'missing', message: `The site has no page for it: ${error.message}` };
    }
  }

  /** For a dry run, which makes no record: throws if the list lacks what the check names. */
  rehearse(visitor: Visitor, sought: Sought): Promise<void> {
    const [open] = [this.check.open].flat();
    return this.visit(visitor, sought, async (tab, mark) => {
      const listing = await this.listIn(tab, mark, sought);
      const { columns, rows } = listing.content;
      const lacking = sought.expected.fields.filter(
        ({ name, mayBeHidden }) => !mayBeHidden && columnOf(columns, name) < 0,
      );
      if (rows.length === 0) return;
      if (!open && lacking.length > 0)
        throw unreadable(`The list has no column ${lacking.map(({ name }) => quote(name)).join(' or ')}.`);
      if (typeof open === 'object' && namesIn(open).length === 0)
        await tab.find({ ...open, nth: 'first' }, { appearMs: APPEAR_MS });
    });
  }

  /** Which page of one list has the record, counted from 0. */
  private pageOf(listing: Listing, { expected }: Sought): number {
    const [row = []] = listing.rowsOf(expected.find).rows;
    return this.pageSize ? Math.floor(listing.content.rows.indexOf(row) / this.pageSize) : 0;
  }

  /** The tab is on the list's first page. */
  private async notePageSize(tab: Tab, listing: Listing, { expected }: Sought): Promise<void> {
    if (this.pageSize !== undefined || this.measured === listing) return;
    this.measured = listing;
    const first = await readListing(tab, { ...this.check, pages: 1 }, expected, this.comparer);
    if (first?.content.isEnough) this.pageSize = first.content.rows.length;
  }

  /** Starts at the record's page of the list, or the nearest before it, where an earlier row has shown its address. */
  private async fromKnownPage(visitor: Visitor, sought: Search, listing: Listing): Promise<Finding | undefined> {
    const page = this.pageOf(listing, sought);
    const nearest = Math.max(0, ...[...this.pageUrls.keys()].filter((known) => known <= page));
    const url = nearest > 0 ? this.pageUrls.get(nearest) : undefined;
    if (url === undefined) return undefined;
    const read = (tab: Tab, mark: number): ReturnType<Lookup['opened']> => this.opened(tab, mark, listing, sought);
    const finding = await this.visit(visitor, sought, read, { url: literal(url), steps: [] }).catch(failedLook);
    if (finding === OTHER_PAGE || (finding && finding.result !== 'unreadable')) return finding;
    this.pageUrls.delete(nearest);
    return undefined;
  }

  private visit<T>(
    visitor: Visitor,
    { scope }: Sought,
    read: (tab: Tab, mark: number) => Promise<T>,
    { url, steps }: Pick<Check, 'url' | 'steps'> = this.check,
  ): Promise<T> {
    return visitor.visit(url, steps, scope, async (tab, mark) => {
      await awaitFinished(tab, this.timeoutMs, 'quiet');
      const result = await read(tab, mark);
      const { writes } = await tab.tools.call('browser_writes', { since: mark });
      const write = writes.find(({ method, cause }) => CHANGING_METHODS.has(method) && cause === 'action');
      if (!write) return result;
      const message = `The check at line ${this.check.line} sent ${write.method} ${write.url}, and a check must only look.`;
      throw new RunStop(message, 'Correct its steps.');
    });
  }

  private async listIn(tab: Tab, mark: number, { expected }: Sought): Promise<Listing> {
    const listing = await readListing(tab, this.check, expected, this.comparer);
    if (!listing) await requireServed(tab, mark);
    if (!listing) throw unreadable(`The page has no list with a column ${quote(expected.find[0]?.name ?? '')}.`);
    // A list whose rows were refused looks like an empty one, or like the one before the search.
    await requireServed(tab, mark).catch((error: unknown) => {
      if (!(error instanceof Unserved) || listing.content.rows.length === 0) throw error;
      listing.content.missing ??= error.message;
    });
    return listing;
  }

  private async recordIn(tab: Tab, { expected }: Sought): Promise<Finding> {
    if (!this.check.find && expected.fields.length + expected.lines.length === 0)
      return findingOf({ differences: [], doubts: ['The row filled no field. Give the check a compare or a find.'] });
    const comparison = await compareRecord(tab, expected, this.comparer, this.onlyCreates);
    const finding = findingOf(comparison);
    if (finding.result !== 'matches') await requireServed(tab);
    if (comparison.isBlank && !this.check.find && hasWord('noResults', await tab.text()))
      return { result: 'missing', message: 'The site says that it has no such record.' };
    const labels = expected.unread.map(([, label]) => label);
    if (finding.result !== 'matches' || labels.length === 0) return finding;
    const { fields = [] } = await tab.tools.call('browser_read', { fields: labels });
    return { ...finding, read: readsFrom(expected.unread, (label) => fields[labels.indexOf(label)]?.value) };
  }

  /** Undefined if the record is not on this page of the list, nor on a later one. */
  private async opened(tab: Tab, mark: number, listing: Listing, sought: Search): Promise<Finding | undefined> {
    const { expected, scope, astray } = sought;
    const found = listing.rowsOf(expected.find);
    const counted = listing.count(expected, found, sought.tally);
    if (counted) return counted;
    if (found.rows.length > 1 || (this.onlyCreates && sought.tally.found > 1)) {
      const doubt = `Several rows have ${keyText(expected)}. Add a column to find that tells them apart.`;
      return findingOf({ differences: [], doubts: [doubt] });
    }
    const { columns } = listing.content;
    const [row = []] = found.rows;
    const keys = expected.find.map(({ name }) => columnOf(columns, name));
    const cells = keys.map((at) => ({ column: columns[at] ?? '', text: row[at] ?? '' }));
    const seek = { cells, scope: tableWith(expected.find[0]?.name ?? ''), next: this.check.next };
    const { shown, url } = await tab.tools.call('browser_find_record', { ...seek, timeout_ms: LIMITS.maxCallMs });
    if (!shown) return undefined;
    if (this.pageSize) this.pageUrls.set(this.pageOf(listing, sought), url);

    const within = Object.fromEntries(expected.find.map(({ name }, index) => [name, cells[index]?.text ?? '']));
    const [open, ...further] = [this.check.open].flat() as [Description | boolean, ...Description[]];
    // What the list shows counts too, where the record's page lacks it.
    const inList = listing.cellsOf(row);
    const fields = expected.fields.map((field) => {
      const shown = inList(field.name);
      const isSeen = typeof shown !== 'string' && this.comparer.shows(field, shown.value);
      return isSeen ? { ...field, mayBeHidden: true, isCovered: true } : field;
    });
    const fromList = this.comparer.fields(fields, ({ name }) => inList(name));
    const hasLines = expected.lines.length > 0;
    // With no `open` in the flow, the page is only asked for what the list does not show.
    const wanted = this.needsLink ? fields.filter(({ isCovered }) => !isCovered) : fields;
    if (this.needsLink && wanted.length === 0 && !hasLines) return { result: 'matches' };
    const ways =
      typeof open === 'object'
        ? [{ id: 'open', target: { within, ...withRowValues(open, scope) }, isLikely: true }]
        : waysIn(tab, { columns, cells: row, within }, expected, !this.needsLink);
    const way = await this.nextWay(ways, astray);
    if (!way && astray.size === 0) {
      if (fromList.doubts.length > 0 || hasLines) fromList.doubts.push(NO_LINK);
      return findingOf(fromList);
    }
    if (!way) {
      const finding = findingOf(fromList);
      if (finding.result === 'matches' && !hasLines && fields.every(({ isCovered }) => isCovered)) return finding;
      const doubts = [`No page that its row opens shows ${keyText(expected)}.`, ...astray.values()].filter(Boolean);
      return findingOf({ differences: [], doubts, isBlank: true });
    }

    const { changes } = await tab.click(way.target, { timeoutMs: this.timeoutMs, appearMs: APPEAR_MS });
    const record = changes?.tabs_opened?.length ? await tab.other('opened') : tab;
    await awaitFinished(record, this.timeoutMs, 'quiet');
    let isRecord = await isRecordPage(record, expected, way, this.comparer);
    for (const one of further) {
      await record.click(withRowValues(one, scope), { timeoutMs: this.timeoutMs });
      await awaitFinished(record, this.timeoutMs, 'quiet');
      isRecord ||= await isRecordPage(record, expected, way, this.comparer);
    }
    if (!isRecord) {
      astray.set(way.id, await whyUnserved(record));
      return OTHER_PAGE;
    }
    for (const id of astray.keys()) this.misleading.add(id);
    this.misleading.delete(way.id);
    const finding = await this.recordIn(record, { ...sought, expected: { ...expected, fields: wanted } });
    return { ...finding, read: { ...listing.readsIn(row, expected), ...finding.read } };
  }

  private async nextWay(ways: AsyncIterable<Way> | Way[], astray: Search['astray']): Promise<Way | undefined> {
    let lastResort: Way | undefined;
    for await (const way of ways) {
      if (astray.has(way.id)) continue;
      if (!this.misleading.has(way.id)) return way;
      lastResort ??= way;
    }
    return lastResort;
  }
}

/** Empty if the page was served. Throws if the site is down, as no other page would open either. */
function whyUnserved(tab: Tab): Promise<string> {
  return requireServed(tab).then(
    () => '',
    (error: unknown) => {
      if (!(error instanceof Unserved) || outageOf(error)) throw error;
      return error.message;
    },
  );
}
