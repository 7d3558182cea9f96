// Finds the entered values on a page, with the same comparison as a flow's check.
import { sightings } from '../../../contract/labels.js';
import { sameName } from '../../../contract/names.js';
import type { PageView, TableView } from '../../../browser/page/demonstration/reports.js';
import { Comparer } from '../../../flow/check/compare.js';
import { usableLanguage } from '../../../language/locale.js';
import { notationOfPage, parseValue } from '../../../language/value.js';
import { SHORTEST_TELLING } from '../words.js';

/** A value of the first row, as a check would ask for it. */
export interface Entry {
  column: string;
  /** The label of its field. */
  label: string;
  /** As the field held it. */
  values: string[];
  template: string;
  /** Its value differs in every row, so a record can be found by it. */
  isUnique: boolean;
  isLine: boolean;
}

/** Entries, by the header or label that the page has for them. */
export type Matches = Map<string, Entry>;

export class RecordFinder {
  private readonly comparer = new Comparer();

  constructor(
    private readonly entries: Entry[],
    language: string | undefined,
  ) {
    this.comparer.language = language && usableLanguage(language);
  }

  /** Finds the record's row in a table, by the first unique entry that singles one out. */
  inList({ tables }: PageView): { find: Matches; compare: Matches } | undefined {
    const own = this.entries.filter(({ isLine }) => !isLine);
    for (const key of own.filter(({ isUnique, values }) => isUnique && values.join())) {
      for (const table of tables) {
        const rows = table.rows
          .map((row) => this.inRow(table, row, own))
          .filter((row) => [...row.values()].includes(key));
        const [compare, next] = rows.toSorted((a, b) => b.size - a.size);
        if (!compare || compare.size === next?.size) continue;
        const tellsApart = ([name, entry]: [string, Entry]): boolean =>
          entry === key || rows.some((row) => row.get(name) !== entry);
        return { find: new Map([...compare].filter(tellsApart)), compare };
      }
    }
    return undefined;
  }

  onPage({ values, text, headings }: PageView): Matches {
    const own = this.entries.filter(({ isLine }) => !isLine);
    // Prefer a field to a label in the text. A name with two different values is ambiguous, and gives none.
    const byName = (label: string): string | undefined => {
      const named = values.filter((one) => sameName(one.label, label));
      const inFields = named.filter(({ inField }) => inField);
      const all = [inFields, named, sightings(text, label)].find(({ length }) => length > 0) ?? [];
      const [only, other] = new Set(all.map(({ value }) => value));
      return other === undefined ? only : undefined;
    };
    const labels = [...new Set([...own.map(({ label }) => label), ...values.map(({ label }) => label)])];
    const pairs = labels.flatMap((label): [string, string][] => {
      const value = label ? byName(label) : undefined;
      return value === undefined ? [] : [[label, value]];
    });
    const shown = this.matched(pairs, own);
    for (const entry of own.filter((one) => ![...shown.values()].includes(one))) {
      const isHeading =
        headings.some((heading) => sameName(heading, entry.values.join())) && /\p{L}/u.test(entry.values.join());
      // Use a name that the page has no value for, since the label may also be that of a search box.
      const name = [entry.label, entry.column].find((one) => one && byName(one) === undefined);
      if (isHeading && name) shown.set(name, entry);
    }
    return shown;
  }

  /** The headers of the table row that shows most of a line item. */
  inLines({ tables }: PageView): Matches | undefined {
    const byColumn = new Map(this.entries.filter(({ isLine }) => isLine).map((entry) => [entry.column, entry]));
    const line = [...byColumn.values()];
    const all = tables.flatMap((table) => table.rows.map((row) => this.inRow(table, row, line, 1)));
    const [best] = all.toSorted((a, b) => b.size - a.size);
    return best && best.size >= Math.min(2, line.length) && line.length > 0 ? best : undefined;
  }

  private inRow({ columns, rows }: TableView, row: string[], entries: Entry[], shortest?: number): Matches {
    for (const [at, name] of columns.entries()) this.comparer.note(name, rows[0]?.[at] ?? '');
    const isUsable = (name: string): boolean => name !== '' && columns.indexOf(name) === columns.lastIndexOf(name);
    const pairs = columns.map((name, at): [string, string] => [name, row[at] ?? '']).filter(([name]) => isUsable(name));
    return this.matched(pairs, entries, shortest);
  }

  /** Matches entries to name-value pairs by their own label, and else by a value that no other entry could have. */
  private matched(pairs: [string, string][], entries: Entry[], shortest = SHORTEST_TELLING): Matches {
    const shown: Matches = new Map();
    const holding = (entry: Entry): [string, string][] =>
      pairs.filter(([name, text]) => this.isSame(entry, name, text));
    const rest = entries.filter((entry) => {
      const [name] = holding(entry).find(([one]) => sameName(one, entry.label) || sameName(one, entry.column)) ?? [];
      if (name === undefined || shown.has(name)) return true;
      shown.set(name, entry);
      return false;
    });
    for (const entry of rest) {
      const text = entry.values.join();
      const [[name] = [], other] = holding(entry).filter(([one]) => !shown.has(one));
      const isTelling =
        (text.length >= shortest || /[^\0-\u2e7f]{2}/.test(text) || entry.isUnique) &&
        !['true', 'false', ''].includes(text);
      const hasRival = entries.some(
        (one) => one !== entry && (one.values.join() === text || sameName(one.label, name ?? '')),
      );
      // The page has the field's own label, with another value.
      const isElsewhere = pairs.some(([one]) => sameName(one, entry.label));
      if (name !== undefined && !other && isTelling && !hasRival && !isElsewhere) shown.set(name, entry);
    }
    return shown;
  }

  private isSame({ values }: Entry, name: string, text: string): boolean {
    const [value = ''] = values;
    const wanted = values.length > 1 ? values.map((one) => parseValue(one)) : this.valueOf(value);
    return this.comparer.shows({ name, value: wanted }, text);
  }

  private valueOf(text: string): ReturnType<typeof parseValue> {
    const plain = parseValue(text);
    const { language } = this.comparer;
    const isOpen = plain.numbers.length > 1 || plain.moments.length > 1;
    return isOpen && language ? parseValue(text, notationOfPage(language)) : plain;
  }
}
