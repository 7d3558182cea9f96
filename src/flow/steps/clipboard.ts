// A row's own clipboard. It is kept among what the row has read, so it outlasts a kill, and the system's is left alone.
import { stringify } from 'csv-stringify/sync';
import { invalidArguments } from '../../contract/errors.js';
import { inertCell } from '../../contract/text.js';
import { unlessEmpty } from '../journal/journal.js';
import type { Scope } from '../rows/scope.js';

const COPIED = '$clipboard';

export function keepCopy({ read }: Scope, text: string): void {
  read[COPIED] = text;
}

export function copied({ read }: Scope): string {
  const text = read[COPIED];
  if (text === undefined) throw invalidArguments('This row has copied nothing.', 'Put a copy step before the paste.');
  return text;
}

/** What a row has read, as callers are told of it. */
export function withoutCopy(read: Record<string, string> | undefined): Record<string, string> | undefined {
  const { [COPIED]: _, ...named } = read ?? {};
  return unlessEmpty(named);
}

/** As spreadsheets copy a table, with no cell that could run as a formula. */
export function tableText(rows: string[][]): string {
  return stringify(
    rows.map((row) => row.map(inertCell)),
    { delimiter: '\t', eof: false },
  );
}
