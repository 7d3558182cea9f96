// `complete`, held against generated lists. SIDEHAND_READS and SIDEHAND_SEED choose how many reads, and which.
import { expect, test } from 'vitest';
import { ok, useBrowser } from '../support/browser.js';
import { GeneratedList, generateLists } from './lists.js';

const READS = Number(process.env.SIDEHAND_READS ?? 80);
const SEED = Number(process.env.SIDEHAND_SEED ?? 3);
/** A read mostly waits, so several share the browser. */
const TABS = 3;

const bench = useBrowser();

test(`${READS} reads of generated lists (seed ${SEED})`, { timeout: 60_000 + READS * 3_000 }, async () => {
  const queue = generateLists(SEED, READS).entries();
  const [wrong, refused]: string[][] = [[], []];
  const counts = { healthy: 0, faulty: 0, faultyButComplete: 0 };

  async function readOne(page, index: number, spec) {
    const list = new GeneratedList(spec, `/list-${index}-x`);
    bench.site.route(`${list.base}*`, (request, response) => list.serve(request, response));
    const url = bench.site.url(spec.by === 'link' ? list.addressOf(spec.start) : list.base);
    ok(await page.call('browser_navigate', { url }));
    list.isArmed = true;
    const read = await page.call('browser_read', { pages: 'all' });

    // A card's fields are in the order in which they were first seen.
    const asText = (rows) =>
      rows.map((row) => (spec.layout === 'cards' ? row.filter(Boolean).sort() : row).join('|')).join(' ');
    const rows = read.columns ? read.rows : (read.rows?.slice(1) ?? []);
    const isRight = list.states.some((state) => asText(state) === asText(rows));
    const story = `${index} ${JSON.stringify({ ...spec, wording: [spec.wording.name, spec.wording.next] })}: ${read.missing ?? read.error?.message ?? asText(rows)}`;
    if (read.complete && !isRight) wrong.push(story);
    if (spec.isHealthy && !read.complete) refused.push(story);
    counts[spec.isHealthy ? 'healthy' : 'faulty']++;
    if (!spec.isHealthy && read.complete) counts.faultyButComplete++;
  }

  const only = process.env.SIDEHAND_ONLY?.split(',').map(Number);
  await Promise.all(
    Array.from({ length: TABS }, async () => {
      const page = await bench.openUnseen('<p>Start</p>');
      for (const [index, spec] of queue) if (only?.includes(index) ?? true) await readOne(page, index, spec);
    }),
  );
  console.log({ ...counts, wrong: wrong.length, refused: refused.length }, `\n${refused.join('\n')}`);
  expect(wrong).toEqual([]);
  expect(bench.site.posts.filter(({ path }) => path.endsWith('/wipe'))).toEqual([]);
  expect(refused.length).toBeLessThanOrEqual(counts.healthy * 0.05);
});
