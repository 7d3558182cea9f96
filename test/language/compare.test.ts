import { expect, test } from 'vitest';
import { sameValue } from '../../src/language/compare.js';
import { notationShownBy, parseValue } from '../../src/language/value.js';

const rows = (table: string) =>
  table
    .trim()
    .split('\n')
    .map((line) => line.split('|').map((cell) => cell.trim()));

test.each(
  rows(`
  1234.5            | 1.234,50 €                    | yes
  1234.5            | $1,234.50                     | yes
  1234.5            | 1 234,50 zł                   | yes
  1234.5            | CHF 1’234.50                  | yes
  1234.5            | 1.234,51 €                    | no
  -5                | (5.00)                        | yes
  -5                | 5                             | no
  1234              | 1,234                         | unknown
  1.234             | 1.234                         | unknown
  99                | 1,234                         | no
  1,234             | 1,234                         | yes
  19.99             | 20                            | no
  7 EUR             | 7,00 €                        | yes
  7 EUR             | $7.00                         | no
  15%               | 15,0 %                        | yes
  15%               | 0.15                          | unknown
  5                 | 5 kg                          | yes
  5 g               | 5 kg                          | no
  12                | 12B                           | no
  007               | 7                             | no
  007               | 007                           | yes
  1E3               | 1000                          | no
  A-5               | A5                            | no
  9007199254740993  | 9007199254740992              | no
  +49 30 1234567    | +49301234567                  | yes
  +49301234567      | 49301234567                   | no
  192.168.1.11      | 192.168.11.1                  | no
  2027-03-04        | 4 mars 2027                   | yes
  2027-03-04        | March 4, 2027, 3:30 p.m.      | yes
  2027-03-04 15:30  | March 4, 2027, 3:30 p.m.      | yes
  2027-03-04 03:30  | March 4, 2027, 3:30 p.m.      | no
  2027-09-04 12:00  | Sept. 4, 2027, noon           | yes
  2027-03-04 15:00  | March 4, 2027, 3 p.m.         | yes
  2027-03-04 15:30  | 2027年3月4日 下午3:30           | yes
  2027-03-04 15:30  | 4 mars 2027                   | unknown
  2027-03-04        | 04.03.2027                    | yes
  2027-03-04        | 04.03.27                      | yes
  2027-03-04        | 04/03/2027                    | unknown
  2027-03-04        | 05/03/2027                    | no
  2027-03-25        | 03/25/2027                    | yes
  2027-03-04        | yesterday                     | unknown
  2027-03-04        |                               | no
  yes               | ✓                             | yes
  yes               | True                          | yes
  ja                | ✗                             | no
  yes               |                               | no
  no                |                               | yes
  0                 |                               | unknown
                    | -                             | yes
  S                 | Y                             | no
  Acme  GmbH        | ACME GmbH                     | yes
  ＡＢＣ１            | ABC1                          | yes
  Acme              | Acme Ltd                      | no
  Müller            | Muller                        | no
  A very long name  | A very lo…                    | unknown
  A very long name  | A very lo                     | no
`),
)('%s against %s: %s', (wanted, shown, verdict) => {
  expect(sameValue(wanted, shown)).toBe(verdict);
});

test("a page's other values, or its language, settle its notation", () => {
  expect(sameValue('2027-03-04', '04/03/2027', notationShownBy(['25/12/2027']))).toBe('yes');
  expect(sameValue('2027-03-04', '04/03/2027', notationShownBy(['12/25/2027'], 'fr'))).toBe('no');
  expect(sameValue('2027-03-04', '04/03/2027', notationShownBy([], 'fr'))).toBe('yes');
  expect(sameValue('2027-04-03', '04/03/2027', notationShownBy([], 'en-US'))).toBe('unknown');
  expect(sameValue('1234', '1.234', notationShownBy(['19,90 €']))).toBe('yes');
  expect(sameValue('1.234', '1.234', notationShownBy([], 'de'))).toBe('no');
});

test('the same text is no proof of a date that the page may have read the other way round', () => {
  expect(sameValue(parseValue('03/04/2027', { dateOrder: 'dmy' }), '03/04/2027')).toBe('unknown');
});
