// Turns what a walk found into entries, and remembers what was said of each.
import { containsName } from '../../../contract/names.js';
import { cut, foldSpace, quote } from '../../../contract/text.js';
import { memoized } from '../collections.js';
import { hasWords } from '../dom/text.js';
import { clueTo } from './clue.js';
import { elementAt, contains, lineage } from '../dom/tree.js';
import { isSmallPicture, spokenText } from '../dom/icons.js';
import { Items } from '../locate/context.js';
import {
  CONTROL_ROLES,
  isEditorRoot,
  isFileInput,
  isTextInput,
  listeners,
  roleOf,
  TOGGLE_ROLES,
  VALUE_TYPES,
} from '../dom/roles.js';
import { isEditorsProxy, isTerminal } from '../dom/proxy.js';
import { checkedState, isPassword, shownValueOf, statesOf } from '../dom/state.js';
import { givenNameOf, leadingTexts } from '../dom/names.js';
import { identifyingName, idOf, report, reportedIdentity, type Naming } from '../locate/registry.js';
import type { Action, OutlineEntry, Visibility } from '../types.js';
import { isRichEditor, isUnder, OPTIONS_SHOWN, type Found } from './found.js';

const NAME_CHARS = 120;
const TEXT_CHARS = 300;
const VALUE_CHARS = 200;
export const CONTEXT_CHARS = 60;
const SHOWN_VALUE_CHARS = 80;
const EMBEDDED = 'table,a[href],img[src],[contenteditable=false]:not(:empty)';
const CAPTIONED_ROLES = new Set(['button', 'link', 'menuitem', 'tab', 'option']);

function namingOf({ kind, role }: Found): Naming {
  if (kind === 'control' || role === 'heading') return 'control';
  return kind === 'text' ? 'text' : 'given';
}

function wholeNameOf(found: Found): string {
  const { element, kind, role, text } = found;
  if (found.name !== undefined) return found.name;
  if (kind === 'run') return foldSpace(text);
  if (kind === 'text') return givenNameOf(element) || foldSpace(text);
  const name = identifyingName(element, role, namingOf(found));
  if (name || kind !== 'control' || CONTROL_ROLES.has(role)) return name;
  // A clickable cell or item has no accessible name of its own.
  return leadingTexts(element, 8, (inner) => inner.matches('[role^=menuitem]')).join(' ');
}

function actionsOf({ element, kind, role, clickable, scrollable }: Found): Action[] {
  if (element instanceof HTMLCanvasElement && kind !== 'control') return ['click', 'pointer'];
  if (kind !== 'control')
    return [...(clickable ? (['click', 'pointer'] as const) : []), ...(scrollable ? (['scroll'] as const) : [])];
  const types =
    isTextInput(element) ||
    isEditorsProxy(element) ||
    isEditorRoot(element) ||
    VALUE_TYPES.has((element as HTMLInputElement).type);
  if (isFileInput(element) || listeners.get(element) === 'drop')
    return types ? ['click', 'type', 'upload'] : ['upload', 'click'];
  const chooses = role === 'combobox' || role === 'listbox' || element.matches('[aria-haspopup=listbox]');
  return ['click', ...(types ? (['type'] as const) : []), ...(chooses ? (['select'] as const) : []), 'pointer'];
}

function noteOn(found: Found): string | undefined {
  const { element, kind, scrollable, onHover, shutAway } = found;
  if (isRichEditor(found) && element.querySelector(EMBEDDED)) return 'scope_ref lists its parts';
  if (shutAway && kind === 'text') return 'out of sight';
  if (onHover) return 'shows on hover';
  if (element instanceof HTMLSelectElement && element.length > OPTIONS_SHOWN) return `${element.length} options`;
  if (element instanceof HTMLOptionElement) return groupOfNamesake(element);
  return scrollable ? 'scrolls' : undefined;
}

/** Options that share a label can be told apart only by their `<optgroup>`. */
function groupOfNamesake(option: HTMLOptionElement): string | undefined {
  const group = option.closest('optgroup');
  const others = group ? [...(group.closest('select')?.options ?? [])] : [];
  const hasNamesake = others.some((other) => other !== option && other.label === option.label);
  return group && hasNamesake ? `in ${quote(cut(group.label, CONTEXT_CHARS))}` : undefined;
}

/** Describes the finds of one walk. */
export class Describer {
  readonly items = new Items();
  /** The whole name: for text, the text. */
  readonly name = memoized(wholeNameOf);

  constructor(private readonly occluded: (found: Found) => boolean = () => false) {}

  value(found: Found): string | null {
    if (found.kind === 'run') return null;
    const text = foldSpace(found.text);
    if (found.kind === 'text') return text === this.name(found) ? null : text;
    const chosen = found.members?.filter(({ element }) => checkedState(element) === true);
    if (chosen) return chosen.map((member) => this.name(member)).join(', ');
    return TOGGLE_ROLES.has(found.role) ? null : (shownValueOf(found.element, found.role) ?? this.shownCaption(found));
  }

  /** What a button shows, where its name says something else: "Weeks" on one called "Pick a unit". */
  private shownCaption(found: Found): string | null {
    const { element, role } = found;
    if (!CAPTIONED_ROLES.has(role) || !element.matches('[aria-label],[aria-labelledby],button[id]')) return null;
    const text = spokenText(element);
    const isTelling = hasWords(text) && !containsName(this.name(found), text);
    return isTelling ? cut(text, SHOWN_VALUE_CHARS) : null;
  }

  /** The text that identifies its row, item or card, unless its name has that. */
  context(found: Found): string | undefined {
    const name = this.name(found);
    const context = this.items.around(found.element, name)?.texts.join(' ');
    return context && !name.includes(context) ? cut(context, CONTEXT_CHARS) : undefined;
  }

  /** A hint at the purpose of an icon with no name, or the text of an icon that adds to a control's name. */
  clue(found: Found): string | undefined {
    const { element, kind, role } = found;
    const isIcon = kind === 'control' || role === 'img' || (kind !== 'run' && element.hasAttribute('aria-expanded'));
    const name = isIcon ? this.name(found) : '';
    if (!name) return isIcon && !this.value(found) ? clueTo(element) : undefined;
    const icon = kind === 'control' ? element.querySelector('img[alt],[role=img][aria-label]') : null;
    const said = foldSpace(icon?.getAttribute('alt') ?? icon?.ariaLabel ?? '');
    return icon && said && !containsName(name, said) && isSmallPicture(icon) ? cut(said, CONTEXT_CHARS) : undefined;
  }

  /**
   * With `renamed`, the entry is reported as a change, so it keeps its id under a new name. A long text is cut around
   * `near`.
   */
  entry(found: Found, { renamed = false, near = '' } = {}): OutlineEntry {
    const { element, kind, role } = found;
    const name = this.name(found);
    const value = this.value(found);
    const isText = kind === 'text' || kind === 'run';
    const entry: OutlineEntry = {
      id: 0,
      kind,
      role,
      name: excerpt(name, isText ? TEXT_CHARS : NAME_CHARS, near),
      value: value && (isTerminal(element) ? lastOf(value.trimEnd(), TEXT_CHARS) : cut(value, VALUE_CHARS)),
      states: kind === 'run' ? {} : statesOf(element, role, kind === 'control'),
      actions: actionsOf(found),
      visibility: this.visibility(found),
      clue: this.clue(found),
      note: kind === 'run' ? undefined : noteOn(found),
    };
    if (kind === 'run' || kind === 'frame') return { ...entry, id: idOf(found.node) };

    // Remembers a password field, so that it stays masked if the page reveals it later.
    isPassword(element);
    const naming = namingOf(found);
    const around = this.items.around(element, name);
    const context = this.context(found);
    if (context) entry.context = context;
    const identity = {
      role: roleOf(element),
      naming,
      name: naming === 'control' && CONTROL_ROLES.has(role) ? name : identifyingName(element, role, naming),
      around,
    };
    entry.id = report(element, identity, renamed);
    return entry;
  }

  private visibility(found: Found): Visibility {
    if (found.unrendered || (found.element instanceof HTMLOptionElement && !found.element.checkVisibility()))
      return 'no_layout';
    if (this.occluded(found)) return 'page_occluded';
    if (found.distance === 0) return 'in_viewport';
    return found.distance < innerHeight ? 'near_viewport' : 'offscreen';
  }
}

const lastOf = (text: string, max: number): string =>
  text.length > max ? `…${text.slice(1 - max).toWellFormed()}` : text;

function excerpt(text: string, max: number, near: string): string {
  const at = near && text.length > max ? text.toLowerCase().indexOf(near) : -1;
  return at + near.length < max - 1 ? cut(text, max) : `…${cut(text.slice(at - Math.floor(max / 3)), max - 1)}`;
}

/** An entry for an element that no walk led to: a cover, or a field with a message. */
export function describeAlone(element: Element): OutlineEntry {
  const role = roleOf(element);
  const isControl = CONTROL_ROLES.has(role) || reportedIdentity(element)?.naming === 'control';
  const text = isControl ? '' : leadingTexts(element, 3).join(' ');
  const kind = isControl ? 'control' : 'text';
  return new Describer().entry({ node: element, element, kind, role, text, distance: 0, fresh: false });
}

interface Layers {
  inModal: (found: Found) => boolean;
  /** A modal dialog or another layer covers it. */
  occluded: (found: Found) => boolean;
}

export function layersOf({ found, overlaid }: { found: Found[]; overlaid: boolean }): Layers {
  const modal = found.findLast((one) => one.role.endsWith('dialog') && one.element.matches(':modal,[aria-modal=true]'));
  const inModal = (one: Found): boolean => modal !== undefined && isUnder(one, (at) => at === modal);
  const isCovered = memoized(({ element, distance }: Found): boolean => {
    if (distance > 0) return modal !== undefined;
    const { left, top, width, height } = element.getBoundingClientRect();
    const onTop = elementAt(left + width / 2, top + height / 2);
    return onTop !== undefined && !contains(element, onTop) && !lineage(element).slice(0, 3).includes(onTop);
  });
  return { inModal, occluded: (one) => (modal ? !inModal(one) : overlaid) && isCovered(one) };
}
