// Words on and around the controls of a form.
import type { Entry } from './entry.js';

export const FORMS = {} satisfies Record<string, Entry>;
