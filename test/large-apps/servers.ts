// A JupyterLab and a phpMyAdmin of the test's own, on loopback, each with a folder that holds all that it writes.
import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { freePort } from '../real-app/gitea.js';

const STARTING_MS = 120_000;
const PHPMYADMIN = '/usr/share/phpmyadmin';

const run = promisify(execFile);

export async function start(
  program: string,
  args: string[],
  isUp: () => Promise<unknown>,
  { cwd, env }: { cwd?: string; env?: object } = {},
) {
  const server: ChildProcess = spawn(program, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: 'ignore',
    detached: true,
  });
  const exited = once(server, 'exit');
  async function stop() {
    if (server.exitCode === null) process.kill(-server.pid!, 'SIGTERM');
    await exited;
  }
  for (const giveUpAt = Date.now() + STARTING_MS; !(await isUp().then(Boolean, () => false)); await delay(200)) {
    if (Date.now() < giveUpAt && server.exitCode === null) continue;
    await stop();
    throw new Error(`${program} did not start.`);
  }
  return stop;
}

export async function startJupyter(program: string, home: string) {
  const files = path.join(home, 'files');
  mkdirSync(files, { recursive: true });
  const [port, token] = [await freePort(), randomBytes(12).toString('hex')];
  const origin = `http://127.0.0.1:${port}`;
  const args = [
    ...['--no-browser', '--allow-root', '--ip=127.0.0.1', `--port=${port}`, `--ServerApp.root_dir=${files}`],
    // These three would go to the internet.
    ...['--LabApp.news_url=None', '--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate'],
    '--LabApp.extension_manager=readonly',
  ];
  const env = {
    HOME: home,
    SHELL: '/bin/sh',
    JUPYTER_TOKEN: token,
    PATH: `${path.dirname(program)}:${process.env.PATH}`,
  };
  const stop = await start(program, args, async () => (await fetch(`${origin}/api`)).ok, { cwd: files, env });
  return { files, stop, url: (route = '') => `${origin}/lab${route}?reset&token=${token}` };
}

export async function startPhpMyAdmin(home: string) {
  const [data, site, socket] = ['data', 'site', 'socket'].map((name) => path.join(home, name));
  const place = ['--no-defaults', `--datadir=${data}`, `--user=${os.userInfo().username}`];
  await run('mariadb-install-db', [...place, '--auth-root-authentication-method=normal', '--skip-test-db']);
  /** What the database itself holds, unknown to Sidehand. */
  async function sql(query: string) {
    const { stdout } = await run('mariadb', [
      '--no-defaults',
      `--socket=${socket}`,
      '--default-character-set=utf8mb4',
      '-uroot',
      '-NBe',
      query,
    ]);
    return stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => line.split('\t'));
  }
  const stopDatabase = await start('/usr/sbin/mariadbd', [...place, `--socket=${socket}`, '--skip-networking'], () =>
    sql('select 1'),
  );

  // Debian's copy reads the settings of the whole machine.
  await run('cp', ['-rL', PHPMYADMIN, site]);
  const paths = path.join(site, 'libraries/vendor_config.php');
  writeFileSync(
    paths,
    readFileSync(paths, 'utf8').replace('/etc/phpmyadmin/', `${home}/`).replace('/var/lib/phpmyadmin/tmp/', `${home}/`),
  );
  writeFileSync(
    path.join(home, 'config.inc.php'),
    `<?php
    $cfg['Servers'][1] = ['auth_type' => 'config', 'user' => 'root', 'AllowNoPassword' => true, 'socket' => '${socket}'];
    $cfg['SessionSavePath'] = '${home}';
    $cfg['SendErrorReports'] = 'never';
    $cfg['VersionCheck'] = false;`,
  );
  const address = `127.0.0.1:${await freePort()}`;
  const stopSite = await start(
    'php',
    ['-S', address, '-t', site],
    async () => (await fetch(`http://${address}/robots.txt`)).ok,
  );
  return {
    sql,
    url: (route: string, query: Record<string, string> = {}) =>
      `http://${address}/index.php?${new URLSearchParams({ route, ...query })}`,
    stop: () => Promise.all([stopSite(), stopDatabase()]),
  };
}
