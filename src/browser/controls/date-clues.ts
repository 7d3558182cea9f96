// Infers a date field's format from its text, placeholder and calendar.
import { orderOf, type Format } from '../../language/date-format.js';
import type { DateReading } from '../../language/dates.js';
import { dateOrderOf } from '../../language/locale.js';
import { monthIndex, type Moment } from '../../language/moment.js';
import { formatOfPattern } from '../../language/patterns.js';
import { anyOf } from '../../language/words.js';
import type { DateView } from '../page/controls/date.js';
import { isSame, readingsOf, suits } from './date-format.js';

export const BETWEEN_DATES = new RegExp(
  String.raw`\s+(?:-|${anyOf('until')})\s+(?!\p{L}+ \d\d?:)|\s*[–—~～→]\s*|(?<=\d)${anyOf('until')}(?=\d)`,
  'u',
);

/** `shown` is the date that the field is known to hold. */
export function formatShownBy(
  { text, pattern, placeholder, language, months, pair }: DateView,
  wanted?: Moment,
  shown?: Moment,
): Format | undefined {
  const stated = pattern ? formatOfPattern(pattern, language) : undefined;
  // An empty mask, __/__/____, is read as a sample date.
  const blank = /^(_{2}\W){2}_{4}$/.exec(text)?.[0].replace('__', '01').replace('__', '02').replace('____', '2003');
  const samples = [blank ?? text, pair?.other ?? '', placeholder].map((one) =>
    readingsOf(one.split(BETWEEN_DATES)[0] ?? '', language),
  );
  const readings = (samples.find(({ length }) => length > 0) ?? []).filter(
    ({ format }) => !wanted || suits(format, wanted),
  );
  // Undefined for plain "en", whose regions differ.
  const usual = dateOrderOf(language);
  const { day = 0, month } = wanted ?? {};
  const isOnCalendar = ({ moment }: DateReading): boolean =>
    months.slice(0, 1).some((index) => index % 1200 === monthIndex(moment) % 1200);
  // The first of these tests that leaves exactly one reading decides.
  const tests: ((reading: DateReading) => boolean)[] = [
    (reading) => shown !== undefined && isSame(shown, reading),
    ({ format }) => stated !== undefined && orderOf(format) === orderOf(stated),
    () => true,
    (reading) => !blank && samples[0]?.includes(reading) === true && isOnCalendar(reading),
    // With no calendar, go by the language. Else guess month first, but only where a wrong guess cannot give another date.
    ({ format }) =>
      months.length === 0 && (usual !== undefined || day > 12 || day === month) && orderOf(format) === (usual ?? 'mdy'),
  ];
  const sampled = tests.map((test) => readings.filter(test)).find(({ length }) => length === 1)?.[0]?.format;
  return stated && (!wanted || suits(stated, wanted)) && !shown ? stated : sampled;
}

/** How the page's language writes a date, if the page states a language whose order of day and month is certain. */
export function formatOfLanguage({ language, statesLanguage }: DateView, wanted: Moment = {}): Format | undefined {
  if (!statesLanguage || !dateOrderOf(language) || wanted.day === undefined) return undefined;
  const digits = { day: '2-digit', month: '2-digit', year: 'numeric' } as const;
  const sample = new Date(2003, 10, 22).toLocaleDateString(language, digits);
  const [reading] = readingsOf(wanted.hour === undefined ? sample : `${sample} 13:45`, language);
  return reading?.format;
}
