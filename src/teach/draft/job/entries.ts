// The values that a drafted job entered on one site, as its check would ask for them.
import { placeholdersOf } from '../../../flow/file/template.js';
import type { DraftedJob } from '../draft.js';
import { firstCell, isUnique, type Column } from '../rows.js';
import { fieldsOf, subjectOf, type DraftStep, type EnteredField } from '../step.js';
import type { CheckSource } from './check.js';
import type { Entry } from './record-view.js';

const isOf = (field: EnteredField, steps: DraftStep[]): boolean =>
  steps.some(({ id }) => field.id?.startsWith(`${id}.`));

/** `steps` are the site's, up to its save. */
export function entriesIn(job: DraftedJob, steps: DraftStep[]): Pick<CheckSource, 'entries' | 'saved' | 'common'> {
  const asEntered = new Map(job.steps.flatMap(fieldsOf).map((field) => [field.id, field]));
  const columnNamed = (name?: string): Column | undefined => job.rows.columns.find((column) => column.name === name);
  const all = job.templated.flatMap((step) =>
    fieldsOf(step).flatMap((written): (Entry & { field: EnteredField })[] => {
      const field = asEntered.get(written.id);
      const [template = '', other] = written.kind === 'option' ? [written.target.name] : written.values;
      if (!field || field.secret || other !== undefined || !isOf(field, steps)) return [];
      const tie = job.ties.find((one) => one.field.id === field.id);
      const label = field.target.name ?? '';
      const isLine = step.action === 'lines' || (!!step.block && 'each' in step.block);
      const column = columnNamed(tie?.column);
      // A value that was read from a page has no other rows to compare with, so assume that it is unique.
      const isOwn = column ? isUnique(column) : placeholdersOf(template).some(({ name }) => !name.startsWith('$'));
      const canFind = field.kind === 'text' && !isLine && isOwn && !template.includes('|');
      const name = tie?.column ?? label;
      return [
        { field, column: name, label, values: field.values, template, isLine, isUnique: name === job.key || canFind },
      ];
    }),
  );
  // Keep each column's last entry: the key may have been typed into a search box before its own field.
  const entries: Entry[] = all.filter(
    (entry) => entry === all.findLast(({ column, isLine }) => column === entry.column && isLine === entry.isLine),
  );
  const key = columnNamed(job.key);
  if (key && !entries.some(({ column }) => column === key.name)) {
    const { name } = key;
    entries.push({
      column: name,
      label: name,
      values: [firstCell(key)],
      template: `{{${name}}}`,
      isUnique: true,
      isLine: false,
    });
  }

  const enters = (step: DraftStep): boolean => all.some(({ field }) => isOf(field, [step]));
  const lastEntered = steps.findLastIndex(enters);
  const form = steps.slice(steps.findLastIndex(({ ledTo }, at) => ledTo && at < lastEntered) + 1);
  const firstOwn = steps.findIndex((step) => enters(step) || subjectOf(step)?.cells);
  return {
    entries: entries.toSorted((a, b) => Number(b.column === job.key) - Number(a.column === job.key)),
    saved: [...new Set(all.filter(({ field }) => isOf(field, form)).map(({ column }) => column))],
    common: steps.slice(0, firstOwn + 1).map(({ url }) => url),
  };
}
