// The engine's promises, held against generated pages that know the truth. SIDEHAND_ACTIONS and SIDEHAND_SEED choose
// how many actions, and which.
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { entries, ok, useBrowser } from '../support/browser.js';
import { generatePages, htmlOf } from './pages.js';

const ACTIONS = Number(process.env.SIDEHAND_ACTIONS ?? 100);
const SEED = Number(process.env.SIDEHAND_SEED ?? 1);
const ACTIONS_ON_A_PAGE = 4;
/** Longer than a request that only reads is waited for. */
const LATE_MS = 1_700;

const bench = useBrowser();

test(`${ACTIONS} actions on generated pages (seed ${SEED})`, { timeout: ACTIONS * 3_000 }, async () => {
  for (const path of ['/poll/*', '/pay', '/seen']) bench.site.route(path, () => 'ok');
  bench.site.route('/refuse', (_, reply) => void reply.writeHead(422).end('No such invoice'));
  bench.site.route('/refuse-politely', (_, reply) => {
    reply.writeHead(200, { 'content-type': 'application/json' }).end('{"success":false}');
  });
  bench.site.route('/drop', (_, reply) => void reply.destroy());
  bench.site.route('/late/*', async ({ path }, reply) => {
    await setTimeout(LATE_MS);
    reply.writeHead(Number(path.split('/')[2])).end();
  });
  const misses: string[] = [];
  const faults: string[] = [];
  const counts: Record<string, Record<string, number>> = {};
  const count = (group: string, outcome: string) =>
    void ((counts[group] ??= {})[outcome] = (counts[group][outcome] ?? 0) + 1);
  const page = await bench.open('<p>Start</p>');

  for (const { actions, ...spec } of generatePages(SEED, ACTIONS / ACTIONS_ON_A_PAGE, ACTIONS_ON_A_PAGE)) {
    const url = bench.site.page(htmlOf(spec));
    ok(await page.call('browser_navigate', { url }));
    for (const action of /late/.test(spec.control.name) ? actions.slice(0, 1) : actions) {
      const { invoice, by, recycle } = action;
      const place = await page.evaluate(`order.findIndex(({ id }) => id === '${invoice}')`, url);
      const target =
        by === 'ref'
          ? { ref: entries(await page.look(), 'button', 'Pay')[place].ref }
          : { find: { name: 'Pay', within: invoice } };
      if (recycle !== 'never') await page.evaluate(`recycle('${recycle}')`, url);
      const result = await page.call('browser_click', target);
      const { clicked, paid } = await page.evaluate('truth()', url);

      const outcome = result.error?.code ?? result.effect;
      const fault = (what: string) =>
        faults.push(`${what}: ${JSON.stringify({ ...spec, ...action, outcome, clicked, paid })}`);
      // Rows that a press itself sets moving are an effect of that press, though nothing is paid.
      const hadEffect = paid.length > 0 || recycle === 'mousedown';
      if (clicked.some((id) => id !== invoice)) fault('input to a wrong record');
      if (clicked.length > 1) fault('clicked twice');
      if (outcome === 'confirmed' && !(hadEffect && (clicked.length > 0 || spec.control.name === 'no listener')))
        fault('confirmed without an effect');
      if (outcome === 'suspected_noop' && paid.length > 0) fault('suspected_noop with an effect');
      if (result.status === 'refused' && clicked.length > 0) fault('refused after a click');

      // A ref is rightly stale once its row shows another record, and a press that moves the rows is rightly cut short.
      const mayBeStale = recycle === 'mousedown' || (recycle !== 'never' && by === 'ref' && spec.recycling !== 'moved');
      const { nature } = spec.control;
      count(mayBeStale ? 'row reused under the ref' : nature, outcome);
      if (!mayBeStale && nature === 'live' && outcome !== 'confirmed')
        misses.push(JSON.stringify({ ...spec, ...action, outcome, why: result.error?.message ?? result.doubts }));
      if (!mayBeStale && nature === 'live' && spec.backgrounds.includes('price in each row'))
        count('live, with a ticking price', outcome);
    }
  }

  console.log(`${faults.length} faults in ${ACTIONS} actions`, counts, misses);
  expect(faults).toEqual([]);
  for (const group of ['live', 'live, with a ticking price']) {
    const all = Object.values(counts[group]).reduce((sum, one) => sum + one);
    expect(counts[group].confirmed / all, `${group}: ${misses.join('\n')}`).toBeGreaterThanOrEqual(0.97);
  }
});
