import { describe, expect, test } from 'vitest';
import { confirmed, failed, refused, useBrowser } from '../support/browser.js';

const bench = useBrowser();

/** By name, on a page whose `state` is what its application has taken. */
async function open(html: string) {
  const page = await bench.openUnseen(`<script>var state</script>${html}`);
  const fill = (find: string | object, value: string | string[]) =>
    page.call('browser_fill', { fields: [{ find, ...(Array.isArray(value) ? { values: value } : { value }) }] });
  return { page, fill, state: () => page.evaluate('state ?? null') };
}

const PILL =
  'position:relative;display:inline-block;width:44px;height:22px;border-radius:11px;background:#999;cursor:pointer';
const KNOB = 'position:absolute;top:2px;left:2px;width:18px;height:18px;border-radius:50%;background:#fff';

describe('controls with no role', () => {
  test.each([
    ['an element', `.pill i { ${KNOB}; transition: left .15s } .on i { left: 24px }`, '<i></i>'],
    ['a ::after', `.pill::after { content: ''; ${KNOB} } .on::after { transform: translateX(22px) }`, ''],
  ])('a switch whose knob is %s is read by where that is', async (_, style, knob) => {
    const { fill, state } = await open(`<style>.pill { ${PILL} } ${style}</style><p><span>Express</span>
      <span class="pill" onclick="state = this.classList.toggle('on')">${knob}</span>`);
    for (const wanted of [true, true, false]) {
      confirmed(await fill('Express', String(wanted)));
      expect(await state()).toBe(wanted);
    }
  });

  test('a switch that does not move is no success, and a chip is no switch', async () => {
    const { page, fill } = await open(`<p><span>Express</span> <span style="${PILL}"><i style="${KNOB}"></i></span>
      <p><span style="${PILL};width:70px"><i style="${KNOB};position:static;display:inline-block"></i>Ada</span>`);
    failed(await fill('Express', 'true'), 'browser_input_incomplete');
    expect((await page.look()).outline.match(/switch/g)).toHaveLength(1);
  });

  test('rings are radio buttons', async () => {
    const { fill, state } = await open(`<style>.item { cursor: pointer } .on b { background: #06c }
      b { display: inline-block; width: 14px; height: 14px; border: 1px solid #888; border-radius: 50% }</style>
      <label>Carrier</label><div id="box"></div><script>
      box.innerHTML = ['Post', 'Rail', 'Ship'].map((name) => '<div class=item><b></b> ' + name + '</div>').join('');
      for (const item of box.children) item.onclick = () => {
        for (const one of box.children) one.classList.toggle('on', one === item);
        state = item.textContent.trim();
      }</script>`);
    confirmed(await fill('Carrier', 'Rail'));
    expect(await state()).toBe('Rail');
  });

  test('a hidden input is set through the face that is drawn after it', async () => {
    const face = (text: string) =>
      `<div style="cursor:pointer" onclick="this.previousElementSibling.checked ^= 1">${text}</div>`;
    const { page, fill } = await open(`<input id="wrap" type="checkbox" hidden>${face('Gift wrap')}`);
    confirmed(await fill('Gift wrap', 'true'));
    expect(await page.evaluate('wrap.checked')).toBe(true);
  });

  test('a transparent radio button is pressed by its label', async () => {
    const radio = (name: string) => `<label onclick="state = '${name}'"><input type="radio" style="opacity:0"
      onclick="event.stopPropagation()"> ${name} delivery</label>`;
    const { fill, state } = await open(`<div>${radio('Morning')}${radio('Evening')}</div>`);
    confirmed(await fill('Evening delivery', 'true'));
    expect(await state()).toBe('Evening');
  });

  test.each([
    ['takes the focus', 'tabindex="0"', ''],
    ['shows an arrow', '', '<i style="float:right">▾</i>'],
  ])('a box that %s is a select, whose open list is not taken for its value', async (_, attributes, arrow) => {
    const { fill, state } = await open(`<label>Unit</label>
      <div ${attributes} style="position:relative;width:200px;border:1px solid;cursor:pointer" onclick="menu.hidden ^= 1">
        <span id="shown">Choose</span>${arrow}<div id="menu" hidden style="position:absolute;top:100%;cursor:auto"
          onclick="state = shown.textContent = event.target.textContent"><p>Box</p><p>Pallet</p></div></div>
      <style>p { cursor: pointer }</style>`);
    confirmed(await fill('Unit', 'Pallet'));
    expect(await state()).toBe('Pallet');
  });
});

describe('a spin button with no text to type in', () => {
  test.each([
    ['a number between signs', '<span id="count">2</span>', 'textContent'],
    ['a read-only input', '<input id="count" aria-label="Guests" readonly value="2" size="2">', 'value'],
  ])('%s is clicked to its value, and put back if it stops short', async (_, field, text) => {
    const { fill, state } =
      await open(`<div><label>Guests</label><div><button onclick="add(-1)">−</button>${field}<button
      onclick="add(1)">+</button></div></div>
      <script>const add = (step) => (count.${text} = state = Math.min(5, Number(count.${text}) + step))</script>`);
    confirmed(await fill('Guests', '4'));
    expect(await state()).toBe(4);
    expect(await fill('Guests', '9')).toMatchObject({ status: 'failed', fields: [{ value: '5', restored: true }] });
    expect(await state()).toBe(4);
  });
});

test('a transfer list ends with just the items asked for, and its "move all" is left alone', async () => {
  const { fill, state } = await open(`<label>Depots</label><div style="display:flex">
    <ul id="offered"></ul><div><button onclick="state = 'all moved'">»</button><br><button onclick="move(offered, taken)">›</button><br>
    <button onclick="move(taken, offered)">‹</button></div><ul id="taken"></ul></div>
    <style>ul { width: 120px; height: 120px; margin: 0 }</style><script>
    const items = (...names) => names.map((name) => '<li><label><input type=checkbox>' + name + '</label>').join('');
    [offered.innerHTML, taken.innerHTML] = [items('Bergen', 'Cork', 'Dover'), items('Ancona')];
    function move(from, to) {
      for (const box of from.querySelectorAll(':checked')) box.checked = !!to.append(box.closest('li'));
      if (state !== 'all moved') state = [...taken.children].map((item) => item.textContent);
    }</script>`);
  refused(await fill('Depots', ['Oslo']), 'target_not_found');
  confirmed(await fill('Depots', ['Cork', 'Dover']));
  expect(await state()).toEqual(['Cork', 'Dover']);
});

describe('a sheet of wheels', () => {
  const sheet = (columns: string, separator: string) =>
    open(`<div style="cursor:pointer" onclick="sheet.hidden = false"><label>Due <input id="field" readonly></label></div>
      <div id="sheet" hidden style="position:fixed;bottom:0;width:100%;background:#eee"><span style="cursor:pointer" id="take">确 认</span></div>
      <style>.slot { display: inline-block; width: 90px; height: 90px; overflow: hidden } li { height: 30px; cursor: pointer }</style>
      <script>const from = (first, count) => Array.from({ length: count }, (_, at) => String(first + at).padStart(2, '0'));
      const chosen = ${columns}.map((rows, column) => {
        const slot = sheet.appendChild(Object.assign(document.createElement('div'), { className: 'slot' }));
        const list = slot.appendChild(document.createElement('ul'));
        const turn = (at) => ((list.style.transform = 'translateY(' + (14 - at * 30) + 'px)'), rows[at]);
        list.innerHTML = rows.map((row) => '<li>' + row).join('');
        list.onclick = ({ target }) => (chosen[column] = turn([...list.children].indexOf(target)));
        return turn(rows.length - 2);
      });
      take.onclick = () => ((state = field.value = chosen.join('${separator}')), (sheet.hidden = true))</script>`);

  test.each([
    [`[from(1, 20).map((week) => 'Week ' + week)]`, '', 'Week 03'],
    ['[from(2020, 12), from(1, 12), from(1, 31)]', '-', '2027-03-04'],
  ])('%s is turned and confirmed', async (columns, separator, value) => {
    const { fill, state } = await sheet(columns, separator);
    confirmed(await fill('Due', value));
    expect(await state()).toBe(value);
  });
});

describe('a cell', () => {
  const EDITOR = `<script>function edit(cell, more = '') {
    const box = document.body.appendChild(document.createElement('div'));
    box.style.cssText = 'position:fixed;right:0;bottom:0';
    box.innerHTML = '<textarea></textarea>' + more + '<button>Apply</button>';
    box.firstChild.focus();
    box.lastChild.onclick = () => ((state = cell.textContent = box.firstChild.value), box.remove());
  }</script>`;
  const cell = { role: 'gridcell', name: 'Bolts' };

  test.each([
    [
      'opens its editor elsewhere',
      '<table role="grid"><tr><td>7<td role="gridcell" ondblclick="edit(this)">Bolts</table>',
    ],
    [
      'is painted on a canvas',
      `<canvas><table role="grid"><tr><td role="gridcell">7<td role="gridcell" tabindex="-1"
        onkeyup="event.key === 'Enter' && edit(this)">Bolts</table></canvas>`,
    ],
  ])('that %s is edited', async (_, grid) => {
    const { fill, state } = await open(grid + EDITOR);
    confirmed(await fill(cell, 'Nuts'));
    expect(await state()).toBe('Nuts');
  });

  test("that opens its whole record's form gets nothing typed there", async () => {
    const { page, fill } = await open(
      `<table role="grid"><tr><td role="gridcell" ondblclick="edit(this, '<input>')">Bolts</table>${EDITOR}`,
    );
    failed(await fill(cell, 'Nuts'), 'browser_input_incomplete');
    expect(await page.evaluate(`document.querySelector('textarea').value`)).toBe('');
  });
});
