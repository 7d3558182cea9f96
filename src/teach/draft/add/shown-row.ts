// Which fields an existing flow fills, and which row the person used when showing an addition.
import { plainText, sameName } from '../../../contract/names.js';
import type { Step } from '../../../flow/file/flow.js';
import { solePlaceholder } from '../../../flow/file/template.js';
import { allSteps, fieldsOf } from '../../../flow/file/tree.js';
import { findColumn, type Rows } from '../rows.js';
import { entriesOf, type DraftStep } from '../step.js';
import { isTelling } from '../words.js';

export interface FlowField {
  label: string;
  template?: string;
  secret?: string;
  step: Step;
}

export function fieldsIn(steps: Step[]): FlowField[] {
  return allSteps(steps).flatMap((step) =>
    fieldsOf(step).map(({ name: label = '', value }) =>
      typeof value === 'string'
        ? { label, template: value, step }
        : { label, secret: (value as FlowField).secret, step },
    ),
  );
}

/** The row of the file that has most of what was typed, or else of what the last page showed. */
function likeliestRow({ columns }: Rows, steps: DraftStep[]): number | undefined {
  const typed = entriesOf(steps).flatMap(({ values }) => values.map(plainText));
  const addresses = steps.flatMap(({ view }) => view?.url.split(/[/?&=#]/) ?? []);
  const { text = '', values = [] } = steps.at(-1)?.view ?? {};
  const page = plainText([text, ...values.map(({ value }) => value)].join('\n'));
  const scores = (columns[0]?.cells ?? []).map((_, row) =>
    columns
      .map(({ cells }) => cells[row] ?? '')
      .filter((cell, at) => isTelling(cell) && columns[at]?.cells.filter((other) => other === cell).length === 1)
      .map((cell) =>
        typed.includes(plainText(cell)) || addresses.includes(encodeURIComponent(cell))
          ? 100
          : Number(page.includes(plainText(cell))),
      )
      .reduce((sum, score) => sum + score, 0),
  );
  const best = Math.max(0, ...scores);
  return best > 0 ? scores.indexOf(best) : undefined;
}

/** The rows with the shown one first. If no file has it, it is made from what was typed into the flow's fields. */
export function rowsShown(fields: FlowField[], steps: DraftStep[], given: Rows | undefined): Rows {
  const typed = new Map(
    entriesOf(steps).flatMap(({ target, values }): [string, string][] => {
      const field = fields.find(({ label }) => sameName(label, target.name ?? ''));
      const name = solePlaceholder(field?.template ?? '')?.name;
      return name && !name.startsWith('$') ? [[name, values.join(', ')]] : [];
    }),
  );
  const likeliest = given && likeliestRow(given, steps);
  const cellsOf = (row: number): string[] => given?.columns.map(({ cells }) => plainText(cells[row] ?? '')) ?? [];
  const isTyped =
    likeliest !== undefined &&
    (typed.size === 0 || [...typed.values()].some((one) => cellsOf(likeliest).includes(plainText(one))));
  // `isListed` turns off the questions about unused columns, as one form may need only some.
  const rows: Rows = { notation: {}, folders: [], ...given, columns: [], isListed: true };
  if (given && isTyped) {
    const first = (cells: string[]): string[] => [
      cells[likeliest] ?? '',
      ...cells.filter((_, row) => row !== likeliest),
    ];
    return { ...rows, columns: given.columns.map(({ name, cells }) => ({ name, cells: first(cells) })) };
  }
  const others = (name: string): string[] => findColumn(given?.columns ?? [], name)?.cells ?? [];
  return {
    ...rows,
    parse: undefined,
    columns: [...typed].map(([name, cell]) => ({ name, cells: [cell, ...others(name)] })),
  };
}
