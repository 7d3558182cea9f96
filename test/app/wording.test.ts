import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cronOf, DAYS_OF_MONTH, timesOf, USUAL_TIMES } from '../../src/app/page/job/times.js';
import { languageAmong } from '../../src/app/page/messages/language.js';
import { plainQuestion, plainReason, SENTENCES } from '../../src/app/page/messages/reasons.js';
import { reasonOf } from '../../src/flow/results/reasons.js';

test.each([
  [['zh-CN', 'en'], 'zh'],
  [['de', 'zh-Hans', 'en'], 'zh'],
  [['en-US', 'zh'], 'en'],
  [['zhx'], 'en'],
  [[], 'en'],
])('a browser with %j gets %s', (tags, language) => expect(languageAmong(tags)).toBe(language));

test.each([
  [
    'The site rejected it: "Correct the row. It is \\"too\\" long."',
    'The site rejected it: “Correct the row. It is "too" long.”',
    '网站拒绝了这一行：“Correct the row. It is "too" long.”',
  ],
  [
    'Line 7 of the flow, fill Name, Size: "Size" has no option "XL", so nothing was picked. Correct the row. If the field takes any text, add "free_text: true" to the step.',
    '“Size” has no option “XL”, so nothing was picked.',
    '“Size” 中没有 “XL” 这个选项，因此没有选择。',
  ],
  [
    'Name: the row has "Zoë", the site "Zo". Note: the row has "a", the site nothing.',
    'Name: the row has “Zoë”, the site “Zo”. Note: the row has “a”, the site nothing.',
    'Name：表格中是 “Zoë”，网站上是 “Zo”。Note：表格中是 “a”，网站上为空。',
  ],
  [
    'Nobody did the step within 5 s. Use --resume when somebody can.',
    'Nobody did the step within 5 s.',
    '5 s 内没有人完成这一步。',
  ],
  ['line 4 of may.csv (E-7)', 'Row 4 of may.csv (E-7)', 'may.csv (E-7) 第 4 行'],
  [
    'Allow Sidehand to click button "Pay"?',
    'Allow Sidehand to click button “Pay”?',
    '允许 Sidehand 点击 button “Pay” 吗？',
  ],
  [
    'An author wrote this. It costs $& more.',
    'An author wrote this. It costs $& more.',
    'An author wrote this. It costs $& more.',
  ],
  ['Use --resume.', 'Use --resume.', 'Use --resume.'],
])('%s', (text, en, zh) => expect([plainReason(text, 'en'), plainReason(text, 'zh')]).toEqual([en, zh]));

test('a permission is asked in full, whatever it is about', () => {
  const question = 'Allow Sidehand to launch "tar" --force. Then more?';
  expect(plainQuestion(question, 'en')).toContain('--force. Then more');
});

test('the engine still writes each sentence that the page rewords', () => {
  const source = readdirSync('src', { recursive: true })
    .map((file) => `src/${String(file).replaceAll('\\', '/')}`)
    .filter((file) => file.endsWith('.ts') && !file.startsWith('src/app/page/'))
    .map((file) => readFileSync(file, 'utf8'))
    .join();
  // The engine puts these together from smaller parts.
  const composed = /the site nothing|waiting for text|a browser and open|attach to your|^The (options|nearest) are/;
  const phrases = (sentence: string) => sentence.split(/\{\}|[.,:]/).map((part) => part.trim());
  const longest = (sentence: string) => phrases(sentence).sort((a, b) => b.length - a.length)[0];
  expect(
    SENTENCES.map(([sentence]) => longest(sentence)).filter(
      (phrase) => !source.includes(phrase) && !composed.test(phrase),
    ),
  ).toEqual([]);
});

test('a schedule comes back to the form as it was set', () => {
  const time = fc.tuple(fc.nat(23), fc.nat(59)).map((parts) => parts.map((n) => String(n).padStart(2, '0')).join(':'));
  const times = fc.oneof(
    fc.record({ time, days: fc.subarray([0, 1, 2, 3, 4, 5, 6], { minLength: 1 }) }),
    fc.record({ time, repeat: fc.constant('daily' as const) }),
    fc.record({ time, repeat: fc.constant('monthly' as const), dayOfMonth: fc.constantFrom(...DAYS_OF_MONTH) }),
  );
  fc.assert(
    fc.property(
      times,
      (some) => void expect(timesOf(cronOf({ ...USUAL_TIMES, ...some })!)).toEqual({ ...USUAL_TIMES, ...some }),
    ),
    { seed: 1 },
  );
  expect(cronOf(USUAL_TIMES)).toBe('0 8 * * 1');
});

test.each(['*/5 * * * *', '0 8 1 6 *', '0 8 31 * *', '0 8 1 * 1', '0 8 * * 1-5'])(
  'the form keeps %s as it is',
  (cron) => {
    expect(timesOf(cron).repeat).toBe('custom');
    expect(cronOf(timesOf(cron))).toBe(cron);
  },
);

test.each([
  ['Line 4 of the flow, fill Limit: The page rejects "Limit:": "Too high". Correct the row.', 'Limit: Too high'],
  [
    'The site has no record with Name "A". The form came back with a message, but so on. The page says: "Too high."',
    'Too high.',
  ],
])('a refusal is given in the words of the site: %s', (error, said) => {
  expect(reasonOf({ status: 'failed', error })).toMatchObject({ code: 'rejected', said });
});
