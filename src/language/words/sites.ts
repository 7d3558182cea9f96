// Words for signing in, saving and other dealings with a site.
import type { Entry } from './entry.js';

export const SITES = {} satisfies Record<string, Entry>;
