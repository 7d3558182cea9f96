import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { TOOLS } from '../../src/runtime/registry.js';
import { ERAS, startMcp } from '../support/mcp.js';
import { CALLS } from './tool-calls.js';

test('every tool has its call in tool-calls.ts', () => {
  expect(Object.keys(CALLS).sort()).toEqual(TOOLS.map(({ name }) => name).sort());
});

describe.each(ERAS)('sidehand mcp, %s protocol', (era) => {
  let mcp;
  beforeAll(async () => (mcp = await startMcp({ era, flags: [] })));
  afterAll(() => mcp.close());

  test('lists the default tools, with annotations', async () => {
    const { tools } = await mcp.client.listTools();
    const names = tools.map((tool) => tool.name);
    expect(names).toEqual(expect.arrayContaining(['batch', 'start_session', 'end_session']));
    expect(names).not.toContain('list_sessions');
    expect(names).not.toContain('click');
    expect(tools.find((tool) => tool.name === 'batch').annotations).toEqual({ destructiveHint: true });
  });

  test('answers in text alone, with the outcome first', async () => {
    expect(await mcp.call('start_session', { session: 'a' })).toEqual({
      mcp: { text: 'ok\nsession "a"', images: [], isError: false },
    });
  });

  test('refuses an unknown argument by name, in our shape', async () => {
    const { text, isError } = (await mcp.call('start_session', { sesion: 'a' })).mcp;
    expect(text).toMatch(/^refused invalid_arguments: Unknown argument sesion\.\nNext: /);
    expect(isError).toBe(true);
  });
});

test('a picture travels as image content alone, also from a batch, and a call can be cancelled', async () => {
  const mcp = await startMcp({ flags: ['--structured'] });
  await mcp.call('browser_prepare', { url: 'about:blank' });
  const look = { tool: 'get_browser_state', arguments: { include_screenshot: true } };
  for (const { mcp: parts, ...json } of [
    await mcp.call(look.tool, look.arguments),
    await mcp.call('batch', { steps: [look] }),
  ]) {
    expect(parts.images).toEqual([
      { type: 'image', mimeType: expect.stringMatching(/^image\//), data: expect.any(String) },
    ]);
    expect(parts.text + JSON.stringify(json)).not.toContain(parts.images[0].data.slice(0, 40));
  }

  const steps = [{ tool: 'browser_verify', arguments: { expect: [{ text: 'never' }], timeout_ms: 600_000 } }];
  await expect(mcp.call('batch', { steps }, { signal: AbortSignal.timeout(200) })).rejects.toThrow();
  expect((await mcp.call('get_browser_state')).status).toBe('ok');
  await mcp.close();
});
