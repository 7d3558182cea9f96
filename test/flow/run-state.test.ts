import { appendFileSync, existsSync, mkdtempSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { loadFlow } from '../../src/flow/file/load.js';
import { resultRows } from '../../src/flow/results/results.js';
import { readRows } from '../../src/flow/rows/read.js';
import { RunFolder } from '../../src/flow/journal/run-folder.js';
import { RunState } from '../../src/flow/journal/run-state.js';
import { flowOf, scratch } from './support.js';

const { folder, write } = scratch();
const flowWith = (top = '', steps = '') =>
  loadFlow(
    write('flow.yaml', top + flowOf(`${steps}- { click: "{{name}}", commit: true }\n- expect: { text: Saved }`)),
  );
const PLAIN = flowWith();
let out: string;
let journal: string;

/** Rows are given as words, each "name" or "name,note". */
async function open(words: string, { file = 'rows.csv', ...options }: any = {}, flow = PLAIN) {
  const lines = words.split(' ').map((word) => (word.includes(',') ? word : `${word},`));
  const added = file === 'retry.csv' ? [',status,error', ',failed,No'] : ['', ''];
  const rows = write(file, [`name,note${added[0]}`, ...lines.map((line) => line + added[1])].join('\n'));
  const all = { resume: true, rows, ...options };
  const state = new RunState(flow, await readRows(flow, rows), all);
  const held = await RunFolder.open(out, flow, all);
  const close = () => state.close().finally(() => held.close());
  await state.resume(held).catch((error) => close().then(() => Promise.reject(error)));
  await held.clearSummaries();
  return { state, close };
}

async function stillOpen(...args: Parameters<typeof open>) {
  const { state, close } = await open(...args);
  await close();
  return [...state.open].map((index) => state.job(index).row.cells[0]).join(' ');
}

/** Each row of the results as "name,note,status", after a run that enters what is open. */
async function afterRun(...args: Parameters<typeof open>) {
  const { state, close } = await open(...args);
  for (const index of state.open) state.record(state.job(index), { status: 'done' });
  await close();
  return [...resultRows(state, [])].slice(1).map((cells) => cells.filter(Boolean).join());
}

/** A run that left its first three jobs done, unknown and failed. */
async function begin(words: string, flow = PLAIN) {
  out = mkdtempSync(path.join(folder, 'out-'));
  journal = path.join(out, 'journal.jsonl');
  const { state, close } = await open(words, { resume: false }, flow);
  for (const [index, status] of (['done', 'unknown', 'failed'] as const).entries()) {
    state.record(state.job(index), { status });
  }
  await close();
}

beforeEach(() => begin('a b c d a'));

test('rows may be sorted, corrected or added, and the second of two equal rows is one of its own', async () => {
  expect(await stillOpen('new d b a corrected a')).toBe('new d corrected a');
});

test('an edited row that reached its commit is noticed, unless the flow does not use that column', async () => {
  await expect(open('a B c d a')).rejects.toThrow(/rows have changed.*line 3/);
  expect(await stillOpen('a,checked b,checked c')).toBe('c');
});

test('a changed flow is noticed, and once accepted repeats nothing, whichever columns it now uses', async () => {
  const other = flowWith('', '- click: "{{note}}"\n');
  await expect(open('a b c', {}, other)).rejects.toThrow(/flow .* has changed/);
  expect(await stillOpen('a,x b,y c,z', { acceptChangedFlow: true }, other)).toBe('c');
  expect(await stillOpen('c,z b,y a,x', {}, other)).toBe('c');
  expect(await stillOpen('c,z a,x b,y', { acceptChangedFlow: true }, flowWith('key: name\n'))).toBe('c');
});

test('a second run needs --resume, and never runs beside the first', async () => {
  await expect(open('a b c', { resume: false })).rejects.toThrow(/already holds a run/);
  const first = await open('a b c');
  await expect(open('a b c')).rejects.toThrow(/Another run/);
  await first.close();
  expect(await stillOpen('a b c')).toBe('c');
});

test('a line that a kill cut short is dropped, and damage anywhere else stops the run', async () => {
  appendFileSync(journal, Buffer.from('{"row":"éé').subarray(0, -1));
  expect([await stillOpen('a b c'), await stillOpen('a b c')]).toEqual(['c', 'c']);
  writeFileSync(journal, readFileSync(journal, 'utf8').replace('"unknown"', '"unk'));
  await expect(open('a b c')).rejects.toThrow(/journal.jsonl:3/);
});

test.each(['rows.csv:3', '2'])('an unknown row is settled as %s, for good, and no other row is', async (name) => {
  await expect(open('a b c', { retry: ['3'] })).rejects.toMatchObject({
    message: '--retry "3": That is line 4 of rows.csv, which is failed.',
    hint: 'It can settle: rows.csv:3.',
  });
  expect(await stillOpen('a b c', { retry: [name] })).toBe('b c');
  expect(await stillOpen('a b c')).toBe('b c');
});

describe.each([
  ['without a key', flowWith('', '- click: "{{note}}"\n'), ['rows.csv:3', '2']],
  ['with a key', flowWith('key: name\n', '- click: "{{note}}"\n'), ['rows.csv:3', 'b']],
])('after a resume with the retry file, %s', (_, flow, names) => {
  const file = 'retry.csv';
  beforeEach(async () => {
    await begin('a,1 b,2 c,bad', flow);
    expect(await afterRun('c,3', { file }, flow)).toEqual(['c,3,done', 'b,2,unknown', 'a,1,done']);
  });

  test.each(names)('an unknown row of the first file is marked done as %s', async (name) => {
    expect(await afterRun('c,3', { file, markDone: [name] }, flow)).toEqual(['c,3,done', 'b,2,done', 'a,1,done']);
  });

  test('or entered again, also by a later run', async () => {
    expect(await stillOpen('c,3', { file, retry: names.slice(0, 1) }, flow)).toBe('b');
    expect(await stillOpen('c,3', { file }, flow)).toBe('b');
  });

  test('the first file still serves, and its results have the corrected row as it was entered', async () => {
    const options = { markDone: names.slice(0, 1) };
    expect(await stillOpen('a,1 b,2 c,bad', options, flow)).toBe('');
    expect(await afterRun('a,1 b,2 c,bad', {}, flow)).toEqual(['a,1,done', 'b,2,done', 'c,3,done']);
  });
});

test("results of an earlier run do not outlive the start of the next, but a person's corrections do", async () => {
  for (const name of ['results.csv', 'retry.csv', 'report.html']) writeFileSync(path.join(out, name), name);
  utimesSync(path.join(out, 'report.html'), 1, 1);
  await stillOpen('a b c');
  expect(existsSync(path.join(out, 'results.csv'))).toBe(false);
  expect(readFileSync(path.join(out, 'retry (1).csv'), 'utf8')).toBe('retry.csv');
});

test("someone else's results.csv is left alone", async () => {
  out = path.dirname(write('theirs/results.csv', 'theirs'));
  await expect(open('a')).rejects.toThrow(/no journal/);
});

describe('with a key', () => {
  const keyed = flowWith('key: name\n', '- click: "{{note}}"\n');
  beforeEach(() => begin('a,1 b,2 c,3', keyed));

  test('other cells may change and rows may leave, but a row that changed too late is not done', async () => {
    expect(await afterRun('c,9 a,9', {}, keyed)).toEqual([
      'c,9,done',
      'a,9,mismatch,It was changed after it was done. "note" was "1", and is now "9".',
      'b,2,unknown',
    ]);
    expect(await afterRun('a,1 b,2 c,9', {}, keyed)).toEqual(['a,1,done', 'b,2,unknown', 'c,9,done']);
  });

  test('a changed row that a person has corrected on the site is marked done, for good', async () => {
    await stillOpen('a,9 b,2 c,3', { markDone: ['a'] }, keyed);
    expect(await afterRun('a,9 b,2 c,3', {}, keyed)).toContain('a,9,done');
  });

  test('two rows with one key are refused', async () => {
    await expect(open('a,1 b,2 a,3', {}, keyed)).rejects.toThrow('Lines 2 and 4 of the rows have the same key, "a".');
  });

  test('an unknown row is marked done by it', async () => {
    await stillOpen('a,1 b,2 c,3', { markDone: ['b'] }, keyed);
    const { state, close } = await open('a,1 b,2 c,3', {}, keyed);
    await close();
    expect(state.counts).toMatchObject({ done: 2, unknown: 0 });
  });
});

describe('with group_by', () => {
  const grouped = (steps: string) => flowWith('group_by: name\n', steps);
  const jobsOf = async (words: string, flow: typeof PLAIN) => {
    out = mkdtempSync(path.join(folder, 'out-'));
    const { state, close } = await open(words, {}, flow);
    await close();
    return [...state.open].map((index) => state.job(index));
  };

  test('rows with one value are one job, adjacent or not', async () => {
    const jobs = await jobsOf('a,1 b,2 a,3', grouped('- each: [click: "{{note}}"]\n'));
    expect(jobs.map(({ row, rows }) => row.problem ?? rows.map(({ cells }) => cells[1]))).toEqual([['1', '3'], ['2']]);
  });

  test('a line that is added to a group that is done makes it a mismatch', async () => {
    const flow = grouped('- each: [click: "{{note}}"]\n');
    await begin('a,1 a,2 b,1 c,1', flow);
    expect(await afterRun('a,2 a,1 b,1 c,1', {}, flow)).toContain('a,1,done');
    const [first] = await afterRun('a,1 a,2 a,3 b,1 c,1', {}, flow);
    expect(first).toBe('a,1,mismatch,It was changed after it was done. It had 2 lines, and now has 3.');
  });

  test('outside each, a column must not differ, and no row is without a group', async () => {
    const flow = grouped('- click: "{{note}}"\n');
    const jobs = await jobsOf('a,1 a,2 b b,4', flow);
    expect(jobs.map(({ row }) => row.problem ?? row.cells[1])).toEqual([expect.stringContaining('"note" is "2"'), '4']);
    await expect(jobsOf('a,1 ,2', flow)).rejects.toThrow('Line 3 of the rows has no "name"');
  });
});
