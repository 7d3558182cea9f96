import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Runtime } from '../../src/runtime/runtime.js';
import { refused } from '../support/results.js';

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] }));
afterEach(() => void vi.useRealTimers());

test.each([
  ['kill_app', { pid: process.pid }],
  ['batch', { steps: [{ tool: 'kill_app', arguments: { pid: process.pid } }] }],
])('%s, cancelled while a person is asked, leaves no timer to keep the process alive', async (tool, args) => {
  const runtime = new Runtime({ confirm: true });
  const caller = new AbortController();
  const ask = () => new Promise<boolean>(() => setImmediate(() => caller.abort()));
  refused(await runtime.dispatch(tool, args, { ask, signal: caller.signal }), 'operation_cancelled');
  await runtime.close();
  expect(vi.getTimerCount()).toBe(0);
});
