import { SidehandError } from '../../../contract/errors.js';

/** How long an app may take to answer one request before it counts as frozen. */
export const APP_PATIENCE_MS = 5_000;

export function notResponding(pid: number): SidehandError {
  return new SidehandError(
    'operation_timeout',
    `The app with pid ${pid} is not responding.`,
    'Try again when it has woken. Other apps are not affected.',
  );
}
