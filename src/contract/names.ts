// The one rule by which a name that someone gives matches a name that a page or an app shows.
import { isWord } from '../language/words.js';
import { cut, foldSpace, quote } from './text.js';

/** What a record has in some of its columns, by their headers. */
export type Cells = Record<string, string>;

/** An element as a person would point it out. */
export interface Description {
  role?: string;
  name?: string;
  /** Part of its name. */
  name_contains?: string;
  /** The name of the form, dialog, group or section around it, the text of a cell in its row, or such cells by header. */
  within?: string | Cells;
  /** The header of the column that has the text of `within`, for callers whose arguments are flat. */
  within_column?: string;
  /** The header of the column that it stands in. */
  column?: string;
  /** Which of several equal matches, in the page's order: `first`, `last`, or a number from 1. */
  nth?: string | number;
}

/** Only the keys that describe an element, with `within_column` folded into `within`. */
export function descriptionIn(given: Description): Description {
  const { role, name, name_contains, within, within_column: header, column, nth } = given;
  const keyed = header !== undefined && typeof within === 'string' ? { [header]: within } : within;
  const keys = Object.entries({ role, name, name_contains, within: keyed, column, nth });
  return Object.fromEntries(keys.filter(([, value]) => value !== undefined));
}

/** Whether it says what the element is, and not only where. */
export function namesElement({ role, name, name_contains, column }: Description): boolean {
  return (role ?? name ?? name_contains ?? column) !== undefined;
}

/** The texts that `within` looks for. */
export function textsOfWithin(within: Description['within']): string[] {
  return typeof within === 'string' ? [within] : Object.values(within ?? {});
}

export const NTH = /^(first|last|[1-9]\d*)$/;
export const NTH_FORMS = 'expected first, last, or a number from 1';

/** The index that `nth` picks among so many. It may be out of their range. */
export function indexOfNth(nth: string | number, count: number): number {
  if (nth === 'first') return 0;
  return nth === 'last' ? count - 1 : Number(nth) - 1;
}

/** What an element is wanted for. A heading and a button may share a name, but only one of them can be clicked.
 * `record` is the row or card itself that `within` names. `told` is an element that an earlier result described. */
export const PURPOSES = [
  'any',
  'click',
  'fill',
  'upload',
  'read',
  'table',
  'scope',
  'container',
  'record',
  'told',
] as const;
export type Purpose = (typeof PURPOSES)[number];

/** Results never shorten a name below this length, so an ellipsis in a shorter one is the page's own. */
const CUT_NAME_CHARS = 50;

/** Without differences of case, spacing and typography: word processors curl quotes and lengthen dashes. */
export function plainText(text: string): string {
  return foldSpace(text.normalize('NFKC').replace(/[\u00ad\u200b\u2060\p{Bidi_Control}]|\p{Variation_Selector}/gu, ''))
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐–—]/g, '-');
}

const SIGNS_AROUND = /^[\s*＊※∗✱✳⁎]+|[\s:：*＊※∗✱✳⁎]+$/gu;
const BRACKETED = /^[(（[【]([^()（）[\]【】]{1,30})[)）\]】]|[(（[【]([^()（）[\]【】]{1,30})[)）\]】]$/gu;

/** A label as it is written, without what forms put around one: "E-mail *", "E-mail:" and "E-mail (Pflichtfeld)". */
export function withoutMarks(label: string): string {
  const bare = label.replace(SIGNS_AROUND, '').replace(BRACKETED, (mark, before?: string, after?: string) => {
    const words = (before ?? after ?? '').replace(SIGNS_AROUND, '');
    return words === '' || isWord('fieldMark', words) ? '' : mark;
  });
  return bare === '' || bare === label ? label : withoutMarks(bare);
}

const UNSPACED = '[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー]';
const PADDING = new RegExp(`(?<=${UNSPACED}) | (?=${UNSPACED})|(?<=\\p{sc=Hangul}) (?=\\p{sc=Hangul})`, 'gu');
const PIECES = new RegExp(`${UNSPACED}|\\p{sc=Hangul}|(?:(?!${UNSPACED}|\\p{sc=Hangul})[\\p{L}\\p{N}])+`, 'gu');

/** Chinese, Japanese and Korean pad a short label to the width of the others: 保 存 is 保存. */
export const unpadded = (text: string): string => text.replace(PADDING, '');

/** The runs of letters and digits that a text has however it is padded. */
export const wordsOfName = (name: string): string[] => name.match(PIECES) ?? [];

/** What names are compared by. */
export function bareName(name: string): string {
  return unpadded(withoutMarks(plainText(name)));
}

function startsLike(cutName: string, whole: string): boolean {
  if (cutName.length <= CUT_NAME_CHARS || !cutName.endsWith('…')) return false;
  return plainText(whole).startsWith(plainText(cutName.slice(0, -1)));
}

/** Part of a name is never a match, unless a result has cut a long one short. */
export function sameName(shown: string, wanted: string): boolean {
  return bareName(shown) === bareName(wanted) || startsLike(shown, wanted) || startsLike(wanted, shown);
}

/** For a caller that asks for part of a name on purpose. */
export function containsName(shown: string, part: string): boolean {
  return unpadded(plainText(shown)).includes(unpadded(plainText(part)));
}

/** Those with this name. If some are spelled just as it is, only these. */
export function bestNamed<T>(items: T[], wanted: string, nameOf: (item: T) => string): T[] {
  const named = items.filter((item) => sameName(nameOf(item), wanted));
  const exact = named.filter((item) => nameOf(item) === foldSpace(wanted));
  return exact.length > 0 ? exact : named;
}

/** Such as `button "Pay" within "INV-7"`, or `link in column "Title" within Code "A1"`. */
export function described(description: Description): string {
  const { role, name, name_contains, within, column, nth } = descriptionIn(description);
  const quoted = (text: string): string => quote(cut(text, 200));
  const cells = (values: Cells): string[] =>
    Object.entries(values).map(([header, value]) => `${cut(header, 80)} ${quoted(value)}`);
  const parts = [
    nth !== undefined && (Number(nth) ? `#${nth}` : nth),
    role,
    name !== undefined && quoted(name),
    name_contains !== undefined && `with ${quoted(name_contains)} in its name`,
    column !== undefined && `in column ${quoted(column)}`,
    within && `within ${typeof within === 'string' ? quoted(within) : cells(within).join(' and ')}`,
  ];
  return parts.filter(Boolean).join(' ');
}

export const TOGGLE_ROLES = new Set(['checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio']);
