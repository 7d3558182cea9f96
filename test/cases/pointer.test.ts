import { expect, test } from 'vitest';
import { confirmed, entry, ok, refused, useBrowser } from '../support/browser.js';

const bench = useBrowser();
const { site } = bench;

test('a hover opens a CSS menu, whose item can be clicked from `changes`', async () => {
  const page = await bench.open(`<style>nav ul { display: none; margin: 0 } nav:hover ul { display: block }</style>
    <nav style="margin: 50px"><button>Account</button><ul><li><a href="/profile">Profile</a></ul></nav>`);
  const { changes } = confirmed(await page.call('browser_pointer', { action: 'hover', ref: page.control('Account') }));
  confirmed(await page.call('browser_click', { ref: entry(changes, 'link', 'Profile').ref }));
  await site.request('/profile');
});

test('right and double clicks arrive as such', async () => {
  const page = await bench.open(
    `<button oncontextmenu="report('hit', 'menu'); return false" ondblclick="report('hit', 'double')">File</button>`,
  );
  for (const action of ['right_click', 'double_click']) {
    ok(await page.call('browser_pointer', { action, ref: page.control('File') }));
  }
  expect(site.events('hit')).toEqual(['menu', 'double']);
});

test("a right click that the page ignores leaves nothing in the next click's way", async () => {
  const page = await bench.open(`<button onclick="report('hit')">File</button>`);
  ok(await page.call('browser_pointer', { action: 'right_click', ref: page.control('File') }));
  ok(await page.click('File'));
  expect(site.events('hit')).toHaveLength(1);
});

test('an inner scroller moves sideways, and the window stays', async () => {
  const page = await bench.open(`<div id="strip" role="region" aria-label="Strip" style="width: 200px; overflow: auto">
    <p style="width: 500px">Wide</p></div><div style="width: 4000px; height: 4000px"></div>`);
  const result = await page.call('browser_pointer', { action: 'scroll', ref: page.ref('region'), delta_x: 1000 });
  expect(confirmed(result)).toMatchObject({ scrolled: { x: 300, y: 0 }, at_end: true });
  expect(await page.evaluate('[strip.scrollLeft, scrollX]')).toEqual([300, 0]);
});

test.each([
  ['HTML5', 'Card', 'Done', 'dropped', 'card 7'],
  ['pointer events', 'Knob', 'Dock', 'docked', 'dock'],
])('a drag by %s lands', async (_, source, destination, event, data) => {
  const page = await bench.open('pointer/drags.html');
  const refs = { ref: page.ref('button', source), destination_ref: page.ref('region', destination) };
  confirmed(await page.call('browser_pointer', { action: 'drag', ...refs }));
  expect(site.events(event)).toEqual([data]);
});

test('a drag between points draws from the one to the other', async () => {
  const page = await bench.open(
    `<script>onpointerdown = onpointerup = (event) => report('at', [event.x, event.y])</script>`,
  );
  ok(await page.call('browser_pointer', { action: 'drag', x: 20, y: 30, to_x: 220, to_y: 130 }));
  expect(site.events('at').map(String)).toEqual(['20,30', '220,130']);
});

test('a drag with no destination, and a point outside the viewport, are refused', async () => {
  const page = await bench.open(`<button>Card</button><script>onpointerdown = () => report('hit')</script>`);
  refused(await page.call('browser_pointer', { action: 'drag', ref: page.control('Card') }), 'invalid_arguments');
  refused(await page.call('browser_click', { x: 50, y: 50_000 }));
  refused(await page.call('browser_click', { x: -5, y: 10 }));
  expect(site.events('hit')).toEqual([]);
});

test('keys arrive with their codes and modifiers, and an unknown one is refused', async () => {
  const page = await bench.open(`<input aria-label="First"><input aria-label="Second" id="second"><script>
    onkeydown = (event) => event.key !== 'Shift' && report('key', [event.key, event.code, event.keyCode, event.shiftKey].join())
    </script>`);
  ok(await page.call('browser_press', { key: 'Shift+ArrowLeft', ref: page.control('First') }));
  ok(await page.call('browser_press', { key: 'Tab' }));
  refused(await page.call('browser_press', { key: 'Teleport' }), 'invalid_arguments');
  expect(site.events('key')).toEqual(['ArrowLeft,ArrowLeft,37,true', 'Tab,Tab,9,false']);
  expect(await page.evaluate('document.activeElement.id')).toBe('second');
});
