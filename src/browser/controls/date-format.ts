// What a field's text says of its date, and which formats it may take.
import { hasPart, type Format } from '../../language/date-format.js';
import { dateReadings, isDotted, type DateReading } from '../../language/dates.js';
import { agrees, PARTS, type Moment, type Part } from '../../language/moment.js';
import { formatOfPattern } from '../../language/patterns.js';

/** Every way to read a field's text, except month first with dots, which no locale uses. */
export function readingsOf(text: string, language: string): DateReading[] {
  return dateReadings(text, { language, lenient: true }).filter(
    (one) => !(one.order === 'mdy' && isDotted(one) && hasPart(one.format, 'year')),
  );
}

const TIME_PARTS: ReadonlySet<Part> = new Set(['hour', 'minute', 'second']);

/** Whether the format has a place for all of the moment, and the moment has all of the format's date. */
export function suits(format: Format, moment: Moment): boolean {
  return PARTS.every((part) =>
    moment[part] === undefined
      ? !hasPart(format, part) || TIME_PARTS.has(part)
      : hasPart(format, part) || (part === 'second' && moment.second === 0),
  );
}

/** Whether a reading is the moment that was wanted. It may add a time of day to a date. */
export function isSame(wanted: Moment, { moment }: DateReading, yearless = false): boolean {
  const mayLack = (part: Part): boolean => (part === 'second' ? wanted.second === 0 : part === 'year' && yearless);
  return (
    agrees(wanted, moment) &&
    PARTS.every((part) => wanted[part] === undefined || moment[part] !== undefined || mayLack(part))
  );
}

function isoPattern({ year, day }: Moment): string {
  if (year === undefined) return '';
  return day === undefined ? 'yyyy-mm' : 'yyyy-mm-dd';
}

/** For a field whose format is unknown: formats in which a day cannot be mistaken for a month. */
export function safeFormats(moment: Moment): Format[] {
  const times = moment.hour === undefined ? [''] : [...(moment.second ? [] : ['hh:mm']), 'hh:mm:ss', 'h:mm a'];
  return times.map((time) => formatOfPattern(`${isoPattern(moment)} ${time}`.trim(), 'en'));
}
