// A form is sent again only when a call says that it may be.
import { describe, expect, test } from 'vitest';
import { TOOLS } from '../../src/runtime/registry.js';
import { mayCommit } from '../../src/teach/task/describe.js';
import { confirmed, ok, refused, useBrowser, type Bench } from '../support/browser.js';

async function submitted(bench: Bench, { cache = 'no-store', result = '' } = {}) {
  const action = bench.site.route('/order', (_, response) => {
    response.setHeader('cache-control', cache);
    return `<h1>Ordered</h1>${result}`;
  });
  const page = await bench.open(`<form method="post" action="${action}"><button>Order</button></form>`);
  confirmed(await page.click('Order'));
  return { page, go: (args: object) => page.call('browser_navigate', args) };
}

describe('after a POST', () => {
  const bench = useBrowser();
  const { site } = bench;

  test('a reload is refused, unless it may resubmit', async () => {
    const { go } = await submitted(bench);
    refused(await go({ history: 'reload' }), 'browser_resubmit_required');
    expect(site.posts).toHaveLength(1);
    confirmed(await go({ history: 'reload', resubmit: true }));
    expect(site.posts).toHaveLength(2);
    refused(await go({ history: 'reload' }), 'browser_resubmit_required');
  });

  test('a step back to a page that was not kept is refused, and the tab stays where it is', async () => {
    const { page, go } = await submitted(bench);
    ok(await go({ url: site.page('<h1>Elsewhere</h1>') }));
    const { mark } = ok(await page.call('browser_writes'));
    refused(await go({ history: 'back' }), 'browser_resubmit_required');
    expect((await page.look()).outline).toContain('Elsewhere');
    expect(ok(await page.call('browser_writes', { since: mark })).writes).toEqual([]);
    expect(site.posts).toHaveLength(1);
    expect(confirmed(await go({ history: 'back', resubmit: true })).changes.outline).toContain('Ordered');
    expect(site.posts).toHaveLength(2);
  });

  test('a step back to a page that was kept sends nothing, and a reload there is refused', async () => {
    const { go } = await submitted(bench, { cache: 'private' });
    ok(await go({ url: site.page('<h1>Elsewhere</h1>') }));
    expect(confirmed(await go({ history: 'back' })).changes.outline).toContain('Ordered');
    refused(await go({ history: 'reload' }), 'browser_resubmit_required');
    expect(site.posts).toHaveLength(1);
  });

  test('a page that has replaced its history entry is reloaded by GET', async () => {
    const { go } = await submitted(bench, { result: `<script>history.replaceState(null, '')</script>` });
    confirmed(await go({ history: 'reload' }));
    expect(site.requests.filter(({ path }) => path === '/order').map(({ method }) => method)).toEqual(['POST', 'GET']);
  });
});

describe('resubmitting counts as a submit', () => {
  const bench = useBrowser({ settings: { confirm: true }, prepare: false });

  test('where a person must agree', async () => {
    const url = bench.site.page(
      `<form method="post" action="/order"></form><script>onload = () => document.forms[0].submit()</script>`,
    );
    ok(await bench.runtime.dispatch('browser_prepare', {}, { ask: async () => true }));
    ok(await bench.call('browser_navigate', { url, expect: [{ text: 'Received' }] }));
    expect(await bench.call('browser_navigate', { history: 'reload', resubmit: true })).toMatchObject({
      status: 'refused',
      error: { message: expect.stringContaining('send a form again') },
    });
    expect(bench.site.posts).toHaveLength(1);
  });

  test("in a model's loop", () => {
    const navigate = TOOLS.find(({ name }) => name === 'browser_navigate')!;
    const asks = (args: any) => mayCommit(undefined as any, navigate, args);
    expect([asks({ history: 'reload' }), asks({ history: 'reload', resubmit: true })]).toEqual([false, true]);
  });
});
