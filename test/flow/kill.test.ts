import { randomInt } from 'node:crypto';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { CLAIM_FLOW, flowOf, resultsIn, serveClaims, sidehand } from './support.js';

const KILLS = 20;
const ROWS = 150;

const bench = useBrowser({ prepare: false });

test('a run that is killed at twenty random moments submits no row twice', { timeout: 400_000 }, async () => {
  let onPost = () => {};
  const { url, posted } = serveClaims(bench.site, () => onPost());
  const names = Array.from({ length: ROWS }, (_, index) => `Name ${index}`);
  const flow = bench.file('flow.yaml', flowOf(CLAIM_FLOW, url));
  const rows = bench.file('rows.csv', ['name,country', ...names.map((name) => `${name},France`)].join('\n'));
  const out = path.join(bench.folder, 'out');
  const start = () => sidehand(['run', flow, '--rows', rows, '--out', out, '--resume', '--headless']);

  for (let kill = 0; kill < KILLS; kill++) {
    const { child, ended } = start();
    const firstPost = new Promise<void>((resolve) => (onPost = resolve));
    // One kill in five comes during start-up, one just as the site takes a row, and the rest anywhere among the rows.
    if (kill % 5 === 0) await pause(randomInt(1_000));
    else await Promise.race([firstPost, ended]);
    if (kill % 5 > 1) await pause(randomInt(500));
    child.kill('SIGKILL');
    const { code, output } = await ended;
    expect(code, output).toBeNull();
  }
  const { code, output } = await start().ended;

  const seen = posted();
  const having = (...statuses: string[]) => resultsIn(out).filter(({ status }) => statuses.includes(status));
  expect(new Set(seen).size, 'rows seen twice').toBe(seen.length);
  expect(seen).toEqual(expect.arrayContaining(having('done', 'incomplete').map(({ name }) => name)));
  expect(having('failed', 'pending'), output).toEqual([]);
  expect(having('done').length).toBeGreaterThanOrEqual(ROWS - KILLS);
  expect(having('unknown').length).toBeGreaterThan(0);
  expect(code).toBe(1);
});
