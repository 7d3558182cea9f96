import type { Command } from 'commander';
import type { Dispatcher } from '../../runtime/client.js';
import { Runtime } from '../../runtime/runtime.js';
import { serveMcpOnStdio } from '../../server/mcp-stdio.js';
import { addLaunchFlags, settingsFrom, type LaunchFlags } from '../launch-flags.js';
import { addMcpFlags, type McpFlags } from '../serve-flags.js';
import { exitOnSignal, surviveStrayRejections } from '../shutdown.js';

interface Flags extends LaunchFlags, McpFlags {
  socket?: string | true;
}

async function dispatcherFor(flags: Flags): Promise<Dispatcher> {
  const settings = settingsFrom(flags);
  if (!flags.socket) return new Runtime(settings);
  const { connectDaemon } = await import('../../runtime/daemon/client.js');
  return connectDaemon({ socket: flags.socket === true ? undefined : flags.socket, settings });
}

export function define(command: Command): void {
  command.option('--socket [path]', 'pass calls to the daemon, whose sessions outlive this process');
  addLaunchFlags(addMcpFlags(command)).action(async (flags: Flags) => {
    const dispatcher = await dispatcherFor(flags);
    // A mistake in a flow is shown now, where the person who set the server up looks for it.
    if (flags.flow) await dispatcher.listFlows();
    const stop = exitOnSignal(() => dispatcher.close());
    surviveStrayRejections();
    serveMcpOnStdio(dispatcher, flags, stop);
  });
}
