import { SidehandError } from '../contract/errors.js';
import { PathPolicy } from './paths.js';
import type { Grant, Settings } from './settings.js';

/** What callers may do, fixed at launch. */
export class Policy {
  readonly paths: PathPolicy;

  constructor(private readonly settings: Settings) {
    this.paths = new PathPolicy(settings);
  }

  /** Whether browsers must check each request with `allowsUrl`. */
  get limitsOrigins(): boolean {
    return false;
  }

  allowsUrl(url: string): boolean {
    return URL.canParse(url);
  }

  requireGrant(grant: Grant): void {
    if (this.settings.grants?.includes(grant)) return;
    throw new SidehandError(
      'browser_consent_required',
      'Attaching to a browser that the person runs needs their consent.',
      `The person can start Sidehand with --grant ${grant}. Or launch a separate browser with browser_prepare.`,
    );
  }
}
