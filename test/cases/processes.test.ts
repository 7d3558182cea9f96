import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { confirmed, entry, ok, refused, useBrowser } from '../support/browser.js';
import { startMcp } from '../support/mcp.js';
import { eventually } from '../support/site.js';

function processes() {
  const lines = execFileSync('ps', ['-ww', '-eo', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' }).trim().split('\n');
  return lines
    .map((line) => line.trim().split(/\s+/))
    .map(([pid, parent, state, ...args]) => ({ pid: Number(pid), parent: Number(parent), state, args }))
    .filter(({ state }) => !state.startsWith('Z'));
}

function descendants(root: number, all = processes()): typeof all {
  return all.filter(({ parent }) => parent === root).flatMap((child) => [child, ...descendants(child.pid, all)]);
}

describe.skipIf(process.platform === 'win32')('processes that die', () => {
  const bench = useBrowser({ prepare: false });
  const { site } = bench;
  const launch = async (session, html) =>
    ok(await bench.call('browser_prepare', { session, allow_launch: true, url: site.page(html) }));

  test('a crashed renderer is named at once, and a reload, a new tab and closing work', async () => {
    const session = 'crash';
    const first = await launch(session, '<input aria-label="Note">');
    const { tab_id } = first;
    const waiting = bench.call('browser_verify', { session, expect: [{ text: 'Never' }], timeout_ms: 600_000 });
    for (const { pid, args } of descendants(first.prepared_pid)) {
      if (args.includes('--type=renderer')) process.kill(pid, 'SIGKILL');
    }
    expect((await waiting).error.code).toBe('browser_tab_crashed');
    refused(await bench.call('get_browser_state', { session }), 'browser_tab_crashed');
    const again = ok(await bench.call('browser_navigate', { session, history: 'reload', include_snapshot: true }));
    confirmed(await bench.call('browser_type', { session, ref: entry(again, 'textbox').ref, text: 'back' }));
    ok(await bench.call('browser_tabs', { session, action: 'open', url: site.page('<p>Other</p>') }));
    expect(ok(await bench.call('browser_tabs', { session, action: 'close', tab_id })).tabs).toHaveLength(1);
  });

  test('a browser that dies after a click leaves its effect unknown, and another can be launched', async () => {
    const session = 'death';
    const state = await launch(session, `<button onclick="report('hit')">Pay</button>`);
    const args = { session, ref: entry(state, 'button').ref, expect: [{ text: 'Paid' }], timeout_ms: 600_000 };
    const click = bench.call('browser_click', args);
    await site.event('hit');
    process.kill(state.prepared_pid, 'SIGKILL');
    expect(await click).toMatchObject({ status: 'failed', effect: 'unknown' });
    refused(await bench.call('browser_click', args));
    await launch(session, '<p>Anew</p>');
    expect(ok(await bench.call('get_browser_state', { session })).outline).toContain('Anew');
    expect(site.events('hit')).toHaveLength(1);
  });

  test('killing the runtime leaves no browser', async () => {
    const mcp = await startMcp({ env: { ...process.env } });
    const { prepared_pid } = ok(
      await mcp.call('browser_prepare', { allow_launch: true, url: site.page('<p>Open</p>') }),
    );
    const browser = [prepared_pid, ...descendants(prepared_pid).map(({ pid }) => pid)];
    expect(browser.length).toBeGreaterThan(1);
    process.kill(mcp.pid, 'SIGKILL');
    await eventually(() => processes().every(({ pid }) => !browser.includes(pid)));
    await mcp.close();
  });
});
