// What passes between the bar's page and Node.
import type { Command, Pointable } from '../../../browser/page/demonstration/reports.js';

export interface BarState {
  language: string;
  title: string;
  labels: Record<Exclude<Command, 'cancel'>, string>;
  pointing?: Pointable;
  canUndo: boolean;
  /** What the person may do next. */
  hint: string;
  tone: 'plain' | 'inviting' | 'good' | 'warning';
  /** The last step, or what is being pointed at. */
  last: string;
  /** The row that is to be entered. */
  row: [column: string, cell: string][];
}

/** `key` was pressed while pointing. `landed`: the floating window was closed, and the bar is back in its tab. */
export type BarMessage = { command: Command } | { key: string } | { landed: true };
