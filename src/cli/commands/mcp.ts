import type { Command } from 'commander';
import { Runtime } from '../../runtime/runtime.js';
import { serveMcpOnStdio } from '../../server/mcp-stdio.js';
import { addLaunchFlags, settingsFrom, type LaunchFlags } from '../launch-flags.js';
import { addMcpFlags, type McpFlags } from '../mcp-flags.js';
import { exitOnSignal } from '../shutdown.js';

export function define(command: Command): void {
  addLaunchFlags(addMcpFlags(command)).action((flags: LaunchFlags & McpFlags) => {
    const runtime = new Runtime(settingsFrom(flags));
    const stop = exitOnSignal(() => runtime.close());
    serveMcpOnStdio(runtime, flags, stop);
  });
}
