import type { Command } from 'commander';
import { askHolder } from '../../browser/own/holder-client.js';
import { addSocketFlags, ifRunning, type SocketFlags } from '../daemon-call.js';
import { EXIT, printJson, printTable } from '../output.js';

export function define(command: Command): void {
  addSocketFlags(command).action(async (flags: SocketFlags) => {
    const status = await ifRunning(flags, (daemon) => daemon.status());
    if (!status) process.exitCode = EXIT.notOk;
    const { browsers } = (await askHolder('status')) ?? {};
    if (flags.json) return printJson({ running: status !== undefined, ...status, own_browsers: browsers });
    for (const { pid } of browsers ?? [])
      console.log(`Connected to your own browser (pid ${pid}), until sidehand stop.`);
    if (!status) return console.log('No daemon is running.');
    const { settings, ...facts } = status;
    console.log('The daemon is running.');
    printTable(Object.entries({ ...facts, ...settings }).map(([name, value]) => [name, String(value)]));
  });
}
