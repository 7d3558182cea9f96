import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { CallError, Sidehand, type Tab } from '../../src/index.js';
import { useBrowser } from '../support/browser.js';
import { recordsOf, serveList } from '../support/lists.js';
import { pdfText } from '../support/pdf.js';

const bench = useBrowser({ prepare: false });
const { site } = bench;
let sidehand: Sidehand;
let tab: Tab;

beforeAll(async () => {
  sidehand = new Sidehand({ cwd: bench.folder, headless: true });
  tab = await sidehand.open('about:blank');
});
afterAll(() => sidehand.close());

const show = (html: string) => tab.goto(site.page(html));
const AT_ONCE = { appearMs: 0 };

test('a name is one match, or an error with the candidates', async () => {
  const row = (name: string) => `<tr><td>${name}<td><button onclick="report('edit', '${name}')">Edit</button>`;
  await show(`<h1>Save</h1><button onclick="report('save')">Save</button><button>Save as</button>
    <table>${row('Ann')}${row('Ann Lee')}</table>`);
  await expect(tab.click('Edit')).rejects.toMatchObject({
    code: 'target_ambiguous',
    message: expect.stringMatching(/within "Ann".*within "Ann Lee"/),
  });
  await expect(tab.click('Sav', AT_ONCE)).rejects.toThrow(/Nothing matches "Sav".*button "Save as"/);
  await tab.click('save');
  await tab.click({ role: 'button', name: 'Edit', within: 'Ann' });
  expect([site.events('save').length, site.events('edit')]).toEqual([1, ['Ann']]);
});

test('a name outlives its element, and an element that was found does not', async () => {
  const page = `<button onclick="report('hit'); this.after('Done')">Again</button>`;
  await show(page);
  const button = await tab.find('Again');
  await button.click();
  await show(page);
  const error = await button.click().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(CallError);
  expect(error.result).toMatchObject({ status: 'refused', error: { code: 'browser_ref_stale' } });
  await tab.click('Again');
  expect(site.events('hit')).toHaveLength(2);
});

test('a paged list is read and saved, and so is the page', async () => {
  const url = serveList(site, 'next', recordsOf(5), { size: 2 });
  await tab.goto(url);
  expect((await tab.records('Phone')).rows).toEqual(recordsOf(2));
  const list = await tab.records('Phone', { next: 'Next ›' });
  expect(list).toEqual({ columns: ['Code', 'Name', 'Phone'], rows: recordsOf(5), complete: true });
  expect(await tab.saveRecords('people.xlsx', 'Phone', { pages: 'all' })).toMatchObject({ row_count: 5 });
  expect(pdfText((await tab.save('pdf', { folder: bench.folder })).path)).toContain('R-5');
});

describe('read', () => {
  test.each([
    '<dl><dt>Date<dd>Today<dt>Reference<dd>R-7</dl><table><tr><th>Reference<th>Sum<tr><td>R-1<td>5</table>',
    '<table><tr><th>Reference<td>R-7<tr><th>Date<td>Today</table>',
    '<table><tr><td>Reference:<td><p>R-7</p><td>Date:<td>Today</table>',
    '<table><tr><th>Reference<th>Date<tr><td>R-7<td>Today</table>',
    '<nav><a href="/">Reference</a></nav><p>Saved. Reference: <b>R-7</b></p>',
    '<p>Saved. Your reference is <b>R-7</b>.</p>',
    '<div><div>Reference</div><div>R-7</div></div>',
    '<p><label>Reference</label> <span>R-7</span></p><p>Reference manual</p>',
    '<label>Reference <input readonly value="R-7"></label>',
    '<label>Reference <output>R-7</output></label>',
    '<p aria-label="Reference">R-7</p>',
    '<p><span aria-label="Reference">R-7</span></p>',
    '<p><span id="l">Reference</span>: <span aria-labelledby="l">R-7</span></p>',
  ])('finds the value in %s', async (html) => {
    await show(html);
    expect(await tab.read('Reference', AT_ONCE)).toBe('R-7');
  });

  test.each([
    ['<dl><dt>Reference<dd><dt>Date<dd>Today</dl>', /is empty/],
    ['<p>Reference: <b></b></p><p>Date: Today</p>', /is empty/],
    ['<p>Reference: <b></b></p><p><a href="/">Back</a></p>', /is empty/],
    ['<p>Reference: R-1</p><p>Reference: R-2</p>', /2 values.*"R-1", "R-2"/],
    ['<p>Reference number: 7</p>', /Nothing matches/],
  ])('guesses at nothing in %s', async (html, message) => {
    await show(html);
    await expect(tab.read('Reference', AT_ONCE)).rejects.toThrow(message);
  });

  test('takes a cell by its column and its row', async () => {
    await show('<table><tr><th>Name<th>Sum<tr><td>Ann<td>1<tr><td>Ann Lee<td>2</table>');
    expect(await tab.read({ name: 'Sum', within: 'Ann Lee' })).toBe('2');
  });

  test('takes a cell under a header that sorts its column', async () => {
    await show('<table><tr><th><a href="?o=1">Name</a><th><button>Sum</button><tr><td>Ann<td>1<tr><td>Bo<td>2</table>');
    expect(await tab.read({ name: 'Sum', within: 'Bo' }, AT_ONCE)).toBe('2');
  });

  test('gives several values in one call, whether fields or text show them', async () => {
    await show(`<html lang="de"><p><label>Betrag <input type="number" value="1.234"></label>
      <p><label><input type="checkbox" checked> Aktiv</label>
      <p><label>Land <select><option value="">Bitte wählen<option>Peru</select></label>
      <p><label>Farben <select multiple><option selected>Rot<option>Grün<option selected>Blau</select></label>
      <p><label>Kennwort <input type="password" value="geheim"></label>
      <fieldset><legend>Versand</legend><label><input type="radio" name="v">Luft</label><label><input type="radio" name="v" checked>See</label></fieldset>
      <div><div>Status:</div><div></div></div><div><div>Kunde:</div><div><a href="/k">Weiß KG</a></div></div>
      <dl><dt>Notiz<dd>Eins<br>Zwei<dt>Bezahlt<dd><img alt="Ja" width="9" height="9"></dl>
      <dl><dt>Frei<dd><i class="fa fa-times"></i></dl><p>Neu: <i class="fa fa-check"></i><p><b>Alt</b> <i class="fa fa-times"></i></p>
      <a href="#mehr">Mehr</a><div id="mehr" hidden><label>Zone <input value="B"></label></div><div hidden><label>Fax <input value="1"></label></div>
      <p>Versandart: <label><input type="radio" name="a">Post</label> <label><input type="radio" name="a" checked>Bote</label>
      <p>Nummer: 1</p><p>Nummer: 2</p><iframe srcdoc="<table><tr><th>Ort<td>Bonn</table>"></iframe>`);
    const expected = {
      Betrag: { value: '1.234', input_type: 'number' },
      Aktiv: { value: 'true' },
      Land: { value: '' },
      Farben: { values: ['Rot', 'Blau'] },
      Kennwort: { value: '••••••' },
      Versand: { value: 'See' },
      Status: { value: '' },
      Kunde: { value: 'Weiß KG' },
      Notiz: { value: 'Eins\nZwei' },
      Bezahlt: { value: 'Ja' },
      Frei: { value: '✗' },
      Neu: { value: '✓' },
      Alt: { value: '✗' },
      Zone: { value: 'B' },
      Versandart: { value: 'Bote' },
      Ort: { value: 'Bonn' },
      Nummer: { candidates: ['1', '2'] },
      Fax: {},
    };
    const read = await tab.tools.call('browser_read', { fields: Object.keys(expected) });
    expect(Object.fromEntries(read.fields!.map((field) => [field.name, field]))).toMatchObject(expected);
    expect(read).toMatchObject({
      complete: false,
      missing: '2 values go by "Nummer": "1", "2". Nothing goes by "Fax".',
    });
  });
});

test('a form that posts itself back after a choice is filled to its end, with the text that it lost', async () => {
  const form = (firm: string) => `<form action="/postback"><label>Name <input name="name"></label>
    <label>Kind <select name="kind" onchange="setTimeout(() => form.submit())"><option>Person<option ${firm}>Firm</select></label>
    <label>Note <input name="note"></label><button formaction="/saved" formmethod="post">Save</button></form>`;
  site.page(form('selected'), '/postback');
  await show(form(''));
  await tab.fill({ Name: 'Acme', Kind: 'Firm', Note: 'New' });
  await tab.click('Save');
  expect(site.posts.at(-1).fields).toEqual({ name: 'Acme', kind: 'Firm', note: 'New' });
});

test('earlier fields are restored when a revealed field reloads the form', async () => {
  const url = site.route(
    '/reveal',
    ({ query }) => `<form><label>Name <input name="name"></label>
      <label><input type="checkbox" onchange="more.hidden = false" ${query.kind ? 'checked' : ''}> Company</label>
      <label id="more" ${query.kind ? '' : 'hidden'}>Kind <select name="kind" onchange="form.submit()">
        <option>None<option ${query.kind ? 'selected' : ''}>Ltd</select></label>
      <button formaction="/saved" formmethod="post">Save</button></form>`,
  );
  await tab.goto(url);
  await tab.fill({ Name: 'Acme', Company: true, Kind: 'Ltd' });
  await tab.click('Save');
  expect(site.posts.at(-1).fields).toEqual({ name: 'Acme', kind: 'Ltd' });
});

test('a lookup in a blocked page ends at the deadline that was given', async () => {
  let release;
  site.route('/block', (_, response) => void (release = () => response.end()));
  const url = site.page('<p>Busy');
  await tab.goto(url);
  const blocked = site.probe.evaluate(
    url,
    `{ const call = new XMLHttpRequest(); call.open('GET', '/block', false); call.send() }`,
  );
  await site.request('/block');
  await expect(tab.find('Never', { timeoutMs: 600 })).rejects.toThrow(/Timed out after [56]\d\d ms/);
  release();
  await blocked;
});
