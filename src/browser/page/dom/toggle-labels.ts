// Which of the texts around a radio button or a checkbox is its own, and which is its group's.
import { FIELDS, isNativeToggle, labelsOf } from './roles.js';
import { hasWords } from './text.js';
import { isRendered, lineage, precedes, rootOf } from './tree.js';

type Side = 'previousSibling' | 'nextSibling';

const LINE_ENDS = 'tr,li,[role=row],form,body';
const NEAR_LEVELS = 3;

/** The inputs of its type and form that share its name, itself included. */
export function namesakesOf(toggle: HTMLInputElement): HTMLInputElement[] {
  const root = rootOf(toggle);
  const named = toggle.name ? [...root.querySelectorAll(`input[name="${CSS.escape(toggle.name)}"]`)] : [toggle];
  return named.filter(isNativeToggle).filter(({ form, type }) => form === toggle.form && type === toggle.type);
}

/** The first or the last input of its group on its line. */
function endOfLine(toggle: HTMLInputElement, side: 'previousElementSibling' | 'nextElementSibling'): HTMLInputElement {
  let end = toggle;
  for (let at = toggle[side]; at && !at.matches('br,hr') && !at.querySelector(FIELDS); at = at[side]) {
    const isMate = isNativeToggle(at) && at.type === toggle.type && (at.type === 'checkbox' || at.name === toggle.name);
    if (isMate) end = at as HTMLInputElement;
    else if (at.matches(FIELDS)) break;
  }
  return end;
}

/** The nearest text on one side, on the same line, and how many boxes out it is. */
function nearestText(toggle: Element, side: Side): { depth: number; node?: Node } {
  for (const [depth, level] of lineage(toggle).slice(0, NEAR_LEVELS).entries()) {
    if (level.matches(LINE_ENDS)) break;
    for (let node: Node | null = level[side]; node; node = node[side]) {
      const isShown = node instanceof Text || (node instanceof Element && isRendered(node));
      if (!isShown) continue;
      if (node instanceof Element && (node.matches(`br,hr,${FIELDS}`) || node.querySelector(FIELDS)))
        return { depth: Infinity };
      if (hasWords(node.textContent ?? '')) return { depth, node };
    }
  }
  return { depth: Infinity };
}

/** The side on which its own text stands. That is usually after it, but before a checkbox in a column of fields. */
export function sideOfText(toggle: HTMLInputElement): Side {
  const before = nearestText(endOfLine(toggle, 'previousElementSibling'), 'previousSibling');
  const after = nearestText(endOfLine(toggle, 'nextElementSibling'), 'nextSibling');
  if (before.depth !== after.depth || before.depth === 0)
    return before.depth < after.depth ? 'previousSibling' : 'nextSibling';
  // In a form of two columns, the text after it is the next field's label.
  const next = (after.node as Element | undefined)?.nextElementSibling;
  return toggle.type === 'checkbox' && next?.querySelector(`:is(${FIELDS}):not([type=checkbox])`)
    ? 'previousSibling'
    : 'nextSibling';
}

/** A group's label often points at its first button, or is around them all. */
export function isGroupsLabel(label: HTMLLabelElement, toggle: HTMLInputElement): boolean {
  if (label.contains(toggle)) return [...label.querySelectorAll('input')].filter(isNativeToggle).length > 1;
  if (!precedes(label, toggle)) return false;
  if (labelsOf(toggle).some((other) => other !== label && !precedes(other, toggle))) return true;
  if (toggle.closest('label')) return true;
  if (nearestText(toggle, 'nextSibling').depth > 0) return false;
  const last = [namesakesOf(toggle).at(-1), endOfLine(toggle, 'nextElementSibling')].find((one) => one !== toggle);
  return last !== undefined && !labelsOf(last).some((other) => precedes(other, last));
}
