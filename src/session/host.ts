import type { X509Certificate } from 'node:crypto';
import { Activity } from './activity.js';
import { readCertificates } from './certificates.js';
import { Policy } from './policy.js';
import { absolutePath } from './real-path.js';
import { Scope } from './scope.js';
import { Secrets } from './secrets.js';
import type { Settings } from './settings.js';

/** What all the sessions of one runtime share. */
export class Host extends Scope {
  readonly activity = new Activity();
  readonly policy: Policy;
  readonly secrets: Secrets;
  /** What browsers trust, beyond the system's authorities. */
  readonly certificates: X509Certificate[];

  constructor(readonly settings: Settings) {
    super();
    this.policy = new Policy(settings);
    this.secrets = new Secrets(
      settings.secretsFile && absolutePath(settings.secretsFile, settings.cwd ?? '.'),
      settings.job?.secrets,
    );
    this.certificates = (settings.trustCerts ?? []).flatMap((file) =>
      readCertificates(absolutePath(file, settings.cwd ?? '.')),
    );
  }
}
