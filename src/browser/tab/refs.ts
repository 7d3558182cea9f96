import { ignore } from '../../contract/debug.js';
import { newHandle } from '../../session/handles.js';
import type { OutlineEntry } from '../page/types.js';
import type { Frame } from './frames.js';
import type { World } from './world.js';

/** An element of one document. */
export interface Target {
  world: World;
  id: number;
}

/** An element as it was last reported to the caller. */
export interface RefEntry extends Target, Pick<OutlineEntry, 'role' | 'name' | 'context'> {
  password?: boolean;
}

interface FrameHolder {
  owner: World;
  entry: OutlineEntry;
}

/** A caller that takes no snapshots gets ever more refs. They are pruned each time that there are this many more. */
const PRUNE_EVERY = 1_000;

/** The refs of a tab's current snapshot. */
export class Refs {
  readonly id = newHandle('p');

  private readonly byNumber = new Map<number, RefEntry>();
  /** For each document, from its elements' ids to the numbers of their refs. */
  private readonly numbers = new Map<World, Map<number, number>>();
  private count = 0;
  private prunedAt = 0;
  private readonly shown = new Map<Frame, FrameHolder>();
  private readonly reloadedFrames = new Set<Frame>();

  /** The frames that the caller has seen into, each with the element that holds it. */
  get shownFrames(): ReadonlyMap<Frame, FrameHolder> {
    return this.shown;
  }

  /** The same element keeps its ref. */
  refFor(world: World, { id, role, name, context, states }: OutlineEntry): string {
    const numbers = this.numbers.get(world) ?? new Map<number, number>();
    const number = numbers.get(id) ?? ++this.count;
    this.numbers.set(world, numbers.set(id, number));
    this.byNumber.set(number, { world, id, role, name, context, password: states.input_type === 'password' });
    return `${this.id}:${number}`;
  }

  find(ref: string): RefEntry | undefined {
    const [id, number] = ref.split(':');
    return id === this.id ? this.byNumber.get(Number(number)) : undefined;
  }

  /** The roles of the other elements of this one's name that the caller has been told of. */
  namesakesOf(ref: string): string[] {
    const target = this.find(ref);
    const namesakes = [...this.byNumber.values()].filter((other) => other !== target && other.name === target?.name);
    return [...new Set(namesakes.map(({ role }) => role))];
  }

  /** Drops the refs of elements that have gone for good. Nothing waits for it. */
  prune(): void {
    if (this.count - this.prunedAt < PRUNE_EVERY) return;
    this.prunedAt = this.count;
    for (const [world, numbers] of this.numbers) {
      const drop = (ids: number[]): void => {
        for (const id of ids) {
          this.byNumber.delete(numbers.get(id) ?? 0);
          numbers.delete(id);
        }
        if (world.ended.aborted) this.numbers.delete(world);
      };
      const ids = [...numbers.keys()];
      if (world.ended.aborted) drop(ids);
      else world.call('forgottenAmong', ids).then(drop, ignore('pruning refs'));
    }
  }

  noteShown(frame: Frame, holder: FrameHolder): void {
    this.shown.set(frame, holder);
  }

  noteReloaded(frame: Frame): void {
    if (this.shownFrames.has(frame)) this.reloadedFrames.add(frame);
  }

  /** Whether a frame that the caller has seen into has had a new document since. True once for each. */
  takeReloaded(frame: Frame): boolean {
    return this.reloadedFrames.delete(frame);
  }
}
