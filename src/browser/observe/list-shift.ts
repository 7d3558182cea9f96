// Whether a list moved while it was read. A record that is removed from a page already read pulls one from the next
// page into it, and nothing on the later pages shows that. So each page is looked at again once the last has come.
import { decodeHTML } from 'entities/decode';
import type { TrackedRequest } from '../requests/request.js';
import type { Pagination } from '../page/observe/paged-list.js';
import { timeLeft } from '../tab/loading.js';
import type { Traffic } from '../tab/traffic.js';
import type { OpenList } from './open-list.js';
import type { PageTurner } from './page-turner.js';

/** The request that brought a page's records, with its response body if the browser still had it. */
export interface Source {
  request: TrackedRequest;
  body?: string;
}

/** What one page, or one addition to it, brought. */
export interface Batch {
  rows: string[][];
  fingerprint: string;
  pagination: Pagination;
  /** It replaced the previous batch on the page, rather than being appended. */
  isPage: boolean;
  source?: Source;
}

type Likeness = 'same' | 'changed' | 'gone' | 'unknown';

const SOURCE_TYPES = new Set(['Document', 'XHR', 'Fetch']);
const MOST_TRIED = 6;
const SAMPLED_ROWS = 4;
const FETCHED_AT_ONCE = 6;

/** Only letters and digits, so that a cell reads the same in HTML, in JSON and on the page. */
const wordsOf = (text: string): string =>
  ` ${text
    .normalize('NFKC')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()} `;

function wordsOfBody(body: string): string {
  const unescaped = body.replace(/\\(?:u([\da-f]{4})|[nrt])/gi, (_, code?: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : ' ',
  );
  return wordsOf(decodeHTML(unescaped.replace(/<\/?[a-z][^<>]{0,2000}>/gi, ' ')));
}

const cellsIn = (rows: string[][], column: number): string[] => rows.map((row) => row[column] ?? '');

/** The columns that tell a page's records apart. */
function distinctiveColumns(rows: string[][]): number[] {
  return [...(rows[0] ?? []).keys()].filter((at) => new Set(cellsIn(rows, at)).size === rows.length);
}

/**
 * Whether a page still has its records. A column such as "12 seconds ago" changes by itself, a numeric one may only number
 * the rows, and any one may match by chance. So half of the distinctive columns must be unchanged, one of them with text.
 */
function areKept(rows: string[][], columns: number[], isKept: (column: number) => boolean): boolean {
  const kept = columns.filter(isKept);
  const isWorded = (at: number): boolean => cellsIn(rows, at).every((cell) => /\p{L}/u.test(cell));
  return kept.length === columns.length || (kept.length * 2 >= columns.length && kept.some(isWorded));
}

export function haveSameRecords(before: string[][], now: string[][]): boolean {
  const isKept = (at: number): boolean => before.every((row, index) => row[at] === now[index]?.[at]);
  const columns = distinctiveColumns(before);
  if (before.length !== now.length) return false;
  return columns.length > 0 ? areKept(before, columns, isKept) : [...(before[0] ?? []).keys()].every(isKept);
}

const phraseOf = (cell: string): string => wordsOf(cell.split('\n', 1)[0] ?? '');

/** The latest GET whose response holds these records. */
export async function sourceOf(
  traffic: Traffic,
  rows: string[][],
  taken: Set<TrackedRequest>,
): Promise<Source | undefined> {
  const columns = distinctiveColumns(rows);
  const sample = [...rows.slice(0, SAMPLED_ROWS / 2), ...rows.slice(-SAMPLED_ROWS / 2)];
  const recent = traffic.requestsSince(0).filter(({ type, kind }) => SOURCE_TYPES.has(type) && kind !== 'beacon');
  // An earlier document may have shown the same records as part of another list.
  const documentAt = recent.findLastIndex(({ type }) => type === 'Document');
  for (const request of recent.slice(Math.max(0, documentAt)).slice(-MOST_TRIED).reverse()) {
    if (request.method !== 'GET' || request.status !== 200 || taken.has(request)) continue;
    const body = await request.storedBody();
    if (body === undefined && request.type === 'Document') return { request };
    const words = wordsOfBody(body ?? '');
    if (columns.some((at) => cellsIn(sample, at).every((cell) => words.includes(phraseOf(cell)))))
      return { request, body };
  }
  return undefined;
}

/** Whether a new response to a page's request still holds its records. `gone`: it holds none of them. */
function likenessOf(rows: string[][], { body }: Source, again: string | undefined): Likeness {
  if (again === undefined) return 'unknown';
  if (again === body) return 'same';
  const before = body === undefined ? undefined : wordsOfBody(body);
  const now = wordsOfBody(again);
  // Only the cells that were in the first response can be expected in the second.
  const expectedIn = (column: number): string[] =>
    cellsIn(rows, column)
      .map(phraseOf)
      .filter((phrase) => before?.includes(phrase) ?? true);
  const columns = distinctiveColumns(rows).filter((at) => new Set(expectedIn(at)).size * 2 > rows.length);
  const isThere = (phrase: string): boolean => now.includes(phrase);
  if (columns.length === 0) return 'unknown';
  if (areKept(rows, columns, (at) => expectedIn(at).every(isThere))) return 'same';
  if (before === undefined) return 'unknown';
  return columns.some((at) => expectedIn(at).some(isThere)) ? 'changed' : 'gone';
}

/** Repeats each batch's request in the background, which leaves the page as it is. */
function fetchAgain(list: OpenList, batches: Batch[]): Promise<Likeness[]> {
  const addresses = batches.map(({ source }) => source?.request.href);
  return list.run(async (page, _, visit) => {
    const likeness = batches.map((): Likeness => 'unknown');
    const queue = batches.entries();
    const work = async (): Promise<void> => {
      for (const [index, { rows, source }] of queue) {
        // If one address gave several pages, the server keeps the position, and another request would advance it.
        if (!source || addresses.indexOf(source.request.href) !== addresses.lastIndexOf(source.request.href)) continue;
        const { href, headers, type } = source.request;
        const sent = type === 'Document' ? { accept: 'text/html' } : (headers as Record<string, string>);
        likeness[index] = likenessOf(rows, source, await page.fetchAgain(href, sent, Math.ceil(timeLeft(visit))));
      }
    };
    await Promise.all(Array.from({ length: FETCHED_AT_ONCE }, work));
    return likeness;
  });
}

/** Pages back to the start and forward again, removing each batch that it sees from `unseen`. False with no way back. */
async function revisit(list: OpenList, turner: PageTurner, unseen: Set<Batch>, pages: number): Promise<boolean> {
  const see = async (): Promise<void> => {
    const rows = await turner.rowsShown();
    for (const batch of unseen) if (haveSameRecords(batch.rows, rows)) unseen.delete(batch);
  };
  const { fingerprint } = list.state;
  if (!(await turner.look()).back) return false;
  await turner.rewind(see);
  if (list.state.fingerprint === fingerprint) return false;
  for (let page = 1; unseen.size > 0 && page < pages; page++) {
    const pagination = await turner.look();
    const direction = pagination.next ? 'next' : 'more';
    if (!pagination[direction] || (await turner.follow(pagination, direction, page === 1)) !== 'changed') break;
    await see();
  }
  return true;
}

/** The number of the first page that has changed since it was read. `unknown`: not all can be looked at again. */
export async function findShift(
  list: OpenList,
  turner: PageTurner,
  batches: Batch[],
): Promise<number | 'none' | 'unknown'> {
  const earlier = batches.slice(0, -1).filter(({ rows }) => rows.length > 0);
  const likeness = await fetchAgain(list, earlier);
  const changed =
    earlier[likeness.findIndex((one) => one === 'changed' || (one === 'gone' && likeness.includes('same')))];
  if (changed) return batches.indexOf(changed) + 1;
  const unseen = new Set(earlier.filter((_, index) => likeness[index] !== 'same'));
  const arePages = batches.every(({ isPage }) => isPage);
  if (unseen.size > 0 && !(arePages && (await revisit(list, turner, unseen, earlier.length)))) return 'unknown';
  const [lost] = unseen;
  return lost ? batches.indexOf(lost) + 1 : 'none';
}
