// A list as it was read from the site, and what it says of a row.
import { redactedIn } from '../../contract/redacted.js';
import { foldSpace, quote } from '../../contract/text.js';
import { counted } from '../../recordings/report.js';
import type { CheckEvidence, Outage } from '../commit/verdict.js';
import { columnOf, joined, type Comparer, type Comparison, type Shown } from './compare.js';
import { textOf, type Expected, type Wanted } from './expected.js';

export interface Finding extends Pick<CheckEvidence, 'result' | 'message'> {
  /** With `missing`: a list was read to its end, and had nothing like the row. */
  isAbsent?: boolean;
  /** With `unreadable`: looking again would show the same. */
  isLasting?: boolean;
  /** With `unreadable`: the site was down. */
  outage?: Outage;
  /** With `unreadable`: the record is there, and matches as far as it could be compared. */
  isFound?: boolean;
  /** With `matches`: the fields that the row set and that were not compared. */
  uncompared?: string[];
  /** With `matches`: what the record shows of the values that the row was stopped from reading. */
  read?: Record<string, string>;
}

/** How many records a row should find. */
export interface Tally {
  /** The rows that have been entered with its `find` values, itself included. */
  found: number;
  /** Those of them that have all of its values. */
  equal: number;
}

export interface ListContent {
  columns: string[];
  rows: string[][];
  /** Why these are not all of its rows. */
  missing?: string;
  /** The check asks for no more pages than these. */
  isEnough?: boolean;
}

export function findingOf({ differences, doubts, uncompared, isBlank }: Comparison): Finding {
  if (differences.length > 0) return { result: 'differs', message: differences.join(' ') };
  if (doubts.length === 0) return { result: 'matches', uncompared };
  return {
    result: 'unreadable',
    message: `It could not be compared. ${[...new Set(doubts)].join(' ')}`,
    isLasting: !isBlank,
  };
}

/** The values that the record shows for `unread`. One that is cut short, masked or on several lines is left out. */
export function readsFrom(
  unread: Expected['unread'],
  valueOf: (label: string) => string | undefined,
): Record<string, string> {
  const shown = unread.map(([as, label]) => [as, valueOf(label)?.trim() ?? ''] as const);
  return Object.fromEntries(shown.filter(([, value]) => value && !/\n|…|\.\.\.$/.test(value) && !redactedIn(value)));
}

export const keyText = ({ find }: Expected): string =>
  find.map((one) => `${one.name} ${quote(textOf(one))}`).join(' and ');

export class Listing {
  /** For each column that has been searched, its rows by their text. */
  private readonly indexes = new Map<number, Map<string, string[][]>>();
  private readonly noted = new Set<string>();

  constructor(
    readonly content: ListContent,
    private readonly comparer: Comparer,
  ) {}

  /** What a row of the list shows in each column. */
  cellsOf(row: string[]): (name: string) => Shown | string {
    const { columns, rows } = this.content;
    return (name) => {
      const column = columnOf(columns, name);
      if (column < 0) return `The list has no column ${quote(name)}.`;
      if (!this.noted.has(name)) for (const cells of rows) this.comparer.note(name, cells[column] ?? '');
      this.noted.add(name);
      return { value: row[column] ?? '' };
    };
  }

  /** The rows that are the record, and whether any other might be. If some spell the key exactly, no others count. */
  rowsOf(find: Wanted[]): { rows: string[][]; isUnsure: boolean } {
    const answers = (row: string[]): string[] =>
      find.map((wanted) => {
        const shown = this.cellsOf(row)(wanted.name);
        return typeof shown === 'string' ? 'no' : this.comparer.same(wanted, shown);
      });
    const isRecord = (row: string[]): boolean => answers(row).every((answer) => answer === 'yes');
    const key = find.find((wanted) => textOf(wanted) !== '');
    const spelled = key ? (this.indexOf(key.name).get(foldSpace(textOf(key))) ?? []) : [];
    const candidates = spelled.length > 0 ? spelled : this.content.rows;
    const near = candidates.filter((row) => !answers(row).includes('no'));
    const rows = near.filter(isRecord);
    return { rows, isUnsure: near.length > rows.length };
  }

  /** What the number of its rows says of a record. Undefined if they are to be compared. */
  count(expected: Expected, { rows, isUnsure }: ReturnType<Listing['rowsOf']>, tally: Tally): Finding | undefined {
    const { missing, isEnough } = this.content;
    const unread = (message: string): Finding => ({ result: 'unreadable', message });
    if (rows.length === 0) {
      if (isUnsure)
        return { ...unread(`The list has a record that may or may not have ${keyText(expected)}.`), isLasting: true };
      if (missing) return unread(`It was not found, but the list was not read to its end. ${missing}`);
      return { result: 'missing', message: `The site has no record with ${keyText(expected)}.`, isAbsent: true };
    }
    // The rest may hold the record again, and a list that moves while it is read may show one twice.
    if (missing && !isEnough) {
      const advice = 'Give the check a search, or a number of pages.';
      return unread(`It was found, but the list was not read to its end. ${missing} ${advice}`);
    }
    if (rows.length <= tally.found) return undefined;
    return {
      result: 'duplicate',
      message: `The site has ${counted(rows.length, 'record')} with ${keyText(expected)}.`,
    };
  }

  /** `onlyCreates`: each row makes a record of its own. */
  judge(expected: Expected, tally: Tally, onlyCreates: boolean): Finding {
    const { fields, lines, isChosen } = expected;
    const found = this.rowsOf(expected.find);
    const { columns } = this.content;
    const listsLines = lines.length > 0 && lines.flat().every(({ name }) => columnOf(columns, name) >= 0);
    const counting = this.count(expected, found, listsLines ? { ...tally, found: Infinity } : tally);
    if (counting) return counting;
    const cells = found.rows.map((row) => this.cellsOf(row));
    const each = cells.map((shownAs) => this.comparer.fields(fields, ({ name }) => shownAs(name)));
    if (listsLines) return findingOf(joined([...each.slice(0, 1), this.comparer.lines(lines, cells, onlyCreates)]));
    const equal = each.filter(({ differences }) => differences.length === 0);
    const comparison: Comparison = equal[0] ?? each[0] ?? { differences: [], doubts: [] };
    const due = onlyCreates ? tally.equal : 1;
    if (equal.length > 0 && equal.length !== due) {
      const message = `The site has ${counted(equal.length, 'such record')}, for ${counted(due, 'row')} with these values.`;
      return { result: equal.length < due ? 'missing' : 'duplicate', message };
    }
    if (equal.length === 0 && onlyCreates && found.rows.length < tally.found)
      return { result: 'missing', message: `The site has only other rows' records with ${keyText(expected)}.` };
    if (lines.length > 0 && !isChosen) comparison.doubts.push('The list does not show the lines.');
    else (comparison.uncompared ??= []).push(...lines.flat().map(({ name }) => name));
    if (comparison.doubts.length > 0 && !isChosen)
      comparison.doubts.push('Give the check "open: true", or name with compare what the list shows.');
    return {
      ...findingOf(comparison),
      read: found.rows.length === 1 ? this.readsIn(found.rows[0] ?? [], expected) : {},
    };
  }

  readsIn(row: string[], { unread }: Expected): Record<string, string> {
    return readsFrom(unread, (label) => row[columnOf(this.content.columns, label)]);
  }

  private indexOf(name: string): Map<string, string[][]> {
    const column = columnOf(this.content.columns, name);
    let index = this.indexes.get(column);
    if (index) return index;
    this.indexes.set(column, (index = new Map<string, string[][]>()));
    for (const row of this.content.rows) {
      const text = foldSpace(row[column] ?? '');
      const alike = index.get(text);
      if (alike) alike.push(row);
      else index.set(text, [row]);
    }
    return index;
  }
}
