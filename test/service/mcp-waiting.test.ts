// Calls that outlast a host's patience, which --max-wait makes short here.
import { InMemoryTransport } from '@modelcontextprotocol/client';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { mcpServerFactory } from '../../src/server/mcp.js';
import { mcpClient, startMcp, toolCaller } from '../support/mcp.js';
import { Site } from '../support/site.js';
import { serveDesk } from '../teach/desk.js';
import { clickOn, fillIn, serveModel } from '../teach/stand-in.js';

const site = new Site();
beforeAll(() => site.start());
afterAll(() => site.close());

const isRunning = (result: any) => result.error?.code === 'still_running';

async function toTheEnd(call: ReturnType<typeof toolCaller>, result: any) {
  while (isRunning(result)) result = await call('keep_waiting', { call_id: result.error.detail.call_id });
  return result;
}

function gate<T = void>() {
  let open!: (value: T) => void;
  return { opened: new Promise<T>((resolve) => (open = resolve)), open };
}

test('run_task sends progress and a handle, and a second try joins it and submits nothing', async () => {
  const desk = serveDesk(site);
  const thinking = gate();
  const script = [fillIn({ Name: 'Ann Lee' }), clickOn('Save'), () => thinking.opened.then(() => ({ text: 'Saved' }))];
  const model = serveModel(site, script);
  const mcp = await startMcp({ flags: ['--structured', '--max-wait', '300ms', ...model.flags] });
  onTestFinished(() => mcp.close());
  const task = { task: 'Add Ann Lee', url: desk.form, expect: 'was added' };

  const first = await mcp.call('run_task', task, { timeout: 20_000 });
  const { call_id } = first.error.detail;
  expect(first.mcp).toMatchObject({ isError: true, text: expect.stringMatching(/^running: run_task.*\nNext: .*w\d+/) });
  await vi.waitUntil(() => model.requests.length === 3, 20_000);

  const heard: { progress: number; message: string }[] = [];
  await vi.waitUntil(async () => {
    heard.length = 0;
    const again = await mcp.call('run_task', task, { onprogress: (report: any) => heard.push(report) });
    expect(again.error.detail).toEqual({ call_id });
    return heard.length > 1;
  }, 20_000);
  expect(heard[0].message).toMatch(/^2\. browser_click/);
  expect(heard[1].progress).toBeGreaterThan(heard[0].progress);

  thinking.open();
  expect(await toTheEnd(mcp.call, first)).toMatchObject({ status: 'ok', verified: true, answer: 'Saved' });
  expect([desk.saved.length, model.requests.length]).toEqual([1, 3]);
  expect((await mcp.call('keep_waiting', { call_id })).error.message).toContain(call_id);
});

/** A server in this process, whose every tool is `dispatch`. */
async function serve(
  dispatch: (tool: string, args: any, options: any) => Promise<any>,
  elicit?: () => Promise<boolean>,
) {
  const server = mcpServerFactory({ dispatch } as any, { structured: true, maxWait: 30 })();
  const client = mcpClient('legacy', elicit);
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(ours), client.connect(theirs)]);
  onTestFinished(() => client.close());
  return toolCaller(client);
}

describe.each<[string, () => Promise<any>]>([
  ['throws', () => Promise.reject(new Error('A slip'))],
  ['returns what is no result', () => Promise.resolve(null)],
])('a handler that %s', (_, dispatch) => {
  test('still answers, and does not say that nothing was sent', async () => {
    const call = await serve(dispatch);
    expect(await call('batch', {}, { timeout: 5_000 })).toMatchObject({ status: 'failed', effect: 'unknown' });
  });
});

test('a question stays open while its call returns a handle', async () => {
  const person = gate<boolean>();
  const elicit = vi.fn(() => person.opened);
  const call = await serve(
    async (_, __, { ask, signal }) => ({ status: 'ok', agreed: await ask('Pay?', signal) }),
    elicit,
  );
  const first = await call('browser_click', {}, { timeout: 5_000 });
  expect([isRunning(first), isRunning(await call('browser_click'))]).toEqual([true, true]);
  person.open(true);
  expect(await toTheEnd(call, first)).toMatchObject({ agreed: true });
  expect(elicit).toHaveBeenCalledOnce();
});

test('a read is made afresh, and cancelling a wait cancels its call', async () => {
  const signals: AbortSignal[] = [];
  const call = await serve((_, __, { signal }) => new Promise(() => signals.push(signal)));
  const [first] = [await call('browser_verify'), await call('browser_verify')];
  const host = new AbortController();
  const waiting = call('keep_waiting', first.error.detail, { signal: host.signal, onprogress: () => host.abort() });
  await expect(waiting).rejects.toThrow();
  await vi.waitFor(() => expect(signals.map(({ aborted }) => aborted)).toEqual([true, false]));
});
