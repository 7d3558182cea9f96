import { renameSync, writeFileSync } from 'node:fs';
import { stringify } from 'csv-stringify/sync';
import { inertCell } from '../contract/text.js';
import { OUTCOME_COLUMNS } from './check.js';
import { columnKey } from './flow.js';
import type { Entry } from './ledger.js';

/**
 * CSV in which no cell runs as a formula. The mark in front makes Excel read it as UTF-8, and semicolons are quoted
 * for the locales where it would start a new cell at one.
 */
export function csvOf(rows: string[][]): string {
  return stringify(
    rows.map((cells) => cells.map(inertCell)),
    { bom: true, quoted_match: /[;\t\r]/ },
  );
}

export function writeResults(file: string, columns: string[], reads: string[], entries: Entry[]): void {
  const added = [...OUTCOME_COLUMNS, ...reads];
  const taken = new Set(added.map(columnKey));
  const header = [...columns.map((name) => (taken.has(columnKey(name)) ? `input_${name}` : name)), ...added];
  const rows = entries.map(({ row, outcome }) => [
    ...row.cells,
    outcome.status,
    outcome.error ?? '',
    ...reads.map((name) => outcome.read?.[name] ?? ''),
  ]);
  writeFileSync(`${file}.part`, csvOf([header, ...rows]));
  renameSync(`${file}.part`, file);
}
