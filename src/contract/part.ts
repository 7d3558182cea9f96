// The pattern by which `read` takes a part of a text or an address: the first `*` stands for that part.
import { escapeRegExp } from './text.js';

function fixedParts(pattern: string): string[] {
  return pattern.split(/(?<!\\)\*/).map((part) => escapeRegExp(part.replaceAll('\\*', '*')));
}

export const hasPart = (pattern: string): boolean => fixedParts(pattern).length > 1;

/** The different values, each within one line or cell. A pattern that starts or ends with it reaches to that end. */
export function partsOfText(text: string, pattern: string): string[] {
  const [before = '', after = '', ...rest] = fixedParts(pattern).map((part) => part.replace(/\s+/g, '\\s+'));
  const end = after || (rest.length > 0 ? '' : '(?=[\\t\\n]|$)');
  const found = new RegExp(`${before || '(?<=^|[\\t\\n])'}([^\\t\\n]+?)${[end, ...rest].join('[^\\n]*?')}`, 'g');
  return [...new Set([...text.matchAll(found)].map(([, part = '']) => part.trim()).filter(Boolean))];
}

/** One piece of the path, the query or the fragment. */
export function partOfUrl(url: string, pattern: string): string | undefined {
  const [before = '', ...rest] = fixedParts(pattern);
  const part = new RegExp(`${before}([^/?&#]+)${rest.join('.*')}`).exec(url.replace(/^\w+:\/\/[^/]*/, ''))?.[1];
  return part && (new URLSearchParams(`part=${part.replaceAll('+', '%2B')}`).get('part') ?? part);
}
