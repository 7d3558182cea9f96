import { expect, test } from 'vitest';
import { haveSameRecords } from '../../src/browser/observe/list-shift.js';

const rowsOf = (text: string) => text.split(' ').map((row) => row.split(','));

test.each([
  ['a column that changes by itself', 'Ann,1s Bo,2s', 'Ann,5s Bo,6s', true],
  ['only the numbers of its rows', '1,Ann 2,Bo', '1,Ann 2,Cy', false],
  ['one column that matches by chance', 'R-1,Oslo,5 R-2,Bari,7', 'R-1,Oslo,5 R-9,Bari,8', false],
  ['a row fewer', 'Ann Bo', 'Ann', false],
])('a page with %s', (_, before, now, isSame) => {
  expect(haveSameRecords(rowsOf(before), rowsOf(now))).toBe(isSame);
});
