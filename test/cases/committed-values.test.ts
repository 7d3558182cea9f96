import { describe, expect, test } from 'vitest';
import { confirmed, failed, ok, refused, useBrowser } from '../support/browser.js';

const bench = useBrowser();
const { site } = bench;

describe('a range input', () => {
  test.each([
    ['the pointer is released', '', 'pointerup'],
    ['a key is released, and is kept out of sight', 'width:1px;height:1px;opacity:0', 'keyup'],
  ])('that commits when %s', async (_, style, event) => {
    const page = await bench.open(`<label>Share <input type="range" step="0.5" value="10" style="${style}"
      on${event}="report('kept', this.value)"></label>`);
    for (const value of ['62.5', '0']) confirmed(await page.fill({ Share: value }));
    expect(site.events('kept')).toEqual(['62.5', '0']);
  });
});

describe('a look-up with no roles', () => {
  const open = (attributes: string, onLeaving: string, delay = 0) => {
    site.route('/ports', (_, response) => void setTimeout(() => response.end('["17 - Cork","Corcubión"]'), delay));
    return bench.open(`<label>Port <input id="field" ${attributes}></label><p></p>
      <div id="menu" style="position:absolute;top:30px;background:#fff"></div><style>#menu p { cursor: pointer; margin: 0 0 6px; width: 200px }</style>
      <script>var key;
      field.oninput = async () => {
        key = undefined;
        const names = field.value ? await (await fetch('/ports')).json() : [];
        menu.innerHTML = names.map((name) => '<p>' + name).join('');
      };
      menu.onmousedown = (event) => (event.preventDefault(), (field.value = key = event.target.textContent), (menu.innerHTML = ''));
      field.onblur = () => { ${onLeaving} }</script>`);
  };
  const DROPS = `if (!key) field.value = ''`;

  test.each([
    ['has a slow server', 'autocomplete="off"', DROPS, 1_800],
    ['shows itself only by dropping its text', '', DROPS, 0],
    ['shows itself only by its list', '', '', 0],
  ])('that %s is picked from', async (_, attributes, onLeaving, delay) => {
    const page = await open(attributes, onLeaving, delay);
    confirmed(await page.fill({ Port: 'Corcubión' }));
    expect(await page.evaluate('key')).toBe('Corcubión');
  });

  test('takes the code that an option begins with', async () => {
    const page = await open('autocomplete="off"', DROPS);
    expect(confirmed(await page.fill({ Port: '17' })).fields).toMatchObject([{ value: '17 - Cork' }]);
  });

  test('never confirms text that matches no option', async () => {
    const keeps = await open('autocomplete="off"', '');
    expect(await keeps.fill({ Port: 'Cor' })).toMatchObject({ effect: 'unverifiable', fields: [{ free_text: true }] });
    const drops = await open('autocomplete="off"', DROPS);
    expect(failed(await drops.fill({ Port: 'Cor' }), 'target_not_found').message).toContain('Corcubión');
  });
});

test("an option's hidden value counts only where no label could be meant", async () => {
  const CASES: [options: Record<string, string>, wanted: string, outcome: string][] = [
    [{ 4: '1 - Board', 9: '4 - Sales' }, '4', 'target_ambiguous'],
    [{ 4: '1 - Board', 9: '2 - Sales' }, '4', 'target_not_found'],
    [{ 7: '1 - Board', 9: '4 - Sales' }, '4', '4 - Sales'],
    [{ 4: 'Board', 9: 'Hall 4' }, '4', 'target_ambiguous'],
    [{ 3: 'March', 4: 'April' }, '4', 'April'],
    [{ 3: '03', 4: '04' }, '4', '04'],
    [{ DE: 'Allemagne', FR: 'Île de France' }, 'DE', 'Allemagne'],
  ];
  const selects = CASES.map(([options], at) => {
    const rows = Object.entries(options).map(([value, label]) => `<option value="${value}">${label}`);
    return `<select aria-label="List ${at}"><option>${rows.join('')}</select>`;
  });
  const page = await bench.open(selects.join(''));
  for (const [at, [, value, outcome]] of CASES.entries()) {
    const result = await page.fill({ [`List ${at}`]: value }, { timeout_ms: 3_000 });
    expect(outcome.startsWith('target_') ? refused(result).code : confirmed(result).fields[0].value).toBe(outcome);
  }
});

describe('a field that changes as it gets the focus', () => {
  test.each([
    [
      'writes its text anew',
      `<input id="shown" value="5.00" onfocus="queueMicrotask(() => (this.value = '5'))" onchange="keep(this)">`,
    ],
    ...['edit.focus()', 'setTimeout(() => edit.focus())'].map((focus) => [
      `gives way to another input by ${focus}`,
      `<input id="shown" value="5,00" onfocus="this.hidden = true; edit.hidden = false; ${focus}"><input id="edit" type="number"
        step="any" value="5" hidden onblur="keep(this); shown.value = this.value.replace('.', ','); this.hidden = true; shown.hidden = false">`,
    ]),
  ])('and %s takes the value at the first try', async (_, inputs) => {
    const page = await bench.open(`<label for="shown">Price</label><span>${inputs}</span>
      <script>const keep = ({ value }) => report('kept', value)</script>`);
    confirmed(await page.fill({ Price: '1234.5' }));
    expect(site.events('kept')).toEqual(['1234.5']);
  });
});

test('an amount that fills from the right gets all its places', async () => {
  const page = await bench.open(`<label>Amount <input id="field" value="0.00"
    oninput="this.value = (this.value.replace(/\\D/g, '') / 100).toFixed(2)"></label>`);
  for (const [value, held] of [
    ['1234.5', '1234.50'],
    ['70', '70.00'],
  ]) {
    confirmed(await page.fill({ Amount: value }));
    expect(await page.evaluate('field.value')).toBe(held);
  }
});

describe('a fill that fails', () => {
  test('puts that field back, and leaves the others', async () => {
    const page = await bench.open(`<label>Note <input id="note"></label>
      <label>Boxes <input id="boxes" value="5" onchange="this.value = Math.min(this.value, 99)"></label>`);
    const result = await page.fill({ Note: 'Fragile', Boxes: '120' });
    expect(result).toMatchObject({
      status: 'failed',
      fields: [{ effect: 'confirmed' }, { value: '99', restored: true }],
    });
    expect(await page.evaluate('[note.value, boxes.value]')).toEqual(['Fragile', '5']);
  });

  test('gives a list of choices its old ones again', async () => {
    const page = await bench.open(`<ul role="listbox" aria-label="Days" aria-multiselectable="true"
      onclick="event.target.ariaSelected = event.target.ariaSelected !== 'true'">
      <li role="option" aria-selected="true">Monday<li role="option" aria-selected="false">Friday</ul>`);
    expect(await page.fill({ Days: ['Friday', 'Sunday'] })).toMatchObject({ fields: [{ restored: true }] });
    expect(
      await page.evaluate(`[...document.querySelectorAll('[aria-selected=true]')].map((day) => day.innerText)`),
    ).toEqual(['Monday']);
  });

  test("keeps an editor's formatting", async () => {
    const page = await bench.open(`<div id="editor" contenteditable aria-label="Note"
      onbeforeinput="event.data?.length > 8 && event.preventDefault()" onpaste="return false">Keep <b>dry</b></div>`);
    expect(await page.fill({ Note: 'Far too long a note' })).toMatchObject({ fields: [{ restored: true }] });
    expect(await page.evaluate('editor.innerHTML')).toBe('Keep <b>dry</b>');
  });
});

test('Enter goes to the last field of a fill, until something else is pressed', async () => {
  const page = await bench.open(`<h1>Order</h1><div onkeydown="report('key', event.target.ariaLabel)">
    <input aria-label="Item"><input aria-label="Quantity"></div>`);
  confirmed(await page.fill({ Quantity: '2', Item: 'Bolts' }));
  ok(await page.call('browser_press', { key: 'Enter' }));
  confirmed(await page.fill({ Item: 'Nuts' }));
  ok(await page.call('browser_click', { ref: page.ref('heading') }));
  ok(await page.call('browser_press', { key: 'Enter' }));
  expect(site.events('key')).toEqual(['Item']);
});

test('the two inputs of a range are committed with Enter', async () => {
  const page =
    await bench.open(`<div style="border:1px solid" onkeydown="event.key === 'Enter' && report('kept', [from.value, until.value])">
    <input id="from" aria-label="From" style="border:0"><input id="until" aria-label="Until" style="border:0"></div>`);
  confirmed(await page.fill({ From: '2027-03-04', Until: '2027-03-09' }));
  expect(site.events('kept').at(-1)).toEqual(['2027-03-04', '2027-03-09']);
});

test('a select that acts as a menu is no failure, and one that only turns a choice down is', async () => {
  const list = (name: string, then: string) =>
    `<select aria-label="${name}" onchange="${then}; this.selectedIndex = 0"><option>Choose<option>Owner</select>`;
  const page = await bench.open(
    list('Add filter', `this.after(document.createElement('input'))`) + list('Role', `this.after('Not allowed')`),
  );
  expect(await page.fill({ 'Add filter': 'Owner' })).toMatchObject({ status: 'ok', effect: 'unverifiable' });
  expect(await page.evaluate(`document.querySelectorAll('input').length`)).toBe(1);
  failed(await page.fill({ Role: 'Owner' }), 'browser_input_incomplete');
});

test("a form's row of two labelled fields is no record, and a pattern may have one letter for its year", async () => {
  const pair = (id: string, more = '') => `<th><label for="${id}">${id}:</label><td><input id="${id}" ${more}>`;
  const page = await bench.open(
    `<table><tr>${pair('Copy')}${pair('Due', 'placeholder="d MMM y"')}<tr>${pair('Site')}${pair('Cost')}</table>`,
  );
  expect(page.entry('textbox', 'Due:').context).toBeUndefined();
  expect(page.entry('textbox', 'Due:').states.date_format).toBe('d MMM y');
  confirmed(await page.fill({ 'Due:': '2027-03-04' }));
  expect(await page.evaluate('Due.value')).toBe('4 Mar 2027');
});

test('an ISO date that the page marks as invalid is typed as its language writes it, or fails', async () => {
  const form = (language: string) => `<html lang="${language}"><label>Lieferung <input id="field"
    onchange="this.ariaInvalid = !/^$|^\\d+\\.\\d+\\.\\d{4}$/.test(this.value)"></label>`;
  const german = await bench.open(form('de'));
  confirmed(await german.fill({ Lieferung: '2027-03-04' }));
  expect(await german.evaluate('field.value')).toBe('04.03.2027');
  const english = await bench.open(form('en'));
  failed(await english.fill({ Lieferung: '2027-03-04' }), 'browser_input_incomplete');
  expect(await english.evaluate('field.value')).toBe('');
});

test('a select of tags with no roles drops its old tag, and its list is closed', async () => {
  const page =
    await bench.open(`<style>b { background: #ddd } li { cursor: pointer; height: 40px }</style><label for="field">Goods</label>
    <div id="box" style="border:1px solid;cursor:pointer;width:300px"><input id="field" style="border:0" oninput="menu.hidden = false"></div>
    <ul id="menu" hidden style="position:absolute;margin:0;width:260px" onclick="add(event.target.textContent)"><li>Paper</li><li>Ink</li></ul>
    <script>function add(text) {
      field.value = '';
      field.insertAdjacentHTML('beforebegin', '<b>' + text + '<i onclick="this.parentNode.remove()"> ⊗</i></b>');
    }
    add('Paper');
    document.onclick = ({ target }) => void (menu.contains(target) || (menu.hidden = true))</script>`);
  confirmed(await page.fill({ Goods: 'Ink' }));
  expect(await page.evaluate('[box.innerText.trim(), menu.hidden]')).toEqual(['Ink ⊗', true]);
});

test('full-width digits go into a field that takes only narrow ones', async () => {
  const page = await bench.open(
    `<input id="field" aria-label="Count" onblur="this.value = parseInt(this.value) || ''">`,
  );
  confirmed(await page.fill({ Count: '３６' }));
  expect(await page.evaluate('field.value')).toBe('36');
});
