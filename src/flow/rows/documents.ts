// Rows that come from a folder of documents: one for each file.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { SidehandError } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import type { Row, Table } from '../../documents/sheets/table.js';
import { partsBelow } from '../../session/real-path.js';
import type { Client } from '../../tools/client.js';
import type { Flow } from '../file/flow.js';
import type { DocumentRows } from '../file/schema.js';
import { requireColumns } from './read.js';

/** The column by which a document is known, where the flow has no key. */
export const CONTENT_COLUMN = 'file_hash';
/** Enough to tell any two documents apart, and short enough for a column of the results. */
const DIGEST_CHARS = 24;

/** What the column `file` starts from: the flow's folder, or the pattern's own where that lies outside it. */
export function documentsFolder({ file, documents }: Flow): string {
  const own = path.dirname(path.resolve(file));
  const fixed = path.resolve(own, path.dirname(`${documents?.files.replace(/[*?{[].*/s, '') ?? ''}_`));
  return partsBelow(own, fixed) ? own : fixed;
}

async function digestOf(file: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(file), hash);
  return hash.digest('hex').slice(0, DIGEST_CHARS);
}

/** Reads the file through the public tool, so that the policy holds. */
async function valuesIn(
  file: string,
  { files, read = {} }: DocumentRows,
  client: Client,
): Promise<{ values: string[]; pages: string; problem?: string }> {
  const columns = Object.keys(read);
  const fields = Object.values(read);
  const result = await client.call('browser_read', { file, fields });
  if (result.status !== 'ok') {
    const { code, message, hint } = result.error;
    if (code === 'path_not_allowed' || code === 'policy_denied')
      throw new SidehandError(code, `The files ${quote(files)} may not be read.`, hint);
    return { values: columns.map(() => ''), pages: '', problem: fields.length > 0 ? `${message} ${hint}` : undefined };
  }
  const found = result.fields ?? [];
  const empty = found
    .filter(({ value }) => value === '')
    .map(({ name, page }) => `${quote(name)} is empty on page ${page}.`);
  return {
    values: columns.map((_, index) => found[index]?.value ?? ''),
    pages: found.flatMap(({ page }, index) => (page ? `${columns[index]}: page ${page}` : [])).join('; '),
    problem: fields.length > 0 ? [result.missing ?? [], empty].flat().join(' ') || undefined : undefined,
  };
}

export async function readDocuments(
  flow: Flow,
  documents: DocumentRows,
  { client, onWarning }: { client: Client; onWarning?: (message: string) => void },
  only?: string[],
): Promise<Table> {
  const columns = ['file', ...Object.keys(documents.read ?? {}), 'found_on', CONTENT_COLUMN];
  const rows: Row[] = [];
  const table: Table = { columns, rows, numbers: 'unsure', isMixed: true };
  requireColumns(flow, table, 'the documents');
  const cwd = path.dirname(path.resolve(flow.file));
  const { glob } = await import('tinyglobby');
  const files =
    only ?? (await glob(documents.files.replaceAll('\\', '/'), { cwd, absolute: true, caseSensitiveMatch: false }));
  const firstWith = new Map<string, string>();
  for (const file of files.sort(new Intl.Collator('en', { numeric: true }).compare)) {
    const { values, pages, problem } = await valuesIn(file, documents, client);
    const name = path.relative(documentsFolder(flow), file);
    const digest = await digestOf(file);
    const first = firstWith.get(digest);
    if (first) onWarning?.(`${name} is a copy of ${first}, so it is left out.`);
    else rows.push({ line: 0, cells: [name, ...values, pages, digest], problem, origin: { file: name } });
    firstWith.set(digest, first ?? name);
  }
  return table;
}
