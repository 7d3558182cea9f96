// What a PDF or a spreadsheet holds, in the shapes that a page's content has.
import path from 'node:path';
import { invalidArguments } from '../contract/errors.js';
import { sameName } from '../contract/names.js';
import { cut, quote } from '../contract/text.js';
import { readInputFile } from './input-file.js';
import { textOf } from './pdf/layout.js';
import { readPdf } from './pdf/read.js';
import { tablesOf } from './pdf/tables.js';
import { valuesByLabel, type FoundValue } from './pdf/values.js';
import { readCells } from './sheets/read.js';

export interface Document {
  isSheet: boolean;
  text(): string;
  /** Each with its header first. */
  tables(): string[][][];
  /** For each label, the different values that go by it. */
  values(labels: string[]): Partial<FoundValue>[][];
  /** Why that is not all that it shows. */
  missing?: string;
}

const SHEETS = new Set(['.csv', '.tsv', '.txt', '.xlsx', '.xlsm', '.xls', '.xlsb', '.ods', '.numbers']);
const PAGES_NAMED = 10;

async function openPdf(file: string, signal: AbortSignal): Promise<Document> {
  const pages = await readPdf(readInputFile(file), signal);
  const blank = pages.flatMap((lines, index) => (lines.length === 0 ? index + 1 : []));
  return {
    isSheet: false,
    text: () => textOf(pages),
    tables: () => tablesOf(pages),
    values: (labels) => valuesByLabel(pages, labels),
    ...(blank.length > 0 && {
      missing: `Page ${blank.slice(0, PAGES_NAMED).join(', ')} has no text, and may be a scan.`,
    }),
  };
}

/** Label and value, on a line of their own, or else every cell under a header. */
function valuesIn(rows: string[][], label: string): string[] {
  const row = rows.findIndex((cells) => cells.some((cell) => sameName(cell, label)));
  const cells = rows[row] ?? [];
  const column = cells.findIndex((cell) => sameName(cell, label));
  const isPair = (line: string[]): boolean => sameName(line[column] ?? '', label) && line.filter(Boolean).length <= 2;
  if (column >= 0 && cells.slice(0, column).every((cell) => !cell) && isPair(cells)) {
    const beside = rows.filter(isPair).map((line) => line.slice(column + 1).find(Boolean) ?? '');
    // Two words at the top may as well be two headers.
    if (row > 0 || /[:：]$/.test(cells[column] ?? '') || beside.some((value) => /\d/.test(value))) return beside;
    return [...beside, ...rows.slice(1).map((line) => line[column] ?? '')];
  }
  return column < 0 ? [] : rows.slice(row + 1).map((line) => line[column] ?? '');
}

async function openSheet(file: string, sheet: string | undefined, encoding: string | undefined): Promise<Document> {
  const sheets = (await readCells(file, { sheet, encoding })).map((rows) =>
    rows.filter((cells) => cells.some(Boolean)),
  );
  return {
    isSheet: true,
    text: () => sheets.map((rows) => rows.map((cells) => cells.join('\t')).join('\n')).join('\n\n'),
    tables: () => sheets,
    values: (labels) =>
      labels.map((label) => [...new Set(sheets.flatMap((rows) => valuesIn(rows, label)))].map((value) => ({ value }))),
  };
}

/** `part`: the name of a workbook's sheet. */
export function openDocument(
  file: string,
  { part, encoding, signal }: { part?: string; encoding?: string; signal: AbortSignal },
): Promise<Document> {
  const extension = path.extname(file).toLowerCase();
  if (extension === '.pdf') return openPdf(file, signal);
  if (SHEETS.has(extension)) return openSheet(file, part, encoding);
  throw invalidArguments(
    `${quote(cut(path.basename(file), 80))} is not a PDF, CSV or XLSX file.`,
    'Give one of those.',
  );
}
