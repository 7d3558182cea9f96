// Small helpers for values in text.

/** Scripts that are written without spaces between words. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}`;
const IS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u');
const WORD_CHARACTER = String.raw`(?![${UNSPACED}])[\p{L}\p{N}]`;
/** A shorter value turns up inside other text by chance. */
export const SHORTEST_TELLING = 3;

export const isUnspaced = (text: string): boolean => IS_UNSPACED.test(text);

export const isTelling = (value: string): boolean => value.length >= SHORTEST_TELLING - Number(isUnspaced(value));

/** Finds a value where it stands as whole words. */
export function wholeWords(value: string): RegExp {
  const before = isUnspaced(value.charAt(0)) ? '' : `(?<!${WORD_CHARACTER})`;
  const after = isUnspaced(value.slice(-1)) ? '' : `(?!${WORD_CHARACTER})`;
  return new RegExp(before + value.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') + after, 'giu');
}

export const standsIn = (text: string, value: string): boolean => value !== '' && wholeWords(value).test(text);

export const longestOf = (texts: string[]): string | undefined => texts.toSorted((a, b) => b.length - a.length)[0];

/** `base`, or else the first of `base 2`, `base 3`… that is not taken. */
export function unusedName(base: string, isTaken: (name: string) => boolean, separator = ' '): string {
  let name = base;
  for (let count = 2; isTaken(name); count++) name = `${base}${separator}${count}`;
  return name;
}

/** A template without its placeholders. */
export const fixedText = (template: string): string => template.replace(/\{\{[^{}]*\}\}/g, '');
