import { Argument, Option, type Command } from 'commander';
import { LIMITS } from '../../contract/limits.js';
import { socketPath } from '../../runtime/daemon/protocol.js';
import { hasDisplay } from '../../session/settings.js';
import { modelVariables } from '../../teach/model/providers.js';
import {
  DESKTOP_VARIABLES,
  flagsToPassOn,
  invocationOf,
  isShortLived,
  OWN_VARIABLES,
  shellLine,
  variablesSet,
  type Invocation,
} from '../invocation.js';
import { addLaunchFlags } from '../launch-flags.js';
import { addMcpFlags } from '../serve-flags.js';

interface Server extends Invocation {
  env?: Record<string, string>;
}

interface McpHost {
  where: string;
  /** How its settings name a variable of its own environment. Without it, the person writes the value in. */
  reference?: (name: string) => string;
  /** Its settings list the variables that it passes on. */
  passesOn?: boolean;
  config: (server: Server, secrets: string[]) => string;
}

/** The host's timeouts: enough for a first start on a slow disk, and for the longest call to answer. */
const STARTUP_SECONDS = 60;
const CALL_SECONDS = LIMITS.maxCallMs / 1000 + 60;

const json = (value: object): string => JSON.stringify(value, null, 2);
const mcpServers = (server: object): string => json({ mcpServers: { sidehand: server } });
const fromEnv = (name: string): string => `\${env:${name}}`;
const expanded = (name: string): string => `\${${name}}`;

/** A JSON string, or a list of them, is TOML too. */
function tomlTable(name: string, values: object): string {
  return [`[${name}]`, ...Object.entries(values).map(([key, value]) => `${key} = ${JSON.stringify(value)}`)].join('\n');
}

/** Hosts start a server with few variables, and without these it would find no desktop and reach no model. */
function environment(host: McpHost, model: string | undefined): { env?: Server['env']; secrets: string[] } {
  const { key, others = [] } = model ? modelVariables(model) : {};
  // A key or a proxy's password is never printed: settings files get shared and committed.
  const secrets = [...(key ? [key] : []), ...others.filter((name) => process.env[name]?.includes('@'))];
  const named = host.passesOn ? [] : secrets.map((name) => [name, host.reference?.(name) ?? `YOUR_${name}`] as const);
  const env = {
    ...variablesSet([
      ...(process.platform === 'linux' && hasDisplay() ? DESKTOP_VARIABLES : []),
      ...OWN_VARIABLES,
      ...others.filter((name) => !secrets.includes(name)),
    ]),
    ...Object.fromEntries(named),
  };
  return { env: Object.keys(env).length > 0 ? env : undefined, secrets };
}

const HOSTS = {
  generic: { where: "Add this to the host's MCP settings:", config: mcpServers },
  claude: {
    where: 'Run this, for Claude Code:',
    reference: expanded,
    config({ command, args, env = {} }) {
      const variables = Object.entries(env).flatMap((pair) => ['--env', pair.join('=')]);
      return shellLine(['claude', 'mcp', 'add', '--scope', 'user', 'sidehand', ...variables, '--', command, ...args]);
    },
  },
  'claude-desktop': { where: 'Add this to claude_desktop_config.json (Settings, Developer):', config: mcpServers },
  codex: {
    where: 'Add this to ~/.codex/config.toml:',
    passesOn: true,
    config({ env, ...invocation }, secrets) {
      const timeouts = { startup_timeout_sec: STARTUP_SECONDS, tool_timeout_sec: CALL_SECONDS };
      const server = { ...invocation, ...(secrets.length > 0 && { env_vars: secrets }), ...timeouts };
      return [tomlTable('mcp_servers.sidehand', server), env && tomlTable('mcp_servers.sidehand.env', env)]
        .join('\n')
        .trim();
    },
  },
  cursor: { where: 'Add this to ~/.cursor/mcp.json:', reference: fromEnv, config: mcpServers },
  gemini: {
    where: 'Add this to ~/.gemini/settings.json:',
    reference: expanded,
    config: (server) => mcpServers({ ...server, timeout: 1000 * CALL_SECONDS }),
  },
  opencode: {
    where: 'Add this to opencode.json:',
    reference: (name) => `{env:${name}}`,
    config: ({ command, args, env }) =>
      json({
        mcp: {
          sidehand: { type: 'local', command: [command, ...args], environment: env, timeout: 1000 * CALL_SECONDS },
        },
      }),
  },
  vscode: {
    where: 'Add this to .vscode/mcp.json:',
    reference: fromEnv,
    config: (server) => json({ servers: { sidehand: { type: 'stdio', ...server } } }),
  },
  windsurf: { where: 'Add this to ~/.codeium/windsurf/mcp_config.json:', reference: fromEnv, config: mcpServers },
} satisfies Record<string, McpHost>;

type HostName = keyof typeof HOSTS;

export function define(command: Command): void {
  command
    .addArgument(new Argument('[host]').choices(Object.keys(HOSTS)))
    .addOption(new Option('--client <host>', 'the same as the argument').choices(Object.keys(HOSTS)))
    .option('--socket [path]', 'have it pass calls to the daemon', socketPath);
  addLaunchFlags(addMcpFlags(command)).action(
    (name: HostName | undefined, flags: { client?: HostName; model?: string }) => {
      const host: McpHost = HOSTS[name ?? flags.client ?? 'generic'];
      const { env, secrets } = environment(host, flags.model);
      // To stderr, so that the settings can be piped.
      console.error(host.where);
      const server = invocationOf('mcp', ...flagsToPassOn(command, ['--client']));
      console.log(host.config({ ...server, env }, secrets));
      for (const secret of secrets)
        console.error(
          (host.reference ?? host.passesOn)
            ? `Start the host with ${secret} set.`
            : `Write the value of ${secret} in place of YOUR_${secret}.`,
        );
      if (isShortLived(server.command))
        console.error('That path names a version of Node: run this again after an upgrade.');
    },
  );
}
