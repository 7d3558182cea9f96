import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import {
  exportStorageState,
  importStorageState,
  listProfiles,
  removeProfile,
} from '../../browser/launch/storage-state.js';
import { invalidArguments } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import { parseJsonArguments } from '../../runtime/json-arguments.js';
import { browserOption } from '../launch-flags.js';
import { printJson } from '../output.js';

async function importFile(name: string, file: string, flags: { browser?: string; replace?: boolean }): Promise<void> {
  const bytes = file === '-' ? await buffer(process.stdin) : readFileSync(file);
  const state = parseJsonArguments(
    bytes,
    "Give a file that Playwright's storageState() wrote.",
    file === '-' ? undefined : file,
  );
  const { cookies, origins, skipped } = await importStorageState(name, state, flags);
  console.log(`Imported into ${quote(name)}. Cookies: ${cookies}. Origins with storage: ${origins}.`);
  if (skipped.length > 0) console.error(`sidehand: Expired or refused cookies: ${skipped.map(quote).join(', ')}.`);
}

async function exportFile(name: string, file: string, flags: { browser?: string; indexedDb?: boolean }): Promise<void> {
  if (file !== '-' && existsSync(file)) throw invalidArguments(`${file} exists already.`, 'Give a new file.');
  const state = await exportStorageState(name, { browser: flags.browser, indexedDB: flags.indexedDb });
  if (file === '-') return printJson(state);
  // Private, as the file lets anyone who reads it sign in.
  writeFileSync(file, `${JSON.stringify(state, null, 2)}\n`, { flag: 'wx', mode: 0o600 });
  console.log(`Exported to ${file}. Cookies: ${state.cookies.length}. Origins with storage: ${state.origins.length}.`);
}

export function define(command: Command): void {
  command
    .command('list')
    .description('List the named profiles')
    .action(async () => (await listProfiles()).forEach((name) => console.log(name)));
  command
    .command('import')
    .description("Make a profile from Playwright's storageState")
    .argument('<name>')
    .argument('<file>', 'JSON, or - for stdin')
    .option('--replace', 'replace a profile of that name, and all that it holds')
    .addOption(browserOption())
    .action(importFile);
  command
    .command('export')
    .description("Write a profile's sign-ins as Playwright's storageState")
    .argument('<name>')
    .argument('<file>', 'a new file, or - for stdout')
    .option('--indexed-db', 'include IndexedDB, where some sites keep their sign-in')
    .addOption(browserOption())
    .action(exportFile);
  command.command('remove').description('Delete a profile and its sign-ins').argument('<name>').action(removeProfile);
}
