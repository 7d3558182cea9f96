import { mkdtempSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

export const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

export const ERAS = ['legacy', 'modern'] as const;
export type Era = (typeof ERAS)[number];

/** The official client, held to one generation of the protocol. `elicit` answers the server's questions. */
export function mcpClient(era: Era = 'modern', elicit?: (message: string) => boolean | Promise<boolean>) {
  const client = new Client(
    { name: 'sidehand-tests', version: '0' },
    {
      versionNegotiation: { mode: era === 'modern' ? { pin: '2026-07-28' } : 'legacy' },
      capabilities: elicit ? { elicitation: { form: {} } } : {},
    },
  );
  if (elicit) {
    client.setRequestHandler('elicitation/create', async ({ params }) =>
      (await elicit(params.message)) ? { action: 'accept', content: {} } : { action: 'decline' },
    );
  }
  return client;
}

/** `call` answers a result's JSON keys (under --structured) with `text`, `images` and `isError` beside them as `mcp`. */
export function toolCaller(client: Client) {
  return async (name: string, args: Record<string, unknown> = {}, options = {}): Promise<any> => {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: args }, options);
    const text = content.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n');
    const images = content.filter((part) => part.type === 'image');
    return { ...(structuredContent as object), mcp: { text, images, isError: isError ?? false } };
  };
}

interface McpSetUp {
  flags?: string[];
  era?: Era;
  env?: Record<string, string>;
  cwd?: string;
  cli?: string;
  elicit?: (message: string) => boolean | Promise<boolean>;
}

/** Starts the built `sidehand mcp`, with no display and a state folder of its own, and connects to it. */
export async function startMcp({ flags = ['--structured'], era, env, cwd, cli = CLI, elicit }: McpSetUp = {}) {
  const home = env?.SIDEHAND_HOME ?? mkdtempSync(path.join(os.tmpdir(), 'sidehand-home-'));
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [cli, 'mcp', ...flags],
    env: { ...process.env, DISPLAY: '', WAYLAND_DISPLAY: '', SIDEHAND_HOME: home, ...env },
    cwd,
  });
  const client = mcpClient(era, elicit);
  await client.connect(transport);
  async function close() {
    await client.close();
    if (!env?.SIDEHAND_HOME) rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
  return { client, home, pid: transport.pid!, call: toolCaller(client), close };
}
