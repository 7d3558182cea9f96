// A run is killed again and again, and the site's own record is the judge. SIDEHAND_SEED picks other moments.
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { serveBilling } from './billing.js';
import { flowOf, resultsIn, sidehand } from './support.js';

const SEED = Number(process.env.SIDEHAND_SEED ?? 1);
const KILLS = Number(process.env.SIDEHAND_KILLS ?? 12);
const STEPS = `
  - click: New invoice
  - fill: { Customer: "{{Customer}}" }
  - lines: { Item: "{{Item}}", Hours: "{{Hours}}" }
    add: Add line
  - if: { equals: ["{{Terms}}", credit] }
    then:
      - fill: { On credit: yes }
      - { click: Save, commit: true }
    else:
      - { press: { key: Enter, on: Customer }, commit: true }
  - expect: { text: Invoice saved }`;

const bench = useBrowser({ prepare: false });

test(
  'a flow with a group, a branch and a paged list enters nothing twice and loses nothing',
  { timeout: 900_000 },
  async () => {
    const customers = Array.from({ length: KILLS + 3 }, (_, index) => ({
      Customer: `Firm ${index}`,
      Terms: index % 2 ? 'credit' : 'cash',
    }));
    // The second line of an invoice is on another page than its first.
    const work = ['Design', 'Travel'].flatMap((Item, round) =>
      customers
        .filter((_, index) => round === 0 || index % 3 === 0)
        .map((one) => ({ ...one, Item, Hours: `${round + 2}` })),
    );
    let onSaved = () => {};
    const { url, invoices } = serveBilling(bench.site, work, () => onSaved());
    const top = 'rows: { table: Customer, pages: all }\ngroup_by: Customer\n';
    const flow = bench.file('flow.yaml', top + flowOf(STEPS, url('work')));
    const out = path.join(bench.folder, 'out');
    const start = (...flags: string[]) => sidehand(['run', flow, '--out', out, '--resume', '--headless', ...flags]);

    const shares = fc.sample(fc.noBias(fc.integer({ min: 0, max: 1_000 })), { seed: SEED, numRuns: KILLS });
    for (const [kill, ms] of shares.entries()) {
      const { child, ended } = start();
      const saved = new Promise<void>((resolve) => (onSaved = resolve));
      // One kill in four comes during start-up, one just as the site takes an invoice, and the rest after that.
      if (kill % 4 > 0) await Promise.race([saved, ended]);
      if (kill % 4 !== 1) await pause(kill % 4 ? ms : 2 * ms);
      child.kill('SIGKILL');
      await ended;
    }

    // The browser of the last killed run may send a request as it dies, so those of a second report are counted.
    await start('--report-only').ended;
    const requests = bench.site.requests.length;
    const report = await start('--report-only').ended;
    const having = (status: string) => [
      ...new Set(resultsIn(out).flatMap((row) => (row.status === status ? row.Customer : []))),
    ];
    const entered = invoices.map(({ customer }) => customer);
    expect(resultsIn(out), report.output).toHaveLength(work.length);
    expect(entered).toEqual(expect.arrayContaining(having('done')));
    expect([...having('done'), ...having('unknown')]).toEqual(expect.arrayContaining(entered));
    expect(having('unknown').length).toBeGreaterThan(0);
    expect(bench.site.requests.slice(requests)).toEqual([]);

    const lookedUp = having('unknown').flatMap((name) => [entered.includes(name) ? '--mark-done' : '--retry', name]);
    const { code, output } = await start(...lookedUp).ended;
    expect(code, output).toBe(0);
    const described = (customer: string, onCredit: boolean, lines: string[][]) => `${customer} ${onCredit} ${lines}`;
    expect(
      invoices.map(({ customer, onCredit, lines }) => described(customer, onCredit, lines.map(Object.values))).sort(),
    ).toEqual(
      customers
        .map(({ Customer, Terms }) => {
          const lines = work.filter((row) => row.Customer === Customer).map(({ Item, Hours }) => [Item, Hours]);
          return described(Customer, Terms === 'credit', lines);
        })
        .sort(),
    );
  },
);
