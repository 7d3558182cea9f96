// Orders go from Oscar into Roundup and are noted in Oscar, through kills. SIDEHAND_SEED picks other moments.
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { resultsIn, scratch, sidehand } from '../flow/support.js';
import { PASSWORD, startOscar, startRoundup, type Application } from './servers.js';

const SEED = Number(process.env.SIDEHAND_SEED ?? 1);
const KILLS = Number(process.env.SIDEHAND_KILLS ?? 6);

const files = scratch();
let shop: Application;
let tracker: Application;
beforeAll(async () => void ([shop, tracker] = await Promise.all([startOscar(files), startRoundup(files)])));
afterAll(() => Promise.all([shop?.stop(), tracker?.stop()]));

test('each order has one issue and one note, however often the run is killed', { timeout: 1_800_000 }, async () => {
  const secrets = Object.entries({ SHOP: shop, TRACKER: tracker }).map(
    ([name, { origin }]) => `${name}_PASSWORD=${PASSWORD}\n${name}_PASSWORD_ORIGINS=${origin}`,
  );
  const out = path.join(files.folder, 'out');
  const flags = [
    ...['--origin', `${shop.origin},tracker=${tracker.origin}`, '--out', out, '--resume', '--headless'],
    ...['--secrets', files.write('both.env', secrets.join('\n'))],
  ];
  const start = () => sidehand(['run', 'examples/two-sites/orders-to-tracker.yaml', ...flags]);
  const issues = () => tracker.sql('select _title, id from _issue order by 1');
  const notes = () =>
    shop.sql('select number, message from order_ordernote n join order_order o on o.id = n.order_id order by 1');

  // Each kill comes some time after one of the two has stored a record.
  const delays = fc.sample(fc.noBias(fc.integer({ min: 0, max: 1_500 })), { seed: SEED, numRuns: KILLS });
  for (const [kill, ms] of delays.entries()) {
    const stored = kill % 2 ? notes : issues;
    const { length } = await stored();
    const { child, ended } = start();
    const hasStored = async () => child.exitCode !== null || (await stored()).length > length;
    await vi.waitUntil(hasStored, { timeout: 300_000, interval: 100 });
    await pause(kill < 2 ? 0 : ms);
    child.kill('SIGKILL');
    const { code, output } = await ended;
    expect(code, output).toBeNull();
  }

  const { code, output } = await start().ended;
  expect(code, output).toBe(0);
  const orders: string[][] = await shop.sql('select number, guest_email from order_order order by 1');
  const filed: [string, number][] = await issues();
  expect(filed.map(([title]) => title)).toEqual(orders.map(([number, email]) => `Commande ${number} de ${email}`));
  expect(await notes()).toEqual(orders.map(([number], index) => [number, `Ticket ${filed[index]![1]}`]));
  expect(resultsIn(out).map(({ status, check }) => `${status} ${check}`)).toEqual(orders.map(() => 'done matches'));
});
