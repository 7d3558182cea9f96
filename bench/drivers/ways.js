// A headless Sidehand through each way in. Each may read and write in `folder`.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { Sidehand } from '../../dist/index.js';
import { CHROMIUM } from './common.js';
import { startMcp } from './mcp.js';
import { SIDEHAND_CLI } from './sidehand.js';

export const flagsFor = (folder) => ['--headless', '--browser', CHROMIUM, '--allow-dir', folder];

export function library(folder) {
  const runtime = new Sidehand({ headless: true, browser: CHROMIUM, allowDirs: [folder] });
  async function call(tool, args) {
    const result = await runtime.call(tool, args);
    assert.equal(result.status, 'ok', result.error?.message);
    return JSON.stringify(result);
  }
  return { call, close: () => runtime.close() };
}

/** The two ways into one daemon. Each has a session of its own. */
async function daemon(folder, given) {
  const env = { ...given, SIDEHAND_TOKEN: randomUUID() };
  const child = spawn(process.execPath, [SIDEHAND_CLI, 'serve', '--port', '0', ...flagsFor(folder)], { env });
  let origin;
  for await (const line of createInterface(child.stderr)) if ((origin = /http:\/\/[\d.:]+/.exec(line)?.[0])) break;
  assert.ok(origin, 'The daemon did not start.');
  child.stderr.resume();
  async function overHttp(tool, args) {
    const response = await fetch(`${origin}/v1/tools/${tool}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${env.SIDEHAND_TOKEN}`, accept: 'text/plain' },
      body: JSON.stringify({ ...args, session: 'http' }),
    });
    const text = await response.text();
    assert.equal(response.headers.get('sidehand-status'), 'ok', text);
    return text;
  }
  const command = async (...args) =>
    (await promisify(execFile)(process.execPath, [SIDEHAND_CLI, ...args], { env })).stdout;
  return {
    http: { call: overHttp, close: () => Promise.all([once(child, 'exit'), command('stop')]) },
    command: { call: (tool, args) => command('call', tool, JSON.stringify(args)), run: command },
  };
}

export const WAYS = { library: 'Library', mcp: 'MCP', http: 'HTTP', command: '`sidehand call`' };

/** Runs `work` with a client for each of `WAYS`. */
export async function withWays(folder, env, work) {
  const clients = {
    library: library(folder),
    mcp: await startMcp([SIDEHAND_CLI, 'mcp', ...flagsFor(folder)], env),
    ...(await daemon(folder, env)),
  };
  try {
    await work(clients);
  } finally {
    for (const { close } of Object.values(clients)) await close?.();
  }
}
