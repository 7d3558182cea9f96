import { InvalidArgumentError, Option, type Command } from 'commander';
import { socketPath } from '../runtime/daemon/protocol.js';
import { collectPaths, duration } from './flag-values.js';
import { addLaunchFlags, type LaunchFlags } from './launch-flags.js';

export interface McpFlags {
  structured?: boolean;
  tools?: 'default' | 'all';
  claudeCodeComputerUseCompat?: boolean;
  maxWait?: number;
}

export interface ServeFlags extends LaunchFlags, McpFlags {
  socket?: string;
  port?: number;
}

function port(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('A port is 0 to 65535.');
  return Number(text);
}

export function addMcpFlags(command: Command): Command {
  return command
    .option('--flow <file>', 'offer this flow as a tool of its own; may be repeated', collectPaths)
    .option('--structured', "over MCP, add each result's JSON object to its text")
    .option('--claude-code-computer-use-compat', 'over MCP, also list screenshot, which then needs pid and window_id')
    .option('--max-wait <time>', 'over MCP, when a long call returns a handle to wait on (default: 55s)', duration)
    .addOption(new Option('--tools <list>', 'which tools MCP lists').choices(['default', 'all']));
}

export function addServeFlags(command: Command): Command {
  command
    .option(
      '--socket <path>',
      'the socket or pipe to listen on (default: SIDEHAND_SOCKET, else the usual one)',
      socketPath,
    )
    .option('--port <number>', 'also listen on 127.0.0.1, with a bearer token; 0 takes a free port', port);
  return addLaunchFlags(addMcpFlags(command));
}
