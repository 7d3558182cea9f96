/** The first `max` UTF-16 units at most, never ending on half a surrogate pair. */
export function head(text: string, max: number): string {
  if (text.length <= max) return text;
  const last = text.charCodeAt(max - 1);
  return text.slice(0, last >= 0xd800 && last <= 0xdbff ? max - 1 : max);
}

/** At most `max` units, with an ellipsis where something was left out. */
export function cut(text: string, max: number): string {
  return text.length <= max ? text : `${head(text, Math.max(0, max - 1))}…`;
}

export function foldSpace(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** Text from a page or an app, on one line and in quotes, so that it cannot pass for a line of ours. */
export function quote(text: string): string {
  return JSON.stringify(text.toWellFormed()).replace(
    /[\u0085\u2028\u2029]/g,
    (separator) => `\\u${separator.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** For a pattern with or without the `u` flag, outside a character class. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

const SIGNED_NUMBER = /^[+-]\p{Sc}?\d[\d.,]*(e[+-]?\d+)?%?$/iu;
/** A space between two numbers makes it invalid as a formula. +49-30-1234 is a valid one, so it does not match. */
const SPACED_PHONE_NUMBER = /^\+(?=.*[\d)] +[\d(])[\d ()./-]+$/;

/** A spreadsheet cell that cannot run as a formula. Signed numbers stay numbers. */
export function inertCell(text: string): string {
  const isHarmless = !/^\s*[=+\-@]/.test(text) || text.length === 1 || SIGNED_NUMBER.test(text);
  return isHarmless || SPACED_PHONE_NUMBER.test(text) ? text : `'${text}`;
}

/** A copy of JSON-like data with each string passed through `change`, which is told the key that holds it. */
export function mapStrings<T>(value: T, change: (text: string, key: string) => string, key = ''): T {
  if (typeof value === 'string') return change(value, key) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => mapStrings(item, change, key)) as T;
  if (value === null || typeof value !== 'object') return value;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(entries.map(([name, item]) => [name, mapStrings(item as unknown, change, name)])) as T;
}
