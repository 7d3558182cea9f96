import { mkdtempSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Command } from 'commander';
import { runDemo } from '../../demo/demo.js';
import { EXAMPLES } from '../../demo/flow-job.js';
import { startDemoSite } from '../../demo/site.js';
import { Runtime } from '../../runtime/runtime.js';
import { browserOption, settingsFrom, type LaunchFlags } from '../launch-flags.js';
import { EXIT } from '../output.js';
import { exitOnSignal } from '../shutdown.js';

async function serve(): Promise<void> {
  const site = await startDemoSite();
  exitOnSignal(() => site.close());
  console.log(`The demo site is at ${site.url}\nCtrl+C stops it.`);
}

async function play(flags: LaunchFlags): Promise<void> {
  const runtime = new Runtime({ ...settingsFrom(flags), allowDirs: [EXAMPLES] });
  const site = await startDemoSite();
  const folder = mkdtempSync(path.join(os.tmpdir(), 'sidehand-demo-'));
  const close = async (): Promise<void> => {
    await Promise.all([runtime.close(), site.close()]);
    rmSync(folder, { recursive: true, force: true });
  };
  exitOnSignal(close);
  // Set first, so that an interrupted demo does not exit as passed.
  process.exitCode = EXIT.notOk;
  try {
    if (await runDemo(runtime, { site, folder }, console.log, { withFlow: true })) process.exitCode = EXIT.ok;
  } finally {
    await close();
  }
}

export function define(command: Command): void {
  command
    .option('--serve', 'only serve the site, for you or an agent to try')
    .option('--headless', "run without a window, and leave the desktop's clipboard alone")
    .addOption(browserOption())
    .action((flags: LaunchFlags & { serve?: boolean }) => (flags.serve ? serve() : play(flags)));
}
