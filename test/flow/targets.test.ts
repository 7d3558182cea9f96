import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { flowOf, flowRunner } from './support.js';

const bench = useBrowser();
const { site } = bench;
const run = flowRunner(bench);

test("a flow's targets and predicates take a row's values by column", async () => {
  const row = (code: string, replaces: string, state: string) =>
    `<tr><td>${code}<td>${replaces}<td>${state}<td><a href="#" onclick="report('opened', '${code}'); out.textContent = 'Opened ${code} now'">Title of ${code}</a>`;
  const url =
    site.page(`<p id="out"></p><p><label>Delivery</label> <input type="radio" name="d"> Post <input type="radio" name="d" checked> Van
    <table><tr><th>Code<th>Replaces<th>State<th>Title${row('A*', 'B', 'Open')}${row('B', 'A*', 'Paid')}</table>`);
  const steps = `
  - click: { column: Title, within: { Code: '{{code}}' } }
  - expect: { any: [{ text: Nowhere }, { text_is: 'Opened {{code}} *' }] }
  - expect: { text_is: 'Title of {{code}}', within: { Replaces: '{{code}}' }, absent: true }
  - read: { from: { name: State, within: { Code: '{{code}}' } }, as: state }
  - read: { from: Delivery, as: delivery }
  - if: { any: [{ equals: ['{{state}}', Paid] }, { text: Nowhere }] }
    then: [{ click: { name_contains: Title of, nth: first } }]`;
  const { rows } = await run(flowOf(steps, url), 'code\nA*\nB\n');
  expect(rows.map(({ status, state, delivery }) => [status, state, delivery])).toEqual([
    ['done', 'Open', 'Van'],
    ['done', 'Paid', 'Van'],
  ]);
  expect(site.events('opened')).toEqual(['A*', 'B', 'A*']);
});
