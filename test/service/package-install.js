// Installs Sidehand as a user would, in an empty folder, from `npm pack` and from a git URL, and then runs its demo,
// its MCP server and its library. Takes the last commit, and needs the npm registry.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const root = mkdtempSync(path.join(os.tmpdir(), 'sidehand-install-'));
const env = { ...process.env, SIDEHAND_HOME: path.join(root, 'state'), DISPLAY: '', WAYLAND_DISPLAY: '' };

function run(cwd, program, ...args) {
  console.log(`$ ${program} ${args.join(' ')}`);
  execFileSync(program, args, { cwd, env, stdio: 'inherit' });
}

async function check(name, source) {
  const cwd = path.join(root, name);
  mkdirSync(cwd);
  writeFileSync(path.join(cwd, 'package.json'), '{}');
  run(cwd, 'npm', 'install', '--no-audit', '--no-fund', source);
  const command = path.join(cwd, 'node_modules/.bin/sidehand');
  run(cwd, command, 'demo');
  run(cwd, process.execPath, '--input-type=module', '--eval', "await import('sidehand')");
  assert.ok(existsSync(path.join(cwd, 'node_modules/sidehand/dist/index.d.ts')), 'the types are shipped');

  const client = new Client({ name: 'package-install', version: '0' });
  await client.connect(new StdioClientTransport({ command, args: ['mcp'], cwd, env }));
  const { content, isError } = await client.callTool({ name: 'browser_prepare', arguments: { url: 'about:blank' } });
  await client.close();
  assert.ok(!isError, content[0].text);
  console.log(`Installed from ${name}, it runs the demo and serves MCP.\n`);
}

try {
  const clone = path.join(root, 'clone');
  run(root, 'git', 'clone', '--quiet', fileURLToPath(new URL('../..', import.meta.url)), clone);
  run(clone, 'npm', 'ci', '--no-audit', '--no-fund', '--ignore-scripts');
  run(clone, 'npm', 'pack', '--loglevel=warn', '--pack-destination', root);
  await check(
    'tarball',
    path.join(
      root,
      readdirSync(root).find((file) => file.endsWith('.tgz')),
    ),
  );
  await check('git', `git+${pathToFileURL(clone)}`);
} finally {
  rmSync(root, { recursive: true, force: true });
}
