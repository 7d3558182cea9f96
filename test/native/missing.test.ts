import { afterEach, expect, test, vi } from 'vitest';
import { Runtime } from '../../src/runtime/runtime.js';
import { useDesktop } from '../support/desktop-bench.js';
import { refused } from '../support/results.js';

const bench = useDesktop();
afterEach(() => vi.unstubAllEnvs());

async function callWith(env: Record<string, string | undefined>, tool: string, args = {}): Promise<any> {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const runtime = new Runtime();
  return runtime.dispatch(tool, args).finally(() => runtime.close());
}

test.each([
  [{ DISPLAY: undefined }, /DISPLAY is not set/],
  [{ DISPLAY: undefined, WAYLAND_DISPLAY: 'wayland-0' }, /Wayland/],
])('with %j, native tools say what is missing', async (env, cause) => {
  expect(refused(await callWith(env, 'list_windows'), 'tool_unsupported').message).toMatch(cause);
});

test('with no accessibility bus, the empty tree says why and the picture still comes', async () => {
  const { pid } = await bench.person();
  const env = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${bench.desktop.home}/no-bus` };
  const state = await callWith(env, 'get_window_state', { pid, include_screenshot: true });
  expect(state).toMatchObject({ status: 'ok', elements: [], complete: false, image: { mime_type: 'image/png' } });
  expect(state.note).toMatch(/no accessibility bus.*at-spi2-core/);
});
