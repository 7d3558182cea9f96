import { stringify } from 'csv-stringify/sync';
import { unavailable } from '../errors.js';
import { escapeHtml, inertCell } from '../../contract/text.js';
import type { Target } from '../tab/refs.js';
import type { Visit } from '../tab/visit.js';
import { readContent, sweepTime } from './content.js';

function cellHtml(cell: string): string {
  // Without the style, Excel starts a new row at each line break.
  return `<td>${escapeHtml(cell).replaceAll('\n', '<br style="mso-data-placement:same-cell">')}</td>`;
}

export function tableHtml(rows: string[][]): string {
  return `<table>${rows.map((row) => `<tr>${row.map(cellHtml).join('')}</tr>`).join('')}</table>`;
}

function refuseIfPartial(missing: string | undefined): void {
  if (missing)
    throw unavailable(
      `Only a part of it could be read, so nothing was copied. ${missing}`,
      'Try again with a longer timeout_ms, or copy a smaller part.',
    );
}

/** An element as clipboard content: its exact text, or a table as cells that cannot run as formulas. */
export async function copyOf(visit: Visit, { world, id }: Target): Promise<{ text: string; html?: string }> {
  const page = visit.page(world);
  if (await page.copiesAsTable(id)) {
    const table = await page.readTable(id, sweepTime(visit));
    refuseIfPartial(table.missing);
    const rows = table.rows.map((row) => row.map(inertCell));
    return { text: stringify(rows, { delimiter: '\t', eof: false }), html: tableHtml(rows) };
  }
  const { content, missing } = await readContent(visit, world, 'text', id, sweepTime(visit));
  refuseIfPartial(missing);
  return { text: content };
}
