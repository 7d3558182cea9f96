import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Dispatcher } from '../runtime/client.js';
import { mcpServerFactory, type McpOptions } from './mcp.js';

/** Serves one MCP host on this process's stdin and stdout, and calls `onEnd` when the host has gone. */
export function serveMcpOnStdio(dispatcher: Dispatcher, options: McpOptions, onEnd: () => void): void {
  serveStdio(mcpServerFactory(dispatcher, options), {
    onerror: (error) => console.error(`sidehand: ${error.message}`),
  });
  process.stdin.once('end', onEnd).once('close', onEnd);
}
