// Runs that meet the limits of a disk or of memory.
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { writeSheet } from '../../src/browser/files/sheets.js';
import { useBrowser } from '../support/browser.js';
import { CLAIM_FLOW, flowOf, flowRunner, serveClaims, sidehand } from './support.js';

vi.setConfig({ testTimeout: 400_000 });
const bench = useBrowser({ prepare: false });
const run = flowRunner(bench);

/** A folder on a disk of its own, if this user may mount one. */
function smallDisk(): string | undefined {
  const folder = bench.emptyFolder();
  try {
    execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=1m', 'tmpfs', folder], { stdio: 'ignore' });
  } catch {
    return undefined;
  }
  onTestFinished(() => void execFileSync('umount', ['-l', folder]));
  return folder;
}

test('a disk that fills up during a commit ends the run with its counts, and loses no row', async ({ skip }) => {
  const out = smallDisk() ?? skip('A tmpfs cannot be mounted.');
  const filler = path.join(out, 'filler');
  const { url, posted } = serveClaims(bench.site, (name) => {
    if (name === 'Ada') expect(() => writeFileSync(filler, Buffer.alloc(2 ** 21))).toThrow(/ENOSPC/);
  });
  // Each record needs a new block of the disk.
  const rows = ['name,country,note', ...['Ada', 'Bo'].map((name) => `${name},France,${'n'.repeat(5_000)}`)].join('\n');
  const full = await run(flowOf(CLAIM_FLOW, url), rows, { out });
  expect(full.text).toMatch(/the disk is full\. Free some space, then use --resume\.\n1 done, 1 pending/);

  rmSync(filler);
  const resumed = await run(flowOf(CLAIM_FLOW, url), rows, { out, resume: true });
  expect([resumed.ok, resumed.rows.map(({ reference }) => reference), posted()]).toEqual([
    true,
    ['R-Ada', 'R-Bo'],
    ['Ada', 'Bo'],
  ]);
});

test('results that cannot be replaced leave the counts and the way to get them', async () => {
  const out = bench.emptyFolder();
  // Only Windows locks an open file. A folder of its name cannot be replaced either.
  const locked = path.join(out, 'results.csv');
  const { url, posted } = serveClaims(bench.site, () => mkdirSync(locked));
  const start = (options = {}) => run(flowOf(CLAIM_FLOW, url), 'name,country\nAda,France', { out, ...options });
  const blocked = await start();
  expect(blocked.text).toMatch(
    /^1 done\n.*not read back.*\n.*results\.csv could not be written.*\nNothing is lost.*--report-only/,
  );
  expect(blocked.ok).toBe(false);

  rmdirSync(locked);
  expect((await start({ reportOnly: true })).rows).toMatchObject([{ status: 'done', reference: 'R-Ada' }]);
  expect(posted()).toEqual(['Ada']);
});

test.each(['csv', 'xlsx'] as const)(
  '880,000 rows of %s take under 400 MB, and give a report of under 5 MB',
  async (format) => {
    const { url } = serveClaims(bench.site);
    function* claims() {
      yield ['name', 'country', 'code'];
      for (let index = 0; index < 880_000; index++)
        yield [`Customer ${index}`, index === 1 ? 'Mars' : 'France', `K-${index}`];
    }
    const [rows, out] = [path.join(bench.folder, `many.${format}`), bench.emptyFolder()];
    await writeSheet(rows, format, claims());
    const flow = bench.file('flow.yaml', `key: code\n${flowOf(CLAIM_FLOW, url)}`);
    const peak = bench.file(
      'peak.cjs',
      `process.on('exit', () => console.log('peak', process.resourceUsage().maxRSS))`,
    );
    const env = { ...process.env, NODE_OPTIONS: `--require "${peak}"` };
    const flags = ['--rows', rows, '--out', out, '--stop-after', '1', '--resume', '--headless'];
    // The second run also has a journal to take up.
    for (let runs = format === 'csv' ? 2 : 1; runs > 0; runs--) {
      const { output } = await sidehand(['run', flow, ...flags], { env }).ended;
      const megabytes = {
        peak: Number(/peak (\d+)/.exec(output)?.[1]) / 1024,
        report: statSync(path.join(out, 'report.html')).size / 2 ** 20,
      };
      console.log(format, megabytes);
      expect(output).toContain('1 done, 1 failed, 879998 pending');
      expect(megabytes.peak).toBeLessThan(400);
      expect(megabytes.report).toBeLessThan(5);
    }
  },
);
