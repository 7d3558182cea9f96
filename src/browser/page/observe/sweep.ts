// Reads every row of a windowed list, by scrolling through it and then back to where it was.
import { ROWS_DRAW_MS, ROWS_LOAD_MS } from '../../timing.js';
import { nextFrame } from '../dom/tree.js';
import { boxOf, viewOf, type Span, type Windowed } from '../dom/windowed.js';

interface Sweep<Row> extends Pick<Windowed, 'scroller' | 'area'> {
  /** The elements that are drawn now. Those at one height make one row. */
  drawn: () => Element[];
  read: (elements: Element[]) => Row;
  /** Whether a row is a placeholder for one that is loading. */
  isPending?: (row: Row) => boolean;
  /** When to give up, by `performance.now()`. */
  until: number;
}

interface Swept<Row> {
  /** The rows from the first on, with no gaps and no repeats. */
  rows: Row[];
  complete: boolean;
}

/** `top` and `bottom` are from the start of the scroller's content. */
interface Line<Row> extends Span {
  row: Row;
  key: string;
  pending: boolean;
}

/** The height of each scroller when it was last read to its end. It grows if the list then loads more. */
export const sweptHeights = new WeakMap<Element, number>();

class Sweeper<Row> {
  readonly lines: Line<Row>[] = [];
  /** Rows that never fill are taken as they are, and not waited for again. */
  private awaitsPending = true;

  constructor(private readonly options: Sweep<Row>) {}

  async run(): Promise<boolean> {
    const { scroller, until } = this.options;
    for (let to = 0; performance.now() < until; to = this.lines.at(-1)?.top ?? 0) {
      // The page's scroller, or one around more than the list, need go back only as far as the list.
      const top = this.lines.length > 0 ? to : this.start();
      // Rows before the start of the scroller were moved there by a script, and no scroll brings them back.
      if (top < -1) return false;
      scroller.scrollTo({ top, behavior: 'instant' });
      const next = await this.nextLines();
      if (!next) return false;
      if (next.length === 0) return this.isAtEnd();
      this.lines.push(...next);
    }
    return false;
  }

  private get origin(): number {
    const { scroller } = this.options;
    return viewOf(scroller).top - scroller.scrollTop;
  }

  private start(): number {
    const { area, scroller, drawn } = this.options;
    const tops = drawn().map((element) => boxOf(element).top - this.origin);
    return Math.min(area === scroller ? 0 : area.getBoundingClientRect().top - this.origin, ...tops);
  }

  private look(): Line<Row>[] {
    const { drawn, read, isPending } = this.options;
    const { origin } = this;
    const boxes = drawn().map((element) => ({ element, box: boxOf(element) }));
    boxes.sort((a, b) => a.box.top - b.box.top || a.box.left - b.box.left);
    const byTop = Map.groupBy(boxes, ({ box }) => Math.round(box.top - origin));
    return [...byTop].map(([top, parts]) => {
      const elements = parts.map(({ element }) => element);
      const row = read(elements);
      const busy = elements.some((element) =>
        element.matches('[aria-busy=true],:has([aria-busy=true],[role=progressbar]:not([aria-valuenow]))'),
      );
      return {
        top,
        bottom: top + Math.max(...parts.map(({ box }) => box.height)),
        row,
        key: elements[0]?.getAttribute('aria-rowindex') ?? JSON.stringify(row),
        pending: this.awaitsPending && (busy || isPending?.(row) === true),
      };
    });
  }

  /** The drawn rows after the last one taken. That one may have moved, since lists measure rows as they draw them. */
  private following(lines: Line<Row>[]): Line<Row>[] | undefined {
    const last = this.lines.at(-1);
    if (!last) return lines;
    const [anchor] = lines
      .filter(({ key }) => key === last.key)
      .sort((a, b) => Math.abs(a.top - last.top) - Math.abs(b.top - last.top));
    if (!anchor) return undefined;
    Object.assign(last, { top: anchor.top, bottom: anchor.bottom });
    return lines.slice(lines.indexOf(anchor) + 1);
  }

  /** The next rows, up to one that is not ready. Empty if no more come, and undefined if the place was lost. */
  private async nextLines(): Promise<Line<Row>[] | undefined> {
    const { scroller, until } = this.options;
    const since = performance.now();
    for (let frames = 1, before = ''; performance.now() < until; frames++) {
      await nextFrame();
      const lines = this.look();
      const rest = this.following(lines);
      const waited = frames > 3 ? performance.now() - since : 0;
      const [first] = rest ?? [];
      const now = lines.map(({ key }) => key).join();
      const isSteady = now === before;
      before = now;
      if (first?.pending) {
        this.awaitsPending = waited < ROWS_LOAD_MS;
        continue;
      }
      // A list keeps the focused row drawn however far away it is, so only adjoining rows are known to come next.
      const last = this.lines.at(-1);
      const inView = first !== undefined && first.top < scroller.scrollTop + scroller.clientHeight;
      const isNext = last ? first && touches(last, first) : isSteady && first && first.top - scroller.scrollTop < 100;
      if (rest && (isNext || (inView && waited > ROWS_DRAW_MS))) {
        const end = rest.findIndex((line, index) => line.pending || !touches(rest[index - 1] ?? line, line));
        return end < 0 ? rest : rest.slice(0, end);
      }
      if (rest?.length === 0 && last && (!this.hasRoomAfter(last) || waited > ROWS_DRAW_MS)) return rest;
      if (waited > ROWS_LOAD_MS) break;
    }
    return undefined;
  }

  private hasRoomAfter({ top, bottom }: Span): boolean {
    const { area, scroller } = this.options;
    const end =
      area === scroller ? scroller.scrollHeight : area.getBoundingClientRect().top - this.origin + area.scrollHeight;
    return end - bottom >= (bottom - top) * 0.9;
  }

  /** If there is empty room beyond the view, some rows never loaded. */
  private isAtEnd(): boolean {
    const last = this.lines.at(-1);
    const { scrollTop, clientHeight, scrollHeight } = this.options.scroller;
    return last !== undefined && (!this.hasRoomAfter(last) || scrollHeight - scrollTop < clientHeight * 2);
  }
}

const touches = (upper: Span, lower: Span): boolean =>
  lower.top - upper.bottom < Math.min(upper.bottom - upper.top, lower.bottom - lower.top) * 0.9;

export async function sweep<Row>(options: Sweep<Row>): Promise<Swept<Row>> {
  const { scrollTop } = options.scroller;
  const sweeper = new Sweeper(options);
  try {
    const complete = await sweeper.run();
    sweptHeights.set(options.scroller, options.scroller.scrollHeight);
    return { rows: sweeper.lines.map(({ row }) => row), complete };
  } finally {
    options.scroller.scrollTo({ top: scrollTop, behavior: 'instant' });
    await nextFrame();
    await nextFrame();
  }
}
