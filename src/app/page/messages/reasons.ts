// The engine and its journals say why a row is not done in English, for people at a terminal. This rewords such a
// text sentence by sentence. What it quotes is a site's or a file's, and stays as it is; so does an unknown sentence.
import { language, type Language } from './language.js';
import { RUN_SENTENCES } from './run-sentences.js';
import { FOR_TERMINALS, ROW_SENTENCES, type Sentence } from './sentences.js';

const QUOTED = /"(?:[^"\\]|\\.)*"/g;
/** Private-use characters, which hold the place of a quotation while the sentence around it is matched. */
const HELD = /\uE000(\d+)\uE001/g;
const BETWEEN_SENTENCES = /(?<=[.?])\s+|(?<=\uE001)\s+(?=[A-Z][a-z]* )|\n+/;
const HOLE = /\{(\d|)(\*?)\}/g;

function patternOf(source: string): RegExp {
  const literals = source.replace(/\.$/, '').split('{}');
  return new RegExp(`^${literals.map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')).join('(.*?)')}\\.?$`, 's');
}

/** The first that fits is taken. */
export const SENTENCES = [...ROW_SENTENCES, ...RUN_SENTENCES];
const PATTERNS = SENTENCES.map((sentence) => [patternOf(sentence[0]), sentence] as const);

function wordingOf([source, en, zh]: Sentence, into: Language): string {
  return { en: en ?? source, zh }[into];
}

/** `{}` takes the next part, `{2}` the second, and `{2*}` rewords it too. */
function reword(sentence: string, into: Language): string {
  for (const [pattern, known] of PATTERNS) {
    const parts = pattern.exec(sentence);
    if (!parts) continue;
    let next = 0;
    return wordingOf(known, into).replace(HOLE, (_, index: string, isNested: string) => {
      const part = parts[index ? Number(index) : ++next] ?? '';
      return isNested ? reword(part + (sentence.endsWith(`${part}.`) ? '.' : ''), into) : part;
    });
  }
  return sentence;
}

function unquoted(quotation: string): string {
  try {
    return JSON.parse(quotation) as string;
  } catch {
    // It was not quoted as JSON.
    return quotation.slice(1, -1);
  }
}

function aroundQuotations(text: string, change: (held: string) => string): string {
  const quotations: string[] = [];
  const held = text.replace(QUOTED, (quotation) => `\uE000${quotations.push(unquoted(quotation)) - 1}\uE001`);
  return change(held).replace(HELD, (_, at: string) => `“${quotations[Number(at)]}”`);
}

/** Advice for people at a terminal is left out, unless there is nothing else. */
export function plainReason(text: string, into: Language = language): string {
  return aroundQuotations(text, (held) => {
    const sentences = held
      .split(BETWEEN_SENTENCES)
      .flatMap((sentence, index) => (index > 0 && FOR_TERMINALS.test(sentence) ? [] : reword(sentence, into)));
    return (
      [...new Set(sentences)]
        .filter(Boolean)
        .join(' ')
        .replace(/(?<=[。？]) /g, '') || held
    );
  });
}

/** A request for permission, of which nothing may be left out. */
export const plainQuestion = (text: string, into: Language = language): string =>
  aroundQuotations(text, (held) => reword(held, into));
