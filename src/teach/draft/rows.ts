// The rows that a flow is drafted for: from a file, from a caller, or made up from what was entered.
import { withoutMarks } from '../../contract/names.js';
import path from 'node:path';
import { invalidArguments } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import type { NotationOptions } from '../../flow/rows/columns.js';
import { columnKey } from '../../flow/file/flow.js';
import { readRows, type RowOptions } from '../../flow/rows/read.js';
import type { Row } from '../../documents/sheets/table.js';
import { usableLanguage } from '../../language/locale.js';
import type { Rows } from './columns.js';
import type { Column } from './formats.js';
import { fieldsOf, type DraftStep, type EnteredField } from './step.js';

/** Enough to tell how a column writes its dates and numbers. */
const ROWS_SAMPLED = 2_000;
/** A template cannot name a column with one of these in it. */
const UNWRITABLE = /[{}|]/;

export async function rowsInFile(file: string, flowFile: string, options: RowOptions & NotationOptions): Promise<Rows> {
  const { columns, rows } = await readRows({ file: flowFile, columns: [], reads: [] }, file, options);
  const sample = Array.from({ length: Math.min(rows.length, ROWS_SAMPLED) }, (_, index) => rows.at(index) as Row);
  const [first] = sample;
  if (!first) throw invalidArguments(`${file} has no rows below a header.`, 'Teaching needs a first row.');
  if (first.problem) throw invalidArguments(`${file}, line ${first.line}: ${first.problem}`, 'Correct the first row.');
  const { dateOrder, decimal, locale } = options;
  return {
    columns: columns
      .map((name, index) => ({ name, cells: sample.map(({ cells }) => cells[index] ?? '') }))
      .filter(({ name }) => !UNWRITABLE.test(name)),
    notation: {
      ...(dateOrder && { dateOrder }),
      ...(decimal && { decimal }),
      ...(locale && { locale: usableLanguage(locale) }),
    },
    folders: [...[file, flowFile].map((one) => path.dirname(path.resolve(one))), process.cwd()],
  };
}

export function rowsOfInputs(inputs: Record<string, string | number | boolean>, flowFile: string): Rows {
  const bad = Object.keys(inputs).find((name) => UNWRITABLE.test(name) || !name.trim());
  if (bad !== undefined) throw invalidArguments(`${quote(bad)} cannot name a column.`, 'Leave out braces and bars.');
  const columns = Object.entries(inputs).map(([name, value]) => ({ name, cells: [String(value).trim()] }));
  return { columns, notation: {}, folders: [path.dirname(flowFile)] };
}

export function firstRowOf({ columns }: Rows): Record<string, string> {
  return Object.fromEntries(columns.map(({ name, cells }) => [name, cells[0] ?? '']));
}

function cellOf({ kind, values }: EnteredField): string {
  return kind === 'checkbox' ? (values[0] === 'true' ? 'yes' : 'no') : values.join(', ');
}

/** A column for each field that was filled and each file that was uploaded, named after its label. */
export function rowsOfSteps(steps: DraftStep[], flowFile: string): Rows {
  const folder = path.dirname(path.resolve(flowFile));
  const columns: Column[] = [];
  const add = (label: string, cell: string): void => {
    const base =
      withoutMarks(label)
        .replace(/[{}|]/g, '')
        .replace(/^[\s*$]+|[\s:*]+$/g, '') || 'Value';
    const isTaken = (name: string): boolean => columns.some((column) => columnKey(column.name) === columnKey(name));
    let name = base;
    for (let count = 2; isTaken(name); count++) name = `${base} ${count}`;
    columns.push({ name, cells: [cell] });
  };
  for (const step of steps) {
    for (const field of fieldsOf(step).filter(({ secret, untouched }) => !secret && !untouched)) {
      add(field.kind === 'option' ? 'Option' : (field.target.name ?? ''), cellOf(field));
    }
    if (typeof step.dialog === 'object') add('Answer', step.dialog.accept);
    if (step.action !== 'upload') continue;
    for (const file of step.files)
      add(
        step.on.target.name ?? 'File',
        file.startsWith(folder + path.sep) ? path.relative(folder, file) : path.basename(file),
      );
  }
  return { columns, notation: {}, folders: [folder] };
}
