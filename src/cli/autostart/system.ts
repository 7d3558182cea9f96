import type { AppSetUp } from '../../app/calls.js';
import { invocationOf, OWN_VARIABLES, variablesSet } from '../invocation.js';
import { launchd } from './launchd.js';
import type { ServiceManager } from './manager.js';
import { scheduledTask } from './scheduled-task.js';
import { systemd } from './systemd.js';

export function systemManager(): ServiceManager {
  if (process.platform === 'win32') return scheduledTask();
  return process.platform === 'darwin' ? launchd() : systemd();
}

/** The app's switch for starting at sign-in. */
export function autostartOf(socket: string): AppSetUp['autostart'] {
  const service = () => ({ ...invocationOf('serve', '--socket', socket), env: variablesSet(OWN_VARIABLES) });
  return {
    isEnabled: () => systemManager().isEnabled(),
    set: (isEnabled) => (isEnabled ? systemManager().enable(service()) : systemManager().disable()),
  };
}
