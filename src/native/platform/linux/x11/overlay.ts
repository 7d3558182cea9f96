import { Mutex } from 'async-mutex';
import type { Overlay, Point } from '../../../desktop.js';
import { arrowRows, intersection } from '../../../geometry.js';
import { paintingEnded, ping } from './catch-up.js';
import type { XConnection } from './connection.js';
import { listWindows } from './windows.js';

const SIDE = 26;
const OUTLINE_COLOR = 0xffffff;
const FILL_COLOR = 0x7c3aed;
const BOUNDING_SHAPE = 0;
const INPUT_SHAPE = 2;
const ABOVE = 0;
const REPAINT_MS = 1_000;

/** The agent cursors of one display: shaped windows that the window manager ignores and clicks pass through. */
export class Overlays {
  private readonly shown = new Map<number, Point>();
  private readonly turns = new Mutex();

  constructor(private readonly x: XConnection) {}

  async create(): Promise<Overlay> {
    const { x } = this;
    const id = await this.arrow(x.root, 0, OUTLINE_COLOR);
    await x.request('MapWindow', await this.arrow(id, 1, FILL_COLOR));
    return {
      moveTo: (point) =>
        this.turns.runExclusive(async () => {
          this.shown.set(id, point);
          await x.request('ConfigureWindow', id, { x: point.x, y: point.y, stackMode: ABOVE });
          await x.request('MapWindow', id);
        }),
      remove: () =>
        this.turns.runExclusive(async () => {
          this.shown.delete(id);
          await x.request('DestroyWindow', id);
        }),
    };
  }

  /** Runs `work` with the overlays off the screen, and what they covered painted again. */
  hiddenDuring<T>(work: () => Promise<T>): Promise<T> {
    if (this.shown.size === 0) return work();
    return this.turns.runExclusive(async () => {
      try {
        for (const id of this.shown.keys()) await this.x.request('UnmapWindow', id);
        await this.repainted();
        return await work();
      } finally {
        for (const id of this.shown.keys()) this.x.post('MapWindow', id);
      }
    });
  }

  private async arrow(parent: number, inset: number, backgroundPixel: number): Promise<number> {
    const { x } = this;
    const shape = await x.extension('shape');
    const id = x.newId();
    await x.request('CreateWindow', id, parent, 0, 0, SIDE, SIDE, 0, 0, 0, 0, { backgroundPixel, overrideRedirect: 1 });
    shape.Rectangles(0, BOUNDING_SHAPE, id, 0, 0, arrowRows(inset));
    shape.Rectangles(0, INPUT_SHAPE, id, 0, 0, []);
    return id;
  }

  /** An app that has taken its events paints within a frame or two. */
  private async repainted(): Promise<void> {
    const { x } = this;
    const areas = [...this.shown.values()].map((point) => ({ ...point, width: SIDE, height: SIDE }));
    const beneath = (await listWindows(x)).filter(({ bounds }) => areas.some((area) => intersection(area, bounds)));
    await Promise.all(beneath.map(({ id }) => ping(x, id, REPAINT_MS)));
    const damage = await x.extension('damage');
    const watch = x.newId();
    damage.Create(watch, x.root, 0);
    await paintingEnded(x);
    damage.Destroy(watch);
  }
}
