#!/usr/bin/env node
import module from 'node:module';
import { getSystemErrorMap } from 'node:util';
import { CommanderError } from 'commander';
import { hasCode, invalidArguments, messageOf, SidehandError } from '../contract/errors.js';
import { cacheFolder } from '../session/settings.js';
import { EXIT } from './output.js';
import { programFor } from './program.js';

const WRONG_PATH = ['ENOENT', 'EEXIST', 'EISDIR', 'ENOTDIR'];

/** A path that the user got wrong, in words rather than as Node's code and system call. */
function wrongPath(error: unknown): SidehandError | undefined {
  const { code = '', errno = 0, path, syscall } = (error ?? {}) as NodeJS.ErrnoException;
  if (!path || !WRONG_PATH.includes(code) || syscall?.startsWith('spawn')) return undefined;
  return invalidArguments(`${path}: ${getSystemErrorMap().get(errno)?.[1] ?? code}.`, 'Check the path.');
}

/** Its pid is optional, so commander would take the flow or the task that follows it for one. */
function withBareOwnBrowser(word: string, index: number, words: string[]): string {
  return word === '--own-browser' && !/^\d+$/.test(words[index + 1] ?? '') ? `${word}=` : word;
}

function report(error: unknown): number {
  // Commander has said what was wrong, or has printed the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.usage;
  console.error(`sidehand: ${messageOf(error)}`);
  if (!(error instanceof SidehandError)) return EXIT.notOk;
  console.error(error.hint);
  return hasCode(error, 'invalid_arguments', 'file_not_found', 'limit_exceeded') ? EXIT.usage : EXIT.notOk;
}

// A reader that has seen enough, such as `head`, is no error, nor is a terminal that was closed. A run must still end well.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE' && error.code !== 'EIO') throw error;
  });
}

// Node 20 has no such cache. Its default place is the temporary folder, where tools and other users may write.
(module as { enableCompileCache?(folder: string): unknown }).enableCompileCache?.(cacheFolder());

try {
  const program = await programFor(process.argv.slice(2));
  await program.parseAsync(process.argv.map(withBareOwnBrowser));
} catch (error) {
  const { storageError } = await import('../session/storage-error.js');
  process.exitCode = report(storageError(error) ?? wrongPath(error) ?? error);
}
