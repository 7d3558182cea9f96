// Sliders and spin buttons: dragged most of the way, and then moved by keys.
import { hasCode } from '../../contract/errors.js';
import { aimAt } from '../act/aim.js';
import { pressKey } from '../act/keyboard.js';
import { mouseEvent } from '../act/mouse.js';
import { incomplete } from '../errors.js';
import type { SliderView } from '../page/controls/slider.js';
import type { Point } from '../page/types.js';
import { readAndCompare, type Control, type Field } from './field.js';
import { Widget } from './widget.js';

/** Up to this many steps are quicker by keys than by a drag. */
const FEW_STEPS = 20;
const MOST_STEPS = 200;
const MOST_CLICKS = 500;
const MOST_ROUNDS = 30;
/** Some sliders know only the keys along their own axis. */
const STEP_KEYS = [
  ['ArrowUp', 'ArrowDown'],
  ['ArrowRight', 'ArrowLeft'],
] as const;

/** A stepper's button is disabled at its limit, and one range input may lie under another. */
function unlessOutOfReach(error: unknown): undefined {
  if (hasCode(error, 'browser_action_unavailable', 'browser_target_covered')) return undefined;
  throw error;
}

class Slider extends Widget {
  private readonly wanted = Number(this.field.plan.expected[0]);
  private view: SliderView = {};

  /** A handle that shows no value is assumed to run from 0 to 100. `findStep` checks that it has a hundred steps. */
  private get value(): number {
    return this.view.value ?? this.view.percent ?? NaN;
  }

  private async look(): Promise<void> {
    await this.page.nextFrame();
    this.view = await this.page.viewSlider(this.id);
  }

  private async press(key: string, times: number): Promise<void> {
    await Promise.all(Array.from({ length: times }, () => pressKey(this.action.visit, key)));
    await this.look();
  }

  /** Presses a key once, and returns the keys for more and less with the size of their step. */
  private async findStep(): Promise<{ more: string; less: string; step: number; span?: number } | undefined> {
    for (const [up, down] of STEP_KEYS) {
      for (const key of this.wanted > this.value ? [up, down] : [down, up]) {
        const before = this.view;
        await this.press(key, 1);
        const { value, percent, span } = this.view;
        // The readout that belongs to a handle is known only once both have changed.
        if (before.value === undefined && value !== undefined) return this.findStep();
        const moved = this.value - (before.value ?? before.percent ?? NaN);
        if (!moved) continue;
        const [more, less] = moved > 0 === (key === up) ? [up, down] : [down, up];
        const share = Math.abs((percent ?? NaN) - (before.percent ?? NaN)) / 100;
        if (value === undefined && Math.abs(share - 0.01) > 1e-6) {
          await this.press(key === up ? down : up, 1);
          throw incomplete('The slider shows no value, and its scale is not known.', 'Drag it with browser_pointer.');
        }
        return { more, less, step: Math.abs(moved), span: span ?? (share ? Math.abs(moved) / share : undefined) };
      }
    }
    return undefined;
  }

  private async middle(): Promise<Point> {
    const point = await aimAt(this.action, { world: this.field.world, id: await this.page.partOf(this.id) }, false);
    await this.page.dropGuard();
    return point;
  }

  private async hold(from: Point, to: Point, meanwhile: () => Promise<void>): Promise<void> {
    const { visit } = this.action;
    visit.call.sending('trusted_input');
    await mouseEvent(visit, from, { type: 'mouseMoved' });
    await mouseEvent(visit, from, { type: 'mousePressed', button: 'left', buttons: 1, clickCount: 1, force: 0.5 });
    await meanwhile();
    await mouseEvent(visit, to, { type: 'mouseReleased', button: 'left', buttons: 0, clickCount: 1 });
    await this.settle();
    await this.look();
  }

  /** A page may commit only on mouse release, so a range input is set while it is pressed, or takes its last step by a key. */
  private async setRange({ step, min }: NonNullable<SliderView['native']>): Promise<void> {
    const { track, offset, span = 1 } = this.view;
    const set = (value: number): Promise<void> => this.page.setValue(this.id, String(value));
    const middle = offset === undefined ? undefined : await this.middle().catch(unlessOutOfReach);
    if (middle && track) {
      const part = ((this.wanted - min) / span - 0.5) * 0.95;
      const point = { x: middle.x + track.x * part, y: middle.y + track.y * part };
      return this.hold(point, point, () => set(this.wanted));
    }
    this.action.visit.call.sending('dom');
    await set(this.wanted > this.value ? this.wanted - step : this.wanted + step);
    await this.look();
  }

  /** For a spin button that ignores keys. It ends where a click no longer brings it nearer. */
  private async clickSteppers(buttons: number[]): Promise<void> {
    const distance = (): number => Math.abs(this.wanted - this.value);
    const start = distance();
    for (const button of this.wanted > this.value ? buttons.toReversed() : buttons) {
      for (let clicks = 0, left = Infinity; distance() > 0 && distance() < left && clicks < MOST_CLICKS; clicks++) {
        left = distance();
        await this.click(button).catch(unlessOutOfReach);
        this.view = await this.page.viewSlider(this.id);
      }
      if (distance() < start) return;
    }
  }

  /** Each drag shows how far the value moves for a pixel, which corrects the next. */
  private async drag(span: number, near: number): Promise<void> {
    const { action } = this;
    let perTrack = span;
    for (let round = 0; round < 3 && Math.abs(this.wanted - this.value) > near; round++) {
      const before = this.value;
      const share = (this.wanted - before) / perTrack;
      const { track, offset = 0 } = this.view;
      if (!track) return;
      const middle = await this.middle();
      const along = (part: number): Point => ({ x: middle.x + track.x * part, y: middle.y + track.y * part });
      // A press on a track's very end may miss it.
      const from = along(offset * 0.95);
      const to = along(offset + share);
      await this.hold(from, to, async () => {
        for (const point of [{ x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 }, to])
          await mouseEvent(action.visit, point, { type: 'mouseMoved', button: 'left', buttons: 1, force: 0.5 });
      });
      if (this.value === before) return;
      if (round === 0) perTrack = (this.value - before) / share;
    }
  }

  async run(): Promise<void> {
    this.view = await this.page.viewSlider(this.id);
    if (this.view.native && this.view.value !== this.wanted) await this.setRange(this.view.native);
    if (this.view.value === this.wanted) return;
    const keys = await this.focus().then(
      () => this.findStep(),
      () => void this.action.visit.signal.throwIfAborted(),
    );
    const span = keys?.span ?? this.view.span;
    if (span && !this.view.native) await this.drag(span, keys ? keys.step * FEW_STEPS : 0);
    if (!keys) return this.clickSteppers(this.view.steppers ?? []);
    await this.focus();
    for (let round = 0, left = Infinity; round < MOST_ROUNDS; round++) {
      const steps = Math.round((this.wanted - this.value) / keys.step);
      if (!steps || Math.abs(steps) >= left) return;
      left = Math.abs(steps);
      await this.press(steps > 0 ? keys.more : keys.less, Math.min(left, MOST_STEPS));
    }
  }
}

const isAt = ({ plan }: Field, held = ''): boolean => Math.abs(Number(held) - Number(plan.expected[0])) < 1e-9;

export const slider: Control = {
  set: (action, field) => new Slider(action, field).run(),
  async read(action, field) {
    const reading = await readAndCompare(action, field, ([held]) => (isAt(field, held) ? 'exact' : 'different'));
    return reading?.values[0] === '' ? undefined : reading;
  },
};
