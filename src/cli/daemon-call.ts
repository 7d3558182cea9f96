import { writeFileSync } from 'node:fs';
import type { Command } from 'commander';
import { messageOf } from '../contract/errors.js';
import type { InlineImage, Result } from '../contract/result.js';
import { DaemonClient, unansweredResult } from '../runtime/daemon/client.js';
import { NoAnswer } from '../runtime/daemon/request.js';
import { addLaunchFlags, settingsFrom, type LaunchFlags } from './launch-flags.js';
import { EXIT, printJson } from './output.js';
import { terminalAsk } from './terminal-ask.js';

export const JSON_HINT = `Give one JSON object. PowerShell strips its quotes, so pipe it there: '{"url":"…"}' | sidehand call TOOL`;

export interface SocketFlags {
  socket?: string;
  json?: boolean;
}

export interface DaemonFlags extends SocketFlags, LaunchFlags {
  imageOut?: string;
}

export function addSocketFlags(command: Command): Command {
  return command
    .option('--json', 'print JSON, for programs')
    .option('--socket <path>', "the daemon's socket or pipe (default: SIDEHAND_SOCKET, else the usual one)");
}

/** The flags of a command that calls a tool in the daemon. Launch flags start one so, or must match the one that runs. */
export function addDaemonFlags(command: Command): Command {
  return addLaunchFlags(
    addSocketFlags(command).option('--image-out <file>', "save the result's picture in a new file"),
  );
}

/** Undefined if no daemon is running. None is started. */
export function ifRunning<T>(flags: SocketFlags, use: (daemon: DaemonClient) => Promise<T>): Promise<T | undefined> {
  return use(new DaemonClient({ socket: flags.socket, start: false })).catch((error: unknown) => {
    if (error instanceof NoAnswer && !error.delivered) return undefined;
    throw error;
  });
}

function saveImage(result: Result & { image?: InlineImage }, file: string): void {
  try {
    if (!result.image) throw new Error('the result has none');
    writeFileSync(file, Buffer.from(result.image.data, 'base64'), { flag: 'wx' });
    delete result.image;
  } catch (error) {
    console.error(`sidehand: No picture was saved: ${messageOf(error)}.`);
    process.exitCode = EXIT.notOk;
  }
}

export async function printResult(tool: string, result: Result, flags: DaemonFlags): Promise<void> {
  if (result.status !== 'ok') {
    const misused = result.status === 'refused' && result.error.code === 'invalid_arguments';
    process.exitCode = misused ? EXIT.usage : EXIT.notOk;
  } else if (flags.imageOut) saveImage(result, flags.imageOut);
  if (flags.json) return printJson(result);
  const { renderResult } = await import('../runtime/text-form.js');
  console.log(renderResult(tool, result));
}

/** Calls a tool in the daemon, starting one if need be, prints the result and sets the exit code. */
export async function callAndPrint(tool: string, args: unknown, flags: DaemonFlags): Promise<void> {
  const client = new DaemonClient({ socket: flags.socket, settings: settingsFrom(flags) });
  // The daemon renders the text, so that this process need not load the tools.
  const asText = !flags.json && !flags.imageOut;
  let response;
  try {
    response = await client.exchange(tool, args, { ask: terminalAsk(), asText });
  } catch (error) {
    return printResult(tool, unansweredResult(error), flags);
  }
  if (asText) process.stdout.write(response.body);
  else await printResult(tool, JSON.parse(response.body) as Result, flags);
  if (response.httpStatus === 400 || response.httpStatus === 404) process.exitCode = EXIT.usage;
  else if (response.status !== 'ok') process.exitCode = EXIT.notOk;
}
