// A group of radio buttons, checkboxes or toggle buttons, set by the labels of those that are to be on.
import { columnHeaderOf } from '../dom/columns.js';
import { notedMembersOf } from '../dom/groups.js';
import { nameOf } from '../dom/names.js';
import { isFieldRendered, labelsOf, roleOf, TOGGLE_ROLES } from '../dom/roles.js';
import { checkedState } from '../dom/state.js';
import { visibleText } from '../dom/text.js';
import { contains, descendants, lineage, referenced } from '../dom/tree.js';
import { elementOf, idOf, successorOf } from '../locate/registry.js';
import { onlyValue, type Kind } from './kind.js';
import { planOptions, type Option } from './options.js';

const GROUPS = 'fieldset,[role=group],[role=toolbar]';
const TOGGLES = 'input:is([type=radio],[type=checkbox]),[role=radio],[role=checkbox],[role=switch],[aria-pressed]';
const NAMELESS_LEVELS = 5;

const isRadio = (member: Element): boolean => roleOf(member) === 'radio';

function togglesIn(root: Element): Element[] {
  const marked = descendants(root, TOGGLES).filter(
    (one) => isFieldRendered(one) && !one.matches('input[aria-hidden=true]'),
  );
  const all = marked.length > 0 ? marked : descendants(root, '*').filter((one) => TOGGLE_ROLES.has(roleOf(one)));
  return all.filter((one) => !all.some((other) => other !== one && contains(other, one)));
}

/** Radio buttons that are driven by script may have no `name`, and are then grouped by their container. */
function membersOf(field: Element): Element[] {
  const noted = notedMembersOf(field);
  if (noted) return noted;
  if (field instanceof HTMLInputElement && field.type === 'radio' && field.name !== '')
    return [...(field.getRootNode() as Document).querySelectorAll<HTMLInputElement>('input[type=radio]')].filter(
      (radio) => radio.name === field.name && radio.form === field.form,
    );
  const around = lineage(field).slice(1);
  const containerOfRadio = (): Element | undefined =>
    around.find((at) => at.matches('[role=radiogroup]')) ??
    around.slice(0, NAMELESS_LEVELS).find((at) => togglesIn(at).filter(isRadio).length > 1);
  const root = isRadio(field) ? containerOfRadio() : field;
  const members = root ? togglesIn(root) : [field];
  return members.some(isRadio) ? members.filter(isRadio) : members;
}

function asOption(element: Element): Option {
  // Its name may repeat the question, or go on with a description.
  const shown = labelsOf(element).at(-1) ?? referenced(element, 'aria-labelledby').at(-1);
  const [line] = (shown ? visibleText(shown).match(/\S.*/) : null) ?? [];
  return {
    element,
    label: nameOf(element, roleOf(element)),
    value: element.getAttribute('value') ?? undefined,
    title: line ?? (columnHeaderOf(element) || undefined),
  };
}

const isOn = (member: Element): boolean => checkedState(member) === true;

export const group: Kind = {
  recognizes(field, { typing }) {
    if (typing) return false;
    if (isRadio(field)) return true;
    const members = membersOf(field);
    return members.some(isRadio) || members.length >= (field.matches(GROUPS) ? 1 : 2);
  },
  plan(field, values, { meaning }) {
    const members = membersOf(field);
    const isExclusive = members.some(isRadio);
    // A radio button cannot be unchecked, so an empty value leaves the group as it is.
    if (isExclusive && !onlyValue(values)) return { expected: group.read(field, []) };
    return planOptions(members.map(asOption), isExclusive ? [onlyValue(values)] : values.filter(Boolean), meaning);
  },
  read: (field) =>
    membersOf(field)
      .filter(isOn)
      .map((member) => asOption(member).label),
};

/** The next member to press: those to switch on come first, as that may switch the others off. */
export function nextToToggle(id: number, wanted: number[], pressed: number[]): number | undefined {
  const on = membersOf(elementOf(successorOf(id))).filter((member) => isOn(member) && !isRadio(member));
  const missing = wanted.filter((member) => !isOn(elementOf(member)));
  const extra = on.map(idOf).filter((member) => !wanted.includes(member));
  return [...missing, ...extra].find((member) => !pressed.includes(member));
}
