import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cut, head, quote } from '../../src/contract/text.js';
import { newHandle } from '../../src/session/handles.js';

fc.configureGlobal({ seed: 20_260_728, numRuns: 500 });

const anyText = fc.string({
  unit: fc.oneof(
    fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }),
    fc.constantFrom('😀', '\n', '"', '\u2028', 'a'),
  ),
});

describe('cutting text', () => {
  test('head keeps as much of the start as fits, and never half a character', () => {
    fc.assert(
      fc.property(anyText, fc.nat(20), (text, max) => {
        const kept = head(text, max);
        expect(text.startsWith(kept) && kept.isWellFormed()).toBe(true);
        expect(kept.length).toBeLessThanOrEqual(max);
        expect(kept.length).toBeGreaterThanOrEqual(Math.min(text.length, max - 1));
      }),
    );
  });

  test('pages of text join up to the whole', () => {
    fc.assert(
      fc.property(anyText, fc.integer({ min: 2, max: 9 }), (text, max) => {
        const pages: string[] = [];
        for (let rest = text; rest; rest = rest.slice(pages.at(-1)!.length)) pages.push(head(rest, max));
        expect(pages.map((page) => page.toWellFormed()).join('')).toBe(text);
      }),
    );
  });

  test('cut stays within its budget, and marks that it cut', () => {
    fc.assert(
      fc.property(anyText, fc.integer({ min: 1, max: 20 }), (text, max) => {
        const shown = cut(text, max);
        expect(shown.length <= max && shown.isWellFormed()).toBe(true);
        if (text.length <= max) expect(shown).toBe(text);
        else expect(shown.endsWith('…') && text.startsWith(shown.slice(0, -1))).toBe(true);
      }),
    );
  });

  test('quoted text is one line, and reads back', () => {
    fc.assert(
      fc.property(anyText, (text) => {
        expect(quote(text)).not.toMatch(/[\n\r\u0085\u2028\u2029]/);
        expect(JSON.parse(quote(text))).toBe(text);
      }),
    );
  });
});

test('no number is given to two handles, whatever their kinds', () => {
  const seen = new Set<string>();
  fc.assert(
    fc.property(fc.constantFrom('p', 't', 'b', 'd', 'c'), (prefix) => {
      const number = newHandle(prefix).slice(prefix.length);
      expect(number).toMatch(/^\d{6}$/);
      expect(seen.has(number)).toBe(false);
      seen.add(number);
    }),
  );
});
