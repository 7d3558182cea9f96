// Has a C compiler compare what we tell koffi with MinGW's Windows headers.
import { spawnSync } from 'node:child_process';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { C } from '../../../src/native/platform/windows/constants.js';
import { FUNCTIONS, SCALARS, STRUCTS } from '../../../src/native/platform/windows/declarations.js';
import { startWine, type Wine } from './wine.js';

const HEADERS = 'winsock2 ws2tcpip windows winternl dwmapi iphlpapi shellapi shlobj stddef stdint'.split(' ');
const POINTER_CLASS = 5;

/** The compiler's complaints. */
function compile(lines: string[]) {
  const input = ['#define _WIN32_WINNT 0x0A00', ...HEADERS.map((name) => `#include <${name}.h>`), ...lines].join('\n');
  const flags = ['-fsyntax-only', '-Werror', '-fno-diagnostics-show-caret', '-xc', '-'];
  const { stderr, error } = spawnSync('x86_64-w64-mingw32-gcc', flags, { input, encoding: 'utf8' });
  if (error) throw error;
  return stderr;
}

const holds = (condition: string) => `_Static_assert(${condition}, "${condition}");`;
const pointerTo = (name: string, [result, ...parameters]: readonly string[]) =>
  `${result} (WINAPI *our_${name})(${parameters.join(', ') || 'void'}) = ${name};`;

let wine: Wine;
beforeAll(async () => void (wine = await startWine()));
afterAll(() => wine?.stop());

test('the compiler objects to a wrong value and to a wrong signature', () => {
  expect(compile([holds('WM_CHAR == 0x103')])).toContain('static assertion failed');
  expect(compile([pointerTo('IsWindow', ['BOOL', 'DWORD'])])).toContain('incompatible pointer type');
});

test('constants have the values of the headers', () => {
  expect(compile(Object.entries(C).map(([name, value]) => holds(`(intptr_t)(${name}) == ${value}`)))).toBe('');
});

test('scalars have the size and the sign of the headers', () => {
  const lines = Object.entries(SCALARS).flatMap(([name, ours]) => [
    holds(`sizeof(${name}) == sizeof(${ours})`),
    holds(
      `__builtin_classify_type((${name})0) == ${POINTER_CLASS} || ((intmax_t)(${name})-1 < 0) == ((intmax_t)(${ours})-1 < 0)`,
    ),
  ]);
  expect(compile(lines)).toBe('');
});

test('functions have exactly the types of the headers', () => {
  const functions = Object.values(FUNCTIONS).flatMap((library) => Object.entries(library));
  expect(compile(functions.map(([name, signature]) => pointerTo(name, signature)))).toBe('');
});

test('koffi lays structures out as the compiler does, and finds each function in its library', async () => {
  const script = `
    import { koffi } from './dist/native/platform/windows/win32.js';
    import { FUNCTIONS, STRUCTS } from './dist/native/platform/windows/declarations.js';
    for (const [library, functions] of Object.entries(FUNCTIONS)) {
      for (const name of Object.keys(functions)) koffi().load(library + '.dll').symbol(name);
    }
    for (const [name, members] of Object.entries(STRUCTS)) {
      console.log('sizeof(%s) == %d', name, koffi().sizeof(name));
      for (const [member, type] of Object.entries(members)) {
        console.log('offsetof(%s, %s) == %d', name, member, koffi().offsetof(name, member));
        console.log('sizeof(((%s *)0)->%s) == %d', name, member, koffi().sizeof(type));
      }
    }`;
  const { code, output } = await wine.runNode(['--input-type=module', '-e', script]);
  expect(code, output).toBe(0);
  const facts = output.trim().split(/\r?\n/);
  expect(facts.length).toBeGreaterThan(Object.keys(STRUCTS).length);
  expect(compile(facts.map(holds))).toBe('');
});
