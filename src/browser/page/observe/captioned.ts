// Finds the field for a label that the page has tied to nothing: a group of choices, an editor, a widget or a frame.
import { memoized } from '../collections.js';
import { captionsBefore, type Caption } from '../dom/captions-before.js';
import { isDrawnControl } from '../dom/drawn.js';
import { noteGroup } from '../dom/groups.js';
import { isEditorRoot, isNativeToggle, labelsOf, TOGGLE_ROLES } from '../dom/roles.js';
import { namesakesOf } from '../dom/toggle-labels.js';
import { areAlike, contains, hasArea, lineage } from '../dom/tree.js';
import { SECTION_TITLES } from '../locate/headings.js';
import { isUnder, type Found } from './found.js';
import { takesValue } from './purposes.js';

export interface Captioned {
  found: Found;
  /** How many other texts stand between the label and it. */
  distance: number;
  /** The field holds the value to read: no text between the two could be the label's value instead. */
  holdsValue: boolean;
}

const isToggle = ({ kind, role, element }: Found): boolean =>
  kind === 'control' && (TOGGLE_ROLES.has(role) || element.hasAttribute('aria-pressed'));

const isEditor = ({ kind, role, element }: Found): boolean =>
  kind === 'frame' || isEditorRoot(element) || (role === 'textbox' && !(element instanceof HTMLInputElement));

const isTransfer = ({ role, element }: Found): boolean => role === 'group' && isDrawnControl(element);

/** In a list, the text above a field may be another item that has no field, and no caption. */
const mayBeRecordAbove = ({ holder, branch }: Caption): boolean =>
  holder.parentElement === branch.parentElement && areAlike(holder, branch) && !holder.matches('td,label,:has(label)');

const sentName = ({ element }: Found): string => element.getAttribute('name')?.replace(/\[\d*\]$/, '') ?? '';

/** A rule, a heading or an empty line ends a part of a form. */
function isBreak(element: Element): boolean {
  const { previousSibling: before } = element;
  const previous = before instanceof Text && !before.data.trim() ? before.previousSibling : before;
  return (
    element.matches('hr,h1,h2,h3,h4,h5,h6,legend') || (element.localName === 'br' && previous instanceof HTMLBRElement)
  );
}

/** Matches labels with the fields of one walk. It caches, so use it within one call only. */
export class Captions {
  private readonly toggles: Found[];
  private readonly fields: Found[];
  /** Each field, and every element around one. */
  private readonly holders = new Set<Element>();
  private readonly captionsOf = memoized(({ element }: Found) => captionsBefore(element, (at) => this.holders.has(at)));

  constructor(all: Found[]) {
    const isInToolbar = (found: Found): boolean => isUnder(found, ({ role }) => role === 'toolbar');
    const own = all.filter((found) => !found.inEditor && !isUnder(found.parent, isTransfer));
    // An editor's Bold and Italic are no choices of the form.
    this.toggles = own.filter((found) => isToggle(found) && !(found.role === 'button' && isInToolbar(found)));
    const toggles = new Set(this.toggles);
    this.fields = own.filter(
      (found) =>
        toggles.has(found) || found.kind === 'frame' || isTransfer(found) || (takesValue(found) && !isInToolbar(found)),
    );
    for (const { element } of this.fields) for (const at of lineage(element)) this.holders.add(at);
  }

  /** The groups of radio buttons, checkboxes or toggle buttons under such a label. */
  groups(isWanted: (text: string) => boolean): Captioned[] {
    return this.toggles.flatMap((first): Captioned[] => {
      const { caption, distance = 0, name } = this.captionOf(first, isWanted) ?? {};
      const members = caption && this.membersFrom(first, caption);
      if (!members || (members.length === 1 && mayBeRecordAbove(caption))) return [];
      const holdsValue = distance === 0 || members.length > 1;
      return [{ found: asGroup(first, members, this.toggles, name), distance, holdsValue }];
    });
  }

  /** The other fields, and the frames, under such a label. */
  others(isWanted: (text: string) => boolean): Captioned[] {
    return this.fields.flatMap((found): Captioned[] => {
      if (isToggle(found) || labelsOf(found.element).some(hasArea)) return [];
      const { caption, distance = 0 } = this.captionOf(found, isWanted) ?? {};
      if (!caption || (mayBeRecordAbove(caption) && !isEditor(found))) return [];
      // What a widget shows of its value or its placeholder is inside it. Any other text may be the label's own value.
      const between = this.captionsOf(found).slice(0, distance);
      const mayHaveOwnValue = between.some(({ branch }) => branch === caption.branch);
      if (mayHaveOwnValue && !isEditor(found)) return [];
      const isWidget =
        found.role === 'combobox' ? !found.element.matches('select') : !found.element.matches('input,textarea');
      const holdsValue = isWidget && !mayHaveOwnValue;
      return isEditor(found) || this.isLabelOf(found, caption) ? [{ found, distance, holdsValue }] : [];
    });
  }

  /** A heading over a text box names its section. Only a `<label>` can name a field that shares its box with others. */
  private isLabelOf(found: Found, { holder, branch }: Caption): boolean {
    if (holder.matches('label,:has(label)')) return true;
    if (holder.matches(SECTION_TITLES) && found.role === 'textbox') return false;
    return !this.fields.some((other) => other !== found && !other.unrendered && contains(branch, other.element));
  }

  private captionOf(
    found: Found,
    isWanted: (text: string) => boolean,
  ): { caption: Caption; distance: number; name: string } | undefined {
    for (const [distance, caption] of this.captionsOf(found).entries()) {
      const name = caption.readings.find(isWanted);
      if (name !== undefined) return { caption, distance, name };
    }
    return undefined;
  }

  /** The group that starts with `first`. Undefined if that is a later member. */
  private membersFrom(first: Found, caption: Caption): Found[] | undefined {
    const { element } = first;
    if (isNativeToggle(element) && element.type === 'radio' && namesakesOf(element).length > 1) {
      const named = new Set<Element>(namesakesOf(element));
      const mates = this.toggles.filter((one) => named.has(one.element));
      return mates[0] === first ? mates : undefined;
    }
    const scope = caption.branch.parentElement ?? caption.branch;
    const members = [first];
    for (const next of this.toggles.slice(this.toggles.indexOf(first) + 1)) {
      if (next.role !== first.role || !contains(scope, next.element) || !this.continues(members, next, caption)) break;
      members.push(next);
    }
    return members;
  }

  /** Whether `next` belongs to the same group. In doubt it does not, since setting a group clears its other members. */
  private continues(members: Found[], next: Found, caption: Caption): boolean {
    const [first, second] = members as [Found, Found?];
    const name = sentName(first);
    if (name !== '' && name === sentName(next)) return true;
    if (name !== '' && second && name === sentName(second)) return false;
    const isRival = (other: Caption): boolean =>
      other.isLabel ||
      (areAlike(other.holder, caption.holder) && other.holder.parentElement === caption.holder.parentElement);
    if (this.captionsOf(next).some(isRival)) return false;
    if (contains(caption.branch, next.element)) return true;

    const branch = lineage(next.element).find((at) => at.parentElement === caption.branch.parentElement);
    if (!branch || !areAlike(branch, caption.branch)) return false;
    for (let at = caption.branch.nextElementSibling; at && at !== branch; at = at.nextElementSibling)
      if (isBreak(at) || (this.holders.has(at) && !members.some(({ element }) => contains(at, element)))) return false;
    // A box of several members is the whole group, unless the next box is another column of it.
    const isBoxed = second !== undefined && contains(caption.branch, second.element);
    return !isBoxed || isBeside(caption.branch, branch);
  }
}

const isBeside = (one: Element, other: Element): boolean =>
  other.getBoundingClientRect().top < one.getBoundingClientRect().bottom - 1;

function asGroup(first: Found, members: Found[], all: Found[], name?: string): Found {
  if (members.length === 1) return first;
  const elements = members.map(({ element }) => element);
  const box = lineage(first.element).find((at) => elements.every((member) => contains(at, member)));
  const isJustThem = box && all.every((one) => members.includes(one) || !contains(box, one.element));
  const element = isJustThem && !box.matches('form,body,label') ? box : first.element;
  if (element === first.element) noteGroup(element, elements);
  const role = first.role === 'radio' ? 'radiogroup' : 'group';
  return { ...first, node: element, element, kind: 'group', role, unrendered: false, clickable: false, name, members };
}
