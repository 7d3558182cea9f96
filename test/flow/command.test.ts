import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { CLAIM_FLOW, flowOf, resultsIn, serveClaims, sidehand } from './support.js';

const bench = useBrowser({ prepare: false });

function start(url: string, rows: string, ...flags: string[]) {
  bench.file('flow.yaml', flowOf(CLAIM_FLOW, url));
  bench.file('rows.csv', rows);
  return sidehand(['run', 'flow.yaml', '--rows', 'rows.csv', '--headless', ...flags], { cwd: bench.folder });
}

test('a missing column is reported with its line, before any folder or browser', async () => {
  const { code, output } = await start(serveClaims(bench.site).url, 'name,land\nAda,France', '--out', 'never').ended;
  expect(output).toContain('flow.yaml:5: There is no column "country" in rows.csv.');
  expect([code, existsSync(path.join(bench.folder, 'never')), bench.site.requests]).toEqual([2, false, []]);
});

test('an interrupted run finishes its row, and exits 0 only once every row is done', async () => {
  const { url, posted } = serveClaims(bench.site, (name) => name === 'Ada' && first.child.kill('SIGINT'));
  const rows = 'name,country\nAda,France\nBo,France';
  const first = start(url, rows, '--out', 'run');
  expect((await first.ended).code).toBe(1);
  expect(resultsIn(path.join(bench.folder, 'run')).map(({ status }) => status)).toEqual(['done', 'pending']);

  const { code, output } = await start(url, rows, '--out', 'run', '--resume').ended;
  expect(output).toMatch(/1\/1 rows, [\d.]+ rows\/(s|min), .* left\n2 done\n.*results\.csv\n.*report\.html/);
  expect([code, posted()]).toEqual([0, ['Ada', 'Bo']]);
});
