import { describe, expect, test } from 'vitest';
import { sameName, withoutMarks } from '../../src/contract/names.js';
import { confirmed, entry, ok, refused, useBrowser } from '../support/browser.js';

const bench = useBrowser();
const { site } = bench;
const AT_ONCE = { wait_ms: 1 };

test.each([
  ['姓\u3000\u3000名：', '姓名', true],
  ['成 명', '成명', true],
  ['저 장', '저장', true],
  ['用户 ID', '用户ID', true],
  ['【必須】住所', '住所', true],
  ['※電話番号（任意）', '電話番号', true],
  ['Nom (obligatoire) :', 'nom', true],
  ['Soyadı (İsteğe bağlı)', 'Soyadı', true],
  ['Town (*)', 'Town', true],
  ['Amount (EUR)', 'Amount', false],
  ['Approval required', 'Approval', false],
  ['100 1', '1001', false],
  ['(optional)', '', false],
])('%s is called %s: %s', (shown, wanted, isSame) => expect(sameName(shown, wanted)).toBe(isSame));

test('a label without its marks keeps its spelling', () =>
  expect(withoutMarks('* E-Mail (Pflichtfeld):')).toBe('E-Mail'));

describe('in a page', () => {
  const namesIn = async (html: string) => (await bench.open(html)).state.refs.map(({ name }) => name);

  test('icons and badges are no part of a name, unless they are all of it', async () => {
    const picture = `src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>" width="16" height="16"`;
    expect(
      await namesIn(`<style>.glyph { font-family: 'Material Symbols Outlined' } .alt::before { content: '★' / 'favourite' }
        .lig::before { content: 'home'; font-family: 'Material Icons' } .must::after { content: '必須' }</style>
        <button><span class="glyph">send</span> Submit</button><button><i class="glyph">delete</i></button>
        <button class="alt">Keep</button><button class="alt"></button><button class="lig">Start</button>
        <a href="#"><img alt="PDF" ${picture}> Report</a><a href="#"><img alt="Home" ${picture}></a>
        <div style="cursor: pointer"><span class="glyph">add</span> New</div>
        <label>Firma <span class="badge">Pflichtfeld</span> <input></label><label class="must">氏名 <input></label>
        <label><input type="checkbox"> Approval <b>required</b></label>`),
    ).toEqual([
      'Submit',
      'delete',
      'Keep',
      'favourite',
      'Start',
      'Report',
      'Home',
      'New',
      'Firma',
      '氏名',
      'Approval required',
    ]);
  });

  test('a name with its icon, or without its symbol, still finds a button', async () => {
    const button = (html: string) => `<button onclick="report('hit', this.textContent)">${html}</button>`;
    const page = await bench.openUnseen(
      button('<span style="font-family: Material Icons">send</span> Submit') +
        button('+ Add') +
        button('Next ›') +
        button('+1') +
        button('保 存'),
    );
    for (const find of ['send Submit', 'Add', 'Next', '保存']) ok(await page.call('browser_click', { find }));
    refused(await page.call('browser_click', { find: { name: '1', ...AT_ONCE } }), 'target_not_found');
    expect(site.events('hit')).toEqual(['send Submit', '+ Add', 'Next ›', '保 存']);
    expect((await page.query('保存')).outline).toContain('保 存');
  });

  test('a required mark in a language with no words is known by where it stands', async () => {
    const page = await bench.openUnseen(`<form><label>Nimi (pakollinen) <input required id="a"></label>
      <label>Osoite (pakollinen) <input required></label><label>Summa (EUR) <input></label></form>`);
    confirmed(await page.call('browser_fill', { fields: [{ find: 'Nimi', value: 'Aino' }] }));
    expect(await page.evaluate('a.value')).toBe('Aino');
    refused(
      await page.call('browser_fill', { fields: [{ find: { name: 'Summa', ...AT_ONCE }, value: '1' }] }),
      'target_not_found',
    );
  });

  test('a button shows what it displays beside its label, and tells when that changes', async () => {
    const page = await bench.open(`<button aria-label="Pick a unit" onclick="this.textContent = 'Days'">Weeks</button>
      <button aria-label="Close dialog">Close</button><button aria-label="Remove">×</button>`);
    expect(page.state.refs.map(({ value }) => value)).toEqual(['Weeks', null, null]);
    expect((await page.query('weeks')).outline).toContain('Pick a unit');
    expect(confirmed(await page.click('Pick a unit')).changes.outline).toContain('value="Days"');
  });

  test('editors and widgets go by the label beside or above them', async () => {
    const toolbar =
      '<div><button aria-pressed="false">B</button><button>I</button><button>U</button><select><option>Normal</select></div>';
    const frame = site.page('<body contenteditable oninput="report(`framed`, this.textContent)">');
    const page =
      await bench.openUnseen(`<form><div><label>Summary</label><div>${toolbar}<div><div contenteditable id="a"></div></div></div></div>
      <div><p>Details</p><small>In your own words</small><div>${toolbar}<div contenteditable aria-label="Rich Text Editor" id="b"></div></div></div>
      <div><label>Notes</label><div>${toolbar}<iframe src="${frame}"></iframe></div></div>
      <div><label>Count</label><div><button type="button">-</button><input placeholder="Enter" id="c"><button type="button">+</button></div></div>
      <div><label>Total</label> <span>12</span> <input placeholder="Coupon"></div>
      <div><label>Owner</label><div><div><div>Select…</div><div><input role="combobox"></div></div></div></div></form>`);
    const fields = ['Summary', 'Details', 'Notes', 'Count'].map((find, at) => ({ find, value: `${at}` }));
    ok(await page.call('browser_fill', { fields }));
    expect(await page.evaluate('a.textContent + b.textContent + c.value')).toBe('013');
    expect(site.events('framed').at(-1)).toBe('2');
    const { found } = ok(await page.call('get_browser_state', { locate: [{ name: 'Owner', purpose: 'fill' }] }));
    expect(found[0].role).toBe('combobox');
    const coupon = { find: { name: 'Total', ...AT_ONCE }, value: '1' };
    refused(await page.call('browser_fill', { fields: [coupon] }), 'target_not_found');
    const read = { locate: [{ name: 'Total', purpose: 'read', ...AT_ONCE }] };
    refused(await page.call('get_browser_state', read), 'target_not_found');
  });

  test('a label with its own value beside it is not the label of the next field', async () => {
    const page =
      await bench.openUnseen(`<dl><dt>Owner<dd>Ann<dt>State<dd>Paid</dl><textarea placeholder="Comment"></textarea>
      <p>Plan: Gold <input type="checkbox"> Renew</p><div><label>Sum</label><div>12 <select aria-label="Unit"><option>EUR</select></div></div>`);
    for (const name of ['Owner', 'State', 'Plan', 'Sum'])
      refused(
        await page.call('get_browser_state', { locate: [{ name, purpose: 'read', ...AT_ONCE }] }),
        'target_not_found',
      );
  });

  test.each([
    ['one card', 1],
    ['cards that are built alike', 2],
  ])('a field is within its nearest heading in %s', async (_, count) => {
    const card = (at: number) => `<div class="card"><h3>Billing ${at}</h3><p>Firm</p><input aria-label="Firm">
      <h3>Shipping ${at}</h3><input aria-label="City" id="city${at}"><button>Check</button></div>`;
    const page = await bench.openUnseen(`${[1, 2].slice(0, count).map(card).join('')}
      <h2>Sender</h2><input aria-label="Town" id="town"><h3>Returns</h3><input aria-label="Town">`);
    const fill = (name: string, within: string) =>
      page.call('browser_fill', { fields: [{ find: { name, within, ...AT_ONCE }, value: 'Ulm' }] });
    refused(await fill('City', 'Billing 1'), 'target_not_found');
    expect(confirmed(await fill('City', 'Shipping 1')).found[0].context).toBe('Shipping 1');
    confirmed(await fill('Town', 'Sender'));
    expect(await page.evaluate('city1.value + town.value')).toBe('UlmUlm');
  });

  test('what a rich editor holds has refs when it is asked for, and comes after the page', async () => {
    const page = await bench.open(`<div contenteditable aria-label="Text"><p>See <a href="#">Save</a></p>
      <table contenteditable="false"><tr><td>Bern<td ondblclick="report('hit', 'cell')">410</table></div>
      <button onclick="report('hit', 'button')">Save</button>`);
    expect(page.state.outline).not.toContain('cell');
    const inside = ok(await page.call('get_browser_state', { scope_ref: page.control('Text') }));
    ok(await page.call('browser_pointer', { action: 'double_click', ref: entry(inside, 'cell', '410').ref }));
    ok(await page.call('browser_pointer', { action: 'double_click', find: '410' }));
    ok(await page.call('browser_click', { find: 'Save' }));
    expect(site.events('hit')).toEqual(['cell', 'cell', 'button']);
  });

  test("a widget's hidden copy of its value does not make it another record", async () => {
    const end = (
      name: string,
    ) => `<div class="end"><span>${name}</span><input aria-label="${name}" oninput="this.nextElementSibling.firstChild.value = 'x' + this.value">
      <div aria-hidden="true" style="height: 0; overflow: hidden"><input tabindex="-1" value="none"></div></div>`;
    const page = await bench.openUnseen(end('From') + end('Until'));
    confirmed(await page.call('browser_type', { find: 'From', text: 'abc', mode: 'keystrokes' }));
  });
});
