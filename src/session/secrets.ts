import type * as Dotenv from 'dotenv';
import { invalidArguments, SidehandError } from '../contract/errors.js';
import { cut, quote } from '../contract/text.js';
import { readLaunchFile, requireParser } from './launch-file.js';
import { isWithin, parseOrigin } from './origins.js';
import { Redactor } from './redactor.js';

interface Secret {
  value: string;
  origins: string[];
}

const ORIGINS_SUFFIX = '_ORIGINS';
/** dotenv ends a bare value at any `#`, so `pa#ss` would be typed as `pa` and `#ss` would not be hidden. */
const BARE_VALUE_WITH_HASH = /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(?![\s"'`])(?:[^#\r\n]*[^\s#])?(?<!\s)#/m;

/** No message here may hold a value. */
function readSecrets(file: string): Map<string, Secret> {
  const text = readLaunchFile(file, 'secrets file');
  const refuse = (cause: string, hint: string): Error => invalidArguments(`In ${file}, ${cause}.`, hint);
  const ambiguous = BARE_VALUE_WITH_HASH.exec(text)?.[1];
  if (ambiguous) throw refuse(`the # in ${ambiguous} would start a comment`, 'Put the value in single quotes.');

  const entries = (requireParser('dotenv') as typeof Dotenv).parse(text);
  const secrets = new Map<string, Secret>();
  for (const [name, value] of Object.entries(entries)) {
    if (name.endsWith(ORIGINS_SUFFIX)) continue;
    const listed = (entries[name + ORIGINS_SUFFIX] ?? '').split(/[\s,;]+/).filter(Boolean);
    const origins = listed.map(parseOrigin).filter((origin) => origin !== undefined);
    if (origins.length < listed.length) {
      const example = 'List origins such as https://app.example.com, with no path, separated by commas.';
      throw refuse(`${name}${ORIGINS_SUFFIX} holds something that is not an origin`, example);
    }
    secrets.set(name, { value, origins });
  }
  if (secrets.size === 0)
    throw refuse('there is no secret', 'Write NAME=value and NAME_ORIGINS=https://app.example.com.');
  return secrets;
}

/** Named values that may be typed into pages and are never shown. */
export class Secrets {
  private readonly byName: Map<string, Secret>;
  private readonly redactor: Redactor;

  constructor(file?: string) {
    this.byName = file === undefined ? new Map<string, Secret>() : readSecrets(file);
    this.redactor = new Redactor([...this.byName].map(([name, { value }]) => ({ name, value })));
  }

  /** The value to enter into a frame of this origin, or a refusal. */
  reveal(name: string, origin: string): string {
    const secret = this.byName.get(name);
    if (!secret?.value) {
      const names = [...this.byName.keys()];
      throw new SidehandError(
        'policy_denied',
        secret ? `The secret ${name} is empty.` : `There is no secret named ${quote(cut(name, 80))}.`,
        names.length > 0 ? `The secrets are ${names.join(', ')}.` : 'Start Sidehand with --secrets FILE.',
      );
    }
    if (isWithin(secret.origins, origin)) return secret.value;
    throw new SidehandError(
      'policy_denied',
      `The secret ${name} may not enter a frame of ${origin}.`,
      `${name}${ORIGINS_SUFFIX} in the secrets file lists ${secret.origins.join(', ') || 'no origin'}.`,
    );
  }

  /** JSON-like data with `[secret:NAME]` in place of each value. */
  redact<T>(data: T): T {
    return this.redactor.redact(data);
  }
}
