// Numbers with a fraction in text inputs, whose decimal mark may be a comma.
import type { Value } from '../../../language/value.js';
import type { Form } from '../../../language/written.js';
import { onlyValue, type Kind } from './kind.js';
import { languageOf, widgetOf } from './widget.js';

/** Any other text field gets a cell as it is written: "1.250" may be a version, and "1 250" a code. */
export function takesNumber(field: Element, { numbers, unit, moments, verbatim }: Value): Form | undefined {
  if (field.matches('input[type=number]')) return 'number';
  if (verbatim || !(field instanceof HTMLInputElement)) return undefined;
  if (field.matches('[role=spinbutton]')) return numbers.length > 0 || moments.length === 0 ? 'number' : undefined;
  const isForSums = field.inputMode === 'decimal' || /^\p{Sc}? ?0[.,]0+ ?\p{Sc}?$/u.test(field.placeholder);
  return isForSums && numbers.length > 0 && !unit ? 'number' : undefined;
}

export const number: Kind = {
  takes: takesNumber,
  recognizes: (field, { typing, values: [value = ''] = [], meaning }) =>
    !typing &&
    field instanceof HTMLInputElement &&
    ['text', 'tel'].includes(field.type) &&
    /^-?(0|[1-9]\d*)\.\d+$/.test(value) &&
    (meaning?.numbers.every((digits) => digits === value) ?? true),
  plan: (_, values) => ({ expected: [onlyValue(values)] }),
  read: (field) => [(field as HTMLInputElement).value],
};

export interface NumberView {
  text: string;
  now?: string;
  placeholder: string;
  /** Given only for a field that says it is for numbers: "1.5" in any other may be a version or a chapter. */
  language?: string;
  maxLength: number;
}

export function viewNumber(id: number): NumberView {
  const input = widgetOf(id) as HTMLInputElement;
  const isNumeric = input.matches('[role=spinbutton],[inputmode=decimal],[inputmode=numeric]');
  return {
    text: input.value,
    now: input.getAttribute('aria-valuenow') ?? undefined,
    placeholder: input.placeholder,
    language: isNumeric ? languageOf(input) : undefined,
    maxLength: input.maxLength,
  };
}
