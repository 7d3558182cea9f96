// Whether a visible element gets a line in an outline, and of which kind.
import { handlesClicks, isNamedImage, looksClickable } from '../dom/looks.js';
import { ARIA_NAMED, CELL_ROLES, CONTROL_ROLES, GROUP_ROLES, standInFor } from '../dom/roles.js';
import { hasArea, scrollsItself } from '../dom/tree.js';
import { glyphOf, styledPictureOf } from './clue.js';
import type { Found } from './found.js';

type Class = Pick<Found, 'kind' | 'role' | 'clickable' | 'scrollable'>;

/** What the walk knows of the element's surroundings. */
interface Setting {
  parent?: Found;
  /** Its text is part of the name of a control around it. */
  isInName: boolean;
  /** The cursor turns into a hand here. */
  startsPointer: boolean;
  /** It is a part of what an editor draws. */
  inEditor: boolean;
}

/** These stay containers even if they take clicks. */
const NEVER_CONTROLS = new Set(['row', 'heading', 'dialog', 'alertdialog', 'form', 'table', 'list']);

/** A picture that is all that a cell holds stands for a value. */
function isStatusIcon(element: Element, parent: Found | undefined): boolean {
  if (element.firstChild || !parent || !CELL_ROLES.has(parent.role) || parent.element.textContent.trim()) return false;
  return (
    element.matches('i,span,div') &&
    hasArea(element) &&
    (styledPictureOf(element) !== undefined || glyphOf(element) !== '')
  );
}

export function classify(
  element: Element,
  role: string,
  style: CSSStyleDeclaration,
  setting: Setting,
): Class | undefined {
  const { parent, isInName, startsPointer, inEditor } = setting;
  if (role === 'iframe') return hasArea(element) ? { kind: 'frame', role } : undefined;
  if (element instanceof HTMLSelectElement && standInFor(element)) return undefined;
  // A closed combobox may draw its value as a list.
  if ((role === 'listbox' || role === 'option') && parent?.element.matches('[role=combobox][aria-expanded=false]'))
    return undefined;
  if (inEditor && (!CONTROL_ROLES.has(role) || element.ariaHidden === 'true')) return undefined;
  if (CONTROL_ROLES.has(role)) return { kind: 'control', role };

  const scrollable = scrollsItself(element, style);
  const insideControl = parent?.kind === 'control' && isInName;
  // A clickable card with no role may hold a button that has no role either.
  const isPart = parent?.clickable && handlesClicks(element) && element.textContent !== parent.element.textContent;
  const clickable = (!insideControl || isPart === true) && !scrollable && looksClickable(element, startsPointer);
  const isGroup = GROUP_ROLES.has(role) && !insideControl && (role !== 'img' || isNamedImage(element));
  if (clickable && !(isGroup && NEVER_CONTROLS.has(role))) return { kind: 'control', role, clickable };
  if (isStatusIcon(element, parent)) return { kind: 'group', role: 'img' };
  if (!isGroup && !scrollable && (insideControl || !element.matches(ARIA_NAMED))) return undefined;
  return { kind: 'group', role, clickable, scrollable };
}
