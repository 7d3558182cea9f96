// Tables and lists of cards, over as many pages as they have.
import { SidehandError } from '../contract/errors.js';
import type { Description } from '../contract/names.js';
import type { ToolArguments } from '../tools/registry.js';
import type { Operation, WaitOptions } from './operation.js';

export interface ListOptions extends WaitOptions {
  /** Follows a Next control, page numbers, "Load more", endless scrolling or a virtual grid. Default: this page. */
  pages?: 'all' | number;
  /** The control that leads to the next page, where it is not plain. With it, the default is all pages. */
  next?: string | Description;
}

export interface ListContent {
  /** A table's headers, or the names of the cards' fields. */
  columns: string[];
  rows: string[][];
  /** False if the list has more pages than were asked for. */
  complete: boolean;
}

/** All of the pages that were asked for. */
export function requireWhole({ missing, more_pages }: { missing?: string; more_pages?: boolean }): void {
  if (missing && !more_pages)
    throw new SidehandError('limit_exceeded', missing, "Read it again, or use the page's own export.");
}

/** Every record, or an error that says why not. */
export async function readRows(
  operation: Operation,
  args: ToolArguments<'browser_read'>,
): Promise<Omit<ListContent, 'columns'> & { columns?: string[] }> {
  let part = await operation.call('browser_read', args);
  requireWhole(part);
  const { columns } = part;
  const parts = [part.rows ?? []];
  while (part.continuation) {
    part = await operation.call('browser_read', { continuation: part.continuation });
    parts.push(part.rows ?? []);
  }
  return { columns, rows: parts.flat(), complete: part.complete };
}

export async function readList(operation: Operation, args: ToolArguments<'browser_read'>): Promise<ListContent> {
  const { columns, rows, complete } = await readRows(operation, args);
  return { columns: columns ?? rows.shift() ?? [], rows, complete };
}
