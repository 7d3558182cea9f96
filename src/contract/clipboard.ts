import type { Deadline } from './deadline.js';

export interface ClipboardContent {
  text?: string;
  html?: string;
  png?: Uint8Array;
  /** Absolute paths. */
  files?: string[];
}

export interface Clipboard {
  read(deadline: Deadline): Promise<ClipboardContent>;
  /** Offers all the given forms at once. */
  write(content: ClipboardContent, deadline: Deadline): Promise<void>;
}
