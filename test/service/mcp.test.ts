import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ERAS, startMcp } from '../support/mcp.js';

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
