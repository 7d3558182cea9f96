// A draft's steps as data, for whoever shows them in plain words.
import { solePlaceholder } from '../../flow/file/template.js';
import { fieldsOf, type DraftStep, type EnteredField } from './step.js';
import { labelOf, stepLabel, titleOf } from './title.js';

export interface OutlinedField {
  id: string;
  label: string;
  /** The column that fills it, if it is filled by one alone. */
  column?: string;
  /** As the flow has it, with any {{column}}. */
  value: string;
  secret?: string;
}

export interface OutlinedStep {
  id: string;
  /** `setup` runs once, before the rows. */
  part: 'setup' | 'row';
  action: DraftStep['action'];
  /** What the page calls its element, the address that it opens, or the text that it waits for. */
  label: string;
  fields: OutlinedField[];
  commit: boolean;
  /** The whole step in English. */
  title: string;
}

function outlinedField({ id = '', target, values, secret }: EnteredField): OutlinedField {
  const column = values.length === 1 ? solePlaceholder(values[0] ?? '')?.name : undefined;
  return { id, label: labelOf(target), column, value: values.join(', '), secret };
}

export function outlineOf(steps: DraftStep[], part: OutlinedStep['part']): OutlinedStep[] {
  return steps.map((step) => ({
    id: step.id ?? '',
    part,
    action: step.action,
    label: stepLabel(step),
    fields: fieldsOf(step).map(outlinedField),
    commit: step.commit ?? false,
    title: titleOf(step),
  }));
}
