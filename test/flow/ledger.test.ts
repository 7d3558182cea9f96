import { appendFileSync, existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { Ledger } from '../../src/flow/ledger.js';
import { loadFlow } from '../../src/flow/load.js';
import { flowOf, scratch } from './support.js';

const { folder, write } = scratch();
const flow = loadFlow(write('flow.yaml', flowOf('- click: "{{name}}"')));
let out: string;
let journal: string;

function open(names: string, options: object = { resume: true }, fingerprint = flow.fingerprint) {
  const rows = names.split(' ').map((name, index) => ({ line: index + 2, cells: [name] }));
  return Ledger.open(out, { ...flow, fingerprint }, { columns: ['name'], rows, numbers: 'typed' }, options);
}

async function stillOpen(...args: Parameters<typeof open>) {
  const ledger = await open(...args);
  await ledger.close();
  return ledger.open.map(({ row }) => row.cells[0]).join(' ');
}

beforeEach(async () => {
  out = mkdtempSync(path.join(folder, 'out-'));
  journal = path.join(out, 'journal.jsonl');
  const ledger = await open('a b c d a', {});
  for (const [index, status] of (['done', 'unknown', 'failed'] as const).entries()) {
    await ledger.record(ledger.entries[index], { status });
  }
  await ledger.close();
});

test('rows may be sorted, mended or added, and the second of two equal rows is one of its own', async () => {
  expect(await stillOpen('new d b a mended a')).toBe('new d mended a');
});

test('an edited row that reached its commit is noticed', async () => {
  await expect(open('a B c d a')).rejects.toThrow(/rows have changed.*line 3/);
});

test('a changed flow is noticed, until that is accepted', async () => {
  await expect(open('a b c', { resume: true }, 'other')).rejects.toThrow(/flow .* has changed/);
  expect(await stillOpen('a b c', { resume: true, acceptChangedFlow: true }, 'other')).toBe('c');
  expect(await stillOpen('a b c', { resume: true }, 'other')).toBe('c');
});

test('a second run needs --resume, and never runs beside the first', async () => {
  await expect(open('a b c', {})).rejects.toThrow(/already holds a run/);
  const first = await open('a b c');
  await expect(open('a b c')).rejects.toThrow(/Another run/);
  await first.close();
  expect(await stillOpen('a b c')).toBe('c');
});

test('a line that a kill cut short is dropped, and damage anywhere else stops the run', async () => {
  appendFileSync(journal, '{"row":"é');
  expect([await stillOpen('a b c'), await stillOpen('a b c')]).toEqual(['c', 'c']);
  writeFileSync(journal, readFileSync(journal, 'utf8').replace('"unknown"', '"unk'));
  await expect(open('a b c')).rejects.toThrow(/journal.jsonl:3/);
});

test('results of an earlier run do not outlive the start of the next', async () => {
  writeFileSync(path.join(out, 'results.csv'), 'c,failed');
  await stillOpen('a b c');
  expect(existsSync(path.join(out, 'results.csv'))).toBe(false);
});

test("someone else's results.csv is left alone", async () => {
  out = path.dirname(write('theirs/results.csv', 'theirs'));
  await expect(open('a')).rejects.toThrow(/no journal/);
});
