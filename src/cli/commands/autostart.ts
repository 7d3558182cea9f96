import { mkdirSync } from 'node:fs';
import type { Command } from 'commander';
import { unsupported } from '../../contract/errors.js';
import { Runtime } from '../../runtime/runtime.js';
import { stateFolder } from '../../session/settings.js';
import { systemManager } from '../autostart/system.js';
import { flagsToPassOn, invocationOf, OWN_VARIABLES, variablesSet } from '../invocation.js';
import { settingsFrom } from '../launch-flags.js';
import { printJson } from '../output.js';
import { addServeFlags, type ServeFlags } from '../serve-flags.js';

async function enable(flags: ServeFlags & { print?: boolean }, command: Command): Promise<void> {
  // A bad manifest should show now, and not in a log after the next sign-in.
  await new Runtime(settingsFrom(flags)).close();
  const env = variablesSet(OWN_VARIABLES);
  const service = { ...invocationOf('serve', ...flagsToPassOn(command, ['--print'])), env };
  const manager = systemManager();
  if (flags.print) return console.log(manager.definition(service).trimEnd());
  mkdirSync(stateFolder(), { recursive: true, mode: 0o700 });
  manager.enable(service);
  console.log(
    `The daemon will start when you sign in, from ${manager.entry}.\nTo start it now: sidehand autostart kick`,
  );
}

export function define(command: Command): void {
  const enabling = command.command('enable').description('Start the daemon at sign-in, with these flags');
  addServeFlags(enabling.option('--print', 'only print the unit, task or agent')).action(enable);
  command
    .command('disable')
    .description('Remove the entry. A running daemon goes on until `sidehand stop`')
    .action(() => {
      systemManager().disable();
      console.log('The daemon will not start when you sign in.');
    });
  command
    .command('kick')
    .description('Start the entry now, without signing in again')
    .action(() => {
      const manager = systemManager();
      if (!manager.isEnabled())
        throw unsupported('There is no entry to start.', 'Run sidehand autostart enable first.');
      manager.start();
      console.log(`Started ${manager.entry}. See sidehand status.`);
    });
  command
    .command('status')
    .description('Say whether the daemon starts at sign-in')
    .option('--json', 'print JSON, for programs')
    .action((flags: { json?: boolean }) => {
      const manager = systemManager();
      const enabled = manager.isEnabled();
      if (flags.json) printJson({ enabled, entry: manager.entry });
      else console.log(enabled ? `enabled: ${manager.entry}` : 'disabled');
    });
}
