// Dates and times, with no time zone, and their ISO form.

export const PARTS = ['year', 'month', 'day', 'hour', 'minute', 'second'] as const;
export type Part = (typeof PARTS)[number];
/** A date, a month, a time of day, or a date and a time. A year below 100 was written with two digits. */
export type Moment = Partial<Record<Part, number>>;

const ISO = /^(?:(\d{4})-(\d\d)(?:-(\d\d))?)?(?:(?:^|(?<=-\d\d-\d\d)[T ])(\d\d?):(\d\d)(?::(\d\d))?)?$/;
const RANGE = /^(\d{4}-\d\d-\d\d)\s*(?:\/|\.\.|–|~|to|,| - )\s*(\d{4}-\d\d-\d\d)$/;
/** A year of two digits up to this far ahead is to come. From the second distance on it is past, and between them it may be either. */
const YEARS_AHEAD = [12, 23] as const;

export function isValid({ year, month, day, hour = 0, minute = 0, second = 0 }: Moment): boolean {
  const days = new Date(Date.UTC(year || 2000, month ?? 1, 0)).getUTCDate();
  const isDate =
    (month === undefined || (month >= 1 && month <= 12)) && (day === undefined || (day >= 1 && day <= days));
  return isDate && hour < 24 && minute < 60 && second < 60;
}

function parseIso(text: string): Moment | undefined {
  const numbers = (text && ISO.exec(text)?.slice(1)) || [];
  const moment: Moment = Object.fromEntries(
    PARTS.flatMap((part, index) => (numbers[index] ? [[part, Number(numbers[index])]] : [])),
  );
  return numbers.length > 0 && isValid(moment) ? moment : undefined;
}

export function isoOf({ year, month, day, hour, minute = 0, second }: Moment): string {
  const joined = (parts: (number | undefined)[], separator: string): string =>
    parts.flatMap((part) => (part === undefined ? [] : `${part < 10 ? '0' : ''}${part}`)).join(separator);
  const time = hour === undefined ? '' : joined([hour, minute, second || undefined], ':');
  return [joined([year, month, day], '-'), time].filter(Boolean).join('T');
}

/** One moment, or the two ends of a range: as two values, or as "2027-03-04/2027-03-09". */
export function momentsIn(values: string[]): Moment[] | undefined {
  const texts = values.length === 1 ? (RANGE.exec(values[0] ?? '')?.slice(1) ?? values) : values;
  const moments = texts.flatMap((text) => parseIso(text) ?? []);
  return moments.length === texts.length && moments.length > 0 && moments.length <= 2 ? moments : undefined;
}

/** The moment in each century that its year can mean. */
export function inCenturies(moment: Moment, thisYear = new Date().getFullYear()): Moment[] {
  if (moment.year === undefined || moment.year >= 100) return [moment];
  const ahead = (moment.year - (thisYear % 100) + 100) % 100;
  const years = [ahead < YEARS_AHEAD[1] && thisYear + ahead, ahead > YEARS_AHEAD[0] && thisYear + ahead - 100];
  return years.flatMap((year) => (year ? [{ ...moment, year }] : []));
}

/** Whether nothing that is shown contradicts what was wanted. It may add parts, or lack some. */
export function agrees(wanted: Moment, shown: Moment): boolean {
  return PARTS.every((part) => {
    const one = wanted[part];
    const other = shown[part];
    if (one === undefined || other === undefined) return true;
    return part === 'year' && Math.min(one, other) < 100 ? one % 100 === other % 100 : one === other;
  });
}

/** Counts months, so that two can be subtracted. */
export const monthIndex = ({ year = 0, month = 1 }: Moment): number => year * 12 + month - 1;
