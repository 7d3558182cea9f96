import { Linter } from 'eslint';
import { expect, test } from 'vitest';
import noWordLists from '../../scripts/lint/no-word-lists.js';
import { differInFigures } from '../../src/browser/page/locate/figures.js';

const config = { plugins: { local: { rules: { words: noWordLists } } }, rules: { 'local/words': 'error' } };

test.each([
  [String.raw`/^(save|submit)/i`, 1],
  [String.raw`/\b(pending|queued|stalled)\b/i`, 1],
  [String.raw`new RegExp('weiter geht es|mehr|noch', 'i')`, 1],
  [`['下一页']`, 1],
  [`/zurück/`, 1],
  [`/^(button|link|option)$/`, 0],
  [`/opacity|transform|height/i`, 0],
  [`/[ぁ-ゖ]/ // 例`, 0],
])('outside the table, lint finds in %s %d lists of words', (code, count) => {
  expect(new Linter().verify(code, config as any).map(({ ruleId }) => ruleId)).toEqual(
    Array(count).fill('local/words'),
  );
});

test.each([
  ['Ada, just now', 'Ada, a minute ago', true],
  ['Ada vor 59 Sekunden', 'Ada vor einer Minute', true],
  ['王芳 刚刚', '王芳 1分钟前', true],
  ['3号楼前门', '4号楼前门', false],
  ['Santiago', 'a Chicago', false],
])('%s and %s differ only in their age: %s', (before, now, isAge) => {
  expect(differInFigures(before, now)).toBe(isAge);
});
