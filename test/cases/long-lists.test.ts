import { expect, test } from 'vitest';
import { entries, useBrowser } from '../support/browser.js';

const bench = useBrowser();

const filler = (count) => '<div><p>Parcel <b>sent</b></p><a href="#">Track</a></div>'.repeat(count);

// Each gets its name or value in a way that the record's own text does not show.
const RECORDS = [
  ['alder', 'button', '<button>Al<b>der</b></button>'],
  ['birch&co', 'button', '<button aria-label="Birch&amp;Co">x</button>'],
  ['cedar', 'button', '<button aria-labelledby="far">x</button>'],
  ['damson', 'textbox', '<input id="tied">'],
  ['elder', 'textbox', '<input id="set" aria-label="Tree">'],
  ['fig', 'button', '<button class="drawn"></button>'],
  ['ginkgo', 'button', '<span id="open"></span>'],
  ['hazel', 'button', '<span id="closed" style="display: block"></span>'],
  ['ilex', 'button', '<iframe srcdoc="<button>Ile&amp;#120;</button>"></iframe>'],
  ['juniper', 'textbox', 'Juniper</div><div><input>'],
  ['kauri remove', 'button', '<article><span>Kauri</span><button>Remove</button></article>'],
];

test('a query of a long list finds a record by every source of a name', async () => {
  const page = await bench.open(`<style>.drawn::before { content: "Fig" }</style>
    <span id="far">Cedar</span><label for="tied">Damson</label>
    <main>${filler(700)}${RECORDS.map(([, , html]) => `<div>${html}</div>${filler(60)}`).join('')}</main>
    <script>
      document.getElementById('set').value = 'Eld' + 'er';
      for (const [mode, name] of [['open', 'Ginkgo'], ['closed', 'Hazel']])
        document.getElementById(mode).attachShadow({ mode }).innerHTML = '<button>' + name + '</button>';
    </script>`);
  for (const [query, role] of RECORDS) expect(entries(await page.query(query), role), query).toHaveLength(1);
  expect(entries(await page.query('larch'))).toEqual([]);
});

test('a query finds records that have no text by the title above their list', async () => {
  const page = await bench.open(`<main>${filler(1300)}</main>
    <section><h2>Seats</h2>${'<div><button>Pick</button></div>'.repeat(55)}</section>`);
  expect(entries(await page.look({ query: 'seats pick', max_nodes: 500 }), 'button')).toHaveLength(55);
});
