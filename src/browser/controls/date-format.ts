// What a field's text says of its date, and which formats it may take.
import { hasPart, type Format } from '../../language/date-format.js';
import { dateReadings, isDotted, type DateReading } from '../../language/dates.js';
import { agrees, PARTS, type Moment, type Part } from '../../language/moment.js';
import { formatOfPattern } from '../../language/patterns.js';

/** Every way to understand a field's text. Nobody who writes dates with dots puts the month first. */
export function readingsOf(text: string, language: string): DateReading[] {
  return dateReadings(text, { language, lenient: true }).filter(
    (one) => !(one.order === 'mdy' && isDotted(one) && hasPart(one.format, 'year')),
  );
}

/** Whether the format has a place for all of the moment, and the moment has all of the format's date. */
export function suits(format: Format, moment: Moment): boolean {
  return PARTS.every((part) =>
    moment[part] === undefined
      ? !hasPart(format, part) || /hour|minute|second/.test(part)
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

const isoPattern = (moment: Moment): string =>
  moment.year === undefined ? '' : moment.day === undefined ? 'yyyy-mm' : 'yyyy-mm-dd';

/** For a field that does not say: formats in which a day cannot be taken for a month. */
export function safeFormats(moment: Moment): Format[] {
  const times = moment.hour === undefined ? [''] : [...(moment.second ? [] : ['hh:mm']), 'hh:mm:ss', 'h:mm a'];
  return times.map((time) => formatOfPattern(`${isoPattern(moment)} ${time}`.trim(), 'en'));
}
