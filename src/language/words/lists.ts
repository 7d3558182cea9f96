// Words in and around lists, tables and their pagers.
import type { Entry } from './entry.js';

export const LISTS = {} satisfies Record<string, Entry>;
