import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { LIMITS } from '../contract/limits.js';
import type { Dispatcher } from '../runtime/client.js';
import { mcpServerFactory, type McpOptions } from './mcp.js';

/** A longer message ends the connection. It is far past our own limits, so that those get to give their refusal. */
const LONGEST_MESSAGE = 16 * LIMITS.textBytes;

/** Serves one MCP host on this process's stdin and stdout, and calls `onEnd` when the connection is over. */
export function serveMcpOnStdio(dispatcher: Dispatcher, options: McpOptions, onEnd: () => void): void {
  class Transport extends StdioServerTransport {
    override close(): Promise<void> {
      return super.close().finally(onEnd);
    }
  }
  serveStdio(mcpServerFactory(dispatcher, options), {
    transport: new Transport(process.stdin, process.stdout, { maxBufferSize: LONGEST_MESSAGE }),
    onerror: (error) => console.error(`sidehand: ${error.message}`),
  });
}
