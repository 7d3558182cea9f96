import { describe, expect, test } from 'vitest';
import { confirmed, entries, entry, ok, refused, useBrowser } from '../support/browser.js';

const bench = useBrowser();
const { site } = bench;

describe('a ref is what the caller saw', () => {
  test('a button added above does not take its place', async () => {
    const page = await bench.open(`<button onclick="report('hit', 'old')">Delete</button>`);
    await page.evaluate(
      `document.body.insertAdjacentHTML('afterbegin', '<button onclick="report(\\'hit\\', \\'new\\')">Delete</button>')`,
    );
    ok(await page.click('Delete'));
    expect(site.events('hit')).toEqual(['old']);
  });

  test.each([
    ['renamed', `button.textContent = 'Unfollow'`],
    ['given another role', `button.role = 'checkbox'`],
    ['replaced by a copy', 'button.replaceWith(button.cloneNode(true))'],
  ])('a button that was %s is stale', async (_, change) => {
    const page = await bench.open(`<button id="button" onclick="report('hit')">Follow</button>`);
    await page.evaluate(change);
    refused(await page.click('Follow'), 'browser_ref_stale');
    expect(site.events('hit')).toEqual([]);
  });

  test.each(['table', 'list', 'cards'])('a row reused for another record is stale: %s', async (shape) => {
    const page = await bench.open(`clicks/recycled.html?${shape}`);
    const { ref } = entries(page.state, 'button')[1];
    await page.evaluate('showFrom(201)');
    refused(await page.call('browser_click', { ref }), 'browser_ref_stale');
    ok(await page.call('browser_click', { ref: entries(await page.look(), 'button')[1].ref }));
    expect(site.events('deleted')).toEqual([202]);
  });

  test.each(['scroll', 'pointermove'])('a row reused on the way to the click is stale: on %s', async (event) => {
    const page = await bench.openUnseen('clicks/recycled.html?list');
    await page.evaluate(`list.style.marginTop = '3000px'; addEventListener('${event}', () => showFrom(201))`);
    const { ref } = entries(await page.look(), 'button')[0];
    const result = await page.call('browser_click', { ref });
    expect(site.events('deleted')).toEqual([]);
    refused(result, 'browser_ref_stale');
  });

  test("a row's field and running total may change", async () => {
    const page = await bench.open(`<table><tr><td>Nails</td>
      <td><input aria-label="Quantity" value="1" oninput="total.textContent = this.value * 3"></td>
      <td id="total">3</td><td><button onclick="report('hit')">Order</button></td></tr></table>`);
    confirmed(await page.fill({ Quantity: '7' }));
    await page.evaluate('total.textContent = 22');
    ok(await page.click('Order'));
    expect(site.events('hit')).toHaveLength(1);
  });

  test('a new name that `changes` reported counts as told', async () => {
    const page = await bench.open(
      `<button onclick="report('hit', this.textContent); this.textContent = 'Pause'">Play</button>`,
    );
    const { changes } = confirmed(await page.click('Play'));
    ok(await page.call('browser_click', { ref: entry(changes, 'button', 'Pause').ref }));
    expect(site.events('hit')).toEqual(['Play', 'Pause']);
  });
});

test.each(['Below', 'Boxed', 'Tall', 'two lines'])('scrolls to "%s" and hits a real part of it', async (name) => {
  const page = await bench.open('clicks/out-of-reach.html');
  expect(await page.evaluate('wrapped.getClientRects().length')).toBe(2);
  ok(await page.click(name));
  expect(site.events('hit')).toEqual([name === 'two lines' ? 'wrapped' : name.toLowerCase()]);
});

describe('covers', () => {
  test('another scroll position gets round a sticky bar', async () => {
    const page = await bench.open('clicks/sticky.html');
    ok(await page.click('Continue'));
    expect(site.events('hit')).toEqual(['target']);
  });

  test('a consent layer is named, with a ref, well before the deadline', async () => {
    const page = await bench.open('clicks/consent.html');
    expect(page.entry('button', 'Buy').visibility).toBe('page_occluded');
    const error = refused(await page.click('Buy', { timeout_ms: 600_000 }), 'browser_target_covered');
    expect(error.message).toContain('Cookie consent');
    const [cover] = JSON.stringify(error)
      .match(/p\d+:\d+/g)!
      .filter((ref) => ref !== page.control('Buy'));
    const inside = ok(await page.call('get_browser_state', { scope_ref: cover }));
    confirmed(await page.call('browser_click', { ref: entry(inside, 'button', 'Accept cookies').ref }));
    ok(await page.click('Buy'));
    expect(site.events('hit')).toEqual(['buy']);
  });

  test('a layer that comes up under the pointer gets no click', async () => {
    const page =
      await bench.open(`<button onpointerover="layer.hidden = false" onclick="report('hit', 'buy')">Buy</button>
      <div id="layer" hidden style="position: fixed; inset: 0" onclick="report('hit', 'layer')">Subscribe</div>`);
    refused(await page.click('Buy', { timeout_ms: 2_000 }), 'browser_target_covered');
    expect(site.events('hit')).toEqual([]);
  });

  test("a button in the middle of a card does not get the card's click", async () => {
    const page = await bench.open(`<div role="link" aria-label="Open order" onclick="report('hit', 'card')"
        style="display: grid; place-items: center; width: 300px; height: 120px">
      <button onclick="event.stopPropagation(); report('hit', 'delete')">Delete</button></div>`);
    ok(await page.click('Open order'));
    expect(site.events('hit')).toEqual(['card']);
  });

  test("a link in a hidden checkbox's label does not get its click", async () => {
    const page = await bench.open(`<label><input id="agree" type="checkbox" hidden>I accept
      <a href="/terms">all of the terms and conditions of sale</a></label>`);
    confirmed(await page.call('browser_click', { ref: page.ref('checkbox') }));
    expect(await page.evaluate('agree.checked')).toBe(true);
  });
});

describe('effects', () => {
  test.each(['pointerdown', 'mousedown', 'click'])('a control that wants a trusted %s gets one', async (event) => {
    const page = await bench.open(
      `<button on${event}="if (event.isTrusted) out.textContent = 'Opened'">Open</button><p id="out">`,
    );
    expect(confirmed(await page.click('Open'))).toMatchObject({
      route: 'trusted_input',
      delivery: { mode: 'background' },
    });
    expect(await page.evaluate('out.textContent')).toBe('Opened');
  });

  test('dom_event clicks without trusted input, and says so', async () => {
    const page = await bench.open(`<button onclick="report('hit', event.isTrusted)">Open</button>`);
    expect(ok(await page.click('Open', { input_route: 'dom_event' })).route).not.toBe('trusted_input');
    expect(site.events('hit')).toEqual([false]);
  });

  test('modifiers are held for the click alone', async () => {
    const page = await bench.open(`<button onclick="report('hit', [event.shiftKey, event.altKey])">Pick</button>`);
    ok(await page.click('Pick', { modifiers: ['Shift'] }));
    ok(await page.click('Pick'));
    expect(site.events('hit').map(String)).toEqual(['true,false', 'false,false']);
  });

  test.each([
    ['a quiet page', ''],
    [
      'a page with a clock',
      '<p id="clock"></p><script>setInterval(() => (clock.textContent = Date.now()), 10)</script>',
    ],
    [
      'a page with hover styles',
      '<style>button { transition: 0.1s } button:hover, button:focus { color: red }</style>',
    ],
  ])('a button with no handler is a suspected no-op on %s', async (_, rest) => {
    const page = await bench.open(`<button>Save</button>${rest}`);
    expect(ok(await page.click('Save')).effect).toBe('suspected_noop');
  });

  test('a checkbox that the page holds back is not confirmed', async () => {
    const page = await bench.open('<label><input type="checkbox" onclick="return false">Agree</label>');
    expect((await page.click('Agree')).effect).toMatch(/^(suspected_noop|partial)$/);
  });

  test.each(['disabled', 'aria-disabled="true"'])('a button that is %s is refused', async (attribute) => {
    const page = await bench.open(`<div onpointerdown="report('hit')"><button ${attribute}>Save</button></div>`);
    const result = await page.call('browser_click', { ref: page.ref('button', 'Save'), timeout_ms: 1_000 });
    expect(refused(result, 'browser_action_unavailable').message).toContain('disabled');
    expect(result.effect).toBe('refused');
    expect(site.events('hit')).toEqual([]);
  });

  test('a button that is sliding into place is waited for', async () => {
    const page = await bench.open(
      `<button id="button" onclick="report('left', this.getBoundingClientRect().left)">Go</button>`,
    );
    await page.evaluate(`void button.animate({ translate: ['500px', '0px'] }, 700)`);
    ok(await page.click('Go'));
    expect(site.events('left')).toEqual([8]);
  });
});

test('a card is clicked beside the part of it that does something else, and that part has a ref', async () => {
  const page =
    await bench.open(`<div onclick="report('hit', 'card')" style="cursor: pointer; position: relative; width: 200px; height: 100px">Lamp
    <span onclick="event.stopPropagation(); report('hit', 'like')" style="position: absolute; inset: 20px 60px">Like</span></div>`);
  await page.click('Lamp Like');
  await page.click('Like');
  await expect.poll(() => bench.site.events('hit')).toEqual(['card', 'like']);
});
