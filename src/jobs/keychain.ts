// The system's keychain, which is the only place where a job's password is ever stored.
import type { AsyncEntry } from '@napi-rs/keyring';
import { within } from '../contract/deadline.js';
import { ignore } from '../contract/debug.js';
import { messageOf } from '../contract/errors.js';
import { JobError } from './problem.js';

const SERVICE = 'Sidehand';
/** A locked keychain shows a prompt, and its owner may be away. */
const ANSWER_MS = 60_000;

async function withEntry<T>(account: string, use: (entry: AsyncEntry) => Promise<T>): Promise<T> {
  try {
    const { AsyncEntry } = await import('@napi-rs/keyring');
    // By default the library falls back on the kernel's keyring, which a restart empties.
    const entry = new AsyncEntry(SERVICE, account, { linux: { store: 'secret-service' } });
    const asked = use(entry).then((value) => ({ value }));
    const answer = await within(ANSWER_MS, asked);
    if (answer) return answer.value;
    throw new Error('it did not answer, and may be locked');
  } catch (error) {
    throw new JobError(
      'no_keychain',
      `The system's keychain cannot be used: ${messageOf(error).split('\n')[0]?.replace(/\.$/, '')}.`,
      'On Linux it takes GNOME Keyring or KWallet. Or use your own browser, or give the job a --secrets file.',
    );
  }
}

export async function getPassword(account: string): Promise<string | undefined> {
  return (await withEntry(account, (entry) => entry.getPassword())) ?? undefined;
}

export async function setPassword(account: string, value: string): Promise<void> {
  await withEntry(account, (entry) => entry.setPassword(value));
}

export async function deletePassword(account: string): Promise<void> {
  await withEntry(account, (entry) => entry.deletePassword()).catch(ignore('deleting a password'));
}

export function hasKeychain(): Promise<boolean> {
  return getPassword('probe').then(() => true, ignore('looking for a keychain', false));
}
