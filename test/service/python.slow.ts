// The Python client, installed with pip as a user would, against the real daemon and browser.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { pythonTools, virtualEnvironment } from '../../scripts/python.js';
import { CLI } from '../support/mcp.js';
import { isAlive, User } from '../support/cli.js';
import { startSite } from '../support/site.js';

vi.setConfig({ testTimeout: 240_000, hookTimeout: 240_000 });
const CLIENT = path.resolve('clients/python');
const EXAMPLE = path.join(CLIENT, 'example.py');

describe.skipIf(process.platform === 'win32')('the Python client', () => {
  const user = new User();
  const command = user.file('bin/sidehand', `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, 0o755);
  const env = { ...user.env, PATH: `${path.dirname(command)}:${process.env.PATH}` };
  const run = (program: string, args: string[], options = {}) => promisify(execFile)(program, args, options);
  let python: string;

  beforeAll(async () => {
    python = virtualEnvironment(user.folder('venv'))('python');
    await run(python, ['-m', 'pip', 'install', '--quiet', CLIENT]);
  });
  afterAll(() => user.dispose());

  test('runs its example, and raises what the daemon refuses', async () => {
    const site = await startSite();
    onTestFinished(() => site.close());
    site.route('/search', ({ fields }) => `<h1>Results for ${fields.q}</h1>`);
    const url = site.page('<form method=post action=/search><label>Search <input name=q></label></form>');
    const { stdout } = await run(python, [EXAMPLE, url, 'Müller 会社'], { env });
    expect(stdout).toMatch(/^confirmed\n.*Results for Müller 会社/);
    expect(site.posts.map(({ fields }) => fields.q)).toEqual(['Müller 会社']);
    const refused = run(python, [EXAMPLE, site.page('<h1>Closed</h1>'), 'x'], { env });
    await expect(refused).rejects.toMatchObject({ stderr: expect.stringMatching(/^refused target_not_found: /) });
  });

  test('has types that pass the example, and catch a wrong argument', async () => {
    const flags = ['--strict', '--cache-dir', user.folder('mypy'), '--python-executable', python];
    const wrong = user.file('wrong.py', 'from sidehand import Sidehand\nSidehand("").browser_type(txet="a")\n');
    const checked = await run(pythonTools()('mypy'), [...flags, EXAMPLE, wrong]).catch((error) => error);
    expect(checked.stdout).toMatch(/^\S*wrong\.py:2: error: Unexpected keyword argument "txet"[^]*Found 1 error/);
  });

  test('says why its daemon did not start, and leaves none behind when it is killed', async () => {
    const start = (flag: string) => `import sys, sidehand\ns = sidehand.Sidehand.start("${flag}")`;
    await expect(run(python, ['-c', start('--nonsense')], { env })).rejects.toThrow(/did not start.*--nonsense/);
    const code = `${start('--headless')}\nprint(s._daemon._process.pid, flush=True)\nsys.stdin.read()`;
    const child = spawn(python, ['-c', code], { env });
    const pid = Number(await once(child.stdout, 'data'));
    expect(isAlive(pid)).toBe(true);
    child.kill('SIGKILL');
    await expect.poll(() => isAlive(pid), { timeout: 30_000 }).toBe(false);
  });
});
