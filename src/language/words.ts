// The one table of words, by concept and language. A word may suggest where to look, and never proves a result.
import { ACTIVITY } from './words/activity.js';
import { FORMS } from './words/forms.js';
import { LISTS } from './words/lists.js';
import { NAMES } from './words/names.js';
import { NEGATIONS } from './words/negations.js';
import { RECORDER } from './words/recorder.js';
import { SITES } from './words/sites.js';
import { VALUES } from './words/values.js';

export const WORDS = { ...ACTIVITY, ...FORMS, ...LISTS, ...NAMES, ...NEGATIONS, ...RECORDER, ...SITES, ...VALUES };
export type Concept = keyof typeof WORDS;

/** Without differences of width, case and spacing. Turkish dotted and dotless i both become i. */
export function foldWords(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/i\u0307|ı/g, 'i')
    .replace(/’/g, "'")
    .replace(/\s+/g, ' ')
    .trim();
}

const folded = new Map<Concept, string[]>();

/** A concept's words in all languages, folded, the longest first. */
export function wordsFor(concept: Concept): string[] {
  let words = folded.get(concept);
  if (!words) {
    const all = Object.values(WORDS[concept]).flatMap((list) => foldWords(list).split('|'));
    words = [...new Set(all)].filter(Boolean).sort((one, other) => other.length - one.length);
    folded.set(concept, words);
  }
  return words;
}

const AROUND_WORDS = /^[^\p{L}\p{N}]+|[^\p{L}\p{N}\p{M}]+$/gu;

/** Whether the whole text is one of the concept's words, apart from punctuation and symbols around it. */
export function isWord(concept: Concept, text: string): boolean {
  const words = wordsFor(concept);
  const plain = foldWords(text);
  return words.includes(plain) || words.includes(plain.replace(AROUND_WORDS, ''));
}

let segmenter: Intl.Segmenter | undefined;

/** Whether one of the concept's words stands in the text as a word, also in a script without spaces. */
export function hasWord(concept: Concept, text: string): boolean {
  const plain = foldWords(text);
  const isBoundary = (index: number): boolean => {
    // A segmenter is slow to make and to ask, and each document would need its own.
    if (index === 0 || index === plain.length) return true;
    if (/^[a-z]{2}$/.test(plain.slice(index - 1, index + 1))) return false;
    if (/^([a-z] | [a-z])$/.test(plain.slice(index - 1, index + 1))) return true;
    segmenter ??= new Intl.Segmenter(undefined, { granularity: 'word' });
    return segmenter.segment(plain).containing(index)?.index === index;
  };
  return wordsFor(concept).some((word) => {
    for (let at = plain.indexOf(word); at >= 0; at = plain.indexOf(word, at + 1)) {
      if (isBoundary(at) && isBoundary(at + word.length)) return true;
    }
    return false;
  });
}

/** A pattern for any of the concepts' words, where no Latin or Cyrillic letter goes on after it. */
export function anyOf(...concepts: Concept[]): string {
  const words = concepts.flatMap(wordsFor).sort((one, other) => other.length - one.length);
  return `(?:${words.map((word) => word.replace(/[.()+*?]/g, '\\$&')).join('|')})(?![\\p{sc=Latin}\\p{sc=Cyrillic}])`;
}

/** A pattern that is built on first use. The page's code is loaded into every document, and most never need it. */
export function lazyPattern(source: () => string, flags: string): () => RegExp {
  let pattern: RegExp | undefined;
  return () => (pattern ??= new RegExp(source(), flags));
}
