// Notices of a run, by desktop, mail or webhook. No notice holds a row's cells or the app's link.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { within } from '../contract/deadline.js';
import { messageOf } from '../contract/errors.js';
import { foldSpace, quote } from '../contract/text.js';
import { NOTICES } from '../language/notices.js';
import { deletePassword, getPassword, setPassword } from './keychain.js';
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
const WEBHOOK_RETRIES_MS = [1_000, 5_000];
/** On macOS and Windows the notifier answers only once the notice is dismissed. It reports a failure well before this. */
const DESKTOP_FAILURE_MS = 2_000;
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
  const retries = notice.event === 'test' ? [] : [...WEBHOOK_RETRIES_MS];
  for (;;) {
    let isTemporary = true;
    try {
      const answer = await fetch(url, { ...request, signal: AbortSignal.timeout(SEND_MS) });
      await answer.body?.cancel();
      if (answer.ok) return;
      isTemporary = answer.status >= 500;
      throw new Error(`it answered with HTTP ${answer.status}`);
    } catch (error) {
      // A network error of fetch says only "fetch failed", and has the reason as its cause.
      if (!isTemporary || retries.length === 0) throw (error as Error).cause ?? error;
      await sleep(retries.shift(), undefined, { ref: false });
    }
  }
}

async function showOnDesktop(title: string, message: string): Promise<void> {
  const { default: notifier } = await import('node-notifier');
  const answered = new Promise<Error | null>((resolve) => notifier.notify({ title, message }, resolve));
  const error = await within(DESKTOP_FAILURE_MS, answered);
  if (error) throw new Error(foldSpace(String(error)));
}

const mailFile = (): string => path.join(jobsFolder(), 'mail.json');

export const mailServer = (): MailServer | undefined => readJson(mailFile());

export const canMail = (): boolean => Boolean(process.env.SIDEHAND_SMTP_URL || mailServer());

export async function setMailServer({ password, ...server }: MailServer & { password?: string }): Promise<void> {
  const old = mailServer();
  if (password) await setPassword(MAIL_ACCOUNT, password);
  // One server's password must not be sent to another.
  else if (old && (old.host !== server.host || old.user !== server.user)) await deletePassword(MAIL_ACCOUNT);
  writeJson(mailFile(), server);
}

async function mail(to: string[], subject: string, text: string): Promise<void> {
  const { createTransport } = await import('nodemailer');
  const server = mailServer();
  const { SIDEHAND_SMTP_URL: url, SIDEHAND_MAIL_FROM: sender = to[0] } = process.env;
  if (!server && !url) throw new Error('no mail server is set. Give one in the app, or in SIDEHAND_SMTP_URL');
  const transport = server
    ? createTransport({
        host: server.host,
        port: server.port,
        secure: server.port === 465,
        requireTLS: Boolean(server.user),
        auth: server.user ? { user: server.user, pass: await getPassword(MAIL_ACCOUNT) } : undefined,
        connectionTimeout: SEND_MS,
        socketTimeout: SEND_MS,
      })
    : createTransport(url);
  await transport.sendMail({ from: server?.from ?? sender, to, subject, text }).finally(() => transport.close());
}

/** Tries every target, and then throws for those that failed. */
export async function sendNotice(targets: string[], notice: Notice): Promise<void> {
  const title = `Sidehand: ${foldSpace(notice.job)}`;
  const text = textOf(notice);
  const failureOf = async (target: string): Promise<string | undefined> => {
    const url = target === 'desktop' ? undefined : new URL(target);
    try {
      if (!url) await showOnDesktop(title, text);
      else if (url.protocol === 'mailto:') await mail(addressesIn(target), title, text);
      else await post(target, notice);
      return undefined;
    } catch (error) {
      // Name only a webhook's host, as its path is often a secret.
      return `The notice to ${url ? url.host || url.pathname : 'the desktop'} failed: ${messageOf(error).replace(/\.$/, '')}.`;
    }
  };
  const failures = (await Promise.all(targets.map(failureOf))).filter(Boolean);
  if (failures.length > 0) throw new JobError('notice_failed', failures.join(' '));
}
