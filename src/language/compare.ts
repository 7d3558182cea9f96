// Whether two values mean the same.
import { isIconText } from './icons.js';
import { plainText } from './locale.js';
import { agrees, PARTS, type Moment } from './moment.js';
import { mayBeOneCurrency, shifted, shortest } from './numbers.js';
import { parseValue, type Notation, type Value } from './value.js';
import { foldWords, wordsFor } from './words.js';

export type Sameness = 'yes' | 'no' | 'unknown';

/** From this many digits on, a code such as a phone number or an IBAN is the same however it is grouped. */
const LONG_CODE = /(?:\d\D*){7}/;

const folded = (text: string): string => foldWords(plainText(text));
const isBlank = (text: string): boolean => /^[-–—]*$/.test(text);

/** Yes or no only if every pair of readings says so. */
function byAll<T>(wanted: T[], shown: T[], compare: (one: T, other: T) => Sameness): Sameness {
  const [only, other] = new Set(wanted.flatMap((one) => shown.map((each) => compare(one, each))));
  return only && !other ? only : 'unknown';
}

function sameMoment(wanted: Moment, shown: Moment): Sameness {
  if (!agrees(wanted, shown)) return 'no';
  const sharesNothing = PARTS.every((part) => wanted[part] === undefined || shown[part] === undefined);
  // A part that is not shown may have been lost, unless it is zero.
  return sharesNothing || PARTS.some((part) => wanted[part] && shown[part] === undefined) ? 'unknown' : 'yes';
}

function sameAmount(wanted: Value, shown: Value): Sameness {
  const isEqual = (one: string, other: string): boolean => shortest(one) === shortest(other);
  const digits = byAll(wanted.numbers, shown.numbers, (one, other) => {
    if (isEqual(one, other)) return 'yes';
    const [percent, share] = wanted.unit === '%' ? [one, other] : [other, one];
    return (wanted.unit === '%') !== (shown.unit === '%') && isEqual(percent, shifted(share, 2)) ? 'unknown' : 'no';
  });
  if (digits !== 'yes') return digits;
  const [one, other] = [wanted, shown].map(({ currency, unit }) => folded(currency ?? unit ?? '')) as [string, string];
  if (one === other) return 'yes';
  if (one && other)
    return wanted.currency && shown.currency && mayBeOneCurrency(wanted.currency, shown.currency) ? 'yes' : 'no';
  const unit = wanted.unit ?? shown.unit;
  // 12B is not 12, nor is 5k 5.
  return !unit || unit === '%' || wordsFor('measure').includes(folded(unit)) ? 'yes' : 'no';
}

function sameText(wanted: string, shown: string): Sameness {
  const ungrouped = (text: string): string => text.replace(/[ ()/-]/g, '');
  if (wanted === shown || (LONG_CODE.test(wanted) && ungrouped(wanted) === ungrouped(shown))) return 'yes';
  const start = /^(.+?) ?\.{3}$/.exec(shown)?.[1];
  return start && wanted.startsWith(start) ? 'unknown' : 'no';
}

/**
 * Whether what is shown means what was wanted. It may add a time to a date, and a currency or unit to a number.
 * `notation` is that of `shown`: without it, 03/04/2027 and 1,234 prove nothing.
 */
export function sameValue(wanted: Value | string, shown: Value | string, notation: Notation = {}): Sameness {
  const one =
    typeof wanted === 'string' ? parseValue(wanted, /^-?\d+\.\d+$/.test(wanted) ? { decimal: 'point' } : {}) : wanted;
  let other = typeof shown === 'string' ? parseValue(shown, notation) : shown;
  // A text that can be read in only one way outranks the notation of its neighbours.
  if (typeof shown === 'string' && other.numbers.length + other.moments.length === 0) other = parseValue(shown);
  if (isIconText(other.text)) return 'unknown';
  const asked = folded(one.text);
  const held = folded(other.text);
  const isOnlyText = one.verbatim || one.numbers.length > 1 || one.moments.length > 1;
  if (asked === held && isOnlyText) return 'yes';
  if (isBlank(asked) || isBlank(held)) {
    const given = isBlank(asked) ? other : one;
    if (isBlank(asked) && isBlank(held)) return 'yes';
    if (given.numbers.some((digits) => Number(digits) === 0)) return 'unknown';
    return given.answer === false ? 'yes' : 'no';
  }
  const isPhone = /^\+/.test(asked) && LONG_CODE.test(asked) && !/[.,]/.test(asked);
  const isCode = isPhone || [asked, held].some((text) => /^\d+e\d+$/.test(text));
  if (one.numbers.length > 0 && other.numbers.length > 0 && !isCode) return sameAmount(one, other);
  if (one.moments.length > 0 && other.moments.length > 0) return byAll(one.moments, other.moments, sameMoment);
  if (
    asked !== held &&
    one.answer !== undefined &&
    other.answer !== undefined &&
    !/^\p{sc=Latin}{2}$/u.test(asked + held)
  ) {
    // A page may draw either answer as an x.
    if (held === 'x' && !notation.xIsNo) return 'unknown';
    return one.answer === other.answer ? 'yes' : 'no';
  }
  const asText = sameText(asked, held);
  // "Yesterday" and "about 1.2k" may be the value, in a notation that is not known here.
  const mayBeWritten =
    (one.moments.length > 0 && one.numbers.length === 0) ||
    (one.numbers.length > 0 && !one.unit && !isCode && /\d/.test(held) && !/\p{L}/u.test(held) && !/^\d+$/.test(asked));
  return asText === 'no' && mayBeWritten ? 'unknown' : asText;
}
