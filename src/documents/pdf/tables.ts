// The tables of a PDF: lines that follow each other with their phrases in the same columns.
import { joinLines, overlaps, type Line, type Phrase } from './layout.js';

type Span = Pick<Phrase, 'left' | 'right'>;

interface Table {
  columns: Span[];
  rows: string[][];
  last: Phrase;
}

/** In font sizes: the most from one row to the next, and from a line to the one that it wraps to. */
const STEP = { row: 3.5, wrapped: 1.45 };

/** The column of each phrase, unless one fits none or two share one. A header and its figures may be aligned apart. */
function placesOf(line: Line, columns: Span[]): number[] | undefined {
  const places = line.map((phrase, index) => {
    const met = [...columns.keys()].filter((column) => overlaps(columns[column] as Span, phrase));
    if (met.length === 0 && line.length === columns.length) return index;
    return met.length === 1 ? (met[0] as number) : -1;
  });
  return places.every((place, index) => place > (places[index - 1] ?? -1)) ? places : undefined;
}

function add(table: Table, line: Line, startsPage: boolean): boolean {
  const [first] = line as [Phrase];
  const step = (first.baseline - table.last.baseline) / first.size;
  const places = placesOf(line, table.columns);
  if (!places || (step > STEP.row && !startsPage)) return false;
  const cells = table.columns.map((_, column) => line[places.indexOf(column)]?.text ?? '');
  const isWrapped = !startsPage && step < STEP.wrapped && line.length <= table.columns.length / 2;
  const previous = table.rows.at(-1) as string[];
  if (isWrapped && places.every((place) => /\p{L}/u.test(previous[place] ?? ''))) {
    for (const place of places) previous[place] = joinLines(previous[place] ?? '', cells[place] ?? '');
  } else if (line.length < 2) return false;
  else if (!(startsPage && String(cells) === String(table.rows[0]))) table.rows.push(cells);
  for (const [index, { left, right }] of line.entries()) {
    const column = table.columns[places[index] ?? 0] as Span;
    Object.assign(column, { left: Math.min(column.left, left), right: Math.max(column.right, right) });
  }
  table.last = first;
  return true;
}

/** Each with its header first. One that goes on at the top of the next page is one table. */
export function tablesOf(pages: Line[][]): string[][][] {
  const tables: Table[] = [];
  for (const lines of pages) {
    // A page's header and footer may stand between the two parts.
    let broken = tables.findLast(({ rows }) => rows.length > 1);
    let open: Table | undefined;
    for (const line of lines) {
      if (open && add(open, line, false)) continue;
      open = broken?.columns.length === line.length && add(broken, line, true) ? broken : undefined;
      if (open) broken = undefined;
      if (open || line.length < 2) continue;
      const columns = line.map(({ left, right }) => ({ left, right }));
      open = { columns, rows: [line.map(({ text }) => text)], last: line[0] as Phrase };
      tables.push(open);
    }
  }
  return tables.map(({ rows }) => rows).filter(({ length }) => length > 1);
}
