#!/usr/bin/env node
import { CommanderError } from 'commander';
import { messageOf, SidehandError } from '../contract/errors.js';
import { EXIT } from './output.js';
import { programFor } from './program.js';

function report(error: unknown): number {
  // Commander has said what was wrong, or has printed the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.usage;
  console.error(`sidehand: ${messageOf(error)}`);
  if (!(error instanceof SidehandError)) return EXIT.notOk;
  console.error(error.hint);
  return error.code === 'invalid_arguments' ? EXIT.usage : EXIT.notOk;
}

// A reader that has seen enough, such as `head`, is no error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  const program = await programFor(process.argv.slice(2));
  await program.parseAsync();
} catch (error) {
  process.exitCode = report(error);
}
