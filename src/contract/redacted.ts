// Text in which a secret has been replaced by its name. It may be shown, but never entered or saved.
import { SidehandError } from './errors.js';

const MARKER = /\[secret:([^\]\s]+)\]/;

/** The name of the first secret that has been taken out of this text. */
export const redactedIn = (text: string): string | undefined => MARKER.exec(text)?.[1];

export function redactionError(secret: string): SidehandError {
  return new SidehandError(
    'policy_denied',
    `The text has the value of the secret ${secret} in it, which is masked, so it cannot be entered or saved.`,
    `If ${secret} is no secret, as a user name may not be, write its value in the flow and take it out of the secrets.`,
  );
}

export function unredacted(text: string): string {
  const secret = redactedIn(text);
  if (secret !== undefined) throw redactionError(secret);
  return text;
}
