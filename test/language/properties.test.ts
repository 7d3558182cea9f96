// Whatever `Intl` writes in one of our languages reads back as itself, or is refused.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sameValue } from '../../src/language/compare.js';
import { writeMoment } from '../../src/language/date-format.js';
import { dateReadings } from '../../src/language/dates.js';
import { shortest } from '../../src/language/numbers.js';
import { notationOfLocale, parseValue } from '../../src/language/value.js';
import { writtenAs } from '../../src/language/written.js';

const RUNS = {
  seed: Number(process.env.SIDEHAND_TEST_SEED ?? 21),
  numRuns: Number(process.env.SIDEHAND_TEST_RUNS ?? 60),
};
const LOCALES = 'en-US en-GB en-IN zh-CN zh-TW ja ko de de-CH fr fr-CA es es-MX pt-BR pt-PT it nl pl ru tr'.split(' ');
const STYLES = ['short', 'medium', 'long', 'full'] as const;

const thisYear = new Date().getFullYear();
// A year of two digits says no more than which of these it is.
const dates = fc
  .integer({ min: Date.UTC(thisYear - 70, 0) / 60_000, max: Date.UTC(thisYear + 12, 0) / 60_000 })
  .map((minutes) => new Date(minutes * 60_000));
const moments = fc
  .record({
    date: dates,
    dateStyle: fc.constantFrom(undefined, ...STYLES),
    timeStyle: fc.constantFrom(undefined, 'short' as const, 'medium' as const),
    hourCycle: fc.constantFrom(undefined, 'h12' as const),
  })
  .filter(({ dateStyle, timeStyle }) => Boolean(dateStyle ?? timeStyle));
const amounts = fc.record({
  units: fc.oneof(fc.bigInt(-9999n, 9999n), fc.bigInt(-(10n ** 20n), 10n ** 20n)),
  places: fc.integer({ min: 0, max: 4 }),
  style: fc.constantFrom<Intl.NumberFormatOptions>(
    {},
    { useGrouping: false },
    ...['EUR', 'USD', 'JPY', 'CHF', 'BRL', 'PLN', 'RUB', 'TRY', 'KRW', 'CNY'].map((currency) => ({
      style: 'currency' as const,
      currency,
    })),
    { style: 'currency', currency: 'EUR', currencyDisplay: 'code' },
    { style: 'currency', currency: 'USD', currencySign: 'accounting' },
  ),
});

describe.each(LOCALES)('in %s', (locale) => {
  const notation = notationOfLocale(locale);

  test('a date or time is itself with the locale, and itself or refused without', () => {
    fc.assert(
      fc.property(moments, ({ date, ...style }) => {
        const text = date.toLocaleString(locale, { ...style, timeZone: 'UTC' });
        const iso = date.toISOString().slice(style.dateStyle ? 0 : 11, style.timeStyle ? 16 : 10);
        expect(writtenAs('moment', parseValue(text, notation)), text).toBe(iso);
        expect([iso, expect.objectContaining({ hint: expect.any(String) })], text).toContainEqual(
          writtenAs('moment', parseValue(text)),
        );
        expect(sameValue(iso, text, notation), text).toBe('yes');
        const later = new Date(date.getTime() + 25 * 3_600_000)
          .toISOString()
          .slice(style.dateStyle ? 0 : 11, style.timeStyle ? 16 : 10);
        expect(sameValue(later, text), text).not.toBe('yes');
      }),
      RUNS,
    );
  });

  test("a date in the format of a field's text is the date that was written", () => {
    fc.assert(
      fc.property(moments, dates, ({ date, ...style }, other) => {
        const sample = date.toLocaleString(locale, {
          ...style,
          dateStyle: style.dateStyle === 'full' ? 'long' : style.dateStyle,
          timeZone: 'UTC',
        });
        const reading = dateReadings(sample, { language: locale }).find(
          ({ order }) => !order || order === notation.dateOrder,
        );
        const iso = other.toISOString().slice(style.dateStyle ? 0 : 11, style.timeStyle ? 16 : 10);
        const text = writeMoment(reading!.format, parseValue(iso).moments[0]);
        expect(writtenAs('moment', parseValue(text, notation)), `${text}, like ${sample}`).toBe(iso);
      }),
      RUNS,
    );
  });

  test('a number keeps every digit with the locale, and is itself or refused without', () => {
    fc.assert(
      fc.property(amounts, ({ units, places, style }) => {
        const shown = { minimumFractionDigits: places, maximumFractionDigits: places };
        const exact = `${units}e-${places}` as any;
        const digits = new Intl.NumberFormat('en', { ...shown, useGrouping: false }).format(exact);
        const text = new Intl.NumberFormat(locale, { ...style, ...shown }).format(exact);
        expect(writtenAs('number', parseValue(text, notation)), text).toBe(digits);
        expect([digits, expect.objectContaining({ hint: expect.any(String) })], text).toContainEqual(
          writtenAs('number', parseValue(text)),
        );
        expect(sameValue(shortest(digits), text, notation), text).toBe('yes');
        expect(sameValue(`${shortest(digits)}1`, text), text).not.toBe('yes');
      }),
      RUNS,
    );
  });
});

test('no text makes the readers throw, and each is never different from itself', () => {
  const pieces = fc.constantFrom(
    ...'0 1 12 31 2027 . , : / - ( ) e E+ h 年 月 pm € % 万 令和 mar T Z'.split(' '),
    ' ',
    '\n',
  );
  fc.assert(
    fc.property(fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: pieces, maxLength: 9 })), (text) => {
      for (const form of ['answer', 'number', 'date', 'time', 'moment'] as const) writtenAs(form, parseValue(text));
      expect(sameValue(text, text)).not.toBe('no');
    }),
    { ...RUNS, numRuns: RUNS.numRuns * 20 },
  );
});
