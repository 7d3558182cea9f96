// Each script runs through Cua Driver and then through Sidehand, on one desktop.
import { mkdtempSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { useDesktop } from '../support/desktop-bench.js';
import { PATIENT } from '../support/desktop.js';
import { Site } from '../support/site.js';
import { startCua } from './cua.js';
import { SCRIPTS, type Stage } from './scripts.js';

/** Keys of Cua Driver's that Sidehand has nothing to put in. docs/cua-driver.md lists them too. */
const NOT_RETURNED = [
  /^get_window_state\.(_note|frame_note|bounds_complete|nodes_pending|nodes_visited|timeout_ms|walk_elapsed_ms)$/,
  /^get_window_state\.elements\[\]\.description$/,
  /\.evidence\[\]\./,
  /^\w+\.(hint|next_call)$/,
  /^run_steps\.observation\.state\.(bounds_complete|timeout_ms|diff_counts|tree_diff)$/,
  /^browser_prepare\.lifecycle$/,
  /^browser_prepare\.side_effects\.(created_profile|reused_driver_profile|displayed_consent_prompt)$/,
  /^get_browser_state\.(endpoint_access_class|endpoint_transport|oopif)$/,
  /^get_browser_state\.(content_)?refs\[\]\.states\.(editable|focusable|required|expanded)$/,
  /^get_browser_state\.screenshot\.(coordinate_space|scope|source|tab_activation|window_foregrounding)$/,
  /^get_browser_state\.snapshot\.(continuation|hint|scope|total_nodes|omitted\.\w+)$/,
  /^browser_(set_input_files|select)\.frame$/,
  /^health_report\.(build\.(exe_sha256|git_sha)|checks\[\]\.data)$/,
  /^get_session\.(client_kind|transport)$/,
];

const bench = useDesktop();
let cua: Awaited<ReturnType<typeof startCua>>;
let runs = 0;

beforeAll(async () => {
  // Cua Driver keeps its settings and profiles there.
  process.env.HOME = bench.desktop.home;
  cua = await startCua();
});
afterAll(() => cua.close());

/** As `tool.key`, `tool.key.inner` and `tool.list[].key`. A key without a value is one that a script cannot use. */
function keysOf(value: unknown, prefix: string): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => keysOf(item, `${prefix}[]`));
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    inner === undefined ? [] : [`${prefix}.${key}`, ...keysOf(inner, `${prefix}.${key}`)],
  );
}

async function through(
  driver: (tool: string, args: object) => Promise<any>,
  script: (stage: Stage) => Promise<unknown>,
) {
  const session = `script${++runs}`;
  const keys = new Set<string>();
  const call: Stage['call'] = async (tool, args) => {
    const result = await driver(tool, { session, ...args });
    for (const key of keysOf(result, tool)) keys.add(key);
    return result;
  };
  const site = new Site();
  await site.start();
  await call('start_session');
  try {
    await call('clipboard_write', { text: '' }).catch(() => undefined);
    const folder = mkdtempSync(path.join(bench.desktop.home, 'script-'));
    return { outcome: await script({ call, site, folder, desktop: bench.desktop }), keys };
  } finally {
    // Cua Driver asks to be told again if it is still busy.
    await vi.waitFor(() => call('end_session'), PATIENT);
    await site.close();
  }
}

test.each(SCRIPTS)('$name', async ({ run, outcome }) => {
  const theirs = await through(cua.call, run);
  const ours = await through(bench.ok, run);
  expect.soft(ours).toMatchObject({ outcome });
  expect.soft(ours.outcome).toEqual(theirs.outcome);
  const parentOf = (key: string) => key.replace(/(\[\])?\.[^.]+$/, '');
  const missing = [...theirs.keys].filter((key) => !ours.keys.has(key));
  const outermost = missing.filter((key) => !missing.includes(parentOf(key)));
  expect(outermost.filter((key) => !NOT_RETURNED.some((known) => known.test(key))).join(' ')).toBe('');
});
