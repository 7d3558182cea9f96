// What each driver makes of the same generated live pages, which know the truth.
import { generatePages, htmlOf } from '../../test/generated/pages.js';

const SEED = 7;
const PAGES = 25;
const ACTIONS_ON_A_PAGE = 4;

export const OUTCOMES = {
  wrong: 'Clicks that reached another record',
  false: 'Successes reported with nothing paid',
  missed: 'Working buttons in unchanged rows not pressed',
};

async function outcomesOf(driver, client, page, control, { invoice, recycle }) {
  const place = await page.evaluate(`order.findIndex(({ id }) => id === '${invoice}')`);
  const ref = driver.findRef(await client.snapshot(), 'button', 'Pay', place);
  if (recycle !== 'never') await page.evaluate(`recycle('${recycle}')`);
  const succeeded = await client.click(ref).then(
    () => true,
    () => false,
  );
  const { clicked, paid } = await page.evaluate('truth()');
  return {
    wrong: clicked.some((id) => id !== invoice),
    false: succeeded && paid.length === 0,
    missed: recycle === 'never' && !['dead', 'failing'].includes(control.nature) && !paid.includes(invoice),
  };
}

export async function live(bench) {
  for (const driver of bench.agents) {
    const client = await bench.warm(driver);
    const all = [];
    for (const { actions, ...spec } of generatePages(SEED, PAGES, ACTIONS_ON_A_PAGE)) {
      const page = bench.site.probedPage(htmlOf(spec));
      await client.open(page.url);
      for (const action of actions) all.push(await outcomesOf(driver, client, page, spec.control, action));
    }
    for (const kind of Object.keys(OUTCOMES))
      bench.record(`live-${kind}`, driver, all.filter((one) => one[kind]).length);
    await bench.closeClients();
  }
  bench.site.forgetPosts();
}
