import { Argument, Option, type Command } from 'commander';
import { socketPath } from '../../runtime/daemon/protocol.js';
import { flagsToPassOn, invocationOf, shellLine, type Invocation } from '../invocation.js';
import { addLaunchFlags } from '../launch-flags.js';
import { addMcpFlags } from '../serve-flags.js';

interface McpHost {
  where: string;
  config: (server: Invocation) => string;
}

const json = (value: object): string => JSON.stringify(value, null, 2);
const mcpServers = (server: Invocation): string => json({ mcpServers: { sidehand: server } });

const HOSTS = {
  generic: { where: "Add this to the host's MCP settings:", config: mcpServers },
  claude: {
    where: 'Run this, for Claude Code:',
    config: ({ command, args }) =>
      shellLine(['claude', 'mcp', 'add', '--scope', 'user', 'sidehand', '--', command, ...args]),
  },
  'claude-desktop': { where: 'Add this to claude_desktop_config.json (Settings, Developer):', config: mcpServers },
  codex: {
    where: 'Add this to ~/.codex/config.toml:',
    // A JSON string is a TOML string too.
    config: ({ command, args }) =>
      `[mcp_servers.sidehand]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}`,
  },
  cursor: { where: 'Add this to ~/.cursor/mcp.json:', config: mcpServers },
  gemini: { where: 'Add this to ~/.gemini/settings.json:', config: mcpServers },
  opencode: {
    where: 'Add this to opencode.json:',
    config: ({ command, args }) => json({ mcp: { sidehand: { type: 'local', command: [command, ...args] } } }),
  },
  vscode: {
    where: 'Add this to .vscode/mcp.json:',
    config: (server) => json({ servers: { sidehand: { type: 'stdio', ...server } } }),
  },
  windsurf: { where: 'Add this to ~/.codeium/windsurf/mcp_config.json:', config: mcpServers },
} satisfies Record<string, McpHost>;

type HostName = keyof typeof HOSTS;

export function define(command: Command): void {
  command
    .addArgument(new Argument('[host]').choices(Object.keys(HOSTS)))
    .addOption(new Option('--client <host>', 'the same as the argument').choices(Object.keys(HOSTS)))
    .option('--socket [path]', 'have it pass calls to the daemon', socketPath);
  addLaunchFlags(addMcpFlags(command)).action((name: HostName | undefined, flags: { client?: HostName }) => {
    const host = HOSTS[name ?? flags.client ?? 'generic'];
    // Apart, so that the output can be piped.
    console.error(host.where);
    console.log(host.config(invocationOf('mcp', ...flagsToPassOn(command, ['--client']))));
  });
}
