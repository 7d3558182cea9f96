// What a person would call a field that the page has tied to no label.
import { foldSpace } from '../../../contract/text.js';
import { captionsBefore } from './captions-before.js';
import { captionAbove, cellAround, columnHeaderOf } from './columns.js';
import { isDrawnControl, looksLikeSwitch, transferPartsOf } from './drawn.js';
import { CONTROLS, drawnBoxOf, faceOf, FIELDS, isNativeToggle, labelsOf } from './roles.js';
import { spokenText } from './icons.js';
import { visibleText } from './text.js';
import { sideOfText } from './toggle-labels.js';
import { ancestors, areAlike, hasArea, isRendered, lineage, referenced, rootOf } from './tree.js';

const ICON_GLYPHS = /\p{Co}/gu;
const LABEL_CHARS = 60;
const WIDGETS = `${CONTROLS},[aria-expanded]`;
const RECORDS = 'tr,li,article,[role=row],[role=listitem],[role=option],[role=treeitem]';
const MESSAGES = 'h1,h2,ul,ol,output,[role=alert],[role=status],[aria-live]';
const LISTS = 'select[multiple],select[size],[role=listbox]';
/** Any text may be the caption this near to a field. Further out, only a label is. */
const NEAR_LEVELS = 3;
const LABEL_LEVELS = 7;

/** Folds white space, and drops the private-use characters of icon fonts. */
export const tidy = (text: string | null | undefined): string => foldSpace((text ?? '').replace(ICON_GLYPHS, ''));

const asCaption = (text: string): string =>
  text.length <= LABEL_CHARS && /\p{L}/u.test(text) ? text.replace(/\s*:$/, '') : '';

/** Whether these are two rows of one list, and not a caption's box and its field's. */
function areRows(level: Element, other: Element): boolean {
  return (
    areAlike(level, other) &&
    !level.matches('td,th') &&
    level.childElementCount > 1 &&
    other.childElementCount > 1 &&
    !other.querySelector('label')
  );
}

/** Old forms put a caption before the field, or in the cell before it, with nothing to tie the two. */
function textBeside(
  field: Element,
  within?: Element,
  near = NEAR_LEVELS,
  side: 'nextSibling' | 'previousSibling' = isNativeToggle(field) ? sideOfText(field) : 'previousSibling',
): string {
  // The text inside a combobox's own box is its value, so the search starts outside that box.
  const start = drawnBoxOf(field) ?? field;
  for (const [depth, level] of lineage(start).slice(0, LABEL_LEVELS).entries()) {
    if (level === within || level.matches(`${RECORDS},form,body`)) break;
    for (let node: Node | null = level[side]; node; node = node[side]) {
      const element = node instanceof Element ? node : undefined;
      if (element?.matches(FIELDS) && !isRendered(element)) {
        // An editor or a picker takes the label of the hidden field that it replaces.
        const label = tidy(element.getAttribute('aria-label') ?? labelsOf(element).map(visibleText).join(' '));
        if (label) return asCaption(label);
        continue;
      }
      if (element && (element.matches(WIDGETS) || element.querySelector(WIDGETS) || areRows(level, element))) return '';
      if (element?.matches(MESSAGES) || (element?.ariaHidden === 'true' && !/\p{L}/u.test(element.textContent)))
        continue;
      const text = tidy(element ? spokenText(element) : node instanceof Text ? node.data : '');
      if (!text) continue;
      const label = element?.matches('label') ? element : element?.querySelector('label');
      const control = label?.control;
      if (control && hasArea(control) && !level.parentElement?.contains(control)) return '';
      // In "Size: Small ( ) Large ( )", the group's label shares a text with the first button's.
      const own = (isNativeToggle(field) && side === 'previousSibling' && /[:：](.+)/.exec(text)?.[1]?.trim()) || text;
      if (depth >= near && !label) return '';
      return isNativeToggle(field) && depth === 0 ? own.replace(/\s*:$/, '') : asCaption(own);
    }
  }
  return '';
}

/** Like `textBeside`, but only a `<label>` counts. */
export const labelBeside = (field: Element): string => (isHalfOfTransfer(field) ? '' : textBeside(field, undefined, 0));

/** The name of a control that is drawn with no role. The text on a switch or a stepper is its state, not its name. */
export function drawnNameOf(control: Element, role: string): string {
  const face = faceOf(control) ?? (isDrawnControl(control) ? control : undefined);
  if (!face) return '';
  if (role !== 'switch' && role !== 'spinbutton' && !looksLikeSwitch(face))
    return role === 'group' ? '' : tidy(visibleText(face));
  const box = role === 'spinbutton' ? (face.parentElement ?? face) : face;
  const before = textBeside(face === control ? box : control, undefined, NEAR_LEVELS, 'previousSibling');
  return before || textBeside(box, undefined, 1, 'nextSibling') || nameInColumn(control);
}

/** A list that is alone in a box, as each half of a transfer list is, takes the name of that box's heading. */
function headingOver(field: Element): string {
  if (!field.matches(LISTS)) return '';
  const box = ancestors(field, NEAR_LEVELS - 1).find((at) =>
    at.firstElementChild?.matches('h2,h3,h4,h5,h6,legend,[role=heading]'),
  );
  const heading = box?.querySelectorAll(LISTS).length === 1 ? box.firstElementChild : null;
  return heading ? asCaption(tidy(visibleText(heading))) : '';
}

/** A label further up, beyond an editor's toolbar or the value that a search-select shows. */
function labelOfWidget(field: Element): string {
  const caption = field.matches('input:not([role=combobox]),select') ? undefined : captionsBefore(field).at(-1);
  return caption?.holder.matches('label,:has(label)') ? asCaption(tidy(caption.readings[0])) : '';
}

function nameInColumn(field: Element): string {
  const header = asCaption(tidy(columnHeaderOf(field)));
  const cell = header && cellAround(field);
  if (!cell) return '';
  const own = textBeside(field, cell);
  if (own && isNativeToggle(field)) return own;
  const isShared = own && own !== header && [...cell.querySelectorAll(FIELDS)].filter(hasArea).length > 1;
  return isShared ? `${header} ${own}` : header;
}

/** A field in a shadow root takes the label of its host. */
function hostLabelOf(field: Element): string {
  const root = field.getRootNode();
  if (!(root instanceof ShadowRoot)) return '';
  const { host } = root;
  const labels = [...rootOf(host).querySelectorAll('label[for]')];
  return tidy(
    host.getAttribute('aria-label') ?? labels.find((label) => referenced(label, 'for')[0] === host)?.textContent,
  );
}

/** An editor in an iframe follows the hidden text area that it replaces, and takes that one's label. */
export function labelOfOwnFrame(): string {
  // The parent document's elements lack this one's aliases (see aliases.ts), so they are read through our prototype.
  const holder = frameElement && Element.prototype.closest.call(frameElement, 'textarea + *');
  const area = holder && (Reflect.get(Element.prototype, 'previousElementSibling', holder) as HTMLTextAreaElement);
  return area && !area.checkVisibility() ? tidy(area.ariaLabel ?? area.labels[0]?.innerText) : '';
}

const placeholderOf = (field: Element): string =>
  tidy(field.getAttribute('placeholder') ?? field.getAttribute('aria-placeholder'));

/** Best first. A placeholder such as "0.00" is an example, and no name. */
const GUESSES: ((field: Element) => string)[] = [
  hostLabelOf,
  (field) => (/\p{L}/u.test(placeholderOf(field)) ? placeholderOf(field) : ''),
  nameInColumn,
  textBeside,
  headingOver,
  labelOfWidget,
  (field) => asCaption(tidy(captionAbove(field))),
  placeholderOf,
  (field) => tidy(field.getAttribute('name')),
];

/** The label of a transfer list is not that of its first half. */
const isHalfOfTransfer = (field: Element): boolean =>
  field.matches(LISTS) && lineage(field).slice(1, LABEL_LEVELS).some(transferPartsOf);

export function guessFieldName(field: Element): string {
  if (isHalfOfTransfer(field))
    return (
      textBeside(field, lineage(field).find(transferPartsOf)) || headingOver(field) || tidy(field.getAttribute('name'))
    );
  for (const guess of GUESSES) {
    const name = guess(field);
    if (name) return name;
  }
  return '';
}

/** All that a field might be called, down to its internal name. */
export function guessedNamesOf(field: Element): string[] {
  if (isHalfOfTransfer(field)) return [guessFieldName(field)].filter(Boolean);
  return [...new Set(GUESSES.map((guess) => guess(field)))].filter(Boolean);
}
