import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { afterAll } from 'vitest';
import { runFlow, type RunOptions } from '../../src/flow/run.js';
import { summaryLines } from '../../src/flow/results/summary-text.js';
import type { Bench } from '../support/browser.js';
import type { Site } from '../support/site.js';

/** A folder for one test file, and a way to write files in it. */
export function scratch() {
  const folder = realpathSync(mkdtempSync(path.join(os.tmpdir(), 'sidehand-flow-')));
  afterAll(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  const write = (name: string, content: string | Buffer) => {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  };
  return { folder, write };
}

export const flowOf = (steps: string, url = 'http://127.0.0.1:1/new') => `version: 1\nurl: ${url}\nsteps:\n${steps}\n`;

export const CLAIM_FLOW = `
  - fill: { Full name: "{{name}}", Country: "{{country}}" }
  - click: Submit
    commit: true
    dialog: accept
  - expect: { text: Saved }
  - read: { from: Reference, as: reference }`;

/** A form at /new whose answer depends on the name that is posted. `posted` lists the names that the site got. */
export function serveClaims(site: Site, onPost: (name: string) => unknown = () => {}) {
  site.route('/claims', async ({ fields }) => {
    const name = String(fields.name);
    await onPost(name);
    if (name.startsWith('Rejected')) return '<h1>Something went wrong</h1>';
    const reference = name.startsWith('Nameless') ? '' : `R-${name.replace(/\W/g, '')}`;
    site.file(`${reference}.pdf`, `receipt of ${name}`);
    return `<h1>Saved</h1><dl><dt>Reference<dd>${reference}<dt>Date<dd>Today</dl><a href="/files/${reference}.pdf">Receipt</a>`;
  });
  const url = site.page(
    `<h1>New claim</h1>
    <form method="post" action="/claims" enctype="multipart/form-data" onsubmit="return confirm('Sure?')">
      <p><label>Full name * <input name="name" required></label>
      <p><label>Country <select name="country"><option>France<option>Guinea<option>Guinea-Bissau</select></label>
      <p><label>Attach receipt <input name="receipt" type="file"></label>
      <p><button>Submit</button>
    </form>`,
    '/new',
  );
  return { url, posted: () => site.posts.map(({ fields }) => fields.name) };
}

export function resultsIn(out: string): Record<string, string>[] {
  return parse(readFileSync(path.join(out, 'results.csv')), { bom: true, columns: true });
}

/** The built command, in a process of its own. */
export function sidehand(args: string[], options: SpawnOptions = {}) {
  const child = spawn(process.execPath, [path.resolve('dist/cli/main.js'), ...args], { ...options, stdio: 'pipe' });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (output += data));
  return { child, ended: once(child, 'close').then(([code]) => ({ code, output })) };
}

/** Runs flows in the bench's runtime. A flow and its rows are given as text. */
export function flowRunner(bench: Bench) {
  return async (flow: string, rows?: string, options: Partial<RunOptions> = {}) => {
    const out = options.out ?? bench.emptyFolder();
    const files = { flow: bench.file('flow.yaml', flow), rows: rows && bench.file('rows.csv', rows) };
    const warnings: string[] = [];
    const onWarning = (warning: string) => warnings.push(warning);
    const summary = await runFlow({ ...files, client: bench.runtime, onWarning, ...options, out });
    return {
      ...summary,
      out,
      warnings,
      text: summaryLines(summary).join('\n'),
      get rows() {
        return resultsIn(out);
      },
    };
  };
}
