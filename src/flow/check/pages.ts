// Reads a check's list, or a record's page, from the tab that shows it.
import { hasCode, SidehandError } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { containsName } from '../../contract/names.js';
import { cut, quote } from '../../contract/text.js';
import { usableLanguage } from '../../language/locale.js';
import { anyOf, hasWord } from '../../language/words.js';
import type { Tab } from '../../library/tab.js';
import type { ToolArguments } from '../../tools/registry.js';
import { glance } from '../steps/conditions.js';
import type { Check } from '../file/flow.js';
import { columnOf, joined, type Comparer, type Comparison, type Shown } from './compare.js';
import { textOf, type Expected, type Wanted } from './expected.js';
import { Listing, type ListContent } from './listing.js';

/** A table's own headers may stand below a title or a row of groups. */
const HEADER_ROWS = 4;
/** Such as "0 customers" or "(0/0)". */
const COUNT_OF_NONE = new RegExp(String.raw`(?:^|[\s(（]|${anyOf('outOf')})0(?: ?\p{L}|/0|[)）])`, 'mu');

export const unreadable = (message: string): SidehandError => new SidehandError('expectation_failed', message, '');

/** Waits 1 ms by default, as the tool treats 0 as no value. */
export const tableWith = (header: string, waitMs = 1): ToolArguments<'browser_read'>['scope'] => ({
  name: header,
  purpose: 'table',
  wait_ms: waitMs,
});

function unlessOtherTable(error: unknown): undefined {
  if (hasCode(error, 'target_ambiguous', 'expectation_failed')) return undefined;
  throw error;
}

/** The list with these columns, or undefined if the page has none. */
async function readColumns(
  tab: Tab,
  names: string[],
  args: ToolArguments<'browser_read'>,
  comparer: Comparer,
): Promise<ListContent | undefined> {
  let part;
  try {
    part = await tab.tools.call('browser_read', { ...args, timeout_ms: LIMITS.maxCallMs });
  } catch (error) {
    if (hasCode(error, 'target_not_found') && error.detail?.argument !== 'next') return undefined;
    throw error;
  }
  const { columns, missing, language, more_pages: isEnough } = part;
  comparer.language = language && usableLanguage(language);
  const parts = [columns ? [columns] : [], part.rows ?? []];
  while (part.continuation) {
    part = await tab.tools.call('browser_read', { continuation: part.continuation });
    parts.push(part.rows ?? []);
  }
  const rows = parts.flat();
  const top = rows.slice(0, HEADER_ROWS).findLastIndex((row) => names.every((name) => columnOf(row, name) >= 0));
  if (top >= 0) return { columns: rows[top] ?? [], rows: rows.slice(top + 1), missing, isEnough };
  if (!args.scope) return undefined;
  const lacking = names.filter((name) => columnOf(rows[0] ?? [], name) < 0).map(quote);
  throw unreadable(
    `The list has no column ${lacking.join(' or ')}, only ${cut((rows[0] ?? []).map(quote).join(', '), 300)}.`,
  );
}

/** Many sites draw no table for an empty list. Any other page without one, such as an error's, proves nothing. */
async function isEmptyList(tab: Tab, find: Wanted[]): Promise<boolean> {
  const sought = find.map(textOf).filter(Boolean);
  const text = await tab.text();
  const { refs = [] } = await tab.tools.call('get_browser_state', {});
  if (refs.some(({ states }) => states.input_type === 'password')) return false;
  const lines = text.split('\n');
  // If some table has the value, the list is there, and only its header was not recognized.
  if (lines.some((line) => line.includes('\t') && sought.some((one) => containsName(line, one)))) return false;
  if (hasWord('noResults', text)) return true;
  const wasSearched = refs.some(({ value }) => sought.includes(value ?? ''));
  return (wasSearched || COUNT_OF_NONE.test(text)) && !sought.some((one) => containsName(text, one));
}

export async function readListing(
  tab: Tab,
  { pages = 'all', next }: Check,
  { find, fields }: Expected,
  comparer: Comparer,
): Promise<Listing | undefined> {
  const names = find.map(({ name }) => name);
  const read = (header = ''): ReturnType<typeof readColumns> =>
    readColumns(tab, names, { scope: tableWith(header), pages, next }, comparer);
  const table = await read(names[0]).catch(async (error: unknown) => {
    if (!hasCode(error, 'target_ambiguous')) throw error;
    // The list is the one of those tables that also has a column to compare.
    for (const { name } of [...find.slice(1), ...fields]) {
      const own = await read(name).catch(unlessOtherTable);
      if (own) return own;
    }
    throw error;
  });
  if (table) return new Listing(table, comparer);
  const cards = await readColumns(tab, names, { format: 'records', pages: 1 }, comparer);
  const all =
    cards && pages !== 1 ? await readColumns(tab, names, { format: 'records', pages, next }, comparer) : cards;
  if (all) return new Listing(all, comparer);
  return (await isEmptyList(tab, find)) ? new Listing({ columns: names, rows: [] }, comparer) : undefined;
}

/** A record's name or title often stands over its page, with no label. */
async function isHeading(tab: Tab, field: Wanted): Promise<boolean> {
  const name = textOf(field);
  return /\p{L}/u.test(name) && (await glance(tab, [{ role: 'heading', name }])) === true;
}

async function compareFields(tab: Tab, fields: Wanted[], comparer: Comparer): Promise<Comparison> {
  const shown = new Map<Wanted, Shown | string>();
  for (const within of new Set(fields.map((field) => field.within))) {
    const own = fields.filter((field) => field.within === within);
    const read = (scope?: string): ReturnType<typeof tab.tools.call<'browser_read'>> =>
      tab.tools.call('browser_read', {
        fields: own.map(({ name }) => name),
        scope: scope === undefined ? undefined : { name: scope, purpose: 'container', wait_ms: 1 },
      });
    // The dialog or the form that was filled may not be on the record's page.
    const { fields: values = [], language } = await read(within).catch((error: unknown) => {
      if (within === undefined || !hasCode(error, 'target_not_found')) throw error;
      return read();
    });
    comparer.language = language && usableLanguage(language);
    for (const [index, field] of own.entries()) {
      const { value, candidates, ...more } = values[index] ?? {};
      const lack = candidates
        ? `Several values go by ${quote(field.name)}.`
        : `The page shows no ${quote(field.name)}.`;
      // Many pages leave out a field that is empty.
      const isLeftOut = !candidates && textOf(field) === '';
      if (value !== undefined) shown.set(field, { ...more, value });
      else if (isLeftOut || (!candidates && !field.mayBeHidden && (await isHeading(tab, field))))
        shown.set(field, { value: textOf(field) });
      else shown.set(field, lack);
    }
  }
  const comparison = comparer.fields(fields, (field) => shown.get(field) ?? '');
  const isShown = (field: Wanted): boolean => typeof shown.get(field) !== 'string';
  const telling = fields.filter((field) => textOf(field) !== '');
  if (telling.length === 0 || telling.some(isShown) || comparison.differences.length > 0) return comparison;
  return {
    differences: [],
    doubts: [`The page shows no ${telling.map(({ name }) => quote(name)).join(', ')}.`],
    isBlank: true,
  };
}

/** In a table, or in the repeated fields of a form. */
async function compareLines(tab: Tab, lines: Wanted[][], comparer: Comparer, isWhole: boolean): Promise<Comparison> {
  const names = [...new Set(lines.flat().map(({ name }) => name))];
  const form = await tab.tools.call('browser_find_lines', { columns: names });
  const entries = new Map((form.found ?? []).map((entry) => [entry.ref, entry]));
  const inForm = form.lines.map(({ refs }) => (name: string): Shown => {
    const { value, states = {} } = entries.get(refs[names.indexOf(name)] ?? '') ?? {};
    return { value: String(value ?? states.checked ?? ''), input_type: states.input_type as string | undefined };
  });
  const isFilled = form.lines.some(({ free }) => !free);
  for (const header of isFilled ? [] : names) {
    const args = { scope: tableWith(header), format: 'table', pages: 'all' } as const;
    const table = await readColumns(tab, names, args, comparer).catch(unlessOtherTable);
    if (!table) continue;
    if (table.missing) throw unreadable(`Its lines were not read to their end. ${table.missing}`);
    const listing = new Listing(table, comparer);
    const rows = table.rows.map((row) => listing.cellsOf(row));
    return comparer.lines(lines, rows, isWhole);
  }
  if (inForm.length > 0) return comparer.lines(lines, inForm, isWhole);
  // A single line can also be read by its labels, as on a tab that is not selected.
  if (lines.length === 1) return compareFields(tab, lines.flat(), comparer);
  const doubt = `The page shows no lines with ${names.map(quote).join(', ')}. Name their columns with the check's lines.`;
  return { differences: [], doubts: [doubt] };
}

/** `isWhole`: the record should have no lines but the row's. */
export async function compareRecord(
  tab: Tab,
  { fields, lines }: Expected,
  comparer: Comparer,
  isWhole: boolean,
): Promise<Comparison> {
  const parts = [await compareFields(tab, fields, comparer)];
  if (lines.length > 0) parts.push(await compareLines(tab, lines, comparer, isWhole));
  return { ...joined(parts), isBlank: parts[0]?.isBlank };
}
