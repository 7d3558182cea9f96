import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';

/** Debian's own, which sees the python3-django package. */
const PYTHON = '/usr/bin/python3';

export const CLERK = { username: 'clerk', password: 'ledger-2027' };

const RUN_SQL = `
import json, sqlite3, sys
database = sqlite3.connect(sys.argv[1], timeout=30)
database.row_factory = sqlite3.Row
statement, runs = json.load(sys.stdin)
with database:
    print(json.dumps([dict(row) for values in runs for row in database.execute(statement, values)]))`;

/** The columns that may be left blank but not null. */
const BLANKS = {
  customer: { phone: '', country: '', newsletter: 0, contract: '' },
  invoice: {},
  line: {},
  bill: {},
  attachment: { file: '' },
};

/** Starts backoffice.py with an empty database, and these flags. */
export async function startBackOffice(flags = []) {
  const folder = realpathSync(mkdtempSync(path.join(os.tmpdir(), 'sidehand-django-')));
  const script = path.resolve('test/django/backoffice.py');
  const server = spawn(PYTHON, [script, folder, ...flags], { stdio: ['pipe', 'pipe', 'inherit'] });
  const exited = once(server, 'exit');
  const [origin] = await Promise.race([
    once(createInterface(server.stdout), 'line'),
    exited.then(() => Promise.reject(new Error('The Django site did not start. Is python3-django installed?'))),
  ]);
  const run = (statement, runs) => {
    const input = JSON.stringify([statement, runs]);
    return JSON.parse(execFileSync(PYTHON, ['-c', RUN_SQL, path.join(folder, 'db.sqlite3')], { input }).toString());
  };
  return {
    origin,
    /** Where uploads are kept. A file column holds a path from here. */
    media: path.join(folder, 'media'),
    /** The tables are office_customer, office_invoice, office_line and office_attachment, beside Django's own. */
    sql: (statement, ...values) => run(statement, [values]),
    insert(model, records) {
      const whole = records.map((record) => ({ ...BLANKS[model], ...record }));
      const columns = Object.keys(whole[0]);
      run(`insert into office_${model} (${columns}) values (${columns.map(() => '?')})`, whole.map(Object.values));
    },
    /** Stores a file, and returns what to put in a file column. */
    store(name, content) {
      mkdirSync(path.join(folder, 'media'), { recursive: true });
      writeFileSync(path.join(folder, 'media', name), content);
      return name;
    },
    clear() {
      for (const model of Object.keys(BLANKS)) run(`delete from office_${model}`, [[]]);
    },
    async stop() {
      server.stdin.end();
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
