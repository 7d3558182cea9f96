// Whether a message says the opposite of a phrase in it, as "Could not be created" does of "created".
import { foldWords, hasWord, isWord } from './words.js';

const CLAUSE_END = /[.!?;:,。、|\n]|\s[-–—]\s/;
const QUOTED = /"[^"]*"|“[^”]*”|«[^»]*»|「[^」]*」/g;
const LAST_WORD_PART = /\p{L}+$/u;

/** It can only raise a doubt. `data` are texts, such as a customer's name, whose words are not the message's own. */
export function isNegated(phrase: string, message: string, data: string[] = []): boolean {
  const wanted = foldWords(phrase);
  const whole = foldWords(message);
  const at = whole.indexOf(wanted);
  if (at < 0) return false;
  const own = (text: string): string =>
    data
      .map(foldWords)
      .filter((value) => hasWord('negation', value) || hasWord('failure', value))
      .reduce((rest, value) => rest.replaceAll(value, ' '), text.replace(QUOTED, ' '));
  const before = own(whole.slice(0, at)).split(CLAUSE_END).at(-1) ?? '';
  const [after = ''] = own(whole.slice(at + wanted.length)).split(CLAUSE_END);
  return (
    hasWord('negation', before) ||
    isWord('negatingPrefix', LAST_WORD_PART.exec(before)?.[0] ?? '') ||
    hasWord('failure', after.trim().split(' ').slice(0, 2).join(' '))
  );
}
