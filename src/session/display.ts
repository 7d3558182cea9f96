import { SidehandError } from '../contract/errors.js';
import { quote } from '../contract/text.js';
import type { Host } from './host.js';
import type { Resource } from './scope.js';
import type { Session } from './session.js';

/**
 * By session label, the environment of each private desktop. An expired one stays in the map as undefined, so that
 * the next call with its label is refused rather than run on the person's screen.
 */
export const privateDisplays: Resource<Map<string, NodeJS.ProcessEnv | undefined>, Host> = { create: () => new Map() };

/** The environment for a program that shows windows in this session. */
export function environmentOf({ host, label }: Session): NodeJS.ProcessEnv {
  const displays = host.peek(privateDisplays);
  const environment = displays?.has(label) ? displays.get(label) : process.env;
  if (environment) return environment;
  throw new SidehandError(
    'session_ended',
    `The private desktop of session ${quote(label)} is not running.`,
    'Call start_session, with desktop:"private" for a new one.',
  );
}
