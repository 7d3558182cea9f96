import { SidehandError } from '../contract/errors.js';
import { quote } from '../contract/text.js';

/** Named values that may be typed into pages and are never shown. */
export class Secrets {
  /** The value to enter into a frame of this origin, or a refusal. */
  reveal(name: string, origin: string): string {
    throw new SidehandError(
      'policy_denied',
      `There is no secret named ${quote(name)} for ${origin}.`,
      'Start Sidehand with --secrets FILE.',
    );
  }
}
