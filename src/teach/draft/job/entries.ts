// The values that a drafted job entered on one site, as its check would ask for them.
import type { DraftedJob } from '../draft.js';
import type { DraftStep, EnteredField } from '../step.js';
import type { CheckSource } from './check.js';
import { entriesOf } from './look-up.js';
import type { Entry } from './record-view.js';

const isOf = (field: EnteredField, steps: DraftStep[]): boolean =>
  steps.some(({ id }) => field.id?.startsWith(`${id}.`));

export function isUnique(cells: string[] | undefined): boolean {
  return cells === undefined || (!cells.includes('') && new Set(cells).size === cells.length);
}

/** `steps` are the site's, up to its save. */
export function entriesIn(job: DraftedJob, steps: DraftStep[]): Pick<CheckSource, 'entries' | 'saved' | 'common'> {
  const ties = job.ties.filter(({ field }) => isOf(field, steps));
  const cellsOf = (column: string): string[] | undefined => job.rows.columns.find(({ name }) => name === column)?.cells;
  const lined = entriesOf(steps).flatMap(({ line }) => line ?? []);
  const hasLines = lined.some(({ index }) => index !== lined[0]?.index);
  const all = ties.map(({ field, column, template }): Entry => {
    const isLine = hasLines && field.line !== undefined;
    const canFind = field.kind === 'text' && !isLine && (hasLines || isUnique(cellsOf(column)));
    const label = (isLine ? field.line?.name : field.target.name) ?? '';
    return { column, label, values: field.values, template, isLine, isUnique: column === job.key || canFind };
  });
  // A search box had the key before its own field did, and the first line stands for all.
  const entries = all.filter((entry) => {
    const isSame = ({ column }: Entry): boolean => column === entry.column;
    return entry === (entry.isLine ? all.find(isSame) : all.findLast(isSame));
  });
  const [key] = cellsOf(job.key ?? '') ?? [];
  if (job.key && key && !entries.some(({ column }) => column === job.key))
    entries.push({
      column: job.key,
      label: job.key,
      values: [key],
      template: `{{${job.key}}}`,
      isUnique: true,
      isLine: false,
    });

  const lastEntered = steps.findLastIndex((step) => ties.some(({ field }) => isOf(field, [step])));
  const form = steps.slice(steps.findLastIndex(({ ledTo }, at) => ledTo && at < lastEntered) + 1);
  const firstEntered = steps.findIndex((step) => ties.some(({ field }) => isOf(field, [step])));
  return {
    entries: entries.toSorted((a, b) => Number(b.column === job.key) - Number(a.column === job.key)),
    saved: [...new Set(ties.filter(({ field }) => isOf(field, form)).map(({ column }) => column))],
    common: steps
      .slice(0, firstEntered + 1)
      .filter((_, at) => !steps.slice(0, at).some((step) => 'on' in step && step.on?.cells))
      .map(({ url }) => url),
  };
}
