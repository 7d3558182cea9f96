// Finds a time of day in a text.
import type { Format, Token } from './date-format.js';
import { dayPeriodsOf } from './locale.js';
import type { Moment } from './moment.js';
import { anyOf, foldWords, wordsFor } from './words.js';
import { LANGUAGES } from './words/entry.js';

export interface FoundTime {
  /** Its hour is 24 or more where the text cannot be a time. */
  moment: Moment;
  format: Format;
  start: number;
  end: number;
}

const PERIODS = ['beforeNoon', 'afterNoon', 'aroundNoon', 'evening'] as const;
const NO_HOUR = 99;

let patterns: RegExp[] | undefined;

function timePatterns(): RegExp[] {
  const period = anyOf(...PERIODS);
  const hourSign = anyOf('hourSign');
  const before = String.raw`(?:(?<![a-z])(?<before>${period})(?<gap> ?))?(?<![\d:])(?<hour>\d\d?)`;
  const after = String.raw`(?:(?<space> ?)(?<after>${period}))`;
  const minutes = String.raw`(?<first>[:.])(?<minute>\d\d)(?:(?<next>\k<first>)(?<second>\d\d(?:[.,]\d+)?))?(?!\d)`;
  const sources = [
    String.raw`${before}(?=:)${minutes}(?<last> ?${hourSign})?${after}?`,
    String.raw`(?<![.\d])${before}(?<first> ?${hourSign} ?)(?:(?<half>${anyOf('halfPast')})|(?<minute>\d\d?)(?!\d)(?:(?<next> ?${anyOf('minuteSign')} ?)(?<second>\d\d?))?(?<last> ?${anyOf('minuteSign', 'secondSign')})?)${after}?`,
    String.raw`(?<![.\d])${before}(?:${minutes})?(?:(?<last> ?${hourSign})(?! ?(?:\d|${anyOf('halfPast')}))|${after}(?! ?\d))`,
    String.raw`(?<!\p{L})(?:(?<noon>${anyOf('noon')})|${anyOf('midnight')})`,
  ];
  return sources.map((source) => new RegExp(source, 'iu'));
}

/** The hour of the day, for an hour beside such a word as "pm". */
export function hourIn(word: string, hour: number): number | undefined {
  switch (PERIODS.find((period) => wordsFor(period).includes(foldWords(word)))) {
    case 'beforeNoon':
      return hour > 12 ? NO_HOUR : hour % 12;
    case 'afterNoon':
      return hour > 12 ? hour : (hour % 12) + 12;
    case 'aroundNoon':
      return hour < 3 ? hour + 12 : hour;
    case 'evening':
      // After midnight, the day is in doubt.
      if (hour > 12) return hour;
      return hour > 4 && hour < 12 ? hour + 12 : NO_HOUR;
    case undefined:
      return undefined;
  }
}

/** The word and its opposite, written the same way. */
function periodToken(word: string): Token {
  const latin =
    /^[ap]/i.test(word) && (/^[AP]/.test(word) ? ['A', 'P'] : ['a', 'p']).map((letter) => letter + word.slice(1));
  const language = latin ? undefined : LANGUAGES.find((tag) => dayPeriodsOf(tag).includes(word));
  return { part: 'dayPeriod', width: 0, names: latin || dayPeriodsOf(language ?? 'zh') };
}

export function timeIn(text: string): FoundTime | undefined {
  for (const pattern of (patterns ??= timePatterns())) {
    const found = pattern.exec(text);
    if (!found) continue;
    const place = { start: found.index, end: found.index + found[0].length };
    const { before, hour, minute, half, second, after, noon } = found.groups ?? {};
    // The text between the parts, which the format keeps.
    const { gap = '', first = ':', next = '', last = '', space = '' } = found.groups ?? {};
    const period = before ?? after;
    const written = Number(hour ?? (noon ? 12 : 0));
    const moment: Moment = {
      hour: period ? hourIn(period, written) : written,
      minute: Number(minute ?? (half ? 30 : 0)),
    };
    const format: Format = [{ part: 'hour', width: hour?.length ?? 2 }, first, { part: 'minute', width: 2 }];
    if (second) moment.second = Number(second.replace(',', '.'));
    if (second) format.push(next, { part: 'second', width: 2 });
    format.push(last);
    if (before) format.unshift(periodToken(before), gap);
    else if (after) format.push(space, periodToken(after));
    return { moment, format, ...place };
  }
  return undefined;
}
