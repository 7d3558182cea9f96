import { Command } from 'commander';
import { packageVersion } from '../contract/package.js';

interface Entry {
  summary: string;
  /** `define` adds the command's arguments, options and action. */
  load(): Promise<{ define(command: Command): void }>;
}

/** Only the command that is run gets loaded, as start-up time counts on every call. */
const COMMANDS: Record<string, Entry> = {
  mcp: { summary: 'Serve MCP on stdio', load: () => import('./commands/mcp.js') },
};

function emptyProgram(): Command {
  return new Command('sidehand')
    .description('Browser-first automation for agents and scripts.')
    .version(packageVersion())
    .enablePositionalOptions()
    .exitOverride();
}

/** The program, with only the named command filled in. */
export async function programFor(wanted: string | undefined): Promise<Command> {
  const program = emptyProgram();
  for (const [name, entry] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(entry.summary);
    if (name === wanted) (await entry.load()).define(command);
  }
  return program;
}
