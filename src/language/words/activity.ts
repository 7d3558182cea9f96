// What a page says while it works, and when something has gone wrong.
import type { Entry } from './entry.js';

export const ACTIVITY = {} satisfies Record<string, Entry>;
