// Decides whether a list was read whole, from the proofs and doubts that were noted while paging through it.
import { quote } from '../../contract/text.js';
import type { Link, Pagination } from '../page/observe/paged-list.js';

/** Each of these proves an end. */
export type Proof = 'total_reached' | 'pager_ended' | 'no_sign_of_more';

export type Doubt =
  /** The caller asked for fewer pages than there are. */
  | { kind: 'more_pages' }
  | { kind: 'stopped'; page: number; cause: string }
  | { kind: 'not_from_start' }
  | { kind: 'unexplained'; name: string }
  | { kind: 'stalled'; name: string }
  | { kind: 'empty_page' }
  | { kind: 'pager_gone' }
  | { kind: 'request_failed' }
  | { kind: 'skipped'; page: number }
  | { kind: 'shifted'; page: number }
  | { kind: 'unchecked' }
  | { kind: 'total_changed'; from: number; to: number }
  | { kind: 'repeats'; count: number }
  | { kind: 'short'; read: number; total: number }
  | { kind: 'excess'; read: number; stated: number }
  | { kind: 'states_more'; part: number; whole: number }
  | { kind: 'undrawn'; cause: string };

export interface Wholeness {
  /** Why this is not all of the list. Undefined only on proof of its end. */
  missing?: string;
  /** Nothing went wrong: it has more pages than were asked for. */
  hasMorePages?: true;
}

/** The last attempt to get more of a list. */
export interface Ending {
  /** The control that should have brought more, if one was live. */
  link?: Pick<Link, 'name' | 'isGuess'>;
  /** `went_back`: it brought the page before. */
  arrival: 'same' | 'went_back' | 'empty' | 'failed' | 'changed';
  /** The requests for records that were refused. */
  failures: { status?: number }[];
}

/** Whether only a scroll can show that this page of a list has no more than the `shown` records. */
export function mayBeEndless({ exists, range, more }: Pagination, shown: number): boolean {
  const isPartDrawn = range !== undefined && range.to - range.from + 1 > shown;
  return !exists || isPartDrawn || more?.isGuess === true;
}

/** Nothing new came after the last of these pages. Is that a proof of the end, or a doubt? */
export function signsOfEnd(
  pages: { rows: unknown[]; pagination: Pagination }[],
  { link, arrival, failures }: Ending,
): { proof?: Proof; doubt?: Doubt } {
  const before = pages.at(-2)?.pagination;
  const last = pages.at(-1);
  if (!last) return {};
  const { exists, back, key, isHighest, fraction, unexplained } = last.pagination;
  const isShort = pages.some(({ rows }) => rows.length > last.rows.length);
  // Some servers answer a request for the page after the last with 404.
  const isPastEnd = isShort && failures.length > 0 && failures.every(({ status }) => status === 404);
  if ((arrival === 'failed' || failures.length > 0) && !isPastEnd) return { doubt: { kind: 'request_failed' } };
  if (arrival === 'empty') return { doubt: { kind: 'empty_page' } };

  // Some lists leave Next enabled on their last page.
  const isSaidLast = isHighest === true || (fraction?.isPlain === true && fraction.part === fraction.whole);
  // A lone link with a cursor in its address may have been Previous.
  const wasBack =
    arrival === 'went_back' && link?.isGuess && key !== undefined && !back && link.name !== before?.next?.name;
  if (link && !isShort && !isSaidLast && !wasBack) return { doubt: { kind: 'stalled', name: link.name } };
  if (!exists && before?.back && unexplained === undefined) return { doubt: { kind: 'pager_gone' } };
  // An unknown control that was also on the previous page is no pager, unless it may take over from page numbers here.
  const isBystander =
    before?.others.includes(unexplained ?? '') && (isShort || (before.next !== undefined && !isHighest));
  if (unexplained !== undefined && !isBystander) return { doubt: { kind: 'unexplained', name: unexplained } };
  return { proof: exists || before?.exists ? 'pager_ended' : 'no_sign_of_more' };
}

/** These doubts are dropped once as many records were read as the list says it has. */
const OUTWEIGHED_BY_TOTAL = new Set<Doubt['kind']>([
  'more_pages',
  'not_from_start',
  'unexplained',
  'stalled',
  'empty_page',
  'pager_gone',
  'request_failed',
  'unchecked',
  'states_more',
]);

function inWords(doubt: Doubt): string {
  switch (doubt.kind) {
    case 'more_pages':
      return 'The list has other pages. pages: "all" reads them.';
    case 'stopped':
      return `The list was read up to page ${doubt.page}. ${doubt.cause}`;
    case 'not_from_start':
      return 'The first page of the list was not reached. Open it, and read again.';
    case 'unexplained':
      return `${doubt.name ? quote(doubt.name) : 'A control without a name'}, beside the list, may lead to more of it. If it does, give it as next. If not, ask for one page.`;
    case 'stalled':
      return `${doubt.name ? quote(doubt.name) : 'The control for the next page'} brought no new records, so that may not be the last page.`;
    case 'empty_page':
      return 'The next page came without records, so the list may have failed to load.';
    case 'pager_gone':
      return 'The last page that came has no pager, so it may be cut short.';
    case 'request_failed':
      return 'A request for more of it failed.';
    case 'skipped':
      return `Page ${doubt.page} does not follow on from the one before it.`;
    case 'shifted':
      return `The list changed while it was read: page ${doubt.page} has other records now.`;
    case 'unchecked':
      return 'The list states no total, and could not be checked for changes while it was read.';
    case 'total_changed':
      return `The list changed while it was read, from ${doubt.from} to ${doubt.to} records.`;
    case 'repeats':
      return `${doubt.count} record(s) came again on a later page and were taken once, so the list may have moved while it was read.`;
    case 'short':
      return `${doubt.read} of the ${doubt.total} records that the page states were read.`;
    case 'excess':
      return `${doubt.read} rows were read where the page states ${doubt.stated}, so some of them are no records.`;
    case 'states_more':
      return `The page says ${doubt.part} of ${doubt.whole}, and no way to the rest was found. Give its control as next.`;
    case 'undrawn':
      return doubt.cause;
  }
}

/** A list is whole if its end was proved and no doubt remains. */
export function wholenessOf(proofs: readonly Proof[], doubts: readonly Doubt[]): Wholeness {
  const standing = proofs.includes('total_reached')
    ? doubts.filter(({ kind }) => !OUTWEIGHED_BY_TOTAL.has(kind))
    : doubts;
  if (standing.length === 0) return proofs.length > 0 ? {} : { missing: 'The end of the list was not seen.' };
  const missing = [...new Set(standing.map(inWords))].join(' ');
  return standing.every(({ kind }) => kind === 'more_pages') ? { missing, hasMorePages: true } : { missing };
}
