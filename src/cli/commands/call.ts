import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import { within } from '../../contract/deadline.js';
import { invalidArguments } from '../../contract/errors.js';
import { errorResult } from '../../runtime/outcome.js';
import { parseJsonArguments } from '../../runtime/json-arguments.js';
import { addDaemonFlags, callAndPrint, JSON_HINT, printResult, type DaemonFlags } from '../daemon-call.js';

const FIRST_BYTE_MS = 2000;

/**
 * Stdin stayed silent. A parent process often leaves it so, but it may be a slow pipe, so destructive tools are
 * refused.
 */
async function withoutArguments(name: string): Promise<object> {
  process.stdin.destroy();
  const { findTool } = await import('../../runtime/registry.js');
  const { isDestructive } = await import('../../tools/registry.js');
  const tool = findTool(name);
  const advice = 'Give {} for no arguments, or - to wait for stdin.';
  if (tool && isDestructive(tool)) throw invalidArguments('No arguments came on stdin.', advice);
  console.error(`sidehand: No arguments came on stdin. ${advice}`);
  return {};
}

async function readArguments(tool: string, json: string | undefined): Promise<unknown> {
  if (json === undefined) {
    if (process.stdin.isTTY) return {};
    if (!(await within(FIRST_BYTE_MS, once(process.stdin, 'readable')))) return withoutArguments(tool);
  } else if (json !== '-') return parseJsonArguments(json, JSON_HINT);
  return parseJsonArguments(await buffer(process.stdin), JSON_HINT);
}

export function define(command: Command): void {
  command.argument('<tool>').argument('[json]', 'the arguments; read from stdin if left out or -');
  addDaemonFlags(command).action((tool: string, json: string | undefined, flags: DaemonFlags) =>
    readArguments(tool, json).then(
      (args) => callAndPrint(tool, args, flags),
      (error: unknown) => printResult(tool, errorResult(error), flags),
    ),
  );
}
