import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { cut, quote } from '../../src/contract/text.js';
import { briefly } from '../../src/contract/deadline.js';
import { Call } from '../../src/session/call.js';
import { Redactor } from '../../src/session/redactor.js';
import { Secrets } from '../../src/session/secrets.js';
import { User } from '../support/cli.js';

const hiding = (value: string) => new Redactor([{ name: 'S', value }]);

describe('redaction', () => {
  test('finds a secret that looks escaped itself', () => {
    expect(hiding('a%25b&amp;c').redact({ name: 'is a%25b&amp;c' })).toEqual({ name: 'is [secret:S]' });
  });

  const value = 'c0rrect "horse" & café/🐎\\end';

  test.each([
    ['plain', value],
    ['JSON-quoted', JSON.stringify(value).slice(1, -1)],
    ['URL-encoded', encodeURIComponent(value)],
    ['URL-encoded twice', encodeURIComponent(encodeURIComponent(value)).replaceAll('%2520', '%2B')],
    ['form-encoded', new URLSearchParams({ q: value }).toString().slice(2)],
    ['in HTML', value.replace('&', '&amp;').replaceAll('"', '&quot;')],
    ['in numbered references', [...value].map((one) => `&#${one.codePointAt(0)};`).join('')],
    ['escaped for HTML twice', value.replace('&', '&amp;amp;').replaceAll('"', '&#38;#x22;')],
    ['in a script', value.replace(/[^\w ]/g, (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, '0')}`)],
    ['in a style', value.replace('"', '\\22 ')],
    ['decomposed, with soft hyphens', value.normalize('NFD').replace('rr', 'r\u00adr')],
    ['in capitals', value.toUpperCase()],
    ['wrapped', value.replace(' ', '\n  ')],
  ])('finds a secret that is %s', (_, shown) => {
    expect(hiding(value).redact({ name: `is ${shown}!` })).toEqual({ name: 'is [secret:S]!' });
  });

  test('finds what is left of one that was cut', () => {
    expect(
      hiding(value).redact({ name: cut(`is ${value}`, 14), value: value.slice(0, 6), text: `${value.slice(9)} on` }),
    ).toEqual({
      name: 'is [secret:S]…',
      value: '[secret:S]',
      text: '[secret:S] on',
    });
    expect(hiding('password123').redact({ name: 'Your password' })).toEqual({ name: 'Your password' });
  });

  test.each(['ok', 'p4', '12', 'on', 'ab', '412345', 'button', 'secret'])(
    'leaves our own words and labels whole for %j',
    (value) => {
      const result = (shown: string) => ({
        status: 'ok',
        session: value,
        tab_id: 't412345',
        outline: `button "Table of bookings" [p412345:12]\ntext "You typed ${shown}."`,
        refs: [
          { ref: 'p412345:12', role: 'button', name: 'Table of bookings', value: shown, states: { [value]: true } },
        ],
        error: { message: 'p412345:12 is stale.' },
      });
      expect(hiding(value).redact(result(value))).toEqual(result('[secret:S]'));
    },
  );

  test('hides both of two secrets that overlap', () => {
    const redactor = new Redactor([
      { name: 'A', value: 'abcdefgh' },
      { name: 'B', value: 'efghijkl' },
    ]);
    expect(redactor.redact('abcdefghijkl')).toBe('[secret:A][secret:B]');
  });

  test('hides any secret, wherever a result may hold it', () => {
    const secrets = fc.string({
      unit: fc.oneof(fc.string({ minLength: 1, maxLength: 1 }), fc.constantFrom('é', '密', '🔑')),
      minLength: 2,
    });
    fc.assert(
      fc.property(
        secrets.filter((text) => text.trim() === text),
        (secret) => {
          const shown = (text: string, url = text) => ({
            value: text,
            outline: `text ${quote(`«${text}»`)}`,
            url: `«${url}»`,
          });
          expect(hiding(secret).redact(shown(secret, encodeURIComponent(secret)))).toEqual(shown('[secret:S]'));
        },
      ),
      { seed: 20_260_728, numRuns: 1000 },
    );
  });
});

describe('a secrets file', () => {
  const user = new User();
  afterAll(() => user.dispose());
  const read = (content: string | Buffer) => new Secrets(user.file('secrets.env', content));
  const reveal = (secrets, name, origin) => briefly((deadline) => secrets.reveal(name, origin, new Call(deadline)));
  const CLEAN = `# the shop\nPASS='a#b c'\nexport PASS_ORIGINS=https://a.test, https://b.test/ # both\n`;

  test.each([
    ['clean', CLEAN],
    ['from Notepad', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
    ['from PowerShell', Buffer.from(`\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ])('%s gives its value to its origins only', async (_, content) => {
    const secrets = read(content);
    expect(await reveal(secrets, 'PASS', 'https://b.test')).toBe('a#b c');
    for (const origin of ['http://a.test', 'https://c.test', 'null'])
      await expect(reveal(secrets, 'PASS', origin)).rejects.toThrow(/may not enter/);
    await expect(reveal(secrets, 'PASS_ORIGINS', 'https://a.test')).rejects.toThrow(/no secret named/);
  });

  test('a secret without origins enters nowhere', async () => {
    await expect(reveal(read('PASS=abc'), 'PASS', 'https://a.test')).rejects.toThrow(/may not enter/);
  });

  test.each([
    ['PASS=hunter#two', /the # in PASS would start a comment/],
    ['PASS=hunter\nPASS_ORIGINS=a.test', /PASS_ORIGINS holds something that is not an origin/],
    ['CODE=otpauth://hotp/a?secret=HUNTER&counter=1', /CODE is not the URI of a time-based/],
    ['CODE=otpauth://totp/hunter?secret=1!', /CODE is not the URI of a time-based/],
    ['hunter', /there is no secret/],
    [Buffer.from('PASS=hunteré', 'latin1'), /not UTF-8/],
  ])('case %# is refused with its cause and without its value', (content, cause) => {
    expect(() => read(content)).toThrow(cause);
    expect(() => read(content)).not.toThrow(/hunter/);
  });
});
