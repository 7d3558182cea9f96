import { expect, test } from 'vitest';
import { isNegated } from '../../src/language/negation.js';

test.each([
  ['created', 'The customer could not be created.', true],
  ['saved', 'You have unsaved changes', true],
  ['Upload', 'Upload failed', true],
  ['gespeichert', 'Der Kunde wurde nicht gespeichert.', true],
  ['enregistré', 'Le client n’a pas été enregistré', true],
  ['保存', '保存失败', true],
  ['保存', '未保存', true],
  ['保存', '保存できませんでした', true],
  ['сохранено', 'Не сохранено', true],
  ['created', 'Order No 12 was created', false],
  ['Saved', 'Saved, but not published', false],
  ['saved', 'Mail was not sent. The invoice was saved.', false],
  ['was added', 'The song “Not Today” was added', false],
  ['was added', 'Not Just Tea Ltd was added', false],
  ['créé', 'Un client a été créé', false],
  ['saved', 'Autosaved', false],
  ['保存', '保存成功', false],
])('%s in %j: %s', (phrase, message, expected) => {
  expect(isNegated(phrase, message, ['Not Just Tea Ltd'])).toBe(expected);
});
