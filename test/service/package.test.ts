import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { User } from '../support/cli.js';
import { startMcp } from '../support/mcp.js';

// What `npm pack` ships, beside only the packages that it declares. package-install.js does the real installs.
const user = new User();
const installed = path.join(user.work, 'node_modules/sidehand');
const { bin, files, dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const cli = path.join(installed, bin.sidehand);
const node = (...args) => execFileSync(process.execPath, args, { cwd: user.work, env: user.env, encoding: 'utf8' });

beforeAll(() => {
  for (const file of [...files, 'package.json']) cpSync(file, path.join(installed, file), { recursive: true });
  for (const name of Object.keys(dependencies)) {
    const link = path.join(user.work, 'node_modules', name);
    mkdirSync(path.dirname(link), { recursive: true });
    symlinkSync(realpathSync(path.join('node_modules', name)), link, 'junction');
  }
});
afterAll(() => user.dispose());

test('the package serves MCP, and drives a browser', async () => {
  const mcp = await startMcp({ cli, env: user.env, cwd: user.work });
  expect(await mcp.call('browser_prepare', { url: 'about:blank' })).toMatchObject({
    status: 'ok',
    page: { url: 'about:blank' },
  });
  await mcp.close();
});

test('every command and the library find what they import and read', () => {
  expect(JSON.parse(node(cli, 'manifest')).commands.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['demo', 'serve']),
  );
  node(cli, 'skills', 'install', '--dir', 'skills');
  expect(existsSync(path.join(user.work, 'skills/sidehand/BROWSER.md'))).toBe(true);
  expect(node('--input-type=module', '--eval', "console.log(Object.keys(await import('sidehand')))")).toContain(
    'Sidehand',
  );
});
