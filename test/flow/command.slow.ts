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

test.each([
  [['--rows', 'absent.csv', '--out', 'never'], 'There is no file absent.csv.'],
  [['--out', 'rows.csv'], 'rows.csv is a file.'],
  [['--out', 'rows.csv/below'], 'not a directory.'],
  [['--out', 'never', '--origin', 'example.com'], '--origin "example.com" is not a URL.'],
])('%j is a mistake in the input', async (flags, cause) => {
  const { code, output } = await start(serveClaims(bench.site).url, 'name,country\nAda,France', ...flags).ended;
  expect([code, output]).toEqual([2, expect.stringContaining(cause)]);
});

test('a dry run counts the rows that are ready, and --resume says when there is nothing to resume', async () => {
  const rows = 'name,country\nAda,Guinea–Bissau\nBo,Mars';
  const { code, output } = await start(serveClaims(bench.site).url, rows, '--out', 'dry', '--dry-run', '--resume')
    .ended;
  expect(output).toMatch(/holds no run to resume[^]*1\/2 rows, .* left[^]*nothing submitted: 1 failed, 1 ready\n/);
  expect(code).toBe(1);
});

test('an interrupted run finishes its row, and exits 0 only once every row is done', async () => {
  const { url, posted } = serveClaims(bench.site, (name) => name === 'Ada' && first.child.kill('SIGINT'));
  const rows = 'name,country\nAda,France\nBo,France';
  const first = start(url, rows, '--out', 'run');
  expect((await first.ended).code).toBe(1);
  expect(resultsIn(path.join(bench.folder, 'run')).map(({ status }) => status)).toEqual(['done', 'pending']);

  const { code, output } = await start(url, rows, '--out', 'run', '--resume').ended;
  expect(output).toMatch(
    /1\/1 rows, [\d.]+ rows\/(s|min), .* in all\n2 done\n.*not read back.*\n.*results\.csv\n.*report\.html/,
  );
  expect([code, posted()]).toEqual([0, ['Ada', 'Bo']]);
});
