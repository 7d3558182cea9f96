// A site that goes wrong at random, and a run that is killed at random. SIDEHAND_ROWS and SIDEHAND_SEED vary it.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { CHECKS, csvOf, customer, FAULTS, serveCustomers } from './customers.js';
import { resultsIn, sidehand } from './support.js';

const ROWS = Number(process.env.SIDEHAND_ROWS ?? 40);
const SEED = Number(process.env.SIDEHAND_SEED ?? 1);
const KILLS = 2 + Math.floor(ROWS / 200);
/** A small run still meets each fault. */
const FAULT_EVERY = Math.min(20, Math.floor(ROWS / FAULTS.length));
/** What these leave on the site is not what was sent. */
const HARMFUL = ['lost', 'partial', 'doubled', 'wrong record'];

const bench = useBrowser({ prepare: false });
const random = (max: number, count: number, seed: number) =>
  fc.sample(fc.noBias(fc.integer({ min: 0, max })), { seed, numRuns: count });

test.each([
  [1, 'one list'],
  [4, 'a search'],
  ...(process.env.SIDEHAND_ROWS
    ? [
        [1, 'a search'],
        [4, 'one list'],
      ]
    : []),
] as [number, string][])('%i worker(s), checked by %s', { timeout: 240_000 + ROWS * 1_500 }, async (workers, check) => {
  const rows = Array.from({ length: ROWS }, (_, index) => customer(index + 1));
  const places = random(FAULT_EVERY - 1, Math.floor(ROWS / FAULT_EVERY), SEED + workers);
  const faults = new Map(
    places.map((place, turn) => [rows[turn * FAULT_EVERY + place]!.code, FAULTS[(5 * turn + SEED) % FAULTS.length]]),
  );
  const site = serveCustomers(bench.site, { pageSize: Math.max(25, ROWS / 4) });
  site.faultOf = ({ code }, attempt) => (attempt === 0 ? faults.get(code) : undefined);
  const flow = bench.file('flow.yaml', site.flowWith(CHECKS[check], 'late_ms: 2000', 'key: code\ntimeout_ms: 5000'));
  const out = bench.emptyFolder();
  const flags = [
    '--rows',
    bench.file('rows.csv', csvOf(rows)),
    '--workers',
    String(workers),
    '--stop-after',
    String(ROWS),
  ];
  const start = () => sidehand(['run', flow, '--out', out, '--resume', '--headless', ...flags]);

  const delays = random(300, KILLS, SEED);
  for (const [kill, saves] of random(Math.floor(ROWS / KILLS), KILLS, SEED + 1).entries()) {
    const { child, ended } = start();
    const target = site.saves.length + saves;
    await Promise.race([
      ended,
      new Promise((resolve) => (site.onSave = () => site.saves.length > target && resolve(0))),
    ]);
    // Every other kill comes just as the site takes a save.
    if (kill % 2) await pause(delays[kill]);
    child.kill('SIGKILL');
    await ended;
  }
  // The first may meet new faults, whose rows the second enters.
  const outputs = [(await start().ended).output, (await start().ended).output];

  const results = resultsIn(out);
  const story = (code: string) => ({
    ...results.find((row) => row.code === code),
    saves: site.saves.filter((save) => save.code === code),
  });
  const isRight = (row: (typeof rows)[number]) =>
    isDeepStrictEqual(
      site.records.filter(({ code }) => code === row.code),
      [row],
    );
  const among = (test: (row: (typeof rows)[number], index: number) => boolean) =>
    rows.filter(test).map(({ code }) => story(code));
  const wasHarmed = ({ code }: (typeof rows)[number]) =>
    site.records.some((record) => record.code === code) || HARMFUL.includes(story(code).saves.at(-1)?.fault ?? '');
  expect(results, outputs.join()).toHaveLength(ROWS);
  expect({
    doneAndWrong: among((row, index) => results[index]!.status === 'done' && !isRight(row)),
    enteredTwice: among(({ code }) => site.saves.filter((save) => save.code === code && save.isStored).length > 1),
    notDone: among((row, index) => results[index]!.status !== 'done' && (isRight(row) || !wasHarmed(row))),
    unsettled: among((_, index) => !['done', 'mismatch'].includes(results[index]!.status!)),
  }).toEqual({ doneAndWrong: [], enteredTwice: [], notDone: [], unsettled: [] });
  const runs = readFileSync(path.join(out, 'journal.jsonl'), 'utf8').match(/^\{"version"/gm)!.length;
  const met = site.saves.filter(({ fault }) => fault);
  expect(new Set(met.map(({ fault }) => fault)).size).toBe(FAULTS.length);
  const done = results.filter(({ status }) => status === 'done').length;
  console.log(
    `${ROWS} rows, ${met.length} faults, ${KILLS} kills, ${runs} runs: ${done} done, ${ROWS - done} mismatch`,
  );
});
