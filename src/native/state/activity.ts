// What a window does by itself. Accessibility names no causes, so a change counts as an action's only in a part of the
// window that is otherwise still.
import type { Resource } from '../../session/scope.js';
import type { Session } from '../../session/session.js';
import { appearance, type TreeEntry } from './tree.js';

/** Longer than a clock's tick. */
const STILL_MS = 1_200;
/** After this long without a change, a part's earlier changes are forgotten. */
const FORGET_MS = 10_000;
/** Two, because a single change that no action explains may be an action's late result. */
const RESTLESS_CHANGES = 2;
const MOST_WINDOWS = 32;

/** How each part of a window looks: its title, each element, and each list of children. */
export type Parts = Map<string, string>;

export function partsOf(title: string, entries: TreeEntry[]): Parts {
  const parts: Parts = new Map([
    ['title', title],
    ['children:', ''],
  ]);
  for (const entry of entries) {
    const siblings = `children:${entry.parent?.handle ?? ''}`;
    parts.set(entry.handle, appearance(entry)).set(`children:${entry.handle}`, '');
    parts.set(siblings, `${parts.get(siblings)} ${entry.handle}`);
  }
  return parts;
}

export class Activity {
  private history = new Map<string, { looks: string; since: number; unexplained: number }>();
  private lookedAt = 0;

  note(parts: Parts): void {
    const now = performance.now();
    this.lookedAt = now;
    this.history = new Map(
      [...parts].map(([part, looks]) => {
        const known = this.history.get(part);
        if (known?.looks !== looks)
          return [part, { looks, since: now, unexplained: known ? known.unexplained + 1 : 0 }];
        return [part, now - known.since > FORGET_MS ? { ...known, unexplained: 0 } : known];
      }),
    );
  }

  /** Its latest change may be an action's. */
  explain(part: string): void {
    const known = this.history.get(part);
    if (known) known.unexplained = Math.max(0, known.unexplained - 1);
  }

  /** It keeps changing by itself, or it has gone. */
  isRestless(part: string): boolean {
    return (this.history.get(part)?.unexplained ?? Infinity) >= RESTLESS_CHANGES;
  }

  /** As of the latest look. */
  isStill(part: string): boolean {
    return !this.isRestless(part) && this.lookedAt - (this.history.get(part)?.since ?? Infinity) >= STILL_MS;
  }

  /** The parts where the next change needs no further watching. */
  get stillParts(): Set<string> {
    const still = [...this.history].filter(([part, { unexplained }]) => unexplained === 0 && this.isStill(part));
    return new Set(still.map(([part]) => part));
  }
}

const activities: Resource<Map<number, Activity>, Session> = { create: () => new Map() };

export function activityOf(session: Session, windowId: number): Activity {
  const all = session.use(activities);
  const activity = all.get(windowId) ?? new Activity();
  all.delete(windowId);
  all.set(windowId, activity);
  const [leastRecent = windowId] = all.keys();
  if (all.size > MOST_WINDOWS) all.delete(leastRecent);
  return activity;
}
