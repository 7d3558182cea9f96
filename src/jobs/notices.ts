// Tells a person, or their program, of a run. No notice holds a row's cells or the app's link.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../contract/errors.js';
import { foldSpace, quote } from '../contract/text.js';
import { NOTICES } from '../language/notices.js';
import type { Keychain } from './keychain.js';
import { JobError } from './problem.js';
import { jobsFolder, readJson, writeJson } from './store.js';
import type { Counts, MailServer, ProblemCode } from './views.js';

/** The body of a webhook. */
export interface Notice {
  job: string;
  ok: boolean;
  counts: Counts;
  /** `question`: the run goes on, and a row waits for a person. */
  event: 'run' | 'question' | 'test';
  file?: string;
  problem?: ProblemCode;
}

const SEND_MS = 15_000;
const WEBHOOK_PAUSES_MS = [1_000, 5_000];
const MAIL_ACCOUNT = 'mail';

function textOf({ event, counts, problem }: Notice): string {
  const words = Intl.DateTimeFormat().resolvedOptions().locale.startsWith('zh') ? NOTICES.zh : NOTICES.en;
  if (event === 'test') return words.test;
  const troubled = counts.failed + counts.mismatch + counts.unknown + counts.incomplete;
  const parts =
    event === 'question' ? [words.question] : [problem && words.stopped, troubled > 0 && words.rows(troubled)];
  return [...parts, words.open].filter(Boolean).join(' ');
}

const addressesIn = (target: string): string[] => decodeURIComponent(new URL(target).pathname).split(',');

export function requireTarget(target: string): void {
  const { protocol = '' } = URL.canParse(target) ? new URL(target) : {};
  if (target === 'desktop' || protocol === 'http:' || protocol === 'https:') return;
  if (protocol === 'mailto:' && /^mailto:[^\s@,%?]+@[^\s@,%?]+(,[^\s@,%?]+@[^\s@,%?]+)*$/i.test(target)) return;
  throw new JobError(
    'bad_notify',
    `A notice cannot go to ${quote(target)}.`,
    'Give desktop, an http(s) URL or mailto:ADDRESS.',
  );
}

async function post(target: string, notice: Notice): Promise<void> {
  const url = new URL(target);
  const headers: Record<string, string> = { 'content-type': 'application/json' };
  // fetch refuses an address with a password in it.
  if (url.username)
    headers.authorization = `Basic ${Buffer.from(decodeURIComponent(`${url.username}:${url.password}`)).toString('base64')}`;
  url.username = url.password = '';
  const request = { method: 'POST', headers, body: JSON.stringify(notice), redirect: 'manual' } as const;
  for (const pauseMs of [...(notice.event === 'test' ? [] : WEBHOOK_PAUSES_MS), undefined]) {
    const answer = await fetch(url, { ...request, signal: AbortSignal.timeout(SEND_MS) }).catch(
      (error: Error) => error,
    );
    if (!(answer instanceof Error)) await answer.body?.cancel();
    if (!(answer instanceof Error) && answer.ok) return;
    const cause =
      answer instanceof Error ? messageOf(answer.cause ?? answer) : `it answered with HTTP ${answer.status}`;
    if (pauseMs === undefined || (!(answer instanceof Error) && answer.status < 500)) throw new Error(cause);
    await sleep(pauseMs, undefined, { ref: false });
  }
}

async function showOnDesktop(title: string, message: string): Promise<void> {
  const { default: notifier } = await import('node-notifier');
  await new Promise<void>((resolve, reject) => {
    // Some systems answer only once the notice has gone again. A failure comes at once.
    setTimeout(resolve, 2_000).unref();
    notifier.notify({ title, message }, (error) => (error ? reject(new Error(foldSpace(String(error)))) : resolve()));
  });
}

export class Notices {
  constructor(private readonly keychain: Keychain) {}

  private get mailFile(): string {
    return path.join(jobsFolder(), 'mail.json');
  }

  get mailServer(): MailServer | undefined {
    return readJson(this.mailFile);
  }

  get canMail(): boolean {
    return Boolean(process.env.SIDEHAND_SMTP_URL || this.mailServer);
  }

  async setMailServer({ password, ...server }: MailServer & { password?: string }): Promise<void> {
    const { host, user } = this.mailServer ?? {};
    if (password) await this.keychain.set(MAIL_ACCOUNT, password, 'keychain');
    // One server's password must not be sent to another.
    else if (user && (host !== server.host || user !== server.user)) await this.keychain.forget(MAIL_ACCOUNT, true);
    writeJson(this.mailFile, server);
  }

  /** Tries every target, and then throws for those that failed. */
  async send(targets: string[], notice: Notice): Promise<void> {
    const [title, text] = [`Sidehand: ${foldSpace(notice.job)}`, textOf(notice)];
    const failures = await Promise.all(
      targets.map(async (target) => {
        const url = target === 'desktop' ? undefined : new URL(target);
        try {
          if (!url) await showOnDesktop(title, text);
          else if (url.protocol === 'mailto:') await this.mail(addressesIn(target), title, text);
          else await post(target, notice);
          return [];
        } catch (error) {
          // A webhook's path is often its password.
          return `The notice to ${url ? url.host || url.pathname : 'the desktop'} failed: ${messageOf(error).replace(/\.$/, '')}.`;
        }
      }),
    );
    if (failures.flat().length > 0) throw new JobError('notice_failed', failures.flat().join(' '));
  }

  private async mail(to: string[], subject: string, text: string): Promise<void> {
    const { createTransport } = await import('nodemailer');
    const { mailServer: server } = this;
    const { SIDEHAND_SMTP_URL: url, SIDEHAND_MAIL_FROM: sender = to[0] } = process.env;
    if (!server && !url) throw new Error('no mail server is set. Give one in the app, or in SIDEHAND_SMTP_URL');
    const transport = server
      ? createTransport({
          host: server.host,
          port: server.port,
          secure: server.port === 465,
          requireTLS: Boolean(server.user),
          auth: server.user ? { user: server.user, pass: await this.keychain.get(MAIL_ACCOUNT) } : undefined,
          connectionTimeout: SEND_MS,
          socketTimeout: SEND_MS,
        })
      : createTransport(url);
    await transport.sendMail({ from: server?.from ?? sender, to, subject, text }).finally(() => transport.close());
  }
}
