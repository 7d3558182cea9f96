// The lists that the person pointed at: one to be saved, or one whose rows the job is done for.
import { distinctHeaders } from '../../../browser/files/sheets.js';
import type { KeptList } from '../../../browser/page/demonstration/reports.js';
import { descriptionIn, plainText, type Description } from '../../../contract/names.js';
import { foldSpace, mapStrings } from '../../../contract/text.js';
import { literal } from '../../../flow/file/template.js';
import { UNWRITABLE, type Rows } from '../rows.js';
import { subjectOf, type DraftStep, type Subject } from '../step.js';
import { isReloadable, plainAddress } from './addresses.js';

function written(target: Description): unknown {
  const keys = mapStrings(descriptionIn(target), literal);
  return Object.keys(keys).join() === 'name' ? keys.name : keys;
}

/** Makes a `table` step of each list that was pointed at to be saved. The files are named after the flow. */
export function withTables(steps: DraftStep[], name: string): DraftStep[] {
  const stem = literal(name.replace(/[\\/:*?"<>|]/g, ' ').trim() || 'table');
  let count = 0;
  return steps.map((step) => {
    if (step.action !== 'raw' || step.list?.use !== 'table') return step;
    const as = ++count > 1 ? `${stem} ${count}.xlsx` : `${stem}.xlsx`;
    return { ...step, step: { table: { from: written(step.list.target), pages: 'all', as } } };
  });
}

/** The index of the best key column: unique, a code or a link if possible, and never a row number or an amount. */
function keyOf({ columns, rows, linked }: KeptList): number | undefined {
  const score = (at: number): number => {
    const cells = rows.map((row) => row[at] ?? '');
    const counts =
      cells.length > 1 && cells.every((cell, index) => Number.parseInt(cell) === index + 1 && cell.length < 5);
    if (!columns[at] || UNWRITABLE.test(columns[at]) || cells.includes('') || new Set(cells).size < cells.length)
      return 0;
    const isCode = cells.every(
      (cell) => /^#?[\p{L}\d_-]*\d[\p{L}\d_/-]*$/u.test(cell) && !/^\d{4}-\d\d-\d\d$/.test(cell),
    );
    const isLinked = linked.includes(columns[at]);
    const isQuantity = cells.every((cell) => /\d[.,:/ -]\d/.test(cell)) && !isCode;
    return (counts && !isLinked) || isQuantity ? 0 : 1 + (isCode ? 4 : 0) + (isLinked ? 2 : 0);
  };
  const scores = columns.map((_, at) => score(at));
  return Math.max(...scores) > 0 ? scores.indexOf(Math.max(...scores)) : undefined;
}

export interface ListedJob {
  /** The steps from the list on. */
  steps: DraftStep[];
  /** The steps that lead from the last reloadable address to the list. */
  way: DraftStep[];
  rows: Rows;
  keys: { rows: Record<string, unknown>; key?: string };
}

/** The index of the list's row that the element is in, or -1. */
function rowOf({ cells, withins = [], target }: Subject, { rows, columns }: KeptList): number {
  const texts = cells ? Object.values(cells) : [...withins, target.name ?? ''].filter(Boolean);
  if (cells && !Object.keys(cells).some((header) => columns.includes(header))) return -1;
  const fits = rows.map(
    (row) => texts.filter((text) => row.some((cell) => plainText(cell) === plainText(text))).length,
  );
  const most = Math.max(...fits);
  return most > 0 && fits.indexOf(most) === fits.lastIndexOf(most) ? fits.indexOf(most) : -1;
}

/** `steps` follow the sign-in. Undefined if no list was pointed at for its rows. */
export function listedJob(steps: DraftStep[]): ListedJob | undefined {
  const at = steps.findIndex(({ list }) => list?.use === 'rows');
  const { list, tab = '', url = '' } = steps[at] ?? {};
  if (!list) return undefined;
  const before = steps.slice(0, at);
  const later = steps.slice(at + 1);
  const rowIn = (step: DraftStep): number => {
    const on = step.url === url ? subjectOf(step) : undefined;
    return on ? rowOf(on, list) : -1;
  };
  const row = later.map(rowIn).find((index) => index >= 0) ?? list.row;
  const names = distinctHeaders(list.columns);
  const ordered = [list.rows[row] ?? [], ...list.rows.filter((_, index) => index !== row)];
  const columns = names.map((name, index) => ({ name, cells: ordered.map((cells) => cells[index] ?? '') }));
  const key = columns[keyOf(list) ?? -1];

  const inItsRow = (step: DraftStep): DraftStep => {
    const on = subjectOf(step);
    const within = foldSpace(key?.cells[0] ?? '');
    if (!on || rowIn(step) !== row || !within) return step;
    const name = plainText(on.target.name ?? '');
    const cells = columns[list.columns.indexOf(on.column ?? '')]?.cells ?? [];
    // A name that other rows have too, such as Download.
    const isCommon =
      name !== '' &&
      cells.slice(1).some((cell) => plainText(cell).includes(name)) &&
      cells.every((cell) => !cell || plainText(cell).includes(name));
    const isItsText = cells.length > 0 && plainText(cells[0] ?? '').includes(name) && !isCommon;
    const target = on.inRow && isItsText ? on.inRow : { ...on.target, nth: undefined };
    return {
      ...step,
      on: { role: on.role, inRow: on.inRow, target: { ...target, within }, withins: [within] },
    } as DraftStep;
  };

  const opened = before.findLastIndex((step, index) => isReloadable(step, before.slice(0, index)));
  const address = opened < 0 ? (before[0]?.url ?? url) : plainAddress(before[opened] as DraftStep);
  const start: DraftStep = { action: 'navigate', to: address, id: 'list', tab, url: address, ledTo: address };
  return {
    steps: [start, ...later.map(inItsRow)],
    way: before.slice(opened + 1),
    rows: { columns: columns.filter(({ name }) => !UNWRITABLE.test(name)), notation: {}, folders: [], isListed: true },
    keys: { rows: { table: written(list.target), pages: 'all' }, key: key?.name },
  };
}
