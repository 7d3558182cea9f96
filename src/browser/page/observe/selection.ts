import { withoutMarks } from '../../../contract/names.js';
import { entryCost } from './cost.js';
import type { Budget, OutlineEntry } from '../types.js';
import type { Found } from './walk.js';

/** Takes finds, each with the containers around it, for as long as they fit a budget. */
export class Selection {
  readonly chosen = new Map<Found, OutlineEntry>();
  private chars = 0;

  constructor(
    private readonly budget: Budget,
    private readonly describe: (found: Found) => OutlineEntry,
    private readonly needsParent: (parent: Found) => boolean = () => true,
  ) {}

  /** False once the budget is spent. The first find always fits, so that paging moves on. */
  add(found: Found, rank: number): boolean {
    if (this.chosen.size > 0 && (this.chosen.size >= this.budget.nodes || this.chars >= this.budget.chars))
      return false;
    this.entryFor(found).rank = rank;
    return true;
  }

  /** Whatever the budget. */
  force(found: Found, rank: number): void {
    this.entryFor(found).rank = rank;
  }

  inOrder(all: Found[]): OutlineEntry[] {
    return all.flatMap((found) => this.chosen.get(found) ?? []);
  }

  private entryFor(found: Found): OutlineEntry {
    let entry = this.chosen.get(found);
    if (entry) return entry;
    let { parent } = found;
    while (parent && !this.needsParent(parent)) parent = parent.parent;
    entry = { ...this.describe(found), parent: parent && this.entryFor(parent).id };
    this.chosen.set(found, entry);
    this.chars += entryCost(entry);
    return entry;
  }
}

/** Leaves out plain text that only repeats the name of the field beside it or of the group around it. */
export function withoutEchoes(entries: OutlineEntry[]): OutlineEntry[] {
  const parents = new Set(entries.map((entry) => entry.parent));
  return entries.filter((entry, index) => {
    if (
      !['generic', 'paragraph'].includes(entry.role) ||
      entry.actions.length > 0 ||
      entry.value ||
      parents.has(entry.id)
    )
      return true;
    const isField = (other: OutlineEntry): boolean => other.value !== null || 'checked' in other.states;
    const named = [entries[index - 1], entries[index + 1]].filter(
      (other) => other && (other.id === entry.parent || (other.kind === 'control' && isField(other))),
    );
    return !named.some(
      (other) =>
        other && [other.name, other.value].map((text) => withoutMarks(text ?? '')).includes(withoutMarks(entry.name)),
    );
  });
}
