// Words within dates, times, amounts and answers.
import type { Entry } from './entry.js';

export const VALUES = {} satisfies Record<string, Entry>;
