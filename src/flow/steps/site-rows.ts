// Rows that come from a list on the site.
import { distinctHeaders } from '../../browser/files/sheets.js';
import { hasCode, SidehandError } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import type { Cells, Description, Purpose } from '../../contract/names.js';
import { unredacted } from '../../contract/redacted.js';
import { Operation } from '../../library/operation.js';
import type { Tab } from '../../library/tab.js';
import { columnKey, type Flow, type SiteRows, type Step } from '../file/flow.js';
import { identityOf } from '../rows/jobs.js';
import { requireNoOtherPages } from './first-page.js';
import type { InRow } from './performer.js';
import { requireColumns, wantedBy } from '../rows/read.js';
import { TableBuilder, type Table } from '../../documents/sheets/table.js';
import type { Job } from '../journal/run-state.js';
import type { Scope } from '../rows/scope.js';
import { targetsOf, withRowValues } from './targets.js';
import { literal, solePlaceholder } from '../file/template.js';
import { allSteps } from '../file/tree.js';

/** These leave the list as the next row needs it. */
const LEAVE_THE_PAGE_ALONE: Step['action'][] = [
  'download',
  'read',
  'copy',
  'expect',
  'if',
  'each',
  'pdf',
  'screenshot',
];

/** Undefined if the list is empty, and so shows no columns. */
export async function readSiteRows(tab: Tab, flow: Flow, { table, pages, next }: SiteRows): Promise<Table | undefined> {
  const wait = { appearMs: flow.timeoutMs ?? LIMITS.callMs, timeoutMs: LIMITS.maxCallMs };
  const list = await tab.records(table, { pages, next, ...wait }).catch((error: unknown) => {
    // No table has come in all that time, and the page says that the list is empty.
    if (!hasCode(error, 'target_not_found') || error.detail?.is_empty !== true) throw error;
  });
  if (!list) return undefined;
  const { columns, rows, complete } = list;
  requireNoOtherPages({ pages, next }, complete);
  const builder = new TableBuilder({ line: 1, cells: distinctHeaders(columns) }, wantedBy(flow));
  for (const [index, cells] of rows.entries()) builder.add({ line: index + 2, cells });
  const read = builder.finish('unsure');
  requireColumns(flow, read, 'the list');
  return read;
}

/** Brings one worker's tab to the page that lists a row. The list may have changed since it was read. */
export class ListCursor {
  /** Where the last row was found. The next is usually there too, or just after. */
  private last: { tab: Tab; url: string } | undefined;
  private isUntouched = false;
  /** A row that was shown has also been found by its cells, as a step's `within` looks for it. */
  findsByCells = false;

  constructor(
    private readonly flow: Flow,
    private readonly list: SiteRows,
  ) {}

  /** The tab has just been used to read the list, and has not left its page. */
  startIn(tab: Tab, url: string): void {
    this.last = { tab, url };
    this.leave(true);
  }

  /** `open` loads a URL, in a new browser if need be. `tab` is the worker's, if it has one. */
  async show(
    { row }: Job,
    table: Table,
    url: string,
    tab: Tab | undefined,
    open: (url: string) => Promise<Tab>,
  ): Promise<Tab> {
    const known = identityOf(this.flow, table).columns;
    const cells = table.columns
      .map((column, index) => ({ column, text: row.cells[index] ?? '' }))
      .filter(({ column }) => known.includes(columnKey(column)));
    for (const { text } of cells) unredacted(text);
    const seekIn = async (from: Tab): Promise<Tab | undefined> => {
      const { table: target, next } = this.list;
      const scope = { ...target, purpose: 'table', wait_ms: this.flow.timeoutMs ?? LIMITS.callMs } as const;
      const found = await from.tools.call('browser_find_record', { cells, scope, next, timeout_ms: LIMITS.maxCallMs });
      this.last = found.shown ? { tab: from, url: found.url } : undefined;
      return found.shown ? from : undefined;
    };
    const shortcut = async (): Promise<Tab | undefined> => {
      const { last } = this;
      if (last && last.tab === tab && this.isUntouched) return seekIn(tab);
      return last && last.url !== url && !this.list.steps ? seekIn(await open(last.url)) : undefined;
    };
    const shown =
      (await shortcut().catch((error: unknown) => {
        if (hasCode(error, 'policy_denied')) throw error;
      })) ?? (await seekIn(await open(url)));
    this.isUntouched = false;
    if (shown) return shown;
    throw new SidehandError('target_not_found', 'The list no longer has this row.', 'Look for it on the site.');
  }

  /** The row has ended, well or not. */
  leave(isWell: boolean): void {
    this.isUntouched = isWell && allSteps(this.flow.steps).every(({ action }) => LEAVE_THE_PAGE_ALONE.includes(action));
  }
}

/** The row of the list that a job came from. Another row may have its text too, in another column or even the same. */
export class ListedRow {
  private readonly key: string[];
  /** The address at which the row was last seen in its list. */
  private seenAt: { url?: string } | undefined;
  private stepsTaken = 0;

  constructor(
    flow: Flow,
    private readonly table: Table,
    private readonly scope: Scope,
    private readonly cursor: ListCursor,
  ) {
    this.key = flow.key ?? [];
  }

  /** Undefined where the step names no row, or the page is not the list. */
  async holder(step: Step, tab: Tab): Promise<InRow | undefined> {
    const isFirst = this.stepsTaken++ === 0;
    const written = step.action === 'if' ? step.argument.flatMap((one) => [one, ...(one.any ?? [])]) : targetsOf(step);
    const within = [...written, step].map((one) => one.within).find((one) => this.cellsFor(one));
    const cells = this.cellsFor(within);
    if (!cells) return undefined;
    const isThere = async (wanted: Description, purpose: Purpose): Promise<boolean> => {
      try {
        return (await new Operation(tab.tools, {}).locateNow(withRowValues(wanted, this.scope), purpose)) !== undefined;
      } catch (error) {
        if (hasCode(error, 'target_ambiguous')) return true;
        throw error;
      }
    };
    // An earlier step may have opened a dialog or a section that goes by the row's name.
    if (!isFirst && (await isThere({ name: within as string }, 'container'))) return undefined;
    const { url } = tab.tools.navigation ?? {};
    const isKnown = (isFirst && this.cursor.findsByCells) || (this.seenAt !== undefined && this.seenAt.url === url);
    if (!isKnown && !(await isThere({ within: cells }, 'record'))) return undefined;
    this.cursor.findsByCells ||= isFirst;
    this.seenAt = { url };
    return (one) => ({ ...one, within: this.cellsFor(one.within) ?? one.within });
  }

  /** For a `within` that is one of the list's columns: that column and the key, as templates by header. */
  private cellsFor(within: Description['within']): Cells | undefined {
    const { name, format } = (typeof within === 'string' && solePlaceholder(within)) || {};
    const headerOf = (column: string): string | undefined =>
      this.table.columns.find((header) => columnKey(header) === columnKey(column));
    if (name === undefined || format !== undefined || headerOf(name) === undefined) return undefined;
    const named = [name, ...this.key.filter((column) => !this.scope.isBlank(`{{${column}}}`))];
    return Object.fromEntries(named.map((column) => [literal(headerOf(column) ?? column), `{{${column}}}`]));
  }
}
