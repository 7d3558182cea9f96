// Every tool, with a real result, through the official MCP client.
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { newUser } from '../support/cli.js';
import { startDesktop, type TestDesktop } from '../support/desktop.js';
import { mcpClient, startMcp, toolCaller } from '../support/mcp.js';
import { Site } from '../support/site.js';
import { serveDesk } from '../teach/desk.js';
import { clickOn, fillIn, serveModel } from '../teach/stand-in.js';
import { CALLS, PAGE } from './tool-calls.js';

async function overStdio(flags: string[]) {
  const mcp = await startMcp({ era: 'legacy', flags, env: { DISPLAY: process.env.DISPLAY! } });
  onTestFinished(() => mcp.close());
  return mcp.client;
}

async function overHttp(flags: string[]) {
  const { url, token } = await newUser().serve(flags, { DISPLAY: process.env.DISPLAY });
  const client = mcpClient('modern');
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit }));
  onTestFinished(() => client.close());
  return client;
}

describe.runIf(process.platform === 'linux')('each tool answers ok', () => {
  const site = new Site();
  let desktop: TestDesktop;
  beforeAll(async () => void ([desktop] = await Promise.all([startDesktop(), site.start()])));
  afterAll(() => Promise.all([desktop.stop(), site.close()]));

  test.each([
    ['on stdio', overStdio],
    ['over HTTP', overHttp],
  ])(
    '%s',
    async (_, connect) => {
      const desk = serveDesk(site);
      const model = serveModel(site, [fillIn({ Name: 'Ann Lee' }), clickOn('Save'), { text: 'Saved' }]);
      const folder = mkdtempSync(path.join(desktop.home, 'work-'));
      const [note, flow] = ['note.txt', 'flow.yaml'].map((name) => path.join(folder, name));
      writeFileSync(note, 'A note');
      writeFileSync(flow, JSON.stringify({ version: 1, name: 'Look', url: desk.form, steps: [{ click: 'Help' }] }));
      const client = await connect([
        ...'--structured --history --headless --tools all --grant desktop --allow-dir'.split(' '),
        folder,
        ...model.flags,
      ]);
      const call = toolCaller(client);
      const stage: Record<string, any> = {
        url: site.page(PAGE),
        form: desk.form,
        download: site.file('a.txt', 'a'),
        folder,
        note,
        flow,
      };
      stage.spare = (await call('launch_app', { name: 'mousepad', args: ['--disable-server'] })).pid;

      for (const [tool, args] of Object.entries(CALLS)) {
        stage[tool] = await call(tool, typeof args === 'function' ? args(stage) : args);
        expect.soft(stage[tool].mcp.text, tool).toMatch(/^ok/);
      }
      expect([desk.saved.length, readFileSync(note, 'utf8')]).toEqual([1, 'Dear Ann']);
    },
    180_000,
  );
});
