// Passwords, in the system's keychain. Without one they are kept in memory if the person says so, and never in a file.
import type { AsyncEntry } from '@napi-rs/keyring';
import { within } from '../contract/deadline.js';
import { ignore } from '../contract/debug.js';
import { messageOf } from '../contract/errors.js';
import { JobError } from './problem.js';

const SERVICE = 'Sidehand';
/** A locked keychain asks its owner, who may be away. */
const ANSWER_MS = 60_000;

async function withEntry<T>(account: string, use: (entry: AsyncEntry) => Promise<T>): Promise<T> {
  try {
    const { AsyncEntry } = await import('@napi-rs/keyring');
    // Left to itself, the library falls back on the kernel's keyring, which a restart empties.
    const entry = new AsyncEntry(SERVICE, account, { linux: { store: 'secret-service' } });
    const answer = await within(
      ANSWER_MS,
      use(entry).then((value) => ({ value })),
    );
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

export class Keychain {
  private readonly inMemory = new Map<string, string>();

  isAvailable(): Promise<boolean> {
    return withEntry('probe', (entry) => entry.getPassword()).then(
      () => true,
      () => false,
    );
  }

  isInMemory(account: string): boolean {
    return this.inMemory.has(account);
  }

  async get(account: string): Promise<string | undefined> {
    return this.inMemory.get(account) ?? (await withEntry(account, (entry) => entry.getPassword())) ?? undefined;
  }

  async set(account: string, value: string, keep: 'keychain' | 'memory'): Promise<void> {
    if (keep === 'memory') return void this.inMemory.set(account, value);
    await withEntry(account, (entry) => entry.setPassword(value));
    this.inMemory.delete(account);
  }

  async forget(account: string, isStored: boolean): Promise<void> {
    this.inMemory.delete(account);
    if (isStored) await withEntry(account, (entry) => entry.deletePassword()).catch(ignore('forgetting a password'));
  }
}
