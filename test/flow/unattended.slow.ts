// A run that nobody watches: outages, malformed rows, empty files and a log that nobody reads.
import { readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { flowOf, flowRunner, resultsIn, sidehand } from './support.js';

const bench = useBrowser({ prepare: false });
const run = flowRunner(bench);

const FORM =
  '<form method=post action=/save><label>Name <input name=name></label><label>Amount <input name=amount></label><button>Save</button></form>';
const STEPS = `
  - fill: { Name: '{{name}}', Amount: '{{amount}}' }
  - { click: Save, commit: true }
  - expect: { text: Saved }
    timeout_ms: 1500`;
const rowsOf = (count: number) => `name,amount\n${Array.from({ length: count }, (_, row) => `P${row},1`).join('\n')}`;

/** `refuse` may give a status and headers for a request. */
async function serve(refuse: (method: string, saved: string[]) => [number, object?] | false = () => false) {
  const saved: string[] = [];
  const server = http.createServer(async (request, response) => {
    const form = new URLSearchParams(await text(request));
    const [status, headers] = (request.url !== '/favicon.ico' && refuse(request.method!, saved)) || [200];
    if (status === 200 && request.method === 'POST') saved.push([...form.values()].join(' '));
    response.writeHead(status, { 'content-type': 'text/html', ...headers });
    response.end(status !== 200 ? 'Not now' : request.method === 'POST' ? 'Saved' : FORM);
  });
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => server.close().closeAllConnections());
  return { flow: flowOf(STEPS, `http://127.0.0.1:${(server.address() as any).port}/`), saved };
}

test.each([
  ['POST', 429],
  ['GET', 503],
])(
  'a %s that gets %i is tried again, and nothing is asked of the site before its Retry-After',
  async (refused, status) => {
    let [closedUntil, early] = [0, 0];
    const { flow, saved } = await serve((method, { length }) => {
      if (Date.now() < closedUntil) early++;
      if (method !== refused || length !== 1 || closedUntil > 0) return false;
      closedUntil = Date.now() + 2_000;
      return [status, { 'retry-after': '2' }];
    });
    const { ok, warnings } = await run(flow, rowsOf(3));
    expect([ok, saved, early]).toEqual([true, ['P0 1', 'P1 1', 'P2 1'], 0]);
    expect(warnings).toContainEqual(expect.stringContaining('the run pauses'));
  },
);

test('five rows in a row that go wrong stop the run, and the retry file has the rest', async () => {
  let isBroken = true;
  const { flow, saved } = await serve((method, { length }) => isBroken && method === 'GET' && length > 0 && [404]);
  const first = await run(flow, rowsOf(9));
  expect([first.counts, first.stopped]).toMatchObject([{ done: 1, failed: 5, pending: 3 }, /5 rows in a row/]);
  isBroken = false;
  const second = await run(flow, readFileSync(first.retry!, 'utf8'), {
    rows: first.retry,
    out: first.out,
    resume: true,
  });
  expect([second.ok, second.counts.done, new Set(saved).size, saved.length]).toEqual([true, 9, 9, 9]);
});

test('a malformed row stays as it was in the retry file, and is entered only once it is corrected', async () => {
  const { flow, saved } = await serve();
  const first = await run(flow, 'name,amount\nAda,1,234.50\nBo\nCy,7');
  expect(first.rows.map((row) => [row.status, row.as_written])).toEqual([
    ['failed', 'Ada,1,234.50'],
    ['failed', 'Bo'],
    ['done', ''],
  ]);
  const retry = readFileSync(first.retry!, 'utf8');
  const resume = async (content: string) => {
    writeFileSync(first.retry!, content);
    return (await run(flow, undefined, { rows: first.retry, out: first.out, resume: true })).counts;
  };
  expect(await resume(retry)).toMatchObject({ done: 1, failed: 2 });
  // A spreadsheet program makes the header as wide as the widest row.
  expect(await resume(retry.replace('error\n', 'error,\n'))).toMatchObject({ done: 1, failed: 2 });
  expect(await resume(retry.replace('1,234.50', '1234.50').replace('Bo', 'Bo,2'))).toMatchObject({
    done: 3,
    failed: 0,
  });
  expect(saved).toEqual(['Cy 7', 'Ada 1234.50', 'Bo 2']);
});

test('no rows is a success', async () => {
  const { ok, text } = await run((await serve()).flow, 'name,amount\n');
  expect([ok, text]).toEqual([true, expect.stringContaining('no rows')]);
});

test('a run goes on to its end when nobody reads its output any more', async () => {
  const { flow, saved } = await serve();
  const out = bench.emptyFolder();
  const files = [bench.file('flow.yaml', flow), '--rows', bench.file('rows.csv', rowsOf(3)), '--out', out];
  const { child, ended } = sidehand(['run', ...files, '--headless']);
  for (const pipe of [child.stdout, child.stderr]) pipe.destroy();
  expect([(await ended).code, saved.length, resultsIn(out).length]).toEqual([0, 3, 3]);
  expect(readFileSync(path.join(out, 'report.html'), 'utf8')).toMatch(
    /3 rows that are done were not read back[^]*results\.xlsx/,
  );
});
