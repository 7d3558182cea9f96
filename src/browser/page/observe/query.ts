// Which finds a query matches, how closely, and by which cells of their rows.
import { unpadded } from '../../../contract/names.js';
import { foldSpace } from '../../../contract/text.js';
import { memoized } from '../collections.js';
import { ROWS } from '../dom/columns.js';
import { isPassword } from '../dom/state.js';
import { contains } from '../dom/tree.js';
import { fixedTexts } from '../locate/context.js';
import { hasSections } from '../locate/headings.js';
import type { Describer } from './describe.js';
import type { Found } from './found.js';

const CARD = { elements: 60, texts: 12 };
const ROW = { elements: 600, texts: 60 };
const CELL_CHARS = 60;

/** Lower is better. Ranks within one band of two are listed in document order. */
const RANKS = { name: 0, cell: 1.5, inName: 2, inRow: 3, wordsInName: 4, wordsInRow: 6 };
const BAND = 2;

export function comparable(text: string): string {
  return foldSpace(text).normalize('NFC').toLowerCase();
}

/**
 * The texts of a row or a card. Of a larger box, such as a section, only the first text describes all that is in it.
 */
function textsOf(item: Element): string[] {
  const { elements, texts } = item.matches(ROWS) && !item.querySelector('table') ? ROW : CARD;
  if (item.getElementsByTagName('*')[elements]) return fixedTexts(item, 1).map(comparable);
  const fields = item.matches(ROWS)
    ? [...item.querySelectorAll<HTMLInputElement>('input[type=text],input:not([type])')]
    : [];
  const values = fields.filter((field) => !isPassword(field)).map(({ value }) => value);
  return [...fixedTexts(item, texts), ...values].map(comparable);
}

/** The text of a row or card by which a query finds everything in it. */
export const rowText = (item: Element): string => textsOf(item).join(' ');

/** A number matches only whole, so that "row 12" leaves out row 120. */
function matcherFor(word: string): (text: string) => boolean {
  if (!/^\d+$/.test(word)) return (text) => text.includes(word);
  const whole = new RegExp(`(?<!\\d)0*${word}(?!\\d)`);
  return (text) => whole.test(text);
}

function startsAWord(text: string, phrase: string): boolean {
  const at = text.indexOf(phrase);
  return at >= 0 && !/[a-z]/.test(text[at - 1] ?? '');
}

/** By its role, or by the word that an outline has for it. */
function isCalled({ role, clickable, element }: Found, word: string): boolean {
  if (word === 'clickable') return clickable === true;
  return word === role || ((role === 'heading' || word === 'canvas') && word === element.localName);
}

type Word = { text: string; matches: (text: string) => boolean };
const phraseOf = (words: Word[]): string => words.map(({ text }) => text).join(' ');

export class Query {
  private readonly words: Word[];
  /** Undefined for a box of several sections, in which only its own heading says anything of a find. */
  private readonly textsOfRow = memoized((item: Element) => (hasSections(item) ? undefined : textsOf(item)));
  /** For a find that matched through its row. */
  private readonly borrowed = new Map<Found, { item: Element; words: Word[]; phrase: string }>();

  constructor(
    query: string,
    private readonly describer: Describer,
  ) {
    const texts = comparable(query).replace(/"/g, ' ').split(' ').filter(Boolean);
    this.words = texts.map((text) => ({ text, matches: matcherFor(text) }));
  }

  /** How well a find matches, by `RANKS`. Undefined if it does not. */
  rank(found: Found): number | undefined {
    const { describer } = this;
    const name = comparable(describer.name(found));
    const tight = unpadded(name);
    const value = comparable(describer.value(found) || (describer.clue(found) ?? ''));
    const own = [...new Set([name, tight]), value].join(' ');
    const words = this.words.filter(({ text }) => !isCalled(found, text));
    const missing = words.filter(({ matches }) => !matches(own));
    const isContent = found.kind !== 'control';
    if (missing.length === 0) {
      const phrases = [phraseOf(words), phraseOf(this.words)];
      const penalty = isContent ? 1 : 0;
      if (phrases.includes(name) || phrases.includes(tight)) return RANKS.name + penalty;
      return (phrases.some((one) => startsAWord(own, one)) ? RANKS.inName : RANKS.wordsInName) + penalty;
    }
    // The rest of a matching row comes along, so that its buttons are found by any of its cells.
    const isAskedFor = words.length < this.words.length && ['row', 'listitem', 'article'].includes(found.role);
    if ((found.kind === 'group' && !isAskedFor) || found.role === 'option') return undefined;
    const { item, texts: title = [] } = describer.items.around(found.element, name) ?? {};
    if (!item || (found.kind === 'group' && item !== found.element)) return undefined;
    const texts = this.textsOfRow(item) ?? title.map(comparable);
    const row = texts.join(' ');
    if (!missing.every(({ matches }) => matches(row))) return undefined;
    // "Delete Customer 17" is a name, and then a phrase of its row.
    const phrase = foldSpace(name ? ` ${phraseOf(words)} `.replace(` ${name} `, ' ') : phraseOf(words));
    const rankInRow = row.includes(phrase) ? RANKS.inRow : RANKS.wordsInRow;
    const rank = texts.includes(phrase) ? RANKS.cell : rankInRow;
    // A long text does not match by words that are scattered through the prose around it.
    if (isContent && rank === RANKS.wordsInRow && name.length > CELL_CHARS) return undefined;
    this.borrowed.set(found, { item, words: missing, phrase });
    return rank + (isContent ? 0.25 : 0);
  }

  /** Leaves out what only has the words somewhere in its row, where something in that row has them as a phrase. */
  withoutBystanders<Match extends { found: Found; rank: number }>(matches: Match[]): Match[] {
    const itemOf = ({ found }: Match): Element | undefined => this.borrowed.get(found)?.item;
    const settled = new Set(matches.filter(({ rank }) => rank < RANKS.wordsInName).map(itemOf));
    return matches.filter((match) => match.rank < RANKS.wordsInRow || !settled.has(itemOf(match)));
  }

  /** What shows why a find matched: the cells of its row that have the words. A row comes whole. */
  cellsFor(found: Found, all: Found[]): Found[] {
    const { item, words = [], phrase = '' } = this.borrowed.get(found) ?? {};
    if (!item) return [];
    const isInside = (one: Found | undefined): boolean => one !== undefined && contains(item, one.element);
    let start = all.indexOf(found);
    let end = start;
    while (isInside(all[start - 1])) start--;
    while (isInside(all[end])) end++;
    const cells = all.slice(start, end).filter((one) => one !== found && one.kind !== 'group' && one.role !== 'option');
    if (found.kind === 'group') return cells;
    const textOf = (one: Found): string => comparable(`${this.describer.name(one)} ${this.describer.value(one) ?? ''}`);
    const whole = cells.find((one) => textOf(one) === phrase) ?? cells.find((one) => textOf(one).includes(phrase));
    return whole ? [whole] : words.flatMap(({ matches }) => cells.find((one) => matches(textOf(one))) ?? []);
  }
}

/** Puts the closer matches first among their siblings. The cells of a row keep their order. */
export function closestFirst(chosen: Found[], rankOf: (found: Found) => number | undefined): Found[] {
  const children = Map.groupBy(chosen, ({ parent }) => parent);
  const bands = new Map<Found, number>();
  for (const found of chosen.toReversed()) {
    const own = found.kind === 'frame' ? RANKS.inName : (rankOf(found) ?? Infinity);
    const inner = (children.get(found) ?? []).map((child) => bands.get(child) ?? Infinity);
    bands.set(found, Math.min(Math.floor(own / BAND), ...inner));
  }
  const under = (parent?: Found): Found[] => {
    const own = children.get(parent) ?? [];
    const keepsOrder = parent !== undefined && ['row', 'listitem'].includes(parent.role);
    const sorted = keepsOrder ? own : own.toSorted((a, b) => (bands.get(a) ?? 0) - (bands.get(b) ?? 0) || 0);
    return sorted.flatMap((found) => [found, ...under(found)]);
  };
  return under();
}
