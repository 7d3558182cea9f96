// Reads exact content, and hands it out in parts that join without a gap.
import { LIMITS } from '../../contract/limits.js';
import { head } from '../../contract/text.js';
import { newHandle } from '../../session/handles.js';
import type { Session } from '../../session/session.js';
import { staleRef } from '../errors.js';
import type { Target } from '../tab/refs.js';
import type { Wholeness } from './list-end.js';
import { findTableOrLines } from './lists.js';
import { RecordSet } from './record-set.js';
import type { ListAsRead } from './rest-of-table.js';
import type { Tab } from '../tab/tab.js';
import type { Visit } from '../tab/visit.js';
import type { World } from '../tab/world.js';
import { markdownOf } from './markdown.js';
import { inScope, readContent, sweepTime } from './content.js';
import type { Mark } from '../tab/event-log.js';

export interface Content extends Wholeness {
  content: string | string[][];
}

/** With `asRead`, it is a table that may have more records than it shows. */
type PlainContent = Content & { asRead?: ListAsRead };

interface Reading extends Content {
  /** Where each continuation starts. */
  offsets: Map<string, number>;
}

export type PlainFormat = 'text' | 'markdown' | 'table' | 'messages';

export interface ReadPage {
  text?: string;
  rows?: string[][];
  continuation?: string;
  complete: boolean;
  missing?: string;
  more_pages?: true;
}

const PAGE_CHARS = LIMITS.resultChars - 500;

async function contentIn(visit: Visit, format: PlainFormat, world: World, id?: number): Promise<PlainContent> {
  if (format === 'messages') return { content: (await visit.page(world).messages()).join('\n') };
  if (format !== 'table') {
    const form = format === 'markdown' ? 'html' : 'text';
    const { content, missing } = await readContent(visit, world, form, id, sweepTime(visit));
    return { content: format === 'markdown' ? await markdownOf(content) : content, missing };
  }
  const { list, table } = await findTableOrLines(visit, world, id);
  const page = visit.page(list.world);
  const asLines = async (): Promise<{ rows: string[][]; missing?: string }> => {
    const lines = await page.readList(list.handle, undefined, sweepTime(visit));
    return { rows: [...lines.headers, ...new RecordSet(true).rowsOf(lines)], missing: lines.missing };
  };
  // The state comes first, so that records which arrive during the read count as more.
  const state = await page.listState(list.handle);
  const { rows, missing } = await (table ? page.readTable(table.id, sweepTime(visit)) : asLines());
  // A single row that is read by itself is complete, even if its table has other pages.
  if (missing || (table && table.id !== list.handle.id)) return { content: rows, missing };
  return { content: rows, asRead: { list, state, pagination: await page.paginationOf(list.handle, {}) } };
}

export function contentOf(visit: Visit, format: PlainFormat, scope: Target | undefined): Promise<PlainContent> {
  return inScope(visit, scope, (world) => contentIn(visit, format, world, scope?.id));
}

/** A part ends at a line break where it can, because half a number reads as a different number. */
function leadingLines(text: string): string {
  const fitting = head(text, PAGE_CHARS);
  const lineEnd = fitting.lastIndexOf('\n') + 1;
  return fitting.length < text.length && lineEnd > PAGE_CHARS / 2 ? fitting.slice(0, lineEnd) : fitting;
}

function pageOf({ content, missing, hasMorePages, offsets }: Reading, start: number): ReadPage {
  let end = start;
  if (typeof content === 'string') end += leadingLines(content.slice(start, start + PAGE_CHARS + 1)).length;
  else
    for (let chars = 0; end < content.length && chars < PAGE_CHARS; end++) chars += JSON.stringify(content[end]).length;
  const continuation = end < content.length ? newHandle('c') : undefined;
  if (continuation) offsets.set(continuation, end);
  const part = typeof content === 'string' ? { text: content.slice(start, end) } : { rows: content.slice(start, end) };
  return { ...part, continuation, missing, more_pages: hasMorePages, complete: !continuation && !missing };
}

/** The content that each tab is part of the way through, and when that was read. */
const readings = new WeakMap<Tab, { reading: Reading; mark: Mark }>();

function readingOf(tab: Tab): Reading | undefined {
  const kept = readings.get(tab);
  return kept && !tab.events.latest(kept.mark, 'navigated') ? kept.reading : undefined;
}

export function isReading(tab: Tab, continuation: string): boolean {
  return readingOf(tab)?.offsets.has(continuation) ?? false;
}

/** The first part, with a continuation for the rest. */
export function firstPart(tab: Tab, content: Content): ReadPage {
  const reading = { ...content, offsets: new Map<string, number>() };
  const page = pageOf(reading, 0);
  if (page.continuation) readings.set(tab, { reading, mark: tab.events.mark() });
  return page;
}

/** The file that each session is part of the way through. */
const fileReadings = new WeakMap<Session, Reading>();

export function firstPartOfFile(session: Session, content: Content): ReadPage {
  const reading = { ...content, offsets: new Map<string, number>() };
  fileReadings.set(session, reading);
  return pageOf(reading, 0);
}

/** Undefined if the continuation is not that of a file. */
export function nextPartOfFile(session: Session, continuation: string): ReadPage | undefined {
  const reading = fileReadings.get(session);
  const start = reading?.offsets.get(continuation);
  return reading && start !== undefined ? pageOf(reading, start) : undefined;
}

export function nextPart(tab: Tab, continuation: string): ReadPage {
  const reading = readingOf(tab);
  const start = reading?.offsets.get(continuation);
  if (!reading || start === undefined)
    throw staleRef('the continuation is from an earlier read, or the tab has navigated');
  return pageOf(reading, start);
}
