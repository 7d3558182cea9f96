import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import { errorResult } from '../../runtime/outcome.js';
import { addDaemonFlags, callAndPrint, printResult, type DaemonFlags } from '../daemon-call.js';

const HINT = `Give one JSON object. PowerShell strips its quotes, so pipe it there: '{"url":"…"}' | sidehand call TOOL`;

async function readArguments(json: string | undefined): Promise<unknown> {
  const { parseJsonArguments } = await import('../../runtime/json-arguments.js');
  const piped = json === '-' || (json === undefined && !process.stdin.isTTY);
  return parseJsonArguments(piped ? await buffer(process.stdin) : (json ?? ''), HINT);
}

export function define(command: Command): void {
  command.argument('<tool>').argument('[json]', 'the arguments; read from stdin if left out or -');
  addDaemonFlags(command).action((tool: string, json: string | undefined, flags: DaemonFlags) =>
    readArguments(json).then(
      (args) => callAndPrint(tool, args, flags),
      (error: unknown) => printResult(tool, errorResult(error), flags),
    ),
  );
}
