// browser_read of a file, which needs no browser.
import { sheetFormatOf } from '../../browser/files/sheets.js';
import type { NamedValue } from '../../browser/observe/fields.js';
import type { Content } from '../../browser/observe/read.js';
import { invalidArguments, SidehandError } from '../../contract/errors.js';
import { sameName } from '../../contract/names.js';
import { cut, quote } from '../../contract/text.js';
import { openDocument, type Document } from '../../documents/read.js';

interface FileArguments {
  file: string;
  encoding?: string;
  format?: string;
  scope?: string | { name?: string };
  out_file?: string;
}

const MOST_CANDIDATES = 20;

const nameIn = (scope: FileArguments['scope']): string | undefined => (typeof scope === 'string' ? scope : scope?.name);

function open({ file, scope, encoding }: FileArguments, signal: AbortSignal): Promise<Document> {
  return openDocument(file, { part: nameIn(scope), encoding, signal });
}

/** Several tables come one after another, with an empty row between them. `header` picks those of a PDF that have it. */
function rowsIn(document: Document, header: string | undefined): string[][] {
  const isMeant = ([first = []]: string[][]): boolean =>
    document.isSheet || header === undefined || first.some((name) => sameName(name, header));
  const tables = document.tables().filter(isMeant);
  if (tables.length > 0) return tables.flatMap((rows, index) => (index > 0 ? [[], ...rows] : rows));
  const which = header === undefined ? '' : ` with the header ${quote(header)}`;
  throw new SidehandError('target_not_found', `The file has no table${which}.`, 'Read its text.');
}

export async function fileContent(args: FileArguments, signal: AbortSignal): Promise<Content> {
  const { format, scope, out_file: out } = args;
  if (format === 'records' || format === 'messages') throw invalidArguments('A file is read as text or as a table.');
  const document = await open(args, signal);
  const isSheetOut = out !== undefined && sheetFormatOf(out) !== undefined;
  const asRows = format ? format === 'table' : out ? isSheetOut : document.isSheet || scope !== undefined;
  if (out && asRows && !isSheetOut) throw invalidArguments('An out_file for rows ends in .csv, .xlsx or .json.');
  return { content: asRows ? rowsIn(document, nameIn(scope)) : document.text(), missing: document.missing };
}

export async function fileFields(args: FileArguments, names: string[], signal: AbortSignal): Promise<NamedValue[]> {
  return (await open(args, signal)).values(names).map((found, index) => {
    const name = names[index] ?? '';
    if (found.length <= 1) return { name, ...found[0] };
    const listed = found.slice(0, MOST_CANDIDATES);
    const pages = listed.flatMap(({ page }) => page ?? []);
    return { name, candidates: listed.map(({ value = '' }) => cut(value, 80)), ...(pages.length > 0 && { pages }) };
  });
}
