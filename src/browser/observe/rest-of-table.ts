// Whether a table that was read as it stands has records besides those.
import { hasCode } from '../../contract/errors.js';
import type { Call } from '../../session/call.js';
import type { ListState, Pagination } from '../page/observe/paged-list.js';
import type { Tab } from '../tab/tab.js';
import { mayBeEndless, wholenessOf, type Doubt, type Wholeness } from './list-end.js';
import { StatedLength } from './list-length.js';
import { OpenList, Stopped, TIME_RAN_OUT, type Inputs, type List } from './open-list.js';
import { isLaterPage } from './page-turner.js';

/** A list as it was when it was read. */
export interface ListAsRead {
  list: List;
  state: ListState;
  pagination: Pagination;
}

function showsOtherPages({ next, more, back, range }: Pagination): boolean {
  const isPart = range !== undefined && (range.from > 1 || range.to < (range.total ?? 0));
  return isPart || (next ?? more ?? back) !== undefined;
}

/** It may scroll, and presses nothing. `filled`: the table was empty, and its records have come since. */
export async function restOfTable(
  tab: Tab,
  call: Call,
  read: ListAsRead,
  inputs: Inputs,
): Promise<Wholeness | 'filled'> {
  const { state, pagination } = read;
  const doubted = (doubt: Doubt): Wholeness => wholenessOf([], [doubt]);
  const stated = new StatedLength();
  stated.note(pagination, state.count);
  if (showsOtherPages(pagination)) return doubted({ kind: 'more_pages' });
  if (stated.isReached(state.count)) return {};
  if (isLaterPage(tab, state.fingerprint, pagination)) return doubted({ kind: 'more_pages' });
  if (state.count > 0 && !mayBeEndless(pagination, state.count)) return {};
  const list = new OpenList(tab, call, read.list, inputs);
  list.state = state;
  try {
    const arrival = await (state.count > 0 ? list.tryScroll() : list.awaitFirst());
    if (arrival === 'failed') return doubted({ kind: 'request_failed' });
    if (state.count === 0) return arrival === 'changed' ? 'filled' : {};
    return arrival === 'same' ? {} : doubted({ kind: 'more_pages' });
  } catch (error) {
    if (!(error instanceof Stopped || hasCode(error, 'operation_timeout'))) throw error;
    return doubted({ kind: 'stopped', page: 1, cause: error instanceof Stopped ? error.message : TIME_RAN_OUT });
  }
}
