// Reads a calendar from what it shows, and turns it to a month.
import { monthNamed } from '../../../language/locale.js';
import { monthIndex } from '../../../language/moment.js';
import { anyOf, hasWord, lazyPattern } from '../../../language/words.js';
import { CALENDAR_TURN_MS } from '../../timing.js';
import { nextMutation } from '../dom/mutations.js';
import { leadingTexts } from '../dom/names.js';
import { isDisabled } from '../dom/roles.js';
import { hasWords } from '../dom/text.js';
import { childrenOf, contains, descendants, elementAt, hasArea, isRendered, lineage, parentOf } from '../dom/tree.js';
import { idOf } from '../locate/registry.js';
import { dispatchPress, popupsOf } from './popup.js';
import { BUTTONS, languageOf, looksLikeButton, widgetOf } from './widget.js';

const ARROW_GLYPHS = /^[<>«»‹›←→]+$/;
const yearThenMonthPattern = lazyPattern(
  () => String.raw`(\d{4})(?: ?[-/] ?|\s*(?:${anyOf('yearSign')})\s*)(\d\d?)(?!\d)`,
  'u',
);
const numberedMonthPattern = lazyPattern(() => String.raw`(?<!\d)(\d\d?)\s*(?:${anyOf('monthSign')})`, 'u');
const YEAR = /(?<!\d)(?:1[89]|2[01])\d\d(?!\d)/;

/** One month of a calendar. With `byMonth` it is a year, whose `index` is its January's and whose `days` are its months. */
export interface Sheet {
  /** As `monthIndex` counts. */
  index: number;
  days: Element[];
  popup: Element;
}

const ownTextOf = (element: Element): string =>
  [...childrenOf(element)]
    .map((node) => (node instanceof Text ? node.data : ''))
    .join('')
    .trim();

function dayNumberOf(element: Element): number | undefined {
  const own = ownTextOf(element);
  const isDay = /^\d\d?$/.test(own) && hasArea(element) && !element.closest('th,[role=rowheader],[role=option]');
  return isDay ? Number(own) : undefined;
}

/** Each run of numbers from 1 to the end of a month. Week numbers and the neighbouring months' days are skipped. */
function runsIn(popup: Element): Element[][] {
  const runs: Element[][] = [[]];
  for (const element of descendants(popup, '*')) {
    const number = dayNumberOf(element);
    const run = runs.at(-1) ?? [];
    if (number === run.length + 1) run.push(element);
    else if (number === 1 && (run.length >= 28 || run.length < 15)) runs.push([element]);
    else if (number === run.length && number < 28) run[number - 1] = element;
  }
  return runs.filter(({ length }) => length >= 28 && length <= 31);
}

function monthIn(text: string, language: string): number | undefined {
  const [, year, month] = yearThenMonthPattern().exec(text) ?? [];
  if (year && Number(month) <= 12) return monthIndex({ year: Number(year), month: Number(month) });
  const written = YEAR.exec(text)?.[0];
  const numbered = Number(numberedMonthPattern().exec(text)?.[1]);
  if (written && numbered <= 12) return monthIndex({ year: Number(written), month: numbered });
  const words = written ? (text.match(/\p{L}+/gu) ?? []) : [];
  // "mar." is also a day of the week, so whole names go first.
  const named = [...words.filter(({ length }) => length > 3), ...words].map((word) => monthNamed(word, language));
  const name = named.find(Boolean);
  return name && monthIndex({ year: Number(written), month: name.month });
}

function textWithFields(root: Element): string {
  const fields = descendants(root, 'select,input').filter(isRendered);
  const values = fields.map((field) =>
    field instanceof HTMLSelectElement ? field.selectedOptions[0]?.text : (field as HTMLInputElement).value,
  );
  return [...values, ...leadingTexts(root, 60, (inner) => inner.matches('select,[role=alert]'))].join(' ');
}

/** From the label of the 15th, which is never another month's day, or else from the nearest heading around the days. */
function monthOf(days: Element[], popup: Element, language: string): number | undefined {
  const line = lineage(days[14] as Element);
  const labels = line.slice(0, 3).flatMap((at) => ['aria-label', 'title'].map((name) => at.getAttribute(name) ?? ''));
  for (const label of labels.filter((one) => /(?<!\d)15(?!\d)/.test(one))) {
    const month = monthIn(label, language);
    if (month !== undefined) return month;
  }
  for (const around of line.slice(1, line.indexOf(popup) + 1).filter((at) => contains(at, days[0] as Element))) {
    const month = monthIn(textWithFields(around), language);
    if (month !== undefined) return month;
  }
  return undefined;
}

function yearIn(popup: Element, language: string): Sheet[] {
  const days: Element[] = [];
  for (const element of descendants(popup, '*'))
    if (monthNamed(ownTextOf(element), language)?.month === days.length + 1 && hasArea(element)) days.push(element);
  const year = days.length === 12 ? YEAR.exec(textWithFields(popup))?.[0] : undefined;
  return year ? [{ index: monthIndex({ year: Number(year) }), days, popup }] : [];
}

export function sheetsIn(popups: Element[], language: string, byMonth: boolean): Sheet[] {
  if (byMonth) return popups.flatMap((popup) => yearIn(popup, language));
  return popups.flatMap((popup) =>
    runsIn(popup).flatMap((days) => {
      const index = monthOf(days, popup, language);
      return index === undefined ? [] : [{ index, days, popup }];
    }),
  );
}

/** The buttons above the days that may go to another month. What each does is found by trying it. */
function arrowsOf({ popup, days }: Sheet): Element[] {
  const top = days[0]?.getBoundingClientRect().top ?? 0;
  const isArrow = (element: Element): boolean => {
    if (!looksLikeButton(element) || element.matches('select,:has(select,input)')) return false;
    if (element.getBoundingClientRect().bottom > top) return false;
    const text = element.textContent.trim();
    const name = element.getAttribute('aria-label') ?? element.getAttribute('title') ?? text;
    const isIcon = !hasWords(text) && !hasWord('notTurn', name) && !parentOf(element)?.querySelector(':scope > input');
    return element.getBoundingClientRect().width > 0 && (ARROW_GLYPHS.test(name) || hasWord('turn', name) || isIcon);
  };
  const arrows = descendants(popup, '*').filter(isArrow);
  return arrows.filter((arrow) => !arrows.some((other) => other !== arrow && contains(other, arrow)));
}

function isOver(arrow: Element, { days }: Sheet): boolean {
  const lefts = days.map((day) => day.getBoundingClientRect().left);
  const { left } = arrow.getBoundingClientRect();
  const column = (Math.max(...lefts) - Math.min(...lefts)) / 6;
  return left > Math.min(...lefts) - column / 2 && left < Math.max(...lefts) + column;
}

/** Many calendars have a list or a field for the year and the month. Returns whether it changed one. */
function jump({ popup, index }: Sheet, target: number, language: string): boolean {
  const year = Math.floor(target / 12);
  const month = (target % 12) + 1;
  const fields = descendants(popup, 'select,input').filter(isRendered) as (HTMLSelectElement | HTMLInputElement)[];
  const valueFor = (field: HTMLSelectElement | HTMLInputElement): string | undefined => {
    if (field instanceof HTMLInputElement)
      return !field.readOnly && field.value === String(Math.floor(index / 12)) ? String(year) : undefined;
    const options = [...field.options];
    const years = options.filter(({ text }) => /^\d{4}$/.test(text.trim()));
    const [nearest] = years.sort((a, b) => Math.abs(Number(a.text) - year) - Math.abs(Number(b.text) - year));
    return (nearest ?? options.find(({ text }) => monthNamed(text.trim(), language)?.month === month))?.value;
  };
  for (const field of fields) {
    const value = valueFor(field);
    if (value === undefined || value === field.value) continue;
    field.value = value;
    for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true }));
    return true;
  }
  return false;
}

/** Where each end of a range has a calendar of its own, `side` says which is meant. */
export type Side = 0 | 1;

const onSide = (sheets: Sheet[], side?: Side): Sheet[] => (side === undefined ? sheets : sheets.slice(side, side + 1));

/** Turns the calendar until it shows a month, within `ms` and `mostTurns`. */
export async function turnCalendar(
  id: number,
  byMonth: boolean,
  target: number,
  mostTurns: number,
  ms: number,
  side?: Side,
): Promise<boolean> {
  const widget = widgetOf(id);
  const language = languageOf(widget);
  const giveUpAt = performance.now() + ms;
  let popups = popupsOf(widget);
  const look = (): Sheet[] => {
    if (!popups.every(hasArea)) popups = popupsOf(widget);
    return onSide(sheetsIn(popups, language, byMonth), side);
  };
  /** Waits for another month, and for the old one to have slid out. */
  const turned = async (before: Sheet[]): Promise<Sheet[]> => {
    const until = performance.now() + CALENDAR_TURN_MS;
    // Frameworks render in a microtask.
    await Promise.resolve();
    for (;;) {
      const now = look();
      const hasTurned = now.length > 0 && now.length <= before.length && now[0]?.index !== before[0]?.index;
      if (hasTurned || performance.now() > until) return now;
      await nextMutation(30);
    }
  };
  /** How many months each arrow moves, by its place among the arrows. */
  const strides = new Map<number, number>();
  let jumps = true;
  for (let sheets = look(), turns = 0; performance.now() < giveUpAt; turns++) {
    const [sheet] = sheets;
    if (!sheet || sheets.some(({ index }) => index === target)) return sheet !== undefined;
    jumps &&= jump(sheet, target, language);
    if (jumps) {
      sheets = await turned(sheets);
      jumps = sheets[0]?.index !== sheet.index;
      continue;
    }
    const distance = target - sheet.index;
    const arrows = arrowsOf(sheet).filter((arrow) => side === undefined || isOver(arrow, sheet));
    const left = (at: number): number => Math.abs(distance - (strides.get(at) ?? 0));
    const [best] = [...strides.keys()].filter((at) => left(at) < Math.abs(distance)).sort((a, b) => left(a) - left(b));
    // Forward arrows come last, and those that go furthest are outermost.
    const untried = [...arrows.keys()].filter((at) => !strides.has(at));
    const outermost = distance > 0 ? untried.at(-1) : untried[0];
    const isGoodEnough = best !== undefined && (left(best) < 7 || Math.abs(strides.get(best) ?? 0) >= 12);
    const next = isGoodEnough ? best : (outermost ?? best);
    const arrow = next === undefined ? undefined : arrows[next];
    if (next === undefined || !arrow) return false;
    if (next === best && turns + Math.abs(distance / (strides.get(best) ?? 1)) > mostTurns) return false;
    if (!isDisabled(arrow)) {
      dispatchPress(arrow, true);
      sheets = await turned(sheets);
    }
    strides.set(next, (sheets[0]?.index ?? sheet.index) - sheet.index);
  }
  return false;
}

/** A day of that month, or of the month that is in view. */
export function dayInCalendar(
  id: number,
  byMonth: boolean,
  day: number,
  month?: number,
  side?: Side,
): { id: number; month: number; disabled: boolean } | undefined {
  const widget = widgetOf(id);
  const isInView = (cell: Element): boolean => {
    const { left, top, width, height } = cell.getBoundingClientRect();
    const hit = elementAt(left + width / 2, top + height / 2);
    return hit !== undefined && (contains(cell, hit) || lineage(cell).slice(0, 3).includes(hit));
  };
  const shown = onSide(sheetsIn(popupsOf(widget), languageOf(widget), byMonth), side);
  const sheets = shown.filter(({ index }) => index === (month ?? index));
  const sheet = sheets.find(({ days }) => days[day - 1] && isInView(days[day - 1] as Element)) ?? sheets[0];
  const text = sheet?.days[day - 1];
  if (!sheet || !text) return undefined;
  const isCell = (at: Element): boolean => at.matches(`${BUTTONS},td,[role=gridcell]`) && at.textContent.length < 40;
  const cell = lineage(text).slice(0, 3).find(isCell) ?? text;
  const { pointerEvents, cursor } = getComputedStyle(cell);
  const disabled = isDisabled(text) || pointerEvents === 'none' || cursor === 'not-allowed';
  const target = cell.matches(BUTTONS) || getComputedStyle(text).pointerEvents === 'none' ? cell : text;
  return { id: idOf(target), month: sheet.index, disabled };
}
