// How a date or time is written: its parts and the text between them.
import type { DateOrder } from './locale.js';
import type { Moment, Part } from './moment.js';

export type Token = string | { part: Part | 'dayPeriod'; width: number; names?: string[] };
export type Format = Token[];

export const partsOf = (format: Format): (Part | 'dayPeriod')[] =>
  format.flatMap((token) => (typeof token === 'string' ? [] : token.part));

export const hasPart = (format: Format, part: Part | 'dayPeriod'): boolean => partsOf(format).includes(part);

/** Undefined unless the format has a day and a month. */
export function orderOf(format: Format): DateOrder | undefined {
  const parts = partsOf(format);
  const day = parts.indexOf('day');
  const month = parts.indexOf('month');
  const year = parts.indexOf('year');
  if (day < 0 || month < 0) return undefined;
  if (day < month) return 'dmy';
  return year >= 0 && year < month ? 'ymd' : 'mdy';
}

export function writeMoment(format: Format, moment: Moment): string {
  const { hour = 0 } = moment;
  const written = format.map((token) => {
    if (typeof token === 'string') return token;
    const { part, width, names } = token;
    if (part === 'dayPeriod') return names?.[Number(hour >= 12)];
    const number = part === 'hour' && hasPart(format, 'dayPeriod') ? hour % 12 || 12 : (moment[part] ?? 0);
    return names?.[number - 1] ?? String(part === 'year' && width === 2 ? number % 100 : number).padStart(width, '0');
  });
  return written.join('');
}
