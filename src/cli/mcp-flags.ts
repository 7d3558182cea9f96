import { Option, type Command } from 'commander';

export interface McpFlags {
  structured?: boolean;
  tools: 'default' | 'all';
}

export function addMcpFlags(command: Command): Command {
  return command
    .option('--structured', "add each result's JSON object to its text, as structuredContent")
    .addOption(new Option('--tools <list>', 'which tools MCP lists').choices(['default', 'all']).default('default'));
}
