// Radio buttons and checkboxes under a label that is tied to nothing, as real forms lay them out.
import { describe, expect, test } from 'vitest';
import { ok, refused, useBrowser } from '../support/browser.js';

const bench = useBrowser();

type Option = (input: string, text: string, id: string) => string;
const wrapped: Option = (input, text) => `<label>${input} ${text}</label>`;
const tied: Option = (input, text, id) => `${input}<label for="${id}">${text}</label>`;
const bare: Option = (input, text) => `${input} ${text} `;

/** Each is given a question, a way to write its options, and the id of its first. */
const LAYOUTS: Record<string, (question: string, options: (option: Option) => string, first: string) => string> = {
  'a label above wrapped options': (q, o) => `<div><label>${q} *</label><div>${o(wrapped)}</div></div>`,
  'a label beside a box for each': (q, o) =>
    `<div class="row"><div class="col"><label>${q}</label></div><div class="col">${o((...all) => `<div class="check">${tied(...all)}</div>`)}</div></div>`,
  'a label for the first, which has its own': (q, o, first) =>
    `<p><label for="${first}">${q}:</label></p><ul>${o((input, text, id) => `<li><label for="${id}">${input} ${text}</label>`)}</ul>`,
  'a label for the first, which has none': (q, o, first) => `<p><label for="${first}">${q}</label> ${o(bare)}</p>`,
  'one label around them all': (q, o) => `<p><label>${q} ${o(bare)}</label></p>`,
  'bare text and line breaks': (q, o) => `${q}:<br>${o((...all) => `${bare(...all)}<br>`)}<br>`,
  'bare text on one line': (q, o) => `${q}: ${o(bare)}<br>`,
  'options with their text first': (q, o) => `<p>${q}: ${o((input, text) => `${text} ${input} `)}</p>`,
  'labels before their buttons': (q, o) =>
    `<div><b>${q}</b><br>${o((input, text, id) => `<label for="${id}">${text}</label>${input}`)}</div>`,
  'paragraphs in a flat form': (q, o) => `<p>${q}</p>${o((...all) => `${tied(...all)}<br>`)}`,
  'a heading and a hint': (q, o) => `<h3>${q}</h3><p>Choose with care.</p><div>${o(wrapped)}</div>`,
  'a label with a hint inside': (q, o) =>
    `<div><label>${q} <small>as agreed</small></label>${o((...all) => `<div>${wrapped(...all)}</div>`)}</div>`,
  'options with descriptions': (q, o) =>
    `<div><span class="title">${q}</span>${o((input, text, id) => `<div>${input}<label for="${id}">${text}<div>About it</div></label><p>More</p></div>`)}</div>`,
  'cells of a table': (q, o) => `<table><tr><td>${q}<td>${o(bare)}</table>`,
  'a row above': (q, o) => `<table><tr><th>${q}${o((...all) => `<tr><td>${tied(...all)}`)}</table>`,
  'a description list': (q, o) => `<dl><dt>${q}<span class="badge">必須</span><dd>${o(wrapped)}</dl>`,
  'hidden inputs in buttons': (q, o) =>
    `<div><div>${q}</div><div role="group">${o((input, text, id) => tied(input.replace('<input', '<input hidden'), text, id))}</div></div>`,
  'labels that are tied to nothing': (q, o) =>
    `<div><label for="none">${q}</label><div>${o((input, text) => `<div>${input}<label>${text}</label></div>`)}</div></div>`,
};

const SENT = `JSON.stringify([...document.querySelectorAll(':checked')].map(({ id }) => id))`;

test.each(Object.entries(LAYOUTS))('%s', async (_, layout) => {
  const group = (
    question: string,
    type: string,
    texts: string[],
    nameOf: (text: string) => string = () => question,
  ) => {
    const input = (text: string) =>
      `<input type="${type}" name="${nameOf(text)}" id="${question}-${text}" value="v${texts.indexOf(text)}" ${text === 'Fax' ? 'checked' : ''}>`;
    const options = (option: Option) => texts.map((text) => option(input(text), text, `${question}-${text}`)).join('');
    return layout(question, options, `${question}-${texts[0]}`);
  };
  const page = await bench.openUnseen(`<form><p><label>Name <input></label></p>
    ${group('Smoker', 'radio', ['No', 'Yes'])}${group('Driver', 'radio', ['No', 'Yes'])}
    ${group('Contact', 'checkbox', ['Post', 'Fax', 'Phone'], (text) => `by${text}`)}
    ${group('Offers', 'checkbox', ['Post', 'Fax'])}
    <p><label><input type="checkbox" id="terms" checked> I agree</label></p></form>`);
  expect((await page.look()).outline).toContain('Driver');
  const fields = [
    { find: 'Smoker', value: 'No' },
    { find: 'Driver', value: 'Yes' },
    { find: 'Contact', values: ['Post', 'Phone'] },
  ];
  ok(await page.call('browser_fill', { fields, timeout_ms: 5_000 }));
  ok(await page.call('browser_click', { find: { name: 'Yes', within: 'Smoker', wait_ms: 1 } }));
  const chosen = ['Smoker-Yes', 'Driver-Yes', 'Contact-Post', 'Contact-Phone', 'Offers-Fax', 'terms'];
  expect(JSON.parse(await page.evaluate(SENT))).toEqual(chosen);
  const { found } = ok(await page.call('get_browser_state', { locate: [{ name: 'Contact', purpose: 'read' }] }));
  expect(found[0].value).toMatch(/^Post.*, Phone/);
});

describe('a group', () => {
  const fill = async (html: string, fields: object[]) => {
    const page = await bench.openUnseen(`<form>${html}</form>`);
    ok(await page.call('browser_fill', { fields, timeout_ms: 5_000 }));
    return JSON.parse(await page.evaluate(SENT));
  };
  const box = (id: string, checked = '') =>
    `<label><input type="checkbox" name="${id}" id="${id}" ${checked}> ${id}</label>`;

  test('may be a row of a matrix', async () => {
    const row = (name: string) =>
      `<tr><td>${name}${[1, 2].map((at) => `<td><input type="radio" name="${name}" id="${name}${at}">`).join('')}`;
    const fields = [
      { find: 'Speed', value: 'Good' },
      { find: 'Price', value: 'Poor' },
    ];
    expect(await fill(`<table><tr><th><th>Poor<th>Good${row('Speed')}${row('Price')}</table>`, fields)).toEqual([
      'Speed2',
      'Price1',
    ]);
  });

  test('goes on in a second column, and not into the box below', async () => {
    const html = `<div style="display: flex"><label>Days</label><div>${box('Mon', 'checked')}${box('Tue')}</div><div>${box('Wed')}${box('Thu')}</div></div>
      <label>Meals</label><div>${box('Lunch', 'checked')}${box('Tea')}</div><div>${box('Subscribe', 'checked')}</div>`;
    const fields = [
      { find: 'Days', values: ['Thu'] },
      { find: 'Meals', values: ['Tea'] },
    ];
    expect(await fill(html, fields)).toEqual(['Thu', 'Tea', 'Subscribe']);
  });

  test('of one is its checkbox, wherever its label is', async () => {
    const html = `<table><tr><td>Active<td><input type="checkbox" id="a"><td>Town<td><input></table>
      Locked <input type="checkbox" id="b"><br>Note <input><br>
      <div><label>Newsletter</label><div><label><input type="checkbox" id="c"> Yes, please</label></div></div>`;
    const fields = ['Active', 'Locked', 'Newsletter'].map((find) => ({ find, value: 'true' }));
    expect(await fill(html, fields)).toEqual(['a', 'b', 'c']);
  });

  test.each([
    ['list', '<ul><li>INV-7<li><input type="checkbox"> INV-8</ul>'],
    [
      'card',
      '<div><h3>INV-7</h3><p>Paid</p></div><div><input type="checkbox" aria-label="Select"><h3>INV-8</h3></div>',
    ],
  ])('does not go by the record above it in a %s', async (_, html) => {
    const page = await bench.openUnseen(html);
    for (const wanted of [{ name: 'INV-7' }, { role: 'checkbox', within: 'INV-7' }]) {
      const fields = [{ find: { ...wanted, wait_ms: 1 }, value: 'true' }];
      refused(await page.call('browser_fill', { fields }), 'target_not_found');
    }
  });

  test("does not go by another field's label", async () => {
    const page = await bench.openUnseen(`<form><label for="town">Town</label><input id="town" disabled hidden><input>
      <div>${box('Lunch')}${box('Tea')}</div></form>`);
    const find = { name: 'Town', role: 'group', wait_ms: 1 };
    refused(await page.call('browser_fill', { fields: [{ find, values: ['Tea'] }] }), 'target_not_found');
  });
});
