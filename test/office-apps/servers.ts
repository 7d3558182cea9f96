// A Redmine, an Oscar and a Roundup of the test's own, on loopback. A database that is slow to make is kept in .cache.
import { execFile } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { start } from '../large-apps/servers.js';
import { freePort } from '../real-app/gitea.js';
import { resultsIn, sidehand } from '../flow/support.js';
import { sha256 } from '../support/site.js';

export const PASSWORD = 'ledger-2027';
const REDMINE = '/usr/share/redmine';
const RUN_SQL = `import json, sqlite3, sys
with sqlite3.connect(sys.argv[1]) as database: print(json.dumps(list(database.execute(sys.argv[2]))))`;

const run = promisify(execFile);
const here = (name: string) => path.resolve('test/office-apps', name);

async function freshDatabase(folder: string, seed: string, make: (file: string) => Promise<unknown>) {
  const kept = path.resolve('.cache', `${path.parse(seed).name}-${sha256(readFileSync(seed)).slice(0, 8)}.sqlite3`);
  if (!existsSync(kept)) {
    mkdirSync(path.dirname(kept), { recursive: true });
    rmSync(`${kept}.part`, { force: true });
    await make(`${kept}.part`);
    renameSync(`${kept}.part`, kept);
  }
  const database = path.join(folder, 'db.sqlite3');
  copyFileSync(kept, database);
  return database;
}

function application(
  origin: string,
  database: string,
  write: (name: string, text: string) => string,
  stop: () => Promise<void>,
) {
  const secrets = write('secrets.env', `PASSWORD=${PASSWORD}\nPASSWORD_ORIGINS=${origin}`);
  let runs = 0;
  return {
    origin,
    stop,
    sql: async (query: string) => JSON.parse((await run('python3', ['-c', RUN_SQL, database, query])).stdout),
    /** Gives each row's check and error. */
    async sidehand(command: 'run' | 'check', flow: string, rows: string) {
      const out = path.join(path.dirname(database), `out-${++runs}`);
      const flags = ['--rows', write('rows.csv', rows), '--out', out, '--origin', origin, '--secrets', secrets];
      const { output } = await sidehand([command, here(flow), ...flags, '--headless']).ended;
      if (!existsSync(path.join(out, 'results.csv'))) throw new Error(output);
      return resultsIn(out).map(({ status, check, error }) => `${status} ${check} ${error}`.trim());
    },
  };
}
export type Application = ReturnType<typeof application>;
type Scratch = { folder: string; write: (name: string, text: string) => string };

export async function startRedmine({ folder, write }: Scratch) {
  const { stdout: webrick } = await run('ruby', ['-e', 'require "webrick"; print $".grep(/\\/webrick.rb$/).first']);
  const options = (database: string) => ({
    cwd: REDMINE,
    // Debian's Gemfile has no web server.
    env: {
      ...process.env,
      RUBYLIB: path.dirname(webrick),
      RAILS_ENV: 'production',
      LANG: 'C.UTF-8',
      RAILS_SERVE_STATIC_FILES: '1',
      DATABASE_URL: `sqlite3:${database}`,
    },
  });
  const database = await freshDatabase(folder, here('redmine.rb'), async (file) => {
    await run('bin/rails', ['runner', 'ActiveRecord::Base.connection.migration_context.migrate'], options(file));
    await run('bin/rails', ['runner', here('redmine.rb'), PASSWORD], options(file));
  });
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const args = ['server', '-u', 'webrick', '-b', '127.0.0.1', '-p', String(port), '-P', path.join(folder, 'pid')];
  const stop = await start('bin/rails', args, async () => (await fetch(`${origin}/login`)).ok, options(database));
  return application(origin, database, write, stop);
}

export async function startOscar({ folder, write }: Scratch) {
  const [python, shop] = [process.env.SIDEHAND_OSCAR_PYTHON!, here('shop.py')];
  const database = await freshDatabase(folder, shop, (file) => run(python, [shop, file, 'seed', PASSWORD]));
  const host = `127.0.0.1:${await freePort()}`;
  const args = [shop, database, 'runserver', '--noreload', host];
  const stop = await start(python, args, async () => (await fetch(`http://${host}/dashboard/login/`)).ok);
  return application(`http://${host}`, database, write, stop);
}

/** Its user is admin. */
export async function startRoundup({ folder, write }: Scratch) {
  const [home, port] = [path.join(folder, 'tracker'), String(await freePort())];
  const origin = `http://127.0.0.1:${port}`;
  const args = [here('tracker.py'), home, port, PASSWORD];
  const stop = await start(process.env.SIDEHAND_ROUNDUP_PYTHON!, args, async () => (await fetch(origin)).ok);
  return application(origin, path.join(home, 'db', 'db'), write, stop);
}
