// Why a row is not done, as a code with its parts, so that it can be worded in any language.
// A journal keeps only the English sentence, also one of an earlier release, so the parts are read from that.
import { cancelled } from '../../contract/errors.js';
import type { Outcome } from '../journal/journal.js';

/** What is wrong with a cell or a row, before any site has seen it. */
export type CellFault =
  | 'not_a_date'
  | 'not_a_number'
  | 'ambiguous_date'
  | 'ambiguous_number'
  | 'not_yes_or_no'
  | 'spreadsheet_error'
  | 'digits_lost'
  | 'file_missing'
  | 'empty_key'
  | 'wrong_cell_count'
  | 'repeats_header'
  | 'totals_row'
  | 'other';

export interface Difference {
  field: string;
  row: string;
  site: string;
}

type Cause =
  | { code: 'rejected'; said?: string } // `said` is in the site's or the flow's own words
  | { code: 'bad_cell'; fault: CellFault; value?: string }
  | { code: 'not_found'; name?: string } // a field or button that a step names
  | { code: 'no_option'; value?: string }
  | { code: 'step_failed'; said?: string }
  | { code: 'site_down' | 'signed_out' | 'declined' | 'unanswered' | 'stopped' }
  | { code: 'differs'; differences: Difference[] }
  | { code: 'changed'; differences: Difference[] } // the file now has `row`, but had `site` when the row was done
  | { code: 'missing' | 'duplicate' | 'unreadable' }
  | { code: 'existing' } // the site had the record already, and not all of it could be compared
  | { code: 'interrupted' | 'unconfirmed' } // it may or may not be on the site
  | { code: 'incomplete' }; // it is on the site, but later steps were left out

/** `detail` is the whole story, in English. */
export type Reason = Cause & { detail: string };

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const QUOTES = new RegExp(QUOTED, 'g');
const pattern = (source: string, flags?: string): RegExp => new RegExp(source.replaceAll('Q', QUOTED), flags);

const FAULTS: [CellFault, RegExp][] = [
  ['ambiguous_date', pattern('The date (Q) is ambiguous')],
  ['ambiguous_number', pattern('The number (Q) is ambiguous')],
  ['not_a_date', pattern("(Q) (?:is not a date|is not a time of day|looks like a spreadsheet's serial)")],
  ['not_a_number', pattern('(Q) is not a number')],
  ['not_yes_or_no', pattern('(Q) is neither yes nor no')],
  ['spreadsheet_error', /holds the spreadsheet error (\S+)\.|was never calculated/],
  ['digits_lost', /last digits a spreadsheet has dropped|keeps only 15 digits/],
  ['file_missing', /There is no file (.+)\. Correct the row/],
  ['empty_key', /^Its key, .* is empty/],
  ['wrong_cell_count', /where the header has|do not fit the header/],
  ['repeats_header', /It repeats the header/],
  ['totals_row', /It looks like a row of totals/],
];
const DIFFERENCE = pattern(String.raw`([^"]+?): the row has (Q|nothing), the site (Q|nothing)\. ?`, 'g');
const LEAD_IN = /^It was (right when it was first read back|not entered, as the site has it)\. /;
const EDIT = pattern(String.raw`(Q) was (Q), and is now (Q)\.`, 'g');
const NO_OPTION = pattern('(?:has|is) no option (Q)');
const NOT_FOUND = pattern('Nothing matches [^"]*(Q)?');

function unquoted(text: string): string {
  return text.replace(QUOTES, (quoted) => {
    try {
      return JSON.parse(quoted) as string;
    } catch {
      // A site's own quotes need not hold valid JSON escapes.
      return quoted;
    }
  });
}

const valueIn = (text = ''): string => (text === 'nothing' ? '' : unquoted(text));
const partOf = (text: string | undefined): string | undefined => text && unquoted(text);

/** The fault that a message about a cell or a row tells of. */
export function faultIn(message: string): { fault: CellFault; value?: string } | undefined {
  for (const [fault, sign] of FAULTS) {
    const found = sign.exec(message);
    if (found) return { fault, value: partOf(found[1]) };
  }
  return undefined;
}

function mismatchCause({ check }: Partial<Outcome>, error: string): Cause {
  if (check === 'missing' || check === 'duplicate') return { code: check };
  const edits = [...error.matchAll(EDIT)].map(([, field, site, row]) => ({
    field: valueIn(field),
    row: valueIn(row),
    site: valueIn(site),
  }));
  if (error.startsWith('It was changed after')) return { code: 'changed', differences: edits };
  const differences = [...error.replace(LEAD_IN, '').matchAll(DIFFERENCE)].map(([, field = '', row, site]) => ({
    field,
    row: valueIn(row),
    site: valueIn(site),
  }));
  return { code: 'differs', differences };
}

function failureCause({ rejected, declined, site_down }: Partial<Outcome>, error: string): Cause {
  if (error.startsWith('It was changed after')) return mismatchCause({}, error);
  const [own = '', pageSays] = error.split(' The page says: ');
  const rejection = /^The site rejected it[^:.]*(?:: (.*))?/s.exec(own) ?? /The page rejects (.*)\. Correct/s.exec(own);
  // A field's label may end in a colon of its own.
  if (rejection) return { code: 'rejected', said: partOf(rejection[1]?.replace(/^("[^"]*)[:：]":/, '$1":')) };
  // The row has failed, so a check has shown since that the form's message was a refusal.
  if (pageSays && own.includes('The form came back')) return { code: 'rejected', said: partOf(pageSays) };
  if (declined) return { code: 'declined' };
  if (site_down) return { code: 'site_down' };
  if (/^The site signed the browser out|^The run stopped (on a|at an HTTP) sign-in/.test(own))
    return { code: 'signed_out' };
  if (own.includes('Nobody did the step')) return { code: 'unanswered' };
  if (own.includes(cancelled().message)) return { code: 'stopped' };
  const fault = faultIn(own);
  if (fault) return { code: 'bad_cell', ...fault };
  const option = NO_OPTION.exec(own);
  if (option) return { code: 'no_option', value: partOf(option[1]) };
  const absent = NOT_FOUND.exec(own);
  if (absent) return { code: 'not_found', name: partOf(absent[1]) };
  // A `fail` step's message stands alone, and any other step's follows its line.
  if (rejected && !own.startsWith('Line ')) return { code: 'rejected', said: own };
  return { code: 'step_failed', said: partOf(pageSays) };
}

export function reasonOf(outcome: Pick<Outcome, 'status'> & Partial<Outcome>): Reason {
  const { status, check, stage, error: detail = '' } = outcome;
  const error = stage ? detail.replace(`In ${stage}: `, '') : detail;
  switch (status) {
    case 'mismatch':
      return { ...mismatchCause(outcome, error), detail };
    case 'incomplete':
      return { code: 'incomplete', detail };
    case 'unknown':
      if (outcome.existed) return { code: 'existing', detail };
      if (check === 'unreadable' || outcome.entry?.status === 'done') return { code: 'unreadable', detail };
      return { code: /The run stopped (during|after) the commit/.test(error) ? 'interrupted' : 'unconfirmed', detail };
    default:
      return { ...failureCause(outcome, error), detail };
  }
}
