const wordsOf = (name: string): string[] =>
  name
    .slice(0, 200)
    .normalize('NFKC')
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];

function letterPairs(text: string): Set<string> {
  // One character of Chinese or Japanese says as much as a pair of letters.
  const ideographs = text.match(/\p{Ideographic}/gu) ?? [];
  const pairs = Array.from({ length: text.length - 1 }, (_, index) => text.slice(index, index + 2));
  return new Set([...pairs, ...ideographs]);
}

/** From 0 to 1: how alike two names are, such as "credit_limit" and "Credit limit (EUR):". It never decides a match. */
export function similarity(one: string, other: string): number {
  const [fewer, more] = [wordsOf(one), wordsOf(other)].sort((a, b) => a.length - b.length) as [string[], string[]];
  if (fewer.length === 0) return 0;
  if (fewer.join('') === more.join('')) return 1;
  const a = letterPairs(fewer.join(''));
  const b = letterPairs(more.join(''));
  const byLetters = (2 * [...a].filter((pair) => b.has(pair)).length) / (a.size + b.size || 1);
  const isPart = fewer.every((word) => more.includes(word));
  return Math.min(0.99, Math.max(byLetters, isPart ? 0.5 + (0.4 * fewer.length) / more.length : 0));
}
