// The table or the cards that a part of the page belongs to, as a flow would name and read them.
import type { Description } from '../../../contract/names.js';
import { foldSpace } from '../../../contract/text.js';
import { sole } from '../collections.js';
import { bodyOf, columnHeaderOf, headOf, TABLES } from '../dom/columns.js';
import { contains, descendants, isRendered, lineage } from '../dom/tree.js';
import { isCaptionLine } from '../observe/box-table.js';
import { cardsOf, fieldsOf, findCards } from '../observe/cards.js';
import { classifyRows } from '../observe/row-kinds.js';
import { gridOf, rowsIn } from '../observe/table.js';
import { matchesOf, singlesOut, subjectOf } from './naming.js';
import type { KeptList, TableView } from './reports.js';

const ROWS_AT_EACH_END = 150;
const CELL_CHARS = 300;
const CONTAINER_LEVELS = 4;

export interface List {
  root: Element;
  columns: string[];
  records: Element[];
  cellsOf: (record: Element) => string[];
}

const atEnds = <T>(all: T[], kept?: T): T[] =>
  all.filter((one, index) => index < ROWS_AT_EACH_END || index >= all.length - ROWS_AT_EACH_END || one === kept);

/** Undefined for a table with no headers, which only lays a page out. */
function listInTable(element: Element): List | undefined {
  const root = bodyOf(element);
  const rows = rowsIn(root);
  const { headers, records } = classifyRows(rows);
  const head = headOf(root);
  const header = (head ? classifyRows(rowsIn(head)).headers : headers).at(-1);
  const columns = header && gridOf(header)[0]?.map(foldSpace);
  if (!columns?.some(Boolean)) return undefined;
  // Only the whole grid knows of cells that reach down from a row above.
  const grid = root.querySelector('[rowspan]') ? gridOf(root) : [];
  const cellsOf = (row: Element): string[] =>
    ((grid.length === rows.length ? grid[rows.indexOf(row)] : gridOf(row)[0]) ?? []).map((text) =>
      text.trim().slice(0, CELL_CHARS),
    );
  return { root, columns, records, cellsOf };
}

function listOfCards(element: Element): List | undefined {
  const { root, shape } = findCards(element) ?? {};
  if (!root || !shape) return undefined;
  const records = cardsOf(root, shape).filter((card) => isRendered(card) && !isCaptionLine(card, shape.captions));
  const keys = [...new Set(atEnds(records).flatMap((card) => fieldsOf(card, shape).map(([key]) => key)))];
  const cellsOf = (card: Element): string[] => {
    const fields = new Map(fieldsOf(card, shape));
    return keys.map((key) => fields.get(key) ?? '');
  };
  return { root, columns: shape.captions ?? keys, records, cellsOf };
}

export function listAround(element: Element): List | undefined {
  for (const table of lineage(element).filter((at) => at.matches(TABLES))) {
    const list = listInTable(table);
    if (list) return list;
  }
  const cards = element.matches('html,body') ? undefined : listOfCards(element);
  return cards && contains(cards.root, element) ? cards : undefined;
}

/** Its tables, or else its main list of cards. */
export function listsOfPage(): List[] {
  const tables = descendants(document.body, TABLES).filter((table) => isRendered(table) && bodyOf(table) === table);
  const lists = tables.flatMap((table) => listInTable(table) ?? []);
  return lists.length > 0 ? lists : [listOfCards(document.body) ?? []].flat();
}

export function tableViewOf(table: Element): TableView | undefined {
  const list = bodyOf(table) === table ? listInTable(table) : undefined;
  return list && { columns: list.columns, rows: atEnds(list.records).map(list.cellsOf) };
}

/** How a flow names the list: by a header, which its reader can see, or else by a name in the markup. */
function targetOf({ root, columns }: List): Description | undefined {
  const names = columns.filter((name) => /\p{L}/u.test(name) && !/\d/.test(name));
  const isOnly = (name: string): boolean => {
    const match = sole(matchesOf({ name }, 'table'));
    return !!match && (contains(root, match) || bodyOf(match) === root || listOfCards(match)?.root === root);
  };
  const header = names.find(isOnly);
  if (header) return { name: header };
  for (const container of lineage(root).slice(0, CONTAINER_LEVELS)) {
    const { target, unsure } = subjectOf(container, 'table', false);
    if (!unsure && singlesOut(target, 'table', container)) return target;
  }
  const { target } = subjectOf(root, 'table', false);
  return target.nth === undefined ? undefined : target;
}

/** Undefined if nothing singles the list out. */
export function keptList(list: List, record: Element | undefined): KeptList | undefined {
  const target = targetOf(list);
  const records = atEnds(list.records, record);
  const linked = record ? descendants(record, 'a[href]').map(columnHeaderOf).filter(Boolean) : [];
  const row = record ? records.indexOf(record) : 0;
  return target && { target, columns: list.columns, rows: records.map(list.cellsOf), row, linked };
}
