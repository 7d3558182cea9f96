// Writes a value in the form that a field takes, or says what stands against that.
import { dateReadings, isDotted, type DateReading } from './dates.js';
import { agrees, inCenturies, isoOf, type Moment } from './moment.js';
import { numberReadings } from './numbers.js';
import { notationOfPage, parseValue, type Value } from './value.js';

/** `moment` is whatever parts of a date and time the value has. The four before it are HTML's input types. */
export type Form = 'answer' | 'number' | 'date' | 'time' | 'month' | 'datetime-local' | 'moment';

export interface Doubt {
  message: string;
  hint: string;
}

const quoted = ({ text }: Value): string => JSON.stringify(text.slice(0, 80));

function numberOf(value: Value): string | Doubt {
  const [digits, other] = value.numbers;
  if (digits === undefined && numberReadings(value.text).length > 0)
    return {
      message: `${quoted(value)} is not a number with the decimal mark that was given.`,
      hint: 'Correct it, or --decimal.',
    };
  if (digits === undefined || value.unit)
    return { message: `${quoted(value)} is not a number.`, hint: 'Write the number alone, with no unit.' };
  if (value.amongCurrencies)
    return {
      message: `${quoted(value)} is in a column of several currencies.`,
      hint: 'Give the currency its own column.',
    };
  if (other === undefined) return digits;
  return {
    message: `The number ${quoted(value)} is ambiguous: it could be ${digits} or ${other}.`,
    hint: 'Give --decimal point or --decimal comma.',
  };
}

/** The parts that the form has a place for. Undefined if the moment lacks some. */
function partsFor(form: Form, { year, month, day, ...time }: Moment): Moment | undefined {
  switch (form) {
    case 'date':
      return day ? { year, month, day } : undefined;
    case 'month':
      return month ? { year, month } : undefined;
    case 'time':
      return time.hour === undefined ? undefined : time;
    case 'datetime-local':
      return day ? { year, month, day, hour: 0, ...time } : undefined;
    default:
      return { year, month, day, ...time };
  }
}

function momentOf(value: Value, form: Form): string | Doubt {
  // 9.30 is a time only to a field that takes one.
  const clock = form === 'time' && /^\d\d?\.\d\d$/.test(value.text) && parseValue(value.text.replace('.', ':'));
  const moments = (clock || value).moments.flatMap((moment) => partsFor(form, moment) ?? []);
  const readings = [...new Set(moments.flatMap((moment) => inCenturies(moment)).map(isoOf))];
  if (readings.length === 1 && readings[0]) return readings[0];
  if (readings.length > 1) {
    return {
      message: `The date ${quoted(value)} is ambiguous: it could be ${readings.join(' or ')}.`,
      hint: moments.length > 1 ? 'Give --date-order dmy or --date-order mdy.' : 'Write its year with four digits.',
    };
  }
  if (form === 'time') return { message: `${quoted(value)} is not a time of day.`, hint: 'Write it as 15:30.' };
  const cause = /^\d{5}([.,]\d+)?$/.test(value.text)
    ? "looks like a spreadsheet's serial number, not a date"
    : `is not a date${value.moments.length < parseValue(value.text).moments.length ? ' in the order of the other rows, or the one that was given' : ''}`;
  return { message: `${quoted(value)} ${cause}.`, hint: 'Write it as 2027-04-03, or format its cell as a date.' };
}

/** As "true" or "false", in plain digits, or in ISO form. */
export function writtenAs(form: Form, value: Value): string | Doubt {
  if (form === 'answer') {
    if (value.answer !== undefined) return String(value.answer);
    return { message: `${quoted(value)} is neither yes nor no.`, hint: 'Write yes or no for a checkbox.' };
  }
  if (value.text === '') return '';
  return form === 'number' ? numberOf(value) : momentOf(value, form);
}

/** Whether it is a day and hardly anything else, as 20270304 and 10-11-12 may be. */
export function isClearlyDate({ text, numbers, moments }: Value): boolean {
  return numbers.length === 0 && moments.some(({ day }) => day) && /\d{4}|[/\p{L}]/u.test(text);
}

/** If a site could take the text for another day than is meant. Its language, if it has one, may rule that out. */
export function doubtAsText(value: Value, language?: string): Doubt | undefined {
  if (value.verbatim || !isClearlyDate(value)) return undefined;
  const readings = dateReadings(value.text);
  const { dateOrder } = language ? notationOfPage(language) : {};
  const isRead = (reading: DateReading): boolean => {
    if (!reading.order) return true;
    if (dateOrder === 'dmy' || dateOrder === 'mdy') return reading.order === dateOrder;
    // Dots say day first, but not to a site in English.
    return reading.order === 'ymd'
      ? dateOrder === 'ymd'
      : reading.order === 'dmy' || !isDotted(reading) || Boolean(language?.startsWith('en'));
  };
  if (readings.filter(isRead).every(({ moment }) => value.moments.every((meant) => agrees(meant, moment))))
    return undefined;
  return {
    message: `The site may swap day and month in ${quoted(value)}, as the field does not show which comes first.`,
    hint: "Write the site's format in the flow, as in {{column | dd/mm/yyyy}}, or {{column | text}} for the cell as it is.",
  };
}

/** The form for a field that has a place for these parts. */
export function formWith(parts: string[]): Form | undefined {
  if (parts.length < 2) return undefined;
  if (parts.includes('hour')) return parts.includes('day') ? 'moment' : 'time';
  return parts.includes('day') ? 'date' : 'month';
}
