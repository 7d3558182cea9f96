// The desktop example in the real HomeBank, judged by its file. SIDEHAND_KILLS and SIDEHAND_SEED vary the kills.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { resultsIn, sidehand } from '../flow/support.js';
import { useDesktop } from '../support/desktop-bench.js';
import { Site } from '../support/site.js';

const SEED = Number(process.env.SIDEHAND_SEED ?? 1);
const KILLS = Number(process.env.SIDEHAND_KILLS ?? 3);
/** HomeBank counts days from the first of January of the year 1. */
const DAYS_BEFORE_1970 = 719_163;

const bench = useDesktop();
const site = new Site();
beforeAll(() => site.start());
afterAll(() => site.close());

function prepare(name: string, count: number) {
  const invoices = Array.from({ length: count }, (_, index) => ({
    memo: `Invoice R-${index + 1}`,
    payee: ['Müller & Söhne', '北京贸易'][index % 2],
    date: `2027-03-${String(index + 4).padStart(2, '0')}`,
    amount: 1200.5 + index,
  }));
  const rows = invoices.map(({ memo, payee, date, amount }) => [
    memo.slice(8),
    payee,
    date,
    `€${amount.toLocaleString('en', { minimumFractionDigits: 2 })}`,
  ]);
  site.page(
    `<table><tr><th>Number<th>Customer<th>Date<th>Total${rows.map((row) => `<tr><td>${row.join('<td>')}`).join('')}</table>`,
    '/admin/office/invoice/',
  );
  const example = (file: string) => readFileSync(path.join('examples/desktop', file), 'utf8');
  const books = bench.file(`${name}.xhb`, example('books.xhb'));
  const flow = bench.file(`${name}.yaml`, example('book-invoices.yaml').replaceAll('books.xhb', `${name}.xhb`));
  const out = path.join(bench.desktop.home, name);
  const booked = () => {
    const xml = readFileSync(books, 'utf8');
    const tags = (tag: string) =>
      [...xml.matchAll(new RegExp(`<${tag} .*`, 'g'))].map(([line]) =>
        Object.fromEntries(
          [...line.matchAll(/(\w+)="(.*?)"/g)].map(([, key, value]) => [key, value.replace('&amp;', '&')]),
        ),
      );
    return tags('ope').map(({ wording, payee, date, amount }) => ({
      memo: wording,
      payee: tags('pay').find(({ key }) => key === payee)?.name,
      date: new Date((Number(date) - DAYS_BEFORE_1970) * 86_400_000).toISOString().slice(0, 10),
      amount: Number(amount),
    }));
  };
  const origin = new URL(site.page('')).origin;
  const env = { ...process.env, HOME: bench.desktop.home };
  const start = () => sidehand(['run', flow, '--out', out, '--origin', origin, '--resume', '--headless'], { env });
  return { invoices, booked, out, start };
}

test('rows from a site go in while a person types, who loses no key', { timeout: 240_000 }, async () => {
  const { invoices, booked, start } = prepare('typing', 2);
  const person = await bench.person();
  await person.typesDuring(async () =>
    expect(await start().ended).toEqual({ code: 0, output: expect.stringContaining('2 done') }),
  );
  expect(booked()).toEqual(invoices);
  expect(await bench.desktop.activeWindow()).toBe(person.window_id);
});

test('kills at any moment of a row book nothing twice', { timeout: 900_000 }, async () => {
  const { invoices, booked, out, start } = prepare('killed', KILLS + 1);
  const journal = () => readFileSync(path.join(out, 'journal.jsonl'), { encoding: 'utf8', flag: 'a+' });
  const hasDialog = async () => (await bench.desktop.windows()).some(({ title }) => title === 'Add transaction');
  const delays = fc.sample(fc.noBias(fc.integer({ min: 0, max: 600 })), { seed: SEED, numRuns: KILLS });
  for (const [kill, ms] of delays.entries()) {
    const before = kill === 0 ? 0 : journal().split('"unknown"').length;
    const { child, ended } = start();
    // The first is killed with its form open, and the others around their commits.
    const isDue = kill === 0 ? hasDialog : () => journal().split('"unknown"').length > before;
    await vi.waitUntil(isDue, { timeout: 120_000, interval: 20 });
    await pause(ms);
    child.kill('SIGKILL');
    await ended;
  }
  await start().ended;
  const results = resultsIn(out);
  expect(results.at(-1)?.status).toBe('done');
  for (const [index, { status }] of results.entries()) {
    const entries = booked().filter(({ memo }) => memo === invoices[index].memo);
    expect(['done', 'incomplete', 'unknown']).toContain(status);
    if (status !== 'unknown' || entries.length > 0) expect(entries).toEqual([invoices[index]]);
  }
});
