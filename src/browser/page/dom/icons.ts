// What stands in a label or on a button without being part of its name: icons, and badges such as "required".
import { foldSpace } from '../../../contract/text.js';
import { isWord } from '../../../language/words.js';
import { hasWords, visibleTextBut } from './text.js';

// eslint-disable-next-line local/no-word-lists -- names of fonts
const ICON_FONT = /^[^,]*(icon|material symbols|awesome|glyph)/i;
const LIGATURE = /^[a-z\d_-]+$/;
const ICON_PX = 32;
const BADGE_CHARS = 24;

/** Whether an icon font draws this word as one picture, as Material Icons does with "delete". */
export function isLigature(element: Element, text: string): boolean {
  if (!LIGATURE.test(text)) return false;
  const { fontFamily, fontSize } = getComputedStyle(element);
  if (ICON_FONT.test(fontFamily) || element.matches('[class*=material-icons],[class*=material-symbols]')) return true;
  const { parentElement: parent } = element;
  if (text.length < 4 || !parent || getComputedStyle(parent).fontFamily === fontFamily) return false;
  const range = document.createRange();
  range.selectNodeContents(element);
  const { width } = range.getBoundingClientRect();
  return width > 0 && width <= parseFloat(fontSize) * 1.1;
}

export function isSmall(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width <= ICON_PX && height <= ICON_PX;
}

export const isSmallPicture = (element: Element): boolean =>
  element.matches('img,svg,[role=img],i:empty') && isSmall(element);

export function isOrnament(element: Element): boolean {
  if (isSmallPicture(element)) return true;
  const text = element.childElementCount === 0 ? element.textContent.trim() : '';
  if (text === '' || text.length > BADGE_CHARS * 2) return false;
  return isLigature(element, text) || (text.length <= BADGE_CHARS && isBadge(element, text));
}

/** A badge such as "required", set off from its label by style. A button may well be called "Optional". */
function isBadge(element: Element, text: string): boolean {
  if (!isWord('fieldMark', text) || element.closest('button,a,[role=button],[role=option]')) return false;
  const { parentElement: label } = element;
  if (!label || label.textContent.trim() === text) return false;
  const own = getComputedStyle(element);
  const around = getComputedStyle(label);
  const differs = (['color', 'backgroundColor', 'fontSize', 'position'] as const).some(
    (key) => own[key] !== around[key],
  );
  return differs || own.display !== 'inline' || element.matches('[class],sup,abbr');
}

/** The words of a label or a button, as a person would read them out. */
export const spokenText = (element: Element): string => foldSpace(visibleTextBut(element, isOrnament));

/** The text that a ::before or an ::after shows, as a CSS string. `/ "…"` is for screen readers alone. */
export function generatedText(style: CSSStyleDeclaration, withIcons: boolean): string {
  // A hidden copy of its text keeps a tab's width when it turns bold.
  if (style.visibility !== 'visible' || style.display === 'none') return 'none';
  const [, shown = '', alternative = ''] =
    /^(?:"((?:[^"\\]|\\.)*)"|url\(.*\))(?: \/ "(.*)")?$/.exec(style.content) ?? [];
  if (withIcons) return `"${alternative || shown}"`;
  const isWording = hasWords(shown) && !ICON_FONT.test(style.fontFamily) && !isWord('fieldMark', shown);
  return isWording ? `"${shown}"` : 'none';
}
