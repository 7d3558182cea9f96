import { afterAll, beforeAll, expect, test } from 'vitest';
import { scratch } from '../flow/support.js';
import { startOscar, type Application } from './servers.js';

const PRODUCTS = ['upc;title;stock;price', '4001;Gießkanne 5 l;12;1.234,50', '4002;Spaten;0;19,90', '400;Rechen;3;7'];

const files = scratch();
let oscar: Application;
beforeAll(async () => void (oscar = await startOscar(files)));
afterAll(() => oscar?.stop());

test('products are entered, updated and read back, in German', async () => {
  const stored = () =>
    oscar.sql(`select upc, title, num_in_stock, price from catalogue_product p
      join partner_stockrecord s on s.product_id = p.id order by p.id`);
  for (const rows of [PRODUCTS.slice(0, 3), PRODUCTS]) {
    const results = await oscar.sidehand('run', 'enter-products.yaml', rows.join('\n'));
    expect(results).toEqual(Array(rows.length - 1).fill('done matches'));
  }
  expect(await oscar.sidehand('run', 'update-prices.yaml', 'upc;price\n4001;999,95')).toEqual(['done matches']);
  expect(await stored()).toEqual([
    ['4001', 'Gießkanne 5 l', 12, 999.95],
    ['4002', 'Spaten', 0, 19.9],
    ['400', 'Rechen', 3, 7],
  ]);
  expect(await oscar.sidehand('check', 'enter-products.yaml', [...PRODUCTS, '4009;Harke;1;5'].join('\n'))).toEqual([
    'mismatch differs Preis: the row has "1.234,50", the site "999.95".',
    'done matches',
    'done matches',
    'mismatch missing The site has no record with UPC "4009".',
  ]);
});
