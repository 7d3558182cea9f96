// Patterns such as dd/mm/yyyy, TT.MM.JJJJ and #.##0,00, as forms and spreadsheets write them in each language.
import { hasPart, type Format } from './date-format.js';
import { monthNames, type DecimalMark } from './locale.js';
import { foldWords, lazyPattern } from './words.js';
import { LANGUAGES } from './words/entry.js';
import { DATE_LETTERS, SEGMENT_WORDS } from './words/signs.js';

const LETTERS = [...new Set(Object.values(DATE_LETTERS).join(''))];
const PART = `(?:${LETTERS.map((letter) => `${letter}{4}|${letter}{2}`).join('|')}|mmm|d|m)`;
const TIME = String.raw`(?:h{1,2}:(?:mm|ii)(?::ss)?|чч:мм(?::сс)?|uu:mm)(?: ?(?:aa?|tt|am/pm|\(?a\|p\)?m)(?!\p{L}))?`;
const DATE = String.raw`yyyy[年년] ?mm?[月월](?: ?dd?[日일])?|${PART}(?:[./-] ?|,? )${PART}(?:(?:[./-] ?|,? )(?:${PART}|y))?`;
const NO_LETTER = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}]`;
const datePattern = lazyPattern(
  () => `(?<!${NO_LETTER})(?:(?:${DATE})(?:(?:,? |T)${TIME})?|${TIME})(?!${NO_LETTER})`,
  'iu',
);
/** What a spreadsheet's pattern keeps as it is, with ISO's T and the East Asian weekday aaa. */
const LITERAL = /("[^"]*"|\\.|\[[^\]]*\]|am\/pm|a\/p|(?<=d)T(?=h)|(?<=^y.*m.*d.*)a{3,4})/i;
const CLOCK = /(\p{L})\1?:(\p{L})\2(:(\p{L})\4)?/iu;

/** Applies `change` to all but the pattern's literal parts. */
function outsideLiterals(pattern: string, change: (part: string) => string): string {
  return pattern
    .split(LITERAL)
    .map((part, index) => (index % 2 ? part : change(part)))
    .join('');
}

const withoutLiterals = (pattern: string): string =>
  pattern
    .split(LITERAL)
    .filter((_, index) => index % 2 === 0)
    .join(' ');

/** Such as "dd/mm/yyyy", in a field's label or placeholder. */
export function datePatternIn(text: string): string | undefined {
  const [pattern] = datePattern().exec(text) ?? [];
  // A length in "mm/m" has one letter twice.
  if (pattern && /^(\p{L})\1*\P{L}+\1+$/iu.test(pattern)) return undefined;
  return pattern && inEnglishLetters(pattern.split(CLOCK)[0]?.replace(/T$/, '') ?? '').length > 0 ? pattern : undefined;
}

/** The pattern with d, m and y, in each way that it can be read: jj/mm has a French day, or a German year. */
export function inEnglishLetters(pattern: string, language = ''): string[] {
  const runsIn = (part: string): string[] => part.toLowerCase().match(/([\p{sc=Latin}\p{sc=Cyrillic}])\1*/gu) ?? [];
  const runs = runsIn(withoutLiterals(pattern).replace(CLOCK, '')).filter((run) => !/^[hs]/.test(run));
  const fitting = Object.entries(DATE_LETTERS).filter(([tag, letters]) =>
    runs.every(
      (run) => letters.includes(run[0] ?? '') && (tag === 'en' || run[0] !== letters[2] || run.length % 2 === 0),
    ),
  );
  // Four of a letter are a year sooner than a weekday.
  const hasYear = ([, letters]: [string, string]): boolean => runs.includes((letters[2] ?? '').repeat(4));
  const preferred = [
    fitting.filter(([tag]) => tag === 'en'),
    fitting.filter(([tag]) => language.startsWith(tag)),
    fitting.filter(hasYear),
    fitting,
  ];
  const translated = (preferred.find(({ length }) => length > 0) ?? []).map(([, letters]) => {
    const ofDate = (part: string): string =>
      part.replace(/\p{L}/gu, (letter) => 'dmy'[letters.indexOf(letter.toLowerCase())] ?? letter);
    return outsideLiterals(pattern, (part) => {
      const clock = CLOCK.exec(part);
      if (!clock) return ofDate(part);
      const hour = clock[0].indexOf(':') === 1 ? 'h' : 'hh';
      const time = /^m+:ss$/i.test(clock[0]) ? clock[0] : `${hour}:mm${clock[3] ? ':ss' : ''}`;
      return ofDate(part.slice(0, clock.index)) + time + ofDate(part.slice(clock.index + clock[0].length));
    });
  });
  return [...new Set(translated)];
}

/** From a field's pattern. */
export function formatOfPattern(given: string, language: string): Format {
  const [, date = '', between = '', time = ''] = /^(.*?)(?:(^|,? |T)(\p{L}{1,2}:.*))?$/u.exec(given) ?? [];
  const format: Format = [];
  for (const piece of (inEnglishLetters(date, language)[0] ?? date).match(/([dmy])\1*|[^dmy]+/gi) ?? []) {
    const part = ({ d: 'day', m: 'month', y: 'year' } as const)[piece[0]?.toLowerCase() ?? ''];
    const width = piece.length;
    const names = part === 'month' && width > 2 ? monthNames(language, width > 3 ? 'long' : 'short') : undefined;
    format.push(part ? { part, width, names } : piece);
  }
  const [clock = '', period] = time.split(/(?<=:\p{L}\p{L})(?!:)/u);
  for (const [index, { length }] of (clock.match(/\p{L}+/gu) ?? []).entries())
    format.push(index ? ':' : between, { part: (['hour', 'minute'] as const)[index] ?? 'second', width: length });
  if (period && hasPart(format, 'hour'))
    format.push(period.startsWith(' ') ? ' ' : '', { part: 'dayPeriod', width: 0, names: ['AM', 'PM'] });
  return format;
}

type SegmentPart = keyof typeof SEGMENT_WORDS;

let namesOfParts: Intl.DisplayNames[] | undefined;

/** The part of a date or time that a segment stands for, by its name and then by what it shows. */
export function partNamed(texts: string[], language: string): SegmentPart | undefined {
  const namesIn = (tag: string): Intl.DisplayNames => new Intl.DisplayNames(tag, { type: 'dateTimeField' });
  const parts = Object.keys(SEGMENT_WORDS) as SegmentPart[];
  const folded = texts.map(foldWords);
  // "Start day" is a day, but "am" is no more than a word in "Geboren am".
  const isIn = (text: string, word: string): boolean =>
    text === word || (word.length > 2 && text.split(/[^\p{L}/]+/u).includes(word));
  const known = parts.find((part) =>
    SEGMENT_WORDS[part].split('|').some((word) => folded.some((text) => isIn(text, word))),
  );
  if (known || !folded[0]) return known;
  const names = [namesIn(language), ...(namesOfParts ??= LANGUAGES.map(namesIn))];
  return parts.find((part) => names.some((local) => foldWords(local.of(part) ?? '') === folded[0]));
}

export interface NumberPattern {
  /** With a point for decimals, and commas between thousands. */
  english: string;
  decimal: DecimalMark;
  group: string;
}

/** Undefined for one such as 0,000, whose mark could be either, unless `usual` settles that. */
export function numberPatternOf(pattern: string, usual?: DecimalMark): NumberPattern | undefined {
  const [digits = ''] = /[#0?]+(?:(?:[.,]|[\s'’](?=##))[#0?]+)*/.exec(withoutLiterals(pattern)) ?? [];
  const marks = digits.match(/[^#0?]/g) ?? [];
  const last = digits.split(/[^#0?]/).at(-1) ?? '';
  const first = marks[0];
  const mark = marks.at(-1);
  let isGrouping = mark !== '.' && mark !== ',';
  if (!isGrouping && first === mark && last.length === 3) {
    const isUsualDecimal = mark === (usual === 'comma' ? ',' : '.');
    if (marks.length > 1 || (last.startsWith('#') && last.endsWith('0'))) isGrouping = true;
    else if (isUsualDecimal) isGrouping = false;
    else if (last === '###' || usual === 'point') isGrouping = true;
    else return undefined;
  }
  // With only a mark for thousands, the decimal mark is the other one. After a space it is the usual one.
  const impliedPoint = mark === '.' || (mark !== ',' && usual === 'comma') ? ',' : '.';
  const point = isGrouping ? impliedPoint : mark;
  const group = (first === point ? undefined : first) ?? (point === ',' ? '.' : ',');
  const english = outsideLiterals(pattern, (part) =>
    part.replace(/(?<=[#0?])(?:[.,]|[\s'’](?=##))(?=[#0?])/g, (one) => (one === point ? '.' : ',')),
  );
  return { english, decimal: point === ',' ? 'comma' : 'point', group };
}
