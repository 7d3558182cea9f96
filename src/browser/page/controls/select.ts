// The browser's own select.
import { SidehandError } from '../../../contract/errors.js';
import { quote } from '../../../contract/text.js';
import { unavailable } from '../../errors.js';
import { refuseIfDisabled, refuseIfShutOut } from '../act/aim.js';
import { FIELDS } from '../dom/roles.js';
import { optionLabel } from '../dom/state.js';
import { isRendered } from '../dom/tree.js';
import { elementOf, exact, idOf, placed } from '../locate/registry.js';
import { onlyValue, type Kind } from './kind.js';
import { pickOption, planOptions, type Option } from './options.js';
import { announce } from './value.js';

export function nativeOptions(select: HTMLSelectElement): Option[] {
  return [...select.options].map((option) => ({ element: option, label: optionLabel(option), value: option.value }));
}

export const select: Kind = {
  recognizes: (field, { typing }) => !typing && field instanceof HTMLSelectElement,
  plan(field, values, { meaning }) {
    const list = field as HTMLSelectElement;
    return planOptions(nativeOptions(list), list.multiple ? values.filter(Boolean) : [onlyValue(values)], meaning);
  },
  read: (field) => [...(field as HTMLSelectElement).selectedOptions].map(optionLabel),
};

const countFields = (): number => [...document.querySelectorAll(FIELDS)].filter(isRendered).length;

/** For a select that was on its first option: how many fields the page had before the choice. */
const fieldsBefore = new WeakMap<Element, number>();

/** Whether the select has reset itself to its first option and added fields to the page, as "Add a filter" does. */
export function actedAsMenu(id: number): boolean {
  const select = elementOf(id) as HTMLSelectElement;
  return select.selectedIndex === 0 && countFields() > (fieldsBefore.get(select) ?? Infinity);
}

export function selectOptions(id: number, optionIds: number[]): void {
  const select = placed(id) as HTMLSelectElement;
  fieldsBefore.set(select, select.selectedIndex === 0 && !select.multiple ? countFields() : Infinity);
  const chosen = new Set(optionIds.map(elementOf));
  announce(select, () => {
    for (const option of select.options)
      if (select.multiple || chosen.has(option)) option.selected = chosen.has(option);
  });
}

/** If the ref is an option of a native select: that select, and the options that a click leaves chosen. */
export function choiceByOption(
  id: number,
  adding: boolean,
): { select: number; options: number[]; labels: string[] } | undefined {
  const option = elementOf(id);
  const select = option instanceof HTMLOptionElement ? option.closest('select') : null;
  if (!select) return undefined;
  refuseIfDisabled(exact(id));
  refuseIfDisabled(select);
  refuseIfShutOut(select);
  const options = [...select.options].filter((one) => one === option || (adding && select.multiple && one.selected));
  return { select: idOf(select), options: options.map(idOf), labels: options.map(optionLabel) };
}

/** The one option with this very label or value, and the text by which a fill would pick it and no other. */
export function exactOption(
  id: number,
  wanted: { label?: string; value?: string },
): { text: string; label: string; value: string; changed: boolean } {
  const list = exact(id);
  if (!(list instanceof HTMLSelectElement) || list.multiple)
    throw unavailable('It is not a native select of one option.', 'Use browser_fill.');
  const options = nativeOptions(list);
  const [option, twin] = options.filter(({ label, value }) =>
    wanted.label === undefined ? value === wanted.value : label === wanted.label,
  );
  const asked = quote(wanted.label ?? wanted.value ?? '');
  if (!option)
    throw new SidehandError('target_not_found', `No option is exactly ${asked}.`, 'Read the options in a snapshot.');
  const { element, label, value = '' } = option;
  const isLabelShared = options.some((other) => other !== option && other.label === label);
  const text = isLabelShared ? value : label;
  if (twin || pickOption(options, text) !== option) {
    const message = `${asked} does not single out an option.`;
    throw new SidehandError('target_ambiguous', message, "Click the option's own ref.");
  }
  return { text, label, value, changed: !(element as HTMLOptionElement).selected };
}
