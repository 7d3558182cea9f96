// What an element is called. The base is the accessible name: https://www.w3.org/TR/accname-1.2/
import { computeAccessibleName } from 'dom-accessibility-api';
import { TOGGLE_ROLES } from '../../../contract/names.js';
import { anyOf, lazyPattern } from '../../../language/words.js';
import { sole } from '../collections.js';
import { drawnNameOf, guessedNamesOf, guessFieldName, labelOfOwnFrame, tidy } from './captions.js';
import { generatedText, isOrnament, spokenText } from './icons.js';
import { isGroupsLabel } from './toggle-labels.js';
import { childrenOf, isRendered, referenced, shadowOf } from './tree.js';
import { ARIA_NAMED, FIELDS, internals, isNativeToggle, keysOfFace, labelsOf, selectBehind } from './roles.js';
import { isEditorsProxy } from './proxy.js';
import { hasWords, visibleText } from './text.js';

/** A keyboard shortcut, as menus and tooltips show it after a command. */
const SHORTCUT = / \(?((Ctrl|Alt|Shift|Cmd|Meta) ?[+-].*|[⌘⌥⇧⌃].*|F\d{1,2}|Del|Esc)\)?$/;
/** An emoji, an arrow or a plus that stands for an icon, or the dots that promise a dialog. */
const SYMBOLS_AROUND = /^(?:[\p{So}\uFE0F«»‹›←-⇿]+ ?|[+＋<>×] )|(?: ?[\p{So}\uFE0F«»‹›←-⇿…]+| [+<>×]|\.\.\.)$/gu;
const lineNumberPattern = lazyPattern(() => String.raw`(?<![a-z])${anyOf('formLine')} \d`, 'iu');
const NAMED_BY_CONTENT = new Set([
  ...TOGGLE_ROLES,
  'button',
  'link',
  'option',
  'menuitem',
  'tab',
  'treeitem',
  'heading',
  'generic',
]);

/** If a widget is labelled by a part of itself, its accessible name is only its value. */
function isSelfLabelled(widget: Element): boolean {
  const labels = referenced(widget, 'aria-labelledby');
  return labels.length > 0 && labels.every((label) => widget.contains(label));
}

/** An icon's alt may repeat the caption beside it, and a field may have two labels that say the same. */
function saidOnce(element: Element, name: string): string {
  const alt = element.childElementCount > 0 ? tidy(element.querySelector('img')?.alt) : '';
  if (alt && name.startsWith(`${alt} ${alt} `)) return name.slice(alt.length + 1);
  const half = name.slice(0, name.length >> 1);
  if (name !== `${half} ${half}`) return name;
  const sources = element.matches(FIELDS) ? labelsOf(element) : [element];
  return sources.some((source) => tidy(visibleText(source)) === half) ? half : name;
}

/** An editor may tell screen readers in its name where its caret is, which changes with every key. */
const withoutCaret = (element: Element, name: string): string =>
  /\d/.test(name) && isEditorsProxy(element)
    ? name
        .split(/, /)
        .filter((part) => !lineNumberPattern().test(part))
        .join(', ')
    : name;

/** A group's label often points at its first button. That button's own name leaves the group's out. */
function nameApartFromGroup(toggle: Element): string {
  if (!isNativeToggle(toggle) || toggle.matches(ARIA_NAMED)) return '';
  const labels = labelsOf(toggle);
  const own = labels.filter((label) => !isGroupsLabel(label, toggle));
  return own.length === labels.length ? '' : tidy(own.map(spokenText).join(' ')) || guessFieldName(toggle);
}

/** The accessible name, or where there is none, what a person would take for the element's name. */
export function nameOf(element: Element, role: string): string {
  const select = selectBehind(element);
  const keys = role === 'combobox' ? keysOfFace(element) : undefined;
  return (
    (!element.matches(ARIA_NAMED) && drawnNameOf(element, role)) ||
    nameApartFromGroup(element) ||
    (select && accessibleName(select, role)) ||
    (keys && tidy(labelsOf(keys)[0]?.textContent)) ||
    (select && isSelfLabelled(element) && guessFieldName(select)) ||
    withoutCaret(element, saidOnce(element, accessibleName(element, role))) ||
    tidy(internals.get(element)?.name) ||
    guessName(element, role)
  );
}

function guessName(element: Element, role: string): string {
  if (role === 'slider' || element.matches(`${FIELDS},[role=textbox]`)) return guessFieldName(element);
  return NAMED_BY_CONTENT.has(role) ? guessCaption(element) : '';
}

/** What else a person may call a control, for when nothing has the name that they gave. */
export function otherNamesOf(element: Element, role: string): string[] {
  const given = accessibleName(element, role);
  if (element === document.body) return [labelOfOwnFrame()].filter(Boolean);
  const withIcons = element.matches(FIELDS) || element.childElementCount > 0 ? libraryName(element, true) : '';
  if (element.matches(FIELDS))
    return given ? [given, withIcons, given.replace(SYMBOLS_AROUND, '')] : guessedNamesOf(element);
  return [given, withIcons, tidy(visibleText(element)), tidy(spokenText(element))]
    .flatMap((name) => [name, name.replace(SHORTCUT, ''), name.replace(SYMBOLS_AROUND, '')])
    .filter(Boolean);
}

/** The name that the page gave a container, never its content. */
export function givenNameOf(element: Element): string {
  if (!element.matches('[aria-label],[aria-labelledby],[title],fieldset,table,img,output,progress,meter')) return '';
  // A title of several lines is a tooltip with details.
  const hasDetails = element.getAttribute('title')?.includes('\n') && !element.matches('img,[aria-labelledby]');
  if (element.matches('td,th,tr,[role*=cell],[role=row]') || (hasDetails && element.textContent.trim()))
    return tidy(element.getAttribute('aria-label'));
  return libraryName(element);
}

/** The name by `dom-accessibility-api`. Icons are left out, unless the name would have no words without them. */
function libraryName(root: Element, withIcons = false): string {
  const hidden = !isRendered(root) || root.getAttribute('aria-hidden') === 'true';
  let hasIcons = false;
  // The library reads only `display`, `visibility` and `content`, so a stand-in style can hide an icon from it.
  const styleOf = (element: Element, pseudo?: string | null): CSSStyleDeclaration => {
    const style = getComputedStyle(element, pseudo);
    const content = pseudo && style.content !== 'none' ? generatedText(style, withIcons) : undefined;
    const isLeftOut = !pseudo && !withIcons && element !== root && isOrnament(element);
    if (!content && !isLeftOut) return style;
    hasIcons ||= isLeftOut || content === 'none';
    const own = document.createElement('span').style;
    own.setProperty(content ? 'content' : 'display', content ?? 'none');
    return own;
  };
  const options = { computedStyleSupportsPseudoElements: true, getComputedStyle: styleOf, hidden };
  const name = tidy(computeAccessibleName(root, options));
  return hasIcons && !withIcons && !hasWords(name) ? libraryName(root, true) : name;
}

function hasGeneratedText(element: Element): boolean {
  return (
    element.matches('button,label') &&
    ['::before', '::after'].some((part) => /^".*\p{L}/u.test(getComputedStyle(element, part).content))
  );
}

/** The text of a link or a button that holds nothing else. */
function plainContentOf(element: Element): string {
  const isPlain = element.childElementCount === 0 && !shadowOf(element) && !element.matches('button[id],label *');
  return isPlain && !hasGeneratedText(element) ? tidy(element.textContent) : '';
}

/** The text of an input's one label, if that holds no other element. */
function plainLabelOf(input: HTMLInputElement): string {
  const label = sole(labelsOf(input));
  if (!label || label.hasAttribute('aria-label') || [...label.children].some((child) => child !== input)) return '';
  const textOf = (node: Node): string => (node instanceof Text ? node.data : '');
  const parts = [...label.childNodes].map((node) => (node === input ? ' ' : textOf(node)));
  return hasGeneratedText(label) ? '' : tidy(parts.join(''));
}

/** Most names are plain text, which is read directly: the full algorithm costs twenty times as much. */
function accessibleName(element: Element, role: string): string {
  if (element.matches(ARIA_NAMED)) return libraryName(element);
  if (element instanceof HTMLAreaElement) return tidy(element.alt || element.title);
  if (element instanceof HTMLInputElement) {
    const text = role === 'button' ? '' : plainLabelOf(element);
    if (text) return text;
  } else if (NAMED_BY_CONTENT.has(role)) {
    const text = plainContentOf(element);
    if (text) return text;
    // The library neither names a generic element by its content nor looks into shadow roots.
    if (role === 'generic' || shadowOf(element))
      return tidy(spokenText(element)) || tidy(visibleText(element)) || libraryName(element);
  }
  const labels = isRendered(element) ? [] : labelsOf(element);
  return tidy(labels.map(spokenText).join(' ')) || libraryName(element);
}

function guessCaption(element: Element): string {
  const inner = element.querySelector('[alt],[aria-label],[title]');
  const captions = ['alt', 'aria-label', 'title'].map((attribute) => tidy(inner?.getAttribute(attribute)));
  const title = element.getAttribute('title') ?? element.querySelector('title')?.textContent;
  return (
    tidy(visibleText(element)) ||
    tidy(title) ||
    labelOnShape(element) ||
    (captions.find(Boolean) ?? unseenCaption(element))
  );
}

/** In a drawing, a shape's label is the text beside it in its group. */
function labelOnShape(shape: Element): string {
  const group = shape instanceof SVGGeometryElement ? shape.parentElement : null;
  const labels = group?.localName === 'g' ? [...group.querySelectorAll('text,foreignObject')] : [];
  const { left, right, top, bottom } = shape.getBoundingClientRect();
  const isOnShape = (label: Element): boolean => {
    const { x, y, width, height } = label.getBoundingClientRect();
    return x >= left && x + width <= right && y + height / 2 > top && y + height / 2 < bottom;
  };
  return labels.length > 3 ? '' : tidy(labels.filter(isOnShape).map(visibleText).join(' '));
}

/** A caption that is there for screen readers alone. */
const unseenCaption = (element: Element): string =>
  element instanceof HTMLElement && isRendered(element) ? tidy(element.innerText) : '';

/** The first few pieces of text inside an element, leaving out the subtrees that `skip` picks. */
export function leadingTexts(root: Element, count: number, skip?: (element: Element) => boolean): string[] {
  const texts: string[] = [];
  const collect = (element: Element): void => {
    // Frameworks write "Row {n}" as several adjacent text nodes.
    let pending = '';
    const flush = (): void => {
      const text = tidy(pending);
      if (text && texts.length < count) texts.push(text);
      pending = '';
    };
    for (const child of childrenOf(element)) {
      if (texts.length >= count) return;
      if (child instanceof Text) pending += child.data;
      if (!(child instanceof Element)) continue;
      flush();
      if (!skip?.(child) && isRendered(child)) collect(child);
    }
    flush();
  };
  collect(root);
  return texts;
}
