import { withoutMarks } from '../../../contract/names.js';
import { entryCost } from './cost.js';
import type { Budget, OutlineEntry } from '../types.js';
import type { Found } from './found.js';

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
  const isField = ({ kind, value, states }: OutlineEntry): boolean =>
    kind === 'control' && (value !== null || 'checked' in states);
  const isPlainText = ({ id, role, actions, value }: OutlineEntry): boolean =>
    ['generic', 'paragraph'].includes(role) && actions.length === 0 && !value && !parents.has(id);
  const echoes = (entry: OutlineEntry, other: OutlineEntry | undefined): boolean =>
    other !== undefined &&
    (other.id === entry.parent || isField(other)) &&
    [other.name, other.value].some((text) => withoutMarks(text ?? '') === withoutMarks(entry.name));
  return entries.filter(
    (entry, at) => !(isPlainText(entry) && (echoes(entry, entries[at - 1]) || echoes(entry, entries[at + 1]))),
  );
}
