// What a line of text says of the place in a list, such as "26–50 of 132" or "Page 2 of 6". The numbers carry it, in any language.
import { hasWord, isWord } from './words.js';

export interface Position {
  /** The first and last record that are shown, counted from 1, and how many there are. */
  range?: { from: number; to: number; total?: number };
  /** Of pages or of records. `isPlain`: a slash or a word says that one number is a part of the other. */
  fraction?: { part: number; whole: number; isPlain: boolean };
  /** A number by itself. `isPlain`: a word says that it counts records. */
  count?: { value: number; isPlain: boolean };
}

interface Figure {
  value: number;
  /** The text between it and the figure before. */
  before: string;
}

const DIGIT = /\p{Nd}/u;
/** Dates, times, decimals, shares, and caps such as "1,000+". */
const NO_COUNTS = /\d[\d,.]*\+|\d+([-./])\d{1,2}\1\d+|\d+(:\d\d)+|\d+[.,]\d\d?(?![\d,])|\d+ ?%/g;
const GROUPED = /\d{1,3}(?:[,.'’٬\u00a0\u202f]\d{2,3})*[,.'’٬\u00a0\u202f]\d{3}(?!\d)|\d+/g;
const DASH = /^\s*(?:[-‐–—~～〜]|\.\.)\s*$/;
const MOST_FIGURES = 6;

/** Unicode keeps each script's digits in order, from 0 to 9. */
export function withLatinDigits(text: string): string {
  return text.replace(/(?![0-9])\p{Nd}/gu, (digit) => {
    const code = digit.codePointAt(0) as number;
    let zero = code;
    while (DIGIT.test(String.fromCodePoint(zero - 1))) zero--;
    return String((code - zero) % 10);
  });
}

function figuresIn(text: string): Figure[] {
  let end = 0;
  return [...text.matchAll(GROUPED)].map(({ 0: written, index }) => {
    const before = text.slice(end, index);
    end = index + written.length;
    return { value: Number(written.replace(/\D/g, '')), before };
  });
}

/** Some translations for scripts that run from right to left have their numbers in the order in which they are shown. */
function reversed(figures: Figure[]): Figure[] {
  if (figures.length !== 3 || !DASH.test(figures[2]?.before ?? '')) return [];
  return figures.map(({ value }, at) => ({ value, before: figures[at + 1]?.before ?? '' })).reverse();
}

const isOutOf = (text: string): boolean => /^\s*[/／]\s*$/.test(text) || isWord('outOf', text);

function rangeIn(figures: Figure[], shown: number): Position['range'] {
  for (const [index, { value: to, before }] of figures.entries()) {
    const from = figures[index - 1]?.value;
    if (from === undefined || from > to || before.trim() === '' || isOutOf(before)) continue;
    const after = figures[index + 1];
    const total = [after, figures[index - 2]].find((other) => other && other.value >= to)?.value;
    const isDashed = DASH.test(before);
    const spansShown = to - from + 1 === shown && (isDashed || total !== undefined);
    if (!spansShown && !(isDashed && from > 0 && total === after?.value && after && isOutOf(after.before))) continue;
    return from === 0 ? { from: 1, to: to + 1, total } : { from, to, total };
  }
  return undefined;
}

/** `shown` is the number of records on the page. */
export function positionIn(written: string, shown: number): Position {
  const text = withLatinDigits(written).replace(NO_COUNTS, ' ');
  const figures = figuresIn(text);
  if (figures.length > MOST_FIGURES) return {};
  // A space may group thousands, or stand between two numbers.
  const spaced = figuresIn(text.replace(/(?<=\d) (?=\d{3}(?!\d))/g, '\u00a0'));
  const range = rangeIn(spaced, shown) ?? rangeIn(figures, shown) ?? rangeIn(reversed(figures), shown);
  if (range) return { range };
  const [first, second] = spaced;
  if (!first) return {};
  if (!second) {
    return { count: { value: first.value, isPlain: hasWord('records', text) && !hasWord('page', text) } };
  }
  const at = spaced.findIndex(({ before }, index) => index > 0 && isOutOf(before));
  if (at < 0 && (spaced.length > 2 || second.before.trim() === '')) return {};
  const pair = spaced.slice(Math.max(0, at - 1), Math.max(2, at + 1)).map(({ value }) => value);
  const [part, whole] = [Math.min(...pair), Math.max(...pair)];
  return part > 0 ? { fraction: { part, whole, isPlain: at > 0 } } : {};
}
