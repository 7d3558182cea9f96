// Rows as a CSV, XLSX or JSON file. They are written as they come, and no cell runs as a formula.
import { createWriteStream } from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { inertCell } from '../../contract/text.js';
import type { CellParser } from './typed-cells.js';

/** The first row holds the headers. */
export type Rows = Iterable<string[]>;
export type SheetFormat = 'csv' | 'xlsx' | 'json';

const ROWS_IN_BATCH = 500;

export function sheetFormatOf(file: string): SheetFormat | undefined {
  return (['csv', 'xlsx', 'json'] as const).find((format) => path.extname(file).toLowerCase() === `.${format}`);
}

function needsGuard(text: string): boolean {
  const bare = text.replace(/^'+/, '');
  return inertCell(bare) !== bare;
}

/** A cell of a CSV without the apostrophe that kept it from running. */
export function unguarded(text: string): string {
  return text.startsWith("'") && needsGuard(text) ? text.slice(1) : text;
}

function* batchesOf(rows: Rows): Generator<string[][]> {
  let batch: string[][] = [];
  for (const row of rows) {
    if (batch.push(row) < ROWS_IN_BATCH) continue;
    yield batch;
    batch = [];
  }
  yield batch;
}

/** The byte order mark makes Excel read UTF-8. Semicolons are quoted for the locales where Excel splits cells at them. */
async function* csvOf(rows: Rows): AsyncGenerator<string> {
  const { stringify } = await import('csv-stringify/sync');
  yield '\ufeff';
  for (const batch of batchesOf(rows)) {
    const guarded = batch.map((cells) => cells.map((cell) => (needsGuard(cell) ? `'${cell}` : cell)));
    yield stringify(guarded, { quoted_match: /[;\t\r]/ });
  }
}

/** A CSV text that `writeSheet` wrote, with semicolons between its cells. A cell that holds one is quoted already. */
export function withSemicolons(csv: string): string {
  return csv.replace(/"[^"]*"|,/g, (found) => (found === ',' ? ';' : found));
}

/** Headers that can be the keys of an object: none is empty, and none comes twice. */
export function distinctHeaders(headers: string[]): string[] {
  const taken = new Set<string>();
  return headers.map((header, index) => {
    const name = header || `column ${index + 1}`;
    let free = name;
    for (let copy = 2; taken.has(free.toLowerCase()); copy++) free = `${name} ${copy}`;
    taken.add(free.toLowerCase());
    return free;
  });
}

function* jsonOf(rows: Rows): Generator<string> {
  let keys: string[] | undefined;
  let separator = '\n';
  yield '[';
  for (const cells of rows) {
    if (keys) {
      yield separator + JSON.stringify(Object.fromEntries(keys.map((key, index) => [key, cells[index] ?? ''])));
      separator = ',\n';
    } else keys = distinctHeaders(cells);
  }
  yield '\n]\n';
}

/** In a workbook, "1.234,50 €" becomes a number. `parseOwn` is for a run's own rows, which must read back unchanged. */
export async function writeSheet(file: string, format: SheetFormat, rows: Rows, parseOwn?: CellParser): Promise<void> {
  if (format !== 'xlsx') return pipeline(format === 'json' ? jsonOf(rows) : csvOf(rows), createWriteStream(file));
  const { xlsxOf } = await import('./xlsx.js');
  await pipeline(xlsxOf(rows, parseOwn), createWriteStream(file));
}
