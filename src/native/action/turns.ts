import type { Host } from '../../session/host.js';
import { Lock } from '../../session/lock.js';
import type { Resource } from '../../session/scope.js';
import type { Caller } from '../caller.js';

const locks: Resource<Map<number | 'foreground', Lock>, Host> = { create: () => new Map() };

/** Calls take turns at each window, and at the one real keyboard and mouse. */
export function inTurn<T>({ host, call }: Caller, key: number | 'foreground', work: () => Promise<T>): Promise<T> {
  const all = host.use(locks);
  if (!all.has(key)) all.set(key, new Lock(key === 'foreground' ? 'the foreground' : 'this window'));
  return all.get(key)!.run(call.deadline, work);
}
