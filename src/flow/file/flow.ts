import { invalidArguments, type SidehandError } from '../../contract/errors.js';
import type { ActionArgument, ActionName, DocumentRows, SiteList, StepOptions, WrittenCheck } from './schema.js';

export interface StepOf<Name extends ActionName> extends StepOptions {
  action: Name;
  argument: Name extends 'each' ? Step[] : ActionArgument<Name>;
  then?: Step[];
  else?: Step[];
  line: number;
}
export type Step = { [Name in ActionName]: StepOf<Name> }[ActionName];

/** A `{{name}}` that a row has to supply. */
export interface ColumnUse {
  name: string;
  line: number;
  /** Inside `lines` or `each`, where the rows of a group may differ. */
  perLine?: true;
}

/** How a record is read back from its site. */
export interface Check extends Omit<WrittenCheck, 'url' | 'steps'> {
  url: string;
  steps: Step[];
  line: number;
}

export interface SiteRows extends Omit<SiteList, 'steps'> {
  steps?: Step[];
}

/** What a `site` step calls the site of the flow's own `url`. */
export const MAIN_SITE = 'main';

export interface Site {
  url: string;
  /** What holds on its sign-in page. */
  signedOut?: ActionArgument<'expect'>;
  setup: Step[];
  check?: Check;
}

export interface Flow extends Site {
  file: string;
  name: string;
  /** The sites besides the main one, by name. */
  sites?: Record<string, Site>;
  /** Set in a stage: the flow that it is a part of. */
  whole?: Flow;
  timeoutMs?: number;
  /** The columns that a row is known by. */
  key?: string[];
  groupBy?: string;
  /** The list on the site that the rows come from. */
  rows?: SiteRows;
  /** The files that the rows come from. */
  documents?: DocumentRows;
  empty?: 'keep' | 'clear';
  /** How the rows and the formats in templates are written. */
  locale?: string;
  permissions?: string[];
  steps: Step[];
  columns: ColumnUse[];
  /** The names that `read` steps give to what they read. */
  reads: string[];
  /** A hash of what the flow does. Comments, layout and deadlines don't count. */
  fingerprint: string;
}

export interface Mistake {
  line: number;
  message: string;
}

const MISTAKES_SHOWN = 10;

/** One error for all the mistakes of a file, each as FILE:LINE: MESSAGE. */
export function mistakesIn(file: string, mistakes: Mistake[], hint: string): SidehandError {
  const lines = mistakes.toSorted((a, b) => a.line - b.line).map(({ line, message }) => `${file}:${line}: ${message}`);
  return invalidArguments([...new Set(lines)].slice(0, MISTAKES_SHOWN).join('\n'), hint);
}

export { columnKey } from '../../documents/sheets/table.js';
