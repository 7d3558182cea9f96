// What Windows, macOS and sites' sign-in pages do in their own way, as far as it can be given as facts.
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { launchFlags } from '../../src/browser/launch/flags.js';
import { importStorageState } from '../../src/browser/launch/storage-state.js';
import { shellLine } from '../../src/cli/invocation.js';
import {
  forLayout,
  US_KEYS,
  wheelDeltas,
  type KeyGesture,
  type Layout,
} from '../../src/native/platform/macos/keyboard.js';
import { OneTimeCodes } from '../../src/session/one-time-codes.js';
import { renamePatiently } from '../../src/session/rename.js';

vi.mock('node:fs/promises', async (original) => {
  const real = await original<typeof fs>();
  return { ...real, rename: vi.fn(real.rename) };
});

afterEach(() => {
  vi.restoreAllMocks();
  vi.mocked(fs.rename).mockReset();
  vi.unstubAllEnvs();
});

const onWindows = () => vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
const fault = (code: string) => Object.assign(new Error(code), { code });

async function newFolder() {
  const folder = await fs.mkdtemp(path.join(os.tmpdir(), 'sidehand-'));
  onTestFinished(() => fs.rm(folder, { recursive: true }));
  return folder;
}

describe('on Windows', () => {
  test('a rename outlasts a virus scanner, and fails at once for a missing file', async () => {
    const file = path.join(await newFolder(), 'results');
    await fs.writeFile(`${file}.part`, 'new');
    onWindows();
    vi.mocked(fs.rename).mockRejectedValueOnce(fault('EPERM')).mockRejectedValueOnce(fault('EBUSY'));
    await renamePatiently(`${file}.part`, file);
    expect(await fs.readFile(file, 'utf8')).toBe('new');
    await expect(renamePatiently(`${file}.part`, file)).rejects.toMatchObject({ code: 'ENOENT' });
    expect(fs.rename).toHaveBeenCalledTimes(4);
  });

  test('a line for PowerShell keeps its --, and npm start refuses to run without a flag that npm has kept', () => {
    const start = spawnSync(process.execPath, ['scripts/start.js', '--version'], {
      env: { ...process.env, npm_config_dry_run: 'true' },
    });
    expect([start.status, String(start.stderr)]).toEqual([2, expect.stringContaining("npm start '--' ARGS")]);
    onWindows();
    expect(shellLine(['add', '--env', 'A=b', '--', 'node'])).toBe("add --env A=b '--' node");
  });

  test('the browser has neither random ports nor the stack profiler', () => {
    onWindows();
    expect(launchFlags({ profile: '', headless: true }).join(' ')).toMatch(
      /TcpPortRandomizationWin.*--disable-stack-profiler/,
    );
  });
});

test('a profile stays whole if the one that is to replace it cannot be moved in', async () => {
  vi.stubEnv('SIDEHAND_HOME', await newFolder());
  const kept = path.join(process.env.SIDEHAND_HOME!, 'profiles', 'work', 'Cookies');
  await fs.mkdir(path.dirname(kept), { recursive: true });
  await fs.writeFile(kept, 'signed in');
  const { rename } = await vi.importActual<typeof fs>('node:fs/promises');
  vi.mocked(fs.rename).mockImplementation((from, to) =>
    /\.import-\w+$/.test(String(from)) ? Promise.reject(fault('EIO')) : rename(from, to),
  );
  await expect(importStorageState('work', { cookies: [] }, { replace: true })).rejects.toThrow('EIO');
  expect(await fs.readFile(kept, 'utf8')).toBe('signed in');
});

describe('on a Mac', () => {
  /** The US keys, with the characters at some places changed. */
  const layer = (changes: Record<string, string>) => [...US_KEYS].map((place) => changes[place] ?? place);
  const azerty = layer({ q: 'a', a: 'q', w: 'z', z: 'w', ';': 'm', m: ',', ',': ';', 1: '&' });
  const digits = layer({}).map((place) => (/\d/.test(place) ? place : ''));
  const LAYOUTS: Record<string, Layout> = {
    French: { plain: azerty, shift: digits, command: azerty, commandShift: digits },
    Russian: { plain: layer({ a: 'ф' }), shift: [], command: layer({}), commandShift: [] },
  };
  const chord = (text: string) =>
    ({ kind: 'key', key: text.at(-1), modifiers: text.split('+').slice(0, -1) }) as KeyGesture;

  test('the US keys are at the codes that xa11y sends', () => {
    expect([...'aq10m;`'].map((key) => US_KEYS.indexOf(key))).toEqual([0x00, 0x0c, 0x12, 0x1d, 0x2e, 0x29, 0x32]);
  });

  test.each([
    ['French', 'meta+a', 'meta+q'],
    ['French', 'meta+z', 'meta+w'],
    ['French', 'meta+c', 'meta+c'],
    ['French', 'meta+1', 'meta+shift+1'],
    ['Russian', 'meta+a', 'meta+a'],
    ['Russian', 'ctrl+a', 'ctrl+a'],
  ])('in %s, %s is pressed where a US keyboard has %s', (layout, meant, sent) => {
    expect(forLayout(chord(meant), LAYOUTS[layout])).toEqual(chord(sent));
  });

  test('a character with no key is typed, and a shortcut with none is refused', () => {
    expect(forLayout(chord('a'), LAYOUTS.Russian)).toEqual({ kind: 'text', text: 'a' });
    expect(() => forLayout(chord('meta+ß'), LAYOUTS.French)).toThrow('no key for "ß"');
  });

  test('the wheel turns the other way', () => {
    const scroll = (direction: string) => wheelDeltas({ direction, notches: 3 } as any, 'darwin');
    expect([scroll('down'), scroll('left')]).toEqual([
      [0, -3],
      [3, 0],
    ]);
  });
});

describe('an otpauth URI', () => {
  // The seeds and codes of RFC 6238, at 59 s.
  const SHA1 = 'GEZDGNBVGY3TQOJQ'.repeat(2);
  const SHA256 = `${'GEZDGNBVGY3TQOJQ'.repeat(3)}GEZA`;

  test.each([
    [`otpauth://totp/?secret=${SHA1}`, '287082'],
    [`otpauth://totp?secret=${SHA1}`, '287082'],
    [`otpauth://totp/Shop:ann?secret=${SHA1}&issuer=Shop&`, '287082'],
    [`otpauth://totp/100% #1?issuer=Smith & Sons&amp;SECRET=${SHA1.toLowerCase()}&algorithm=&digits=8`, '94287082'],
    [`otpauth://totp/a?secret=${SHA1.replace(/.{4}/g, '$&+')}`, '287082'],
    [`otpauth://totp/a?secret=${SHA256}%3D%3D%3D%3D&algorithm=SHA-256&digits=8`, '46119246'],
    [`otpauth://totp/a?secret=${SHA256}&algorithm=HmacSHA256&digits=8`, '46119246'],
    [`otpauth://totp/a?secret=${SHA1}&algorithm=MD5`, undefined],
    [`otpauth://totp/a?issuer=Shop`, undefined],
  ])('%s gives %s', (uri, code) => {
    expect(OneTimeCodes.from(uri)?.['totp'].generate({ timestamp: 59_000 })).toBe(code);
  });
});
