// Removes the containers that add nothing to an outline, as a walk leaves each.
import { givenNameOf, nameOf } from '../dom/names.js';
import { ARIA_NAMED, CELL_ROLES } from '../dom/roles.js';
import type { Found } from './found.js';

const SHOWN_WHEN_EMPTY = new Set(['img', 'heading', 'progressbar', 'meter', 'dialog', 'alertdialog']);
const NEVER_TEXT = new Set(['row', 'table', 'dialog', 'alertdialog', 'form', 'main']);
const MERE_WRAPPERS = new Set([...CELL_ROLES, 'listitem', 'paragraph', 'definition', 'term', 'list', 'figure', 'form']);

function hasColumnHeaders(row: Element): boolean {
  const first = row.closest('table,[role=table],[role$=grid]')?.querySelector('tr,[role=row]');
  return first?.querySelector('th,[role=columnheader]') != null;
}

/** Keeps a row's empty cells in the outline where the cells after them would otherwise seem to shift left. */
function keepGaps(row: Found, inside: Found[]): void {
  const gaps: Found[] = [];
  const passed: Found[] = [];
  for (const found of inside) {
    if (found.parent === row && CELL_ROLES.has(found.role)) passed.push(found);
    // The last cell passed is this find or holds it, so only those before it are empty.
    if (!found.dropped) gaps.push(...passed.splice(0).slice(0, -1));
  }
  if (gaps.length > 0 && hasColumnHeaders(row.element)) for (const gap of gaps) gap.dropped = false;
}

/** A component may carry the same label as the control that it is made of. */
const repeatsName = (wrapper: Found, only: Found): boolean =>
  wrapper.role === 'generic' &&
  only.kind === 'control' &&
  givenNameOf(wrapper.element) === nameOf(only.element, only.role);

const takesTextOf = (group: Found, only: Found): boolean =>
  only.kind === 'text' &&
  (only.element === group.element || !only.element.matches(ARIA_NAMED)) &&
  ['generic', 'paragraph'].includes(only.role) &&
  !NEVER_TEXT.has(group.role);

/** A container that adds nothing to its one child is dropped. One around a single text takes that text instead. */
export function simplify(group: Found, inside: Found[], keepWrappers = false): void {
  group.text = '';
  if (group.role === 'row') keepGaps(group, inside);
  const [only, other] = inside.filter(({ dropped }) => !dropped);
  if (group.scrollable || other) return;
  const labelled = group.element.hasAttribute('aria-label');
  if (!only) {
    const isKeptCell = keepWrappers && CELL_ROLES.has(group.role);
    group.dropped = !SHOWN_WHEN_EMPTY.has(group.role) && !group.clickable && !labelled && !isKeptCell;
  } else if (takesTextOf(group, only)) {
    Object.assign(group, { kind: 'text', text: only.text, fresh: only.fresh });
    only.dropped = true;
  } else if (!keepWrappers) group.dropped = labelled ? repeatsName(group, only) : MERE_WRAPPERS.has(group.role);
}
