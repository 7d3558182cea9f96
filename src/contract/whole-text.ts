// The pattern of `text_is`: a whole text, in which `*` stands for what varies and `\*` for an asterisk.
import { plainText } from './names.js';

export const fixedParts = (pattern: string): string[] =>
  plainText(pattern)
    .split(/(?<!\\)\*/)
    .map((part) => part.replaceAll('\\*', '*'));

export const literalPattern = (text: string): string => text.replaceAll('*', '\\*');

/** Whether the text has all that is fixed in the pattern, anywhere. */
export function mayHold(text: string, pattern: string): boolean {
  const plain = plainText(text);
  return fixedParts(pattern).every((part) => plain.includes(part.trim()));
}

/** The first of these texts that is the pattern from its start to its end. */
export function findWhole(texts: string[], pattern: string): string | undefined {
  const [first = '', ...middle] = fixedParts(pattern);
  const last = middle.pop();
  return texts.find((text) => {
    const plain = plainText(text);
    if (last === undefined) return plain === first;
    if (plain === '' || !plain.startsWith(first)) return false;
    let end = first.length;
    for (const part of middle) {
      const at = plain.indexOf(part, end);
      if (at < 0) return false;
      end = at + part.length;
    }
    return plain.slice(end).endsWith(last);
  });
}

/** The lines of a text as it is laid out, and the cells of those that are rows. */
export function linesOf(text: string): string[] {
  return text.split('\n').flatMap((line) => (line.includes('\t') ? [line, ...line.split('\t')] : line));
}
