// Inputs that turn typed text into chips.
import { isTextInput, roleOf } from '../dom/roles.js';
import { leadingTexts } from '../dom/names.js';
import { mutations } from '../dom/mutations.js';
import { ancestors, contains, descendants, hasArea, lineage } from '../dom/tree.js';
import { idOf } from '../locate/registry.js';
import type { Kind } from './kind.js';
import { isNew } from './popup.js';
import { refuseLineBreaks } from './text.js';
import { asChip, chipsOf, frameOf, isWritable, typedIn, widgetOf, type Chip } from './widget.js';

const LOOSE_LEVELS = 4;

/** For an input whose tags are drawn outside it: the list that one was seen to go into. */
const looseLists = new WeakMap<Element, Element>();

export function tagsOf(input: Element): Chip[] {
  const list = looseLists.get(input);
  if (!list) return chipsOf(input);
  const items = [...list.children].filter(
    (item) => hasArea(item) && !contains(item, input) && !item.matches('label,button'),
  );
  return items.map(asChip).filter(({ texts }) => texts.length > 0);
}

export const tags: Kind = {
  recognizes(field, { typing, values, several }) {
    if (typing || !values || !isWritable(field) || field.matches('textarea,[role=combobox],[role=spinbutton]'))
      return false;
    if (!isTextInput(field))
      return field.matches('[aria-multiline=false]') && (several === true || field.hasAttribute('aria-autocomplete'));
    if (!['text', 'search', 'email'].includes(field.type) || field.closest('[role=combobox],[aria-autocomplete=list]'))
      return false;
    if (values.length > 1 || ancestors(field, 2).some((at) => roleOf(at) === 'listbox')) return true;
    // Styles are slow to read, and an input that holds text or draws its own border has no chips beside it.
    if (field.value !== '' || (!several && parseFloat(getComputedStyle(field).borderBottomWidth) > 0)) return false;
    return several ? frameOf(field) !== field || looseLists.has(field) : chipsOf(field).some(({ remover }) => remover);
  },
  plan(field, values) {
    for (const value of values) refuseLineBreaks(field, value);
    return { expected: values.filter(Boolean) };
  },
  read: (field) => tagsOf(field).map(({ texts }) => texts.join(' ')),
};

export interface ShownChip {
  texts: string[];
  /** Its remove button. */
  remover?: number;
}

export const describeChip = ({ texts, remover }: Chip): ShownChip => ({ texts, remover: remover && idOf(remover) });

/** The element near the input that shows just this text, and passes `test`. */
function showing(input: Element, text: string, test: (element: Element) => boolean): Element | undefined {
  const shows = (element: Element): boolean =>
    test(element) && hasArea(element) && !contains(element, input) && leadingTexts(element, 2).includes(text);
  const around = ancestors(input, LOOSE_LEVELS).at(-1);
  return around && descendants(around, ':not([role=option],[role=alert],[role=status])').find(shows);
}

/** `added` is a tag that has just been entered. If it appears outside the field, its list is remembered. */
export function shownTags(id: number, added?: string): { chips: ShownChip[]; typed: string } {
  const input = widgetOf(id);
  if (added && typedIn(input) === '' && !tagsOf(input).some(({ texts }) => texts.includes(added))) {
    const isTag = (one: Element): boolean => isNew(one) && one.childElementCount < 3 && !one.matches('ul,ol');
    const tag = showing(input, added, isTag);
    const row = tag?.closest('li,[role=row]');
    const list = (row && !contains(row, input) ? row : tag)?.parentElement;
    if (list) looseLists.set(input, list);
  }
  return { chips: tagsOf(input).map(describeChip), typed: typedIn(input) };
}

/** Those of `pieces` that the page has just taken out of the input, and shows beside it. */
export function consumedBy(id: number, pieces: string[]): string[] {
  const input = widgetOf(id);
  const isAdded = (element: Element): boolean =>
    lineage(element).some((at) => mutations.added.has(at) && !contains(at, input));
  return pieces.filter((piece) => showing(input, piece, isAdded));
}
