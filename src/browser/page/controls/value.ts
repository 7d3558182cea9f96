// The browser's own date, time and colour inputs, which are set whole.
import { invalidArguments } from '../../../contract/errors.js';
import { quote } from '../../../contract/text.js';
import type { Form } from '../../../language/written.js';
import { inputSent } from '../act/watch.js';
import { VALUE_TYPES } from '../dom/roles.js';
import { hasArea } from '../dom/tree.js';
import { placed } from '../locate/registry.js';
import { onlyValue, type Kind } from './kind.js';

const ISO_EXAMPLES: Record<string, string> = {
  date: '2027-03-04',
  time: '13:45',
  month: '2027-03',
  week: '2027-W09',
  'datetime-local': '2027-03-04T13:45',
  color: '#336699',
};

const FORMS: Partial<Record<string, Form>> = {
  date: 'date',
  time: 'time',
  month: 'month',
  'datetime-local': 'datetime-local',
};

/** The value as the input will hold it. The browser's own parser judges it, on a copy. */
export function normalValue(input: HTMLInputElement, value: string): string {
  const copy = input.cloneNode() as HTMLInputElement;
  copy.value = value;
  const { type, min, max, step } = input;
  if (type === 'range' && (value.trim() === '' || Number(copy.value) !== Number(value))) {
    throw invalidArguments(
      `The slider takes ${min || 0} to ${max || 100} in steps of ${step || 1}, so not ${quote(value)}.`,
    );
  }
  if (type === 'color' ? copy.value !== value.toLowerCase() : value !== '' && copy.value === '') {
    throw invalidArguments(
      `${quote(value)} is not a valid ${type}.`,
      `Write it like ${ISO_EXAMPLES[type] ?? '1234.5'}.`,
    );
  }
  return copy.value;
}

export const value: Kind = {
  takes: (field) => FORMS[(field as HTMLInputElement).type],
  recognizes: (field) => field instanceof HTMLInputElement && VALUE_TYPES.has(field.type) && field.type !== 'range',
  plan: (field, values) => ({ expected: [normalValue(field as HTMLInputElement, onlyValue(values))] }),
  read: (field) => [(field as HTMLInputElement).value],
};

/** Changes a field by script, with the events that the browser sends for a person's change. */
export function announce(field: HTMLElement, change: () => void): void {
  if (hasArea(field)) field.focus({ preventScroll: false });
  inputSent();
  change();
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

/** In an isolated world the `value` setter is the browser's own, so React, which wraps it, sees a real change. */
export function setValue(id: number, value: string): void {
  const input = placed(id) as HTMLInputElement;
  announce(input, () => (input.value = value));
}
