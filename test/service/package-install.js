// Installs Sidehand as a user would, in an empty folder, from `npm pack` and from a git URL, and then runs its demo,
// its MCP server, its library and its app. Takes the last commit, and needs the npm registry.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const root = mkdtempSync(path.join(os.tmpdir(), 'sidehand-install-'));
const env = { ...process.env, SIDEHAND_HOME: path.join(root, 'state'), DISPLAY: '', WAYLAND_DISPLAY: '' };

function run(cwd, program, ...args) {
  console.log(`$ ${program} ${args.join(' ')}`);
  execFileSync(program, args, { cwd, env, stdio: 'inherit' });
}

/** The page is served, the demo's job runs through its routes, and what jobs load only on demand is installed. */
async function checkApp(cwd, command) {
  const { url } = JSON.parse(execFileSync(command, ['app', '--json'], { cwd, env }));
  try {
    for (const file of ['', 'main.js', 'style.css']) assert.ok((await fetch(url + file)).ok, `the app has /${file}`);
    const call = async (name, args) =>
      (await fetch(`${url}api/${name}`, { method: 'POST', body: JSON.stringify(args) })).json();
    const { job } = await call('demo.add', {});
    await call('job.set', { job, schedule: '0 8 * * MON' });
    // It exits with 1, as one of the demo's rows is there to be corrected.
    const stdout = await text(
      spawn(command, ['job', 'run', job, '--json'], { cwd, env, stdio: ['ignore', 'pipe', 'inherit'] }).stdout,
    );
    assert.equal(JSON.parse(stdout).entered, 5, stdout);
    assert.ok((await call('job.get', { job })).next_run, 'the job has a next run');
    await call('job.remove', { job });
    const require = createRequire(realpathSync(command));
    for (const library of ['@napi-rs/keyring', 'nodemailer', 'node-notifier']) require(library);
  } finally {
    run(cwd, command, 'stop');
  }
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
  await checkApp(cwd, command);
  console.log(`Installed from ${name}, it runs the demo, and serves MCP and the app.\n`);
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
