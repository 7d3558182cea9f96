// What each field held when it was last read back, so that a later change can be detected.
import { isFieldRendered, isTextInput } from '../dom/roles.js';
import { descendants } from '../dom/tree.js';
import { nodeOf } from '../locate/registry.js';
import type { FieldKind, FieldPlan } from '../types.js';
import { heldBy } from './plan.js';
import { boxOf, widgetOf } from './widget.js';

export interface Noted extends Pick<FieldPlan, 'id' | 'kind' | 'parts'> {
  /** Its value was picked from a list, so the form may send a key in its place. */
  picked: boolean;
}

interface Holding {
  values: string[];
  /** The values of the hidden inputs that belong to it. */
  keys: string[];
}

export type Comparison = 'same' | 'gone' | { was: Holding; now: Holding };

/** These read their state from the DOM, and the others from what is drawn. */
const READ_WHILE_HIDDEN = new Set<FieldKind>(['text', 'number', 'phone', 'value', 'select', 'boxes']);

const noted = new Map<number, Noted & { holding: Holding }>();

function holdingOf({ id, kind, parts, picked }: Noted): Holding | undefined {
  if (!nodeOf(id)) return undefined;
  const field = widgetOf(id);
  const isInput = field instanceof HTMLInputElement && (kind === 'toggle' || kind === 'date');
  if (!field.isConnected || !(READ_WHILE_HIDDEN.has(kind) || isInput || isFieldRendered(field))) return undefined;
  const values = heldBy(id, kind, parts);
  const hidden = picked ? (descendants(boxOf(field), 'input[type=hidden]') as HTMLInputElement[]) : [];
  const typed = kind === 'choice' ? [field, ...descendants(field, 'input')].filter(isTextInput) : [];
  return values && { values: [...typed.map(({ value }) => value), ...values], keys: hidden.map(({ value }) => value) };
}

export function noteCommitted(field: Noted): void {
  for (const id of noted.keys()) if (!nodeOf(id)) noted.delete(id);
  const holding = holdingOf(field);
  if (holding) noted.set(field.id, { ...field, holding });
}

export function compareCommitted(id: number): Comparison {
  const field = noted.get(id);
  const now = field && holdingOf(field);
  if (!now) return 'gone';
  return JSON.stringify(now) === JSON.stringify(field.holding) ? 'same' : { was: field.holding, now };
}
