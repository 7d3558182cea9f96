import { ignore } from '../../../../contract/debug.js';
import { managerCaughtUp } from './catch-up.js';
import type { XConnection } from './connection.js';
import { FROM_PAGER, stackingOrder } from './windows.js';

const ABOVE = 0;

/** Those of `order` that are among `ids`, followed by their dialogs, which belong above them. */
export async function withDialogs(x: XConnection, ids: number[], order: number[]): Promise<number[]> {
  const owners = await Promise.all(
    order.map((id) => x.numbers(id, 'WM_TRANSIENT_FOR').catch(ignore("reading a window's owner", []))),
  );
  const dialogs = order.filter((_, index) => ids.includes(owners[index]![0] ?? 0));
  return [...order.filter((id) => ids.includes(id) && !dialogs.includes(id)), ...dialogs];
}

/** Done by raising what must end up above, since some window managers ignore a request's sibling. */
export async function placeBelow(x: XConnection, ids: number[], sibling: number): Promise<void> {
  const current = await stackingOrder(x);
  const moved = await withDialogs(x, ids, current);
  const wanted = current.filter((id) => !moved.includes(id));
  if (!wanted.includes(sibling)) return;
  wanted.splice(wanted.indexOf(sibling), 0, ...moved);
  let inPlace = 0;
  for (const id of current) if (id === wanted[inPlace]) inPlace++;
  if (inPlace === wanted.length) return;
  await Promise.all(wanted.slice(inPlace).map((id) => x.askManager(id, '_NET_RESTACK_WINDOW', [FROM_PAGER, 0, ABOVE])));
  await managerCaughtUp(x);
}
