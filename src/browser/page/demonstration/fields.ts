// Which field a part of the page belongs to, and what that field holds.
import { withoutMarks } from '../../../contract/names.js';
import { foldSpace } from '../../../contract/text.js';
import { hasWord } from '../../../language/words.js';
import { choice, opensPopup } from '../controls/choice.js';
import type { Kind } from '../controls/kind.js';
import { select } from '../controls/select.js';
import { toggle } from '../controls/toggle.js';
import { value as valueInput } from '../controls/value.js';
import { chipsOf, frameOf } from '../controls/widget.js';
import { captionsBefore } from '../dom/captions-before.js';
import { captionAbove, columnHeaderOf, TABLES } from '../dom/columns.js';
import { nameOf } from '../dom/names.js';
import {
  FIELDS,
  isDisabled,
  isFileInput,
  isTextInput,
  isFieldRendered,
  keysOfFace,
  labelsOf,
  roleOf,
  selectBehind,
  standInFor,
} from '../dom/roles.js';
import { checkedState, isPassword, isReadOnly, valuesOf } from '../dom/state.js';
import { visibleText } from '../dom/text.js';
import {
  ancestors,
  contains,
  descendants,
  flatClosest,
  hasArea,
  isRendered,
  lineage,
  precedes,
  rootOf,
} from '../dom/tree.js';
import { bestSubject, singlesOut } from './naming.js';
import type { FieldReading, FormLine, InputType, Subject } from './reports.js';

const ANY_FIELD = `${FIELDS},[role=textbox],[role=searchbox],[aria-haspopup=listbox]`;
const RADIOS = 'input[type=radio],[role=radio]';
const CODE_BOX = 'input[maxlength="1"]';
const GROUPS = 'fieldset,[role=radiogroup],[role=group]';
const SECTIONS = 'form,body,main,fieldset,table,dialog,[role=dialog]';
const BESIDE_LEVELS = 5;
const FEWEST_BOXES = 4;

const is = (kind: Kind, field: Element): boolean => kind.recognizes(field, { values: [''], typing: false });

/** A control that only says it opens a popup may open a calendar or a dialog, which is known once it has. */
export const isChoice = (field: Element): boolean =>
  is(select, field) ||
  (is(choice, field) &&
    (!opensPopup(field) || field.matches('[role=combobox],[aria-haspopup=listbox]') || !!selectBehind(field)));
const isRadio = (element: Element): boolean => element.matches(RADIOS);
const isLabelledButton = (element: Element): boolean =>
  element.matches('button:not([type=submit])') && labelsOf(element).length > 0;
/** It takes no typing, and offers no options that a flow could name. */
export const isLocked = (field: Element): boolean =>
  !isChoice(field) && (isReadOnly(field) || (isLabelledButton(field) && !is(toggle, field)));

function radiosWith(radio: Element): Element[] {
  if (radio instanceof HTMLInputElement && radio.name) {
    const all = rootOf(radio).querySelectorAll<HTMLInputElement>('input[type=radio]');
    return [...all].filter(({ name, form }) => name === radio.name && form === radio.form);
  }
  return descendants(flatClosest(radio, GROUPS) ?? radio, RADIOS).concat(radio);
}

/** The boxes of a code that is typed one character to a box. */
function boxesWith(field: Element): HTMLInputElement[] {
  if (!field.matches(CODE_BOX)) return [];
  const around = ancestors(field, 3).map((at) => descendants(at, CODE_BOX) as HTMLInputElement[]);
  return around.find(({ length }) => length >= FEWEST_BOXES) ?? [];
}

const segmentsOf = (group: Element): Element[] => descendants(group, '[role=spinbutton]:not(input)');

/** One element stands for all the parts of a field. */
function wholeOf(part: Element): Element {
  if (part instanceof HTMLSelectElement) return standInFor(part) ?? part;
  if (isRadio(part)) return radiosWith(part)[0] ?? part;
  const line = lineage(part);
  // A widget may take the keys in an input beside its face.
  const face = part.matches('input:not([name])') ? part.parentElement?.firstElementChild : undefined;
  if (face && keysOfFace(face) === part) return face;
  const segmented =
    part.matches('[role=spinbutton]') && line.find((at) => at.matches('[role=group]') && segmentsOf(at).length > 1);
  return segmented || (line.find(selectBehind) ?? boxesWith(part)[0] ?? part);
}

function usableFieldsIn(root: Element): Element[] {
  const parts = descendants(root, `${ANY_FIELD},button`).filter(
    (part) =>
      (part.matches(ANY_FIELD) || isLabelledButton(part)) &&
      !isFileInput(part) &&
      !isDisabled(part) &&
      !part.matches('[aria-hidden=true]'),
  );
  const shown = parts.filter((part) => (part.matches('input') ? isFieldRendered(part) : hasArea(part)));
  return [...new Set(shown.map(wholeOf))];
}

/** The fields in the same form or dialog as the element. */
export function fieldsAround(element: Element): Element[] {
  return usableFieldsIn(
    lineage(element).find((at) => at.matches('form,dialog,[role=dialog]') && at.querySelector(ANY_FIELD)) ??
      document.body,
  );
}

/** As in `lines-0-quantity` and `items[0][price]`. */
const INDEXED_NAME = /^(.+?)[-_.[]\d+[-_.\]]/;

const headerOver = (field: Element): string => columnHeaderOf(field) || captionAbove(field);
const lineNameOf = (field: Element): string =>
  withoutMarks(headerOver(field) || foldSpace(nameOf(field, roleOf(field)).replace(/#?\d+/g, ' ')));

/**
 * The control that may add a line: the only one near the lines that is in none of them and does not submit the form.
 */
function adderBy(table: Element | undefined): Subject | undefined {
  const isInLine = (control: Element): boolean => control.closest('tr,[role=row]')?.querySelector(ANY_FIELD) != null;
  for (const at of table ? lineage(table).slice(0, 3) : []) {
    if (at.matches('form,body')) break;
    const [only, other] = descendants(at, 'a[href^="#"],a[href^="javascript:"],[type=button],[role=button]').filter(
      (control) => hasArea(control) && !isInLine(control) && !control.closest('thead,th'),
    );
    if (only) return other ? undefined : bestSubject([only], 'click', false);
  }
  return undefined;
}

/** A field is in a line if it stands under a header, if its markup numbers it, or if the form repeats it with others. */
export function lineOf(field: Element): FormLine | undefined {
  const name = lineNameOf(field);
  const table = headerOver(field) ? (field.closest(`table,${TABLES}`) ?? undefined) : undefined;
  const fields = table ? usableFieldsIn(table) : fieldsAround(field);
  const names = fields.map(lineNameOf);
  const index = fields.filter((_, at) => names[at] === name).indexOf(field);
  const indexed = INDEXED_NAME.exec(field.getAttribute('name') ?? '')?.[1];
  const isRepeated = names.filter((one) => one === name).length > 1;
  if (!name || index < 0 || !(headerOver(field) || indexed || isRepeated)) return undefined;
  return { group: table ? [...new Set(names)].join() : (indexed ?? ''), index, name, add: adderBy(table) };
}

/** The field in whose own part of the form the element is, such as the one before a calendar's icon. */
export function fieldBeside(element: Element): Element | undefined {
  for (const at of lineage(element).slice(0, BESIDE_LEVELS)) {
    if (at.matches(SECTIONS)) break;
    const fields = usableFieldsIn(at);
    if (fields.length > 2) break;
    const before = fields.findLast((field) => precedes(field, element));
    if (fields.length > 0) return before ?? fields[0];
  }
  return undefined;
}

/** The field that a press on this element operates. */
export function fieldAt(element: Element): Element | undefined {
  for (const at of lineage(element)) {
    if (isFileInput(at)) return undefined;
    if (at.matches(ANY_FIELD) || isLabelledButton(at) || keysOfFace(at)) return wholeOf(at);
    if (at instanceof HTMLLabelElement && at.control && !element.closest('a[href]'))
      return isFileInput(at.control) ? undefined : wholeOf(at.control);
  }
  const beside = fieldBeside(element);
  const ownsItsFrame = beside && (isChoice(beside) || isPassword(beside)) && !element.closest('[type=submit]');
  return ownsItsFrame && contains(frameOf(beside), element) ? beside : undefined;
}

function isoDateIn(group: Element): string | undefined {
  const part = (unit: string): string | undefined =>
    segmentsOf(group)
      .find((one) => `${one.getAttribute('data-type')} ${one.getAttribute('aria-label')}`.toLowerCase().includes(unit))
      ?.getAttribute('aria-valuenow')
      ?.padStart(2, '0');
  const parts = ['year', 'month', 'day'].map(part);
  return parts.every(Boolean) && segmentsOf(group).length === 3 ? parts.join('-') : undefined;
}

export function isSecret(field: Element): boolean {
  if (!isTextInput(field)) return false;
  const hints = `${field.getAttribute('autocomplete')} ${field.getAttribute('name')} ${nameOf(field, 'textbox')}`;
  return (
    isPassword(field) ||
    hasWord('oneTimeCode', hints.replace(/[-_.]|(?<=[a-z])(?=[A-Z])/g, ' ')) ||
    boxesWith(field).length > 0
  );
}

export type FieldEntry = Pick<FieldReading, 'kind' | 'values' | 'spellings'>;

export function entryIn(field: Element): FieldEntry {
  const role = roleOf(field);
  if (isRadio(field)) {
    const on = radiosWith(field).find((radio) => checkedState(radio) === true);
    return {
      kind: 'choice',
      values: [on ? nameOf(on, 'radio') : ''],
      spellings: [on?.getAttribute('value') ?? ''].filter(Boolean),
    };
  }
  if (is(toggle, field)) return { kind: 'checkbox', values: [String(checkedState(field) === true)] };
  if (role === 'group') {
    const iso = isoDateIn(field);
    return iso
      ? { kind: 'date', values: [iso] }
      : { kind: 'text', values: [/\d/.test(field.textContent) ? foldSpace(visibleText(field)) : ''] };
  }
  const boxes = boxesWith(field);
  const values =
    boxes.length > 0
      ? [boxes.map(({ value }) => value).join('')]
      : (valuesOf(field, role) ?? [foldSpace(visibleText(field))]);
  if (isSecret(field)) return { kind: 'secret', values };
  const list = field instanceof HTMLSelectElement ? field : selectBehind(field);
  if (list) {
    const spellings = list.multiple ? [] : [list.value];
    return { kind: list.multiple ? 'choices' : 'choice', values: values.length > 0 ? values : [''], spellings };
  }
  const isEmpty = field instanceof HTMLInputElement ? field.value === '' : isChoice(field);
  const chips = isEmpty ? chipsOf(field).filter(({ remover }) => remover) : [];
  if (chips.length > (isChoice(field) ? 1 : 0))
    return { kind: 'choices', values: chips.map(({ texts }) => texts.join(' ')) };
  if (isChoice(field)) return { kind: 'choice', values: values.length > 0 ? values : [''] };
  const isTyped = is(valueInput, field) || field.matches('input:is([type=number],[type=range])');
  if (isTyped) return { kind: (field as HTMLInputElement).type as InputType, values };
  return { kind: isLocked(field) ? 'picked' : 'text', values };
}

/** A radio button whose group has no name is itself the target, so its subject changes with its value. */
export function fieldSubject(field: Element, withCells = true): Subject & { isOption?: boolean } {
  if (!isRadio(field)) {
    const wrapper = ancestors(field, 3).filter((at) => at.matches('[role=combobox],[role=group]'));
    return bestSubject([field, ...wrapper, ...descendants(field, 'input').filter(isRendered)], 'fill', withCells);
  }
  const radios = radiosWith(field);
  const group = lineage(field).find(
    (at) => at.matches(GROUPS) && descendants(at, RADIOS).every((one) => radios.includes(one)),
  );
  const named = group && bestSubject([group], 'fill', withCells);
  if (named?.target.name && !named.unsure) return named;
  const labels = new Set(radios.map((radio) => nameOf(radio, 'radio')));
  const caption = captionsBefore(field, (at) => at.matches(FIELDS) || at.querySelector(FIELDS) !== null)
    .flatMap(({ readings }) => readings.map(withoutMarks))
    .find((name) => !labels.has(name) && singlesOut({ name }, 'fill', field));
  if (caption) return { target: { name: caption }, role: 'radiogroup' };
  return {
    ...bestSubject([radios.find((radio) => checkedState(radio) === true) ?? field], 'fill', withCells),
    isOption: true,
  };
}
