// What one document is known to do by itself, and what has been entered in it.
import { hostOf } from '../protocol/network.js';
import type { TrackedRequest } from './request.js';

export type ActionState = 'none yet' | 'running' | 'over';

const MOST_KEPT = 200;
const MOST_ENTERED = 100;
const SHORTEST_ENTERED = 2;

function remember(known: Set<string>, item: string): void {
  if (known.size < MOST_KEPT) known.add(item);
}

export class Habits {
  entered: readonly string[] = [];

  private readonly beforeActions = new Set<string>();
  private readonly betweenActions = new Set<string>();
  private readonly backends = new Set<string>();

  noteEntered(values: (string | undefined)[]): void {
    const telling = values
      .flatMap((value) => value?.trim() ?? [])
      .filter((value) => value.length >= SHORTEST_ENTERED && value !== 'true' && value !== 'false');
    this.entered = [...this.entered, ...telling].slice(-MOST_ENTERED);
  }

  /** The document has loaded data from this address. */
  noteBackend(url: string): void {
    remember(this.backends, hostOf(url));
  }

  isBackend(url: string): boolean {
    return this.backends.has(hostOf(url));
  }

  /** Learns from a request that a script has made, and marks it as routine, or as of unknown cause. */
  weigh(request: TrackedRequest, action: ActionState): void {
    const { shape, cause, kind, carriesInput } = request;
    if (cause === 'action' || cause === 'person') return;
    if (action === 'none yet' && !carriesInput) remember(this.beforeActions, shape);
    request.isRoutine = !carriesInput && this.beforeActions.has(shape);
    if (kind === 'read') return;
    // The page code reports a request as unrelated if it lost track of the input, as it can in a framework's scheduler.
    if (action !== 'running') remember(this.betweenActions, shape);
    else if (!this.betweenActions.has(shape)) request.role = undefined;
  }
}
