import { computeAccessibleName } from 'dom-accessibility-api';
import { anyOf, lazyPattern } from '../../../language/words.js';
import { drawnNameOf, guessedNamesOf, guessFieldName, labelOfOwnFrame, tidy } from './captions.js';
import { generatedText, isOrnament, spokenText } from './icons.js';
import { isGroupsLabel } from './toggle-labels.js';
import { childrenOf, isRendered, referenced, shadowOf } from './tree.js';
import { FIELDS, internals, isNativeToggle, keysOfFace, labelsOf, selectBehind } from './roles.js';
import { isEditorsProxy } from './proxy.js';
import { visibleText } from './text.js';

/** As menus and tooltips put it after a command. */
const SHORTCUT = / \(?((Ctrl|Alt|Shift|Cmd|Meta) ?[+-].*|[⌘⌥⇧⌃].*|F\d{1,2}|Del|Esc)\)?$/;
/** An emoji, an arrow or a plus that stands for an icon, or the dots that promise a dialog. */
const SYMBOLS_AROUND = /^(?:[\p{So}\uFE0F«»‹›←-⇿]+ ?|[+＋<>×] )|(?: ?[\p{So}\uFE0F«»‹›←-⇿…]+| [+<>×]|\.\.\.)$/gu;
const lineNumberPattern = lazyPattern(() => String.raw`(?<![a-z])${anyOf('formLine')} \d`, 'iu');
const NAMED_BY_CONTENT = /^(button|link|option|menuitem\w*|tab|treeitem|checkbox|radio|switch|heading|generic)$/;

/** A widget that is labelled by a part of itself has its value for a name. */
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

/** The first button of a group may have the group's label too, or that alone. */
function nameApartFromGroup(toggle: Element): string {
  if (!isNativeToggle(toggle) || toggle.matches('[aria-label],[aria-labelledby]')) return '';
  const labels = labelsOf(toggle);
  const own = labels.filter((label) => !isGroupsLabel(label, toggle));
  return own.length === labels.length ? '' : tidy(own.map(spokenText).join(' ')) || guessFieldName(toggle);
}

/** The accessible name, or where there is none, what a person would take for the element's name. */
export function nameOf(element: Element, role: string): string {
  const select = selectBehind(element);
  const keys = role === 'combobox' ? keysOfFace(element) : undefined;
  return (
    (!element.matches('[aria-label],[aria-labelledby]') && drawnNameOf(element, role)) ||
    nameApartFromGroup(element) ||
    (select && accessibleName(select, role)) ||
    (keys && tidy(labelsOf(keys)[0]?.textContent)) ||
    (select && isSelfLabelled(element) && guessFieldName(select)) ||
    withoutCaret(element, saidOnce(element, accessibleName(element, role))) ||
    tidy(internals.get(element)?.name) ||
    (role === 'slider' || element.matches(`${FIELDS},[role=textbox]`)
      ? guessFieldName(element)
      : NAMED_BY_CONTENT.test(role)
        ? guessCaption(element)
        : '')
  );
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

const HAS_WORDS = /[\p{L}\p{N}]/u;

/** Icons count only where they are all that there is. */
function libraryName(root: Element, withIcons = false): string {
  const hidden = !isRendered(root) || root.getAttribute('aria-hidden') === 'true';
  let hasIcons = false;
  // The library reads nothing but `display`, `visibility` and `content`.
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
  return hasIcons && !withIcons && !HAS_WORDS.test(name) ? libraryName(root, true) : name;
}

function hasGeneratedText(element: Element): boolean {
  return (
    element.matches('button,label') &&
    ['::before', '::after'].some((part) => /^".*\p{L}/u.test(getComputedStyle(element, part).content))
  );
}

function accessibleName(element: Element, role: string): string {
  const labelled = element.hasAttribute('aria-label') || element.hasAttribute('aria-labelledby');
  if (!labelled && element instanceof HTMLAreaElement) return tidy(element.alt || element.title);
  if (!labelled && NAMED_BY_CONTENT.test(role) && !(element instanceof HTMLInputElement)) {
    // Most links and buttons are plain text, and the full algorithm costs twenty times as much.
    if (
      element.childElementCount === 0 &&
      !shadowOf(element) &&
      !element.matches('button[id],label *') &&
      !hasGeneratedText(element)
    ) {
      const text = tidy(element.textContent);
      if (text) return text;
    }
    // The library neither names these by their content nor looks into shadow roots.
    if (role === 'generic' || shadowOf(element))
      return tidy(spokenText(element)) || tidy(visibleText(element)) || libraryName(element);
  }
  const [caption, ...more] =
    labelled || !(element instanceof HTMLInputElement) || role === 'button' ? [] : labelsOf(element);
  // So are most labels.
  if (
    caption &&
    more.length === 0 &&
    [...caption.children].every((child) => child === element) &&
    !hasGeneratedText(caption)
  ) {
    const text = tidy(
      [...caption.childNodes].map((node) => (node instanceof Text ? node.data : node === element ? ' ' : '')).join(''),
    );
    if (text && !caption.hasAttribute('aria-label')) return text;
  }
  if (!labelled && !isRendered(element)) {
    const label = tidy(labelsOf(element).map(spokenText).join(' '));
    if (label) return label;
  }
  return libraryName(element);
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
