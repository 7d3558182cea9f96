import type { Evidence } from '../../contract/result.js';
import { anyOf } from '../../language/words.js';
import type { Activity, Parts } from '../state/activity.js';
import type { TreeEntry } from '../state/tree.js';

/** A time of day, a running time or an age. These may tick too seldom to be seen twice. */
const TIME = new RegExp(String.raw`\d[:∶]\d\d|\d\s*${anyOf('shortSpan')}`, 'iu');
const SELF_MOVING = new Set(['progressbar', 'timer', 'marquee', 'meter']);

const withoutFigures = (text: string): string => text.replace(/\d+/g, '0');

/** Tells which changes in a window are one action's. */
export class Attribution {
  /** Parts that changed soon after the input. */
  private readonly changed = new Set<string>();
  private readonly clocks = new Set<string>();
  /** Parts whose change is the action's at once: they were still before it, are its target, or change only by input. */
  private readonly trusted: Set<string>;
  private readonly meters: Set<string>;

  /** Made before the input is sent. */
  constructor(
    private readonly activity: Activity,
    private readonly before: Parts,
    entries: TreeEntry[],
    private readonly target?: TreeEntry,
  ) {
    const handlesOf = (which: (entry: TreeEntry) => unknown): string[] =>
      entries.filter(which).map(({ handle }) => handle);
    const fields = handlesOf(({ states }) => states.editable);
    this.trusted = new Set([...activity.stillParts, ...fields, ...(target ? [target.handle] : [])]);
    this.meters = new Set(handlesOf(({ role }) => SELF_MOVING.has(role)));
  }

  get evidence(): Evidence[] {
    const caused = this.candidates.filter((part) => this.trusted.has(part) || this.activity.isStill(part));
    return [...new Set(caused.map((part) => (part === this.target?.handle ? 'state_changed' : 'content_changed')))];
  }

  get sawChange(): boolean {
    return this.changed.size > 0;
  }

  /** Something changed that further watching may show to be the action's. */
  get isUndecided(): boolean {
    return this.candidates.length > 0;
  }

  private get candidates(): string[] {
    return [...this.changed].filter((part) => !this.clocks.has(part) && !this.activity.isRestless(part));
  }

  /** Takes a look that was made soon after the input. */
  note(after: Parts): void {
    for (const [part, now] of after) {
      const was = this.before.get(part) ?? now;
      if (was === now || this.changed.has(part)) continue;
      this.changed.add(part);
      this.activity.explain(part);
      const ticked = !part.startsWith('children:') && TIME.test(now) && withoutFigures(was) === withoutFigures(now);
      if (ticked || this.meters.has(part)) this.clocks.add(part);
    }
  }
}
