// The value of a cell or a field that shows an icon in place of a text.
import { answerOfIcon, iconText, markOf } from '../../../language/icons.js';
import { answerIn } from '../../../language/value.js';
import { isLigature, isSmall } from '../dom/icons.js';
import { handlesClicks } from '../dom/looks.js';
import { CONTROLS } from '../dom/roles.js';
import { checkedState } from '../dom/state.js';
import { childElements, hasArea, isFadedOut, isRendered, lineage } from '../dom/tree.js';
import { clueTo, glyphOf, iconNamesOf, styledPictureOf } from './clue.js';

const BOXES = 'input[type=checkbox],input[type=radio],[role=checkbox],[role=switch]';
const FIXED_BOXES = `:is(${BOXES}):not([type=radio]):is(:disabled,[aria-disabled=true],[aria-readonly=true])`;
const PICTURES = 'img,svg,[role=img]';
const FAINT = 0.6;
/** In channel values from 0 to 255. */
const GREY = { spread: 40, darkest: 100, lightest: 245 };

interface Icon {
  answer?: boolean;
  name?: string;
}

/** The state of a checkbox that only shows a value. */
export function fixedBoxValue(holder: Element): string | undefined {
  const box = [...holder.querySelectorAll(FIXED_BOXES)].find(isRendered);
  return box && String(checkedState(box) === true);
}

/** The name that a page gave an icon is its value, unless it only names the picture, as "check-circle" does. */
export function namedValue(name: string): string {
  const answer = /^[a-z-]+$/.test(name) && answerIn(name) === undefined ? answerOfIcon(name) : undefined;
  return answer === undefined ? name : markOf(answer);
}

const cursorOf = (element: Element): string => /pointer|move|grab/.exec(getComputedStyle(element).cursor)?.[0] ?? '';
const takesClicks = (element: Element): boolean => element.matches(`a,${CONTROLS}`) || handlesClicks(element);

/** A record that opens on a click does not make controls of its parts. */
function isControl(element: Element, record: Element): boolean {
  const line = lineage(element);
  const cursor = cursorOf(element);
  return line.slice(0, line.indexOf(record)).some(takesClicks) || (cursor !== '' && cursor !== cursorOf(record));
}

const neighbourOf = (cell: Element): Element | null => cell.previousElementSibling ?? cell.nextElementSibling;

/** Whether a cell takes clicks where its neighbour does not. */
function isButtonCell(cell: Element): boolean {
  if (cell.matches(CONTROLS)) return true;
  const isActive = (one: Element): boolean => takesClicks(one) || cursorOf(one) !== '';
  const other = neighbourOf(cell);
  return other !== null && isActive(cell) && !isActive(other);
}

/** Undefined if its names disagree. */
function answerOf(element: Element): boolean | undefined {
  const glyph = glyphOf(element);
  const answers = new Set([glyph ? answerIn(glyph) : undefined, ...iconNamesOf(element).map(answerOfIcon)]);
  answers.delete(undefined);
  return answers.size === 1 ? answers.has(true) : undefined;
}

const isDot = (element: Element): boolean =>
  getComputedStyle(element).backgroundColor !== 'rgba(0, 0, 0, 0)' && hasArea(element) && isSmall(element);

/** Some lists draw a no as the same tick, but faint, grey or red. */
function isMuted(icon: Element, record: Element): boolean {
  const { color, opacity } = getComputedStyle(icon);
  if (Number(opacity) < FAINT) return true;
  if (color === getComputedStyle(record).color || !color.startsWith('rgb')) return false;
  const [red = 0, green = 0, blue = 0, alpha = 1] = color.match(/[\d.]+/g)?.map(Number) ?? [];
  const [least, most] = [Math.min(red, green, blue), Math.max(red, green, blue)];
  return (
    alpha < FAINT ||
    (most - least < GREY.spread && least > GREY.darkest && most < GREY.lightest) ||
    red > 2 * Math.max(green, blue)
  );
}

/** What an element with no parts draws, if that is an icon. */
function iconOf(element: Element, isCell: boolean): Icon | undefined {
  const text = element.matches('svg') ? '' : element.textContent.trim();
  if (text) return isLigature(element, text) ? { answer: answerOfIcon(text), name: text } : undefined;
  const isPicture = element.matches(PICTURES) || element.localName.includes('icon');
  if (!isPicture && !element.matches('[class],[style],[data-icon]')) return undefined;
  const picture = isPicture ? undefined : styledPictureOf(element);
  // A background that the next cell has too is the table's.
  const other = isCell && picture !== undefined && neighbourOf(element);
  const isStyled = (picture !== undefined && !(other && styledPictureOf(other) === picture)) || glyphOf(element) !== '';
  // The class of an <i> holds even if the style sheet of its font has not loaded.
  if (!isPicture && !isStyled && !element.matches('i') && (isCell || !isDot(element))) return undefined;
  const answer = answerOf(element);
  if (answer !== undefined) return { answer };
  const isIcon = isStyled || (hasArea(element) && isSmall(element));
  return isIcon ? { name: clueTo(element) } : undefined;
}

function iconsIn(element: Element, record: Element): Icon[] {
  const isCell = element === record;
  if (!isCell && (takesClicks(element) || !isRendered(element) || isFadedOut(element, getComputedStyle(element))))
    return [];
  const isWhole = element.matches('svg') || element.localName.includes('icon');
  const parts = isWhole ? [] : childElements(element);
  if (parts.length > 0) return parts.flatMap((part) => iconsIn(part, record));
  const icon = iconOf(element, isCell);
  if (!icon || isControl(element, record)) return [];
  return [icon.answer && isMuted(element, record) ? { name: 'muted tick' } : icon];
}

/**
 * A tick, a cross or the names of other icons, for a holder whose only text is a ligature, if any. Empty if it has no
 * icons but those of controls. `record` is the card that the holder is a part of.
 */
export function iconValue(holder: Element, record = holder): string {
  // The box that selects a row may be drawn as an icon.
  const icons = holder.querySelector(BOXES) ? [] : iconsIn(holder, record);
  const [first] = icons;
  if (!first || (holder === record && isButtonCell(holder))) return '';
  if (icons.length === 1 && first.answer !== undefined) return markOf(first.answer);
  const names = icons.map(({ answer, name }) => (answer === undefined ? name : markOf(answer)));
  return iconText(names.filter(Boolean).join(', '));
}

/** Empty unless the holder's whole text is a word that an icon font draws as a picture. */
export function ligatureValue(holder: Element, text: string, record = holder): string {
  if (!/^[a-z][a-z_]{0,39}$/.test(text)) return '';
  const word = [holder, ...holder.querySelectorAll('*')].findLast((part) => part.textContent.trim() === text);
  return word && isLigature(word, text) ? iconValue(holder, record) : '';
}
