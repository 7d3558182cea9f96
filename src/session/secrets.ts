import type * as Dotenv from 'dotenv';
import { invalidArguments, SidehandError } from '../contract/errors.js';
import { cut, quote } from '../contract/text.js';
import type { Call } from './call.js';
import { readLaunchFile, requireParser } from './launch-file.js';
import { isOtpUri, OneTimeCodes } from './one-time-codes.js';
import { isWithin, parseOrigin } from './origins.js';
import { Redactor } from './redactor.js';
import type { JobAccess } from './settings.js';

interface Secret {
  value: string;
  origins: string[];
  /** Set where the value is an `otpauth://` URI, which stands for its current code. */
  codes?: OneTimeCodes;
}

/** The user name is kept with the secrets so that flows can be shared. It is not masked, as it may be any word. */
export const SIGN_IN_NAME = 'SIGN_IN_NAME';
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
    const codes = isOtpUri(value) ? OneTimeCodes.from(value) : undefined;
    if (isOtpUri(value) && !codes) {
      const example = "Write it as 'otpauth://totp/LABEL?secret=SEED', with the seed in base32.";
      throw refuse(`${name} is not the URI of a time-based one-time code`, example);
    }
    secrets.set(name, { value, origins, codes });
  }
  if (secrets.size === 0)
    throw refuse('there is no secret', 'Write NAME=value and NAME_ORIGINS=https://app.example.com.');
  return secrets;
}

/** The names in `secret` arguments, at the top or in one of several fields. */
export function secretsNamedIn(args: unknown): string[] {
  if (typeof args !== 'object' || args === null) return [];
  return Object.entries(args).flatMap(([key, value]) =>
    key === 'secret' && typeof value === 'string' ? [value] : secretsNamedIn(value),
  );
}

/** Named values that may be typed into pages and are never shown. */
export class Secrets {
  private readonly byName: Map<string, Secret>;
  private redactor: Redactor;

  constructor(file?: string, kept: JobAccess['secrets'] = {}) {
    this.byName = file === undefined ? new Map<string, Secret>() : readSecrets(file);
    for (const [name, secret] of Object.entries(kept))
      this.byName.set(name, { ...secret, codes: isOtpUri(secret.value) ? OneTimeCodes.from(secret.value) : undefined });
    this.redactor = this.newRedactor();
  }

  get names(): string[] {
    return [...this.byName.keys()];
  }

  get isEmpty(): boolean {
    return this.byName.size === 0;
  }

  isSet(name: string): boolean {
    return Boolean(this.byName.get(name)?.value);
  }

  /** For a value that a person has just typed, and that is in no file. */
  add(name: string, value: string, origin: string): void {
    this.byName.set(name, { value, origins: [origin] });
    this.redactor = this.newRedactor();
  }

  /** Waits for the one-time codes that these arguments name, ahead of the call's work on a page. */
  async reserveCodes(args: unknown, call: Call): Promise<void> {
    for (const name of secretsNamedIn(args)) await this.byName.get(name)?.codes?.codeFor(call);
  }

  /** After a call: a code that was never typed may still be used. */
  releaseCodes(call: Call): void {
    if (!call.sent) for (const { codes } of this.byName.values()) codes?.giveBack(call);
  }

  /** The value to enter into a frame of this origin, or a refusal. */
  async reveal(name: string, origin: string, call: Call): Promise<string> {
    const secret = this.byName.get(name);
    if (!secret?.value) {
      const { names } = this;
      throw new SidehandError(
        'policy_denied',
        secret ? `The secret ${name} is empty.` : `There is no secret named ${quote(cut(name, 80))}.`,
        names.length > 0 ? `The secrets are ${names.join(', ')}.` : 'Start Sidehand with --secrets FILE.',
      );
    }
    if (!isWithin(secret.origins, origin)) {
      throw new SidehandError(
        'policy_denied',
        `The secret ${name} may not enter a frame of ${origin}.`,
        `${name}${ORIGINS_SUFFIX} in the secrets file lists ${secret.origins.join(', ') || 'no origin'}.`,
      );
    }
    if (!secret.codes) return secret.value;
    const code = await secret.codes.codeFor(call);
    this.redactor = this.newRedactor();
    return code;
  }

  /** JSON-like data with `[secret:NAME]` in place of each value. */
  redact<T>(data: T): T {
    return this.redactor.redact(data);
  }

  /** The same for the static copy of a page. */
  redactCopy(html: string): string {
    return this.redactor.redactCopy(html);
  }

  occurInCopy(html: string): boolean {
    return this.redactCopy(html) !== html;
  }

  /** `inPart` also counts the beginning of a secret, as a field holds while it is typed. */
  occurIn(text: string, inPart = false): boolean {
    return this.redactor.redactText(text, inPart) !== text;
  }

  private newRedactor(): Redactor {
    return new Redactor(
      [...this.byName]
        .filter(([name]) => !name.endsWith(SIGN_IN_NAME))
        .flatMap(([name, { value, codes }]) => [
          { name, value },
          ...(codes ? [{ name, value: codes.seed }] : []),
          ...(codes?.recent ?? []).map((code) => ({ name, value: code, isCode: true })),
        ]),
    );
  }
}
