// Scrolls a list: to its end, where it may load more, or to one of its records.
import { lineage, nextFrame, pageScroller } from '../dom/tree.js';
import { boxOf, viewOf } from '../dom/windowed.js';
import { elementOf } from '../locate/registry.js';
import { partsOf, windowOf, type ListHandle } from './list-parts.js';
import { sweptHeights } from './sweep.js';

export interface ListEnd {
  /** The last item shows as the page is scrolled now. */
  isInView: boolean;
  /** Less than a screen follows it, and a scroller has yet to get there. A script may be waiting for that. */
  isNearBottom: boolean;
  /** The height of a virtual list when its last row was read. */
  heightRead?: number;
}

/** What a scroll may have set off. It is `nothing` on a page that has no scripts or does not scroll. */
type ScrollAnswer = 'nothing' | 'unknown' | 'timer';

/** Where the scrollers were before the latest scroll to a list's end. */
let before: { scroller: Element; top: number; left: number }[] = [];

function endOf(handle: ListHandle): { last: Element; scrollers: Element[]; virtual?: Element } {
  const root = elementOf(handle.id);
  const { records } = partsOf(root, handle);
  const last = records.at(-1) ?? root;
  const scrolls = (at: Element): boolean =>
    at.scrollHeight > at.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(at).overflowY);
  const page = pageScroller();
  const scrollers = [...lineage(last).filter(scrolls), ...(page.scrollHeight > page.clientHeight + 1 ? [page] : [])];
  return { last, scrollers, virtual: windowOf(root, records)?.scroller };
}

export function listEnd(handle: ListHandle): ListEnd {
  const { last, scrollers, virtual } = endOf(handle);
  if (virtual) return { isInView: false, isNearBottom: true, heightRead: sweptHeights.get(virtual) };
  const { bottom } = boxOf(last);
  const hiddenIn = (scroller: Element): number => bottom - viewOf(scroller).bottom;
  const isNearBottom = scrollers.some((scroller) => {
    const rest = scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop;
    return rest > 1 && rest - hiddenIn(scroller) < Math.max(scroller.clientHeight, innerHeight);
  });
  return { isInView: scrollers.every((scroller) => hiddenIn(scroller) <= 1), isNearBottom };
}

/** Scrolls to the list's last item and then past it, as a page may load more at either point. */
export async function scrollToListEnd(handle: ListHandle): Promise<ScrollAnswer> {
  const { last, scrollers } = endOf(handle);
  before = [];
  if (scrollers.length === 0 || !document.querySelector('script,[onscroll]')) return 'nothing';
  before = [...lineage(last), pageScroller()].map((at) => ({ scroller: at, top: at.scrollTop, left: at.scrollLeft }));
  const steps = [
    // A list that is already at its end would get no scroll event.
    () => scrollers.forEach((scroller) => scroller.scrollBy({ top: -2, behavior: 'instant' })),
    () => last.scrollIntoView({ block: 'center', behavior: 'instant' }),
    () => scrollers.forEach((scroller) => scroller.scrollTo({ top: scroller.scrollHeight, behavior: 'instant' })),
    // An IntersectionObserver is called a frame later.
    () => undefined,
  ];
  // All worlds share one counter of timer ids, and each `nextFrame` takes one. Any more were taken by the page.
  const timerId = (): number => Number(setTimeout(() => undefined));
  const firstId = timerId();
  for (const step of steps) {
    step();
    await nextFrame();
  }
  return timerId() - firstId > steps.length + 1 ? 'timer' : 'unknown';
}

/** Undoes `scrollToListEnd`. */
export async function scrollBack(): Promise<void> {
  const moved = before.splice(0);
  for (const { scroller, top, left } of moved) scroller.scrollTo({ top, left, behavior: 'instant' });
  // A virtual list draws its rows again.
  if (moved.length > 0) await nextFrame();
}

/** Scrolls a virtual list to this fraction of its length, so that it draws the record there. */
export async function scrollListTo(handle: ListHandle, share: number): Promise<void> {
  const scroller = endOf(handle).virtual;
  if (!scroller) return;
  scroller.scrollTo({ top: scroller.scrollHeight * share - scroller.clientHeight / 2, behavior: 'instant' });
  await nextFrame();
  await nextFrame();
}
