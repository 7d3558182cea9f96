import { randomInt } from 'node:crypto';

// One counter for every kind of handle and every session, from a random start: a handle from another session,
// or from before a restart, resolves to nothing. Six digits cost a model only two tokens.
let next = randomInt(100_000, 800_000);

export function newHandle(prefix: string): string {
  return `${prefix}${next++}`;
}
