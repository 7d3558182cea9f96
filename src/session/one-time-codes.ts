// Time-based one-time codes. Sites refuse a code that is late or was seen before, so neither is ever given out.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type * as OtpAuth from 'otpauth';
import { ignore } from '../contract/debug.js';
import type { Call } from './call.js';
import { requireParser } from './launch-file.js';
import { stateFolder } from './settings.js';

/** The time that a code must have left, to be typed, sent and checked. */
const MARGIN_MS = 5_000;
const CODES_REMEMBERED = 8;

export function isOtpUri(value: string): boolean {
  return /^\s*otpauth:/i.test(value);
}

/** Rewrites a URI with only the parameters that codes depend on. Sites issue URIs that `otpauth` rejects and apps accept. */
function essentials(uri: string): string {
  const [, type = '', query = ''] = /^otpauth:\/\/(\w+)[^]*?\?([^]*)$/i.exec(uri.trim()) ?? [];
  const given = new Map(
    [...new URLSearchParams(query.replace(/&amp;|\?/gi, '&'))].map(([key, value]) => [key.toLowerCase(), value.trim()]),
  );
  const parameters = {
    // Sites show a seed in groups, and people copy it so.
    secret: given.get('secret')?.replace(/[\s=-]/g, ''),
    algorithm: given.get('algorithm')?.replace(/^(?:HMAC[-_]?)?SHA[-_]?/i, 'SHA'),
    digits: given.get('digits'),
    period: given.get('period'),
  };
  const pairs = Object.entries(parameters).flatMap(([key, value]) =>
    value ? `${key}=${encodeURIComponent(value)}` : [],
  );
  return `otpauth://${type}/code?${pairs.join('&')}`;
}

function parseTotp(uri: string): OtpAuth.TOTP | undefined {
  const { URI, TOTP } = requireParser('otpauth') as typeof OtpAuth;
  try {
    const parsed = URI.parse(essentials(uri));
    return parsed instanceof TOTP ? parsed : undefined;
  } catch (error) {
    ignore('parsing an otpauth URI')(error);
    return undefined;
  }
}

/** The codes of one seed. A period is claimed by making a file, so other runtimes of this user leave its code alone too. */
export class OneTimeCodes {
  /** The latest codes that were given out. */
  recent: string[] = [];

  private readonly periodMs: number;
  private readonly claimed = new WeakMap<Call, number>();

  private constructor(private readonly totp: OtpAuth.TOTP) {
    this.periodMs = totp.period * 1000;
  }

  /** Undefined unless this is a valid `otpauth://totp/` URI. */
  static from(uri: string): OneTimeCodes | undefined {
    const totp = parseTotp(uri);
    return totp && new OneTimeCodes(totp);
  }

  get seed(): string {
    return this.totp.secret.base32;
  }

  /** A code for this call alone, the same for as long as it has time left. The call's clock stops while it waits for one. */
  async codeFor(call: Call): Promise<string> {
    for (;;) {
      call.deadline.check();
      const timestamp = Date.now();
      const period = Math.floor(timestamp / this.periodMs);
      const leftMs = (period + 1) * this.periodMs - timestamp;
      const isUsable = leftMs >= Math.min(MARGIN_MS, this.periodMs / 2);
      if (isUsable && (this.claimed.get(call) === period || this.claim(period, call))) {
        const code = this.totp.generate({ timestamp });
        this.recent = [...new Set([code, ...this.recent])].slice(0, CODES_REMEMBERED);
        return code;
      }
      await call.deadline.paused(() => delay(leftMs, undefined, { signal: call.deadline.signal }));
    }
  }

  /** Frees the code of a call that sent nothing. */
  giveBack(call: Call): void {
    const period = this.claimed.get(call);
    if (period !== undefined) rmSync(path.join(this.folder, String(period)), { force: true });
    this.claimed.delete(call);
  }

  private get folder(): string {
    const name = createHash('sha256').update(`${this.seed}/${this.periodMs}`).digest('hex').slice(0, 16);
    return path.join(stateFolder(), 'used-codes', name);
  }

  private claim(period: number, call: Call): boolean {
    const { folder } = this;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    try {
      writeFileSync(path.join(folder, String(period)), '', { flag: 'wx' });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
      throw error;
    }
    this.claimed.set(call, period);
    for (const name of readdirSync(folder)) if (Number(name) < period) rmSync(path.join(folder, name), { force: true });
    return true;
  }
}
