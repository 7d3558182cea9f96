import os from 'node:os';
import type { Command } from 'commander';
import { packageVersion } from '../../contract/package.js';
import type { Finding } from '../../doctor/finding.js';
import { checkBrowser, checkDesktop, checkPolicies } from '../../doctor/parts.js';
import { selfTest } from '../../doctor/self-test.js';
import { Runtime } from '../../runtime/runtime.js';
import { browserOption, settingsFrom, type LaunchFlags } from '../launch-flags.js';
import { EXIT, printJson, printTable } from '../output.js';
import { exitOnSignal } from '../shutdown.js';

interface Flags extends Pick<LaunchFlags, 'browser' | 'headless'> {
  json?: boolean;
  selfTest?: boolean;
}

const STATUS_WIDTH = 'missing  '.length;

/** Parts that lack the same thing, such as a display, give its remedy once. */
export function printFindings(findings: Finding[]): void {
  printTable(
    findings.flatMap(({ name, status, detail, remedy }, index) => {
      const row = [name, status.padEnd(STATUS_WIDTH) + detail] as const;
      const isNew = remedy && findings.findIndex((other) => other.remedy === remedy) === index;
      return isNew ? [row, ['', ' '.repeat(STATUS_WIDTH) + remedy] as const] : [row];
    }),
  );
}

export async function examine(flags: Flags): Promise<Finding[]> {
  const runtime = new Runtime(settingsFrom(flags));
  exitOnSignal(() => runtime.close());
  try {
    const parts = [await checkBrowser(runtime), ...(await checkPolicies(runtime)), ...(await checkDesktop(runtime))];
    if (!flags.selfTest) return parts;
    if (process.stderr.isTTY) console.error('Testing. Leave the keyboard and the mouse alone until the report shows.');
    return [...parts, ...(await selfTest(runtime, parts))];
  } finally {
    await runtime.close();
  }
}

export function define(command: Command): void {
  command
    .option('--self-test', "also drive a browser's page and chrome, and check that your focus stays yours")
    .addOption(browserOption())
    .option('--headless', 'run the self-test without a window')
    .option('--json', 'print JSON')
    .action(async (flags: Flags) => {
      const checks = await examine(flags);
      const ok = checks.every(({ status }) => status !== 'failed');
      if (!ok) process.exitCode = EXIT.notOk;
      const version = packageVersion();
      const platform = `${process.platform} ${os.release()} ${process.arch}`;
      if (flags.json) return printJson({ ok, version, node: process.version, platform, checks });
      console.log(`Sidehand ${version}, Node ${process.version}, ${platform}`);
      printFindings(checks);
    });
}
