import type { Command } from 'commander';
import { DaemonClient } from '../../runtime/daemon/client.js';
import { addSocketFlags, type SocketFlags } from '../daemon-call.js';
import { flagsToPassOn, invocationOf, OWN_VARIABLES, variablesSet } from '../invocation.js';
import { addLaunchFlags, settingsFrom, type LaunchFlags } from '../launch-flags.js';
import { openLink } from '../open-link.js';
import { printJson } from '../output.js';

type Flags = SocketFlags & LaunchFlags & { open?: boolean; install?: boolean; uninstall?: boolean };

async function changeLauncher(flags: Flags, command: Command): Promise<void> {
  const { installLauncher, removeLauncher } = await import('../autostart/launcher.js');
  const passed = flagsToPassOn(command, ['--install', '--json', '--open', '--no-open']);
  const service = { ...invocationOf('app', '--open', ...passed), env: variablesSet(OWN_VARIABLES) };
  const launcher = flags.install ? installLauncher(service) : removeLauncher();
  if (flags.json) printJson({ launcher });
  else console.log(flags.install ? `Sidehand is now among your applications: ${launcher}` : `Removed ${launcher}`);
}

export function define(command: Command): void {
  addSocketFlags(command)
    .option('--install', "add a launcher to this desktop's applications, which opens the app")
    .option('--uninstall', 'remove that launcher')
    .option('--open', 'open the link although there is no terminal, as the launcher does')
    .option('--no-open', 'only print the link');
  addLaunchFlags(command).action(async (flags: Flags) => {
    if (flags.install ?? flags.uninstall) return changeLauncher(flags, command);
    const daemon = new DaemonClient({ socket: flags.socket, settings: settingsFrom(flags) });
    const { url } = await daemon.jobs<{ url: string }>('link');
    if (flags.json) return printJson({ url });
    // A launcher's output goes to the desktop's log.
    if (!flags.open) {
      console.log(url);
      console.error('Whoever has this link can run and change your jobs. It works until Sidehand stops.');
    }
    if (flags.open !== false) await openLink(url, flags.open);
  });
}
