// Reads a job's file of rows as its person has chosen, and says what is left to choose.
import { similarity } from '../contract/similarity.js';
import { readInputFile } from '../documents/input-file.js';
import { mapList } from '../documents/packed-list.js';
import { tellingSamples } from '../documents/sheets/encodings.js';
import { readTable, type SheetOptions } from '../documents/sheets/read.js';
import { columnKey, ReadingDoubt, type Row, type Table } from '../documents/sheets/table.js';
import type { Flow } from '../flow/file/flow.js';
import { Columns } from '../flow/rows/columns.js';
import { withoutResults } from '../flow/rows/own-file.js';
import { wantedBy } from '../flow/rows/read.js';
import { isoOf } from '../language/moment.js';
import { parseValue, type Value } from '../language/value.js';
import { isClearlyDate } from '../language/written.js';
import { ID_COLUMN, type Entry } from './ledger.js';
import type { Layout } from './store.js';
import type { Choice, Preview, Reading } from './views.js';

export interface FileReading extends Pick<Preview, 'choices' | 'matches' | 'fileColumns'> {
  /** In the flow's column names. Undefined while a choice keeps the file from being read. */
  table?: Table;
  /** The error of that choice, for a command. */
  doubt?: ReadingDoubt;
}

/** Once an encoding has been chosen, the samples are taken from only this much of the file. */
const SAMPLE_BYTES = 2 ** 18;
/** The similarity from which a column's name is offered as a match. */
const LIKELY = 0.5;
/** Such as 03/04/2027, but not 04/04/2027 or 25/12/2027. */
const AMBIGUOUS_DATE = /^0?(1[0-2]|[1-9])([./-])(?!0?\1\2)0?(1[0-2]|[1-9])\2\d\d/;
/** Such as 1,234. */
const AMBIGUOUS_NUMBER = /^\D*[1-9]\d{0,2}[.,]\d{3}\D*$/;
const MOST_TRIED = 200;
/** Up to this many rows are held unpacked, as a preview goes over them several times. */
const MOST_UNPACKED = 250_000;

const sole = <T>(all: T[]): T | undefined => (new Set(all).size === 1 ? all[0] : undefined);

/** A remembered choice applies only to a file that raises the same doubt. So a UTF-8 file is never read as GBK. */
export async function readChosen(
  file: string,
  wanted: string[],
  reading: Reading,
): Promise<Pick<FileReading, 'table' | 'choices' | 'doubt'>> {
  const options: SheetOptions = {};
  const choices: Choice[] = [];
  for (;;) {
    try {
      return { table: await readTable(file, wanted, options), choices };
    } catch (doubt) {
      if (!(doubt instanceof ReadingDoubt) || doubt.setting in options) throw doubt;
      const { setting } = doubt;
      const given = reading[setting];
      // A person may name an encoding that is not among the usual ones.
      const fits =
        setting === 'encoding' || doubt.options.some(({ value }) => columnKey(value) === columnKey(given ?? ''));
      const chosen = fits ? given : undefined;
      if (!chosen && doubt.options.length === 0) throw doubt;
      const values = [...new Set([chosen ?? [], doubt.options.map(({ value }) => value)].flat())];
      const wantsSamples = setting === 'encoding' && values.length === doubt.options.length && values.length > 1;
      choices.push({
        setting,
        chosen,
        options: wantsSamples
          ? tellingSamples(readInputFile(file).subarray(0, chosen ? SAMPLE_BYTES : undefined), values)
          : doubt.options,
      });
      if (!chosen) return { choices, doubt };
      Object.assign(options, { [setting]: chosen });
    }
  }
}

/** `sources`: for each of the flow's columns that the file lacks, the place of the one that stands for it. */
function inFlowsNames(table: Table, sources: Map<string, number>, used: string[]): Table {
  const columns = [...table.columns.entries()].filter(([, name]) => name !== ID_COLUMN);
  const textNumbers = new Map(table.textNumbers);
  for (const [name, place] of sources) {
    const own = columnKey(table.columns[place] ?? '');
    const free = used.includes(own) ? undefined : columns.find(([, other]) => columnKey(other) === own);
    if (free) free[1] = name;
    else columns.push([place, name]);
    textNumbers.set(columnKey(name), textNumbers.get(own) ?? new Set());
  }
  const picked = (cells: string[]): string[] => columns.map(([place]) => cells[place] ?? '');
  const rows = mapList(table.rows, (row): Row => ({
    ...row,
    cells: picked(row.cells),
    shown: row.shown && picked(row.shown),
  }));
  return {
    ...table,
    columns: columns.map(([, name]) => name),
    rows: rows.length > MOST_UNPACKED ? rows : [...rows],
    textNumbers,
    enteredBefore: undefined,
  };
}

function kindOf(cell = ''): 'date' | 'number' | 'email' | undefined {
  const value = parseValue(cell);
  if (isClearlyDate(value)) return 'date';
  if (value.numbers.length > 0 && !value.unit) return 'number';
  return /^\S+@\S+$/.test(cell) ? 'email' : undefined;
}

/** `last` is a row from the journal. The kinds of its values help to guess which column has been renamed. */
export async function readFor(flow: Flow, file: string, reading: Reading, last?: Entry): Promise<FileReading> {
  const used = wantedBy(flow);
  const placeIn = (table: Table | undefined, name = ''): number =>
    table?.columns.map(columnKey).indexOf(columnKey(name)) ?? -1;
  const matchOf = (key: string): string | undefined =>
    Object.entries(reading.columns ?? {}).find(([name]) => columnKey(name) === key)?.[1];
  let read = await readChosen(file, used, reading);
  const standIns = used.map((key) => (placeIn(read.table, key) < 0 ? columnKey(matchOf(key) ?? key) : key));
  if (read.table && standIns.join() !== used.join()) read = await readChosen(file, [...new Set(standIns)], reading);
  if (!read.table) return { ...read, matches: [], fileColumns: [] };

  const table = withoutResults(read.table, flow);
  const spare = table.columns.filter((name) => !used.includes(columnKey(name)));
  const sources = new Map<string, number>();
  const first = table.rows.at(0)?.cells ?? [];
  const isEmpty = table.columns.length === 0;
  const lacking = used.filter((key) => placeIn(table, key) < 0 && !isEmpty);
  const matches = lacking.map((key) => {
    const column = flow.columns.find(({ name }) => columnKey(name) === key)?.name ?? key;
    const place = placeIn(table, matchOf(key));
    if (place >= 0) sources.set(column, place);
    const likeness = (name: string): number => similarity(name, column);
    const [guess] = spare.filter((name) => likeness(name) >= LIKELY).sort((a, b) => likeness(b) - likeness(a));
    const kind = kindOf(last?.cells[0]?.[last.columns.map(columnKey).indexOf(key)]);
    const alike = spare.filter((name) => kind && kindOf(first[placeIn(table, name)]) === kind);
    return { column, chosen: table.columns[place], guess: guess ?? sole(alike) };
  });
  const fileColumns = table.columns.map((name, index) => ({ name, sample: first[index] ?? '' }));
  return { table: inFlowsNames(table, sources, used), choices: read.choices, matches, fileColumns };
}

/** The first cell of these columns that can be read in two ways. `mayBe` saves parsing most cells. */
function firstAmbiguous(
  columns: Columns,
  used: string[],
  mayBe: RegExp,
  isAmbiguous: (value: Value) => boolean,
): string | undefined {
  for (const name of used) {
    const tried = new Set<string>();
    for (const text of columns.valuesOf(name)) {
      if (!mayBe.test(text) || tried.has(text)) continue;
      if (isAmbiguous(columns.parse(name, text))) return text;
      // If this many were clear, the column's notation is known, and the rest are clear too.
      if (tried.add(text).size === MOST_TRIED) break;
    }
  }
  return undefined;
}

/** How its dates and numbers are read. A remembered choice is dropped if the file's own cells contradict it. */
export function notationFor(
  table: Table,
  used: string[],
  { dateOrder, decimal, locale }: Reading,
): { columns: Columns; layout: Layout; choices: Choice[] } {
  const unaided = new Columns(table, { locale });
  const doubtful = {
    dateOrder: firstAmbiguous(
      unaided,
      used,
      AMBIGUOUS_DATE,
      (value) => value.moments.length > 1 && isClearlyDate(value),
    ),
    decimal: firstAmbiguous(unaided, used, AMBIGUOUS_NUMBER, ({ numbers }) => numbers.length > 1),
  };
  const evidence = used.flatMap((name) => unaided.indexOf(name) ?? []).map((index) => unaided.evidenceOf(index));
  const shown = {
    dateOrder: sole(evidence.flatMap(({ dateOrders }) => [...dateOrders])),
    decimal: sole(evidence.flatMap(({ decimals, isSlight }) => (isSlight ? [] : [...decimals]))),
  };
  const options = {
    locale,
    dateOrder: (shown.dateOrder ?? dateOrder) === dateOrder ? dateOrder : undefined,
    decimal: (shown.decimal ?? decimal) === decimal ? decimal : undefined,
  };
  const choices: Choice[] = [];
  const offer = (
    setting: 'dateOrder' | 'decimal',
    values: string[],
    sampleOf: (cell: string, value: string) => string | undefined,
  ): void => {
    const cell = doubtful[setting];
    if (!cell) return;
    const samples = values.map((value) => ({ value, sample: sampleOf(cell, value) ?? '' }));
    const distinct = samples.filter(
      ({ sample }, at) => sample && samples.findIndex((one) => one.sample === sample) === at,
    );
    choices.push({ setting, cell, options: distinct, chosen: options[setting] });
  };
  offer('dateOrder', ['dmy', 'mdy', 'ymd'], (cell, order) => {
    const [moment, other] = parseValue(cell, { dateOrder: order as Reading['dateOrder'] }).moments;
    if (!moment || other) return undefined;
    const { year = 0 } = moment;
    return isoOf({ ...moment, year: year < 100 ? 2000 + year : year });
  });
  offer(
    'decimal',
    ['point', 'comma'],
    (cell, mark) => parseValue(cell, { decimal: mark as Reading['decimal'] }).numbers[0],
  );
  const ofSeparator = table.numbers === 'unsure' ? undefined : 'point';
  const layout: Layout = {
    used: used.toSorted(),
    dateOrder: options.dateOrder ?? shown.dateOrder,
    decimal: options.decimal ?? shown.decimal ?? ofSeparator,
  };
  return { columns: unaided.under(options), layout, choices };
}
