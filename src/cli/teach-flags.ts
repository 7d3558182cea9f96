// What record and do have in common.
import type { Command } from 'commander';
import type { Draft } from '../teach/draft/draft.js';
import { prepareRun, writeFlow, type NextRunOptions } from '../teach/draft/files.js';
import type { Host } from '../session/host.js';
import { printable } from './printable.js';
import { addReadingFlags } from './row-flags.js';

export function addRowFlags(command: Command): Command {
  return addReadingFlags(command.option('--profile <name>', 'a browser profile that keeps its sign-ins between runs'));
}

/** Writes the flow. Returns the lines that say what to check and what to run next. */
export async function saveDraft(file: string, draft: Draft, host: Host, options: NextRunOptions): Promise<string> {
  writeFlow(file, draft);
  const doubts = draft.doubts.length > 0 ? ['Unsure of:', ...draft.doubts.map((doubt) => `  - ${doubt}`)] : [];
  return printable([`Wrote ${file}.`, ...doubts, ...(await prepareRun(file, draft, host, options)).lines].join('\n'));
}
