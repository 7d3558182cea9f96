import { Lock } from '../../session/lock.js';
import type { Resource } from '../../session/scope.js';
import type { Caller } from '../caller.js';
import { privateDesktopOf } from '../platform/index.js';

/** A window's id, or the desktop's one real keyboard and mouse. */
type LockKey = number | 'foreground';

/** Kept by the desktop's owner: a session for its private one, or else the runtime. */
const LOCKS: Resource<Map<LockKey, Lock>, unknown> = { create: () => new Map() };

/** Runs `work` once no other call is using this window, or the foreground. */
export async function inTurn<T>({ host, session, call }: Caller, key: LockKey, work: () => Promise<T>): Promise<T> {
  const locks = privateDesktopOf(session) ? session.use(LOCKS) : host.use(LOCKS);
  const lock = locks.get(key) ?? new Lock(key === 'foreground' ? 'the foreground' : 'this window');
  locks.set(key, lock);
  return lock.run(call.deadline, work);
}
