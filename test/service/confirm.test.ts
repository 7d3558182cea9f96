import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { shellLine } from '../../src/cli/invocation.js';
import { connectDaemon } from '../../src/runtime/daemon/client.js';
import { confirmed, entry, ok, refused } from '../support/browser.js';
import { User } from '../support/cli.js';
import { CLI, ERAS, startMcp } from '../support/mcp.js';
import { startSite } from '../support/site.js';

const user = new User();
const site = await startSite();
const url = site.page(`<button onclick="report('paid'); out.append('.')">Pay</button><p id="out">Paid</p>
<button onclick="confirm('Sure?') && report('paid')">Ask</button>
<form onsubmit="report('paid'); return false"><input aria-label="Note"></form>
<input type="file" aria-label="Receipt" onchange="report('paid')">`);

let daemon, client, state;
beforeAll(async () => {
  daemon = await user.serve(['--confirm']);
  client = await connectDaemon({ socket: user.socket, start: false });
  refused(await daemon.call('browser_prepare'), 'policy_denied');
  state = ok(await client.call('browser_prepare', { url }, { ask: async () => true }));
});
beforeEach(() => site.reset());
afterAll(() => Promise.all([user.dispose(), site.close()]));

const ref = (name: string) => entry({ refs: state.refs }, undefined, name).ref;

test('with nobody to ask, whatever commits is refused, and the rest goes on', async () => {
  confirmed(await daemon.call('browser_type', { ref: ref('Note'), text: 'hello' }));
  for (const [tool, args] of [
    ['browser_click', { ref: ref('Pay') }],
    ['browser_click', { x: 20, y: 20 }],
    ['browser_pointer', { action: 'double_click', ref: ref('Pay') }],
    ['browser_download', { ref: ref('Pay'), timeout_ms: 1000 }],
    ['browser_press', { ref: ref('Note'), key: 'Enter' }],
    ['browser_press', { ref: ref('Note'), key: 'Mod+enter' }],
    ['browser_press', { ref: ref('Pay'), key: 'Space' }],
    ['browser_type', { ref: ref('Note'), text: 'x', submit: true }],
    ['browser_set_input_files', { ref: ref('Receipt'), files: [user.file('a.txt', 'a')] }],
    ['batch', { steps: [{ tool: 'browser_click', arguments: { ref: ref('Pay') } }] }],
  ] as const) {
    expect([tool, args, (await daemon.call(tool, args)).error?.code]).toEqual([tool, args, 'policy_denied']);
  }
  ok(await client.call('browser_click', { ref: ref('Ask') }, { ask: async () => true }));
  refused(await daemon.call('browser_dialog', { action: 'accept' }), 'policy_denied');
  ok(await daemon.call('browser_dialog', { action: 'dismiss' }));
  expect(site.events('paid')).toEqual([]);
});

test('a caller on the port cannot offer to answer for itself', async () => {
  const overPort = await connectDaemon({ url: daemon.url, token: daemon.token });
  refused(await overPort.call('browser_click', { ref: ref('Pay') }, { ask: async () => true }), 'policy_denied');
});

test('the deadline waits for the person', async () => {
  const ask = () => delay(3200, true);
  confirmed(await client.call('browser_click', { ref: ref('Pay'), timeout_ms: 3000 }, { ask }));
});

describe.each(ERAS)('over MCP, %s protocol', (era) => {
  test('each step of a batch is put to the person, and a no stops it', async () => {
    const questions: string[] = [];
    const elicit = (question) => questions.push(question) < 3;
    const mcp = await startMcp({ era, flags: ['--socket', '--structured'], env: user.env, elicit });
    const steps = Array(4).fill({ tool: 'browser_click', arguments: { ref: ref('Pay') } });
    expect(await mcp.call('batch', { steps })).toMatchObject({
      status: 'failed',
      completed: 2,
      error: { code: 'policy_denied' },
    });
    await mcp.close();
    expect(questions).toEqual(Array(3).fill(expect.stringMatching(/^Allow Sidehand to click .*"Pay".*\?$/)));
    expect(site.events('paid')).toHaveLength(2);
  });

  test('a host that cannot ask is refused', async () => {
    const mcp = await startMcp({ era, flags: ['--confirm', '--structured'], env: user.env });
    expect(refused(await mcp.call('browser_prepare'), 'policy_denied').message).toContain('nobody to ask');
    await mcp.close();
  });
});

// util-linux's `script` gives the command a terminal.
test.runIf(spawnSync('script', ['--version']).status === 0).each([
  ['y', 0, 1],
  ['', 1, 0],
])('at a terminal, the answer %j exits with %i', async (answer, code, clicks) => {
  const line = shellLine([process.execPath, CLI, 'browser_click', '--ref', ref('Pay')]);
  const terminal = spawn('script', ['-qec', line, '/dev/null'], { env: user.env });
  terminal.stdout.on('data', (shown) => String(shown).includes('[y/N]') && terminal.stdin.write(`${answer}\n`));
  expect((await once(terminal, 'exit'))[0]).toBe(code);
  expect(site.events('paid')).toHaveLength(clicks);
});
