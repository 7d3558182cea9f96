// What is showing at some moment, and what has come up over the page since.
import { hasWord } from '../../../language/words.js';
import { visibleText } from '../dom/text.js';
import { floats, contains, descendants, isRendered, lineage } from '../dom/tree.js';

export type Showing = WeakSet<Element>;

const OPTIONS = '[role=listbox],[role=option],[role=treeitem],[role=menuitemradio],[role=menuitemcheckbox]';
const DAYS_IN_A_MONTH = 28;
const BANNER_CHARS = 3_000;

export function showingNow(): Showing {
  const all = document.documentElement ? descendants(document.documentElement, '*') : [];
  return new WeakSet(
    all.filter((element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true })),
  );
}

/** The layer that the element has come up in since `before`, apart from `field`. */
export function newLayerOf(element: Element, before: Showing, field?: Element): Element | undefined {
  if (before.has(element)) return undefined;
  return lineage(element).findLast((at) => floats(at) && !(field && contains(at, field)));
}

export function hasOptions(layer: Element): boolean {
  return layer.matches(OPTIONS) || descendants(layer, OPTIONS).some(isRendered);
}

export function isCalendar(layer: Element): boolean {
  const texts = new Set(descendants(layer, ':not(option)').map(({ textContent }) => Number(textContent)));
  return Array.from({ length: DAYS_IN_A_MONTH }, (_, index) => index + 1).every((day) => texts.has(day));
}

/** The page's cookies and local storage, to compare with a later reading. */
export function storedNow(): string {
  try {
    return document.cookie + JSON.stringify(localStorage);
  } catch {
    // A sandboxed frame throws a SecurityError for both.
    return '';
  }
}

export function cookieBannerOf(element: Element): Element | undefined {
  return lineage(element).find((at) => {
    if (at.matches('body,html,main')) return false;
    const label = ['id', 'class', 'aria-label'].map((name) => at.getAttribute(name)).join(' ');
    const isApart = /fixed|sticky/.test(getComputedStyle(at).position) || at.matches('dialog,[role$=dialog]');
    if (!isApart && !/cookie|consent|gdpr/i.test(label)) return false;
    const text = visibleText(at);
    const asksForText = at.querySelector(
      'textarea,input:not([type]),input:is([type=text],[type=email],[type=password])',
    );
    return !asksForText && text.length < BANNER_CHARS && hasWord('cookies', `${text} ${label.replaceAll('-', ' ')}`);
  });
}
