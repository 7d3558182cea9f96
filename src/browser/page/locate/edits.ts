// Which fields the caller has worked in, so that its own edits make no ref stale.
import { drawnBoxOf, FIELDS, isTextInput } from '../dom/roles.js';
import { contains, focusedElement } from '../dom/tree.js';
import { fieldValueOf, type Fragment, type Pair } from './fragments.js';

/** What each field held at its latest input event, before the page's own listeners could change it. */
const entered = new WeakMap<Element, string>();
const recent = new Set<Element>();
const MOST_RECENT = 500;

function note(event: Event): void {
  const [target] = event.composedPath();
  const field = (target instanceof Element ? target.closest(FIELDS) : null) ?? focusedElement();
  if (!field?.matches(FIELDS) || (event.type === 'pointerdown' && !contains(field, target as Element))) return;
  if (recent.size >= MOST_RECENT) recent.clear();
  recent.add(field);
  const value = event.type === 'input' ? fieldValueOf(field) : undefined;
  if (value !== undefined) entered.set(field, value);
}

for (const type of ['focusin', 'pointerdown', 'keydown', 'input']) addEventListener(type, note, true);

/** The fields that were worked in since the caller was last told what changed. */
export function recentFields(): Element[] {
  return [...recent];
}

export function forgetRecentFields(): void {
  recent.clear();
}

/** Masks add separators and change case, and number fields add zeros. */
function isReformatted(typed: string, shown: string): boolean {
  const squashed = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
  return squashed(shown).replace(/0+$/, '') === squashed(typed).replace(/0+$/, '');
}

/** Whether a field now holds what was entered into it. */
export function holdsEntry([before, now]: Pair): boolean {
  const typed = entered.get(now.holder) ?? entered.get(before.holder);
  return typed !== undefined && isReformatted(typed, now.text);
}

/** Whether the text is the value of a widget that draws its own, or of a field that the page has emptied. */
export function isShownBy(field: Element, fragment: Fragment): boolean {
  const isPlain = field instanceof HTMLSelectElement || (isTextInput(field) && !field.matches('[role=combobox]'));
  return contains(drawnBoxOf(field) ?? field, fragment.holder) && (!isPlain || fragment.text === '');
}
