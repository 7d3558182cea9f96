// Whether fields still hold what they were read back with: a later step, or a late reply, may have changed them.
import { ignore } from '../../contract/debug.js';
import { unlessGone } from '../errors.js';
import type { Comparison } from '../page/controls/committed.js';
import type { Target } from '../tab/refs.js';
import type { Tab } from '../tab/tab.js';
import type { Visit } from '../tab/visit.js';
import { judgeChoice } from './choice.js';
import { compareText } from './compare.js';
import { shownValue } from './enter.js';
import { isTyped, type Field } from './field.js';

export interface FieldChange {
  ref: string;
  /** `gone` says nothing of its value: it has left the page, or was never read back. */
  state: 'same' | 'changed' | 'gone';
  /** For one that has changed: what it holds now, and what it was read back with. */
  value?: string;
  filled?: string;
}

export interface ReadField {
  ref: string;
  field: Field;
  /** As its result gave it, so a password is masked. */
  value?: string;
}

const MOST_KEPT = 2_000;

const readFields = new WeakMap<Tab, Map<string, ReadField>>();

/** For a field that has just been read back. Commands run in order, so nothing need wait for the page. */
export function noteReadBack(visit: Visit, read: ReadField): void {
  const known = readFields.get(visit.tab) ?? new Map<string, ReadField>();
  for (const [ref, { field }] of known) if (field.world.ended.aborted || known.size > MOST_KEPT) known.delete(ref);
  readFields.set(visit.tab, known.set(read.ref, read));
  const { plan, world, picked = false } = read.field;
  const noting = visit.page(world).noteCommitted({ id: plan.id, kind: plan.kind, parts: plan.parts, picked });
  // If this fails, the field is later reported as `gone`.
  noting.catch(ignore('noting a read-back'));
}

/** The same for a control that a click has switched, or an input that was given files. */
export function noteState(visit: Visit, ref: string, { world, id }: Target, kind: 'toggle' | 'value'): void {
  noteReadBack(visit, { ref, field: { world, plan: { id, kind, parts: [], expected: [], origin: '' } } });
}

async function isReformatted(visit: Visit, field: Field, { was, now }: Exclude<Comparison, string>): Promise<boolean> {
  if (was.keys.some((key) => key !== '' && !now.keys.includes(key))) return false;
  if (field.plan.kind === 'choice') {
    const shown = await visit.page(field.world).shownChoices(field.plan.id).catch(unlessGone);
    return shown !== undefined && judgeChoice(field, shown)?.match !== 'different';
  }
  const before = was.values.join('\n');
  const after = now.values.join('\n');
  return before === after || (isTyped(field.plan) && compareText(before, after) !== 'different');
}

async function changeOf(visit: Visit, { ref, field, value }: ReadField, seen: Comparison): Promise<FieldChange> {
  if (typeof seen === 'string') return { ref, state: seen };
  if (await isReformatted(visit, field, seen)) return { ref, state: 'same' };
  return { ref, state: 'changed', filled: value, value: shownValue(field, seen.now.values.filter(Boolean)) };
}

/** Sends no input and moves no focus. The calls for one document travel as one message. */
export function changedFields(visit: Visit, refs: string[]): Promise<FieldChange[]> {
  return Promise.all(
    refs.map(async (ref): Promise<FieldChange> => {
      const read = readFields.get(visit.tab)?.get(ref);
      if (!read || read.field.world.ended.aborted) return { ref, state: 'gone' };
      const { world, plan } = read.field;
      const seen = await visit.page(world).compareCommitted(plan.id).catch(unlessGone);
      return changeOf(visit, read, seen ?? 'gone');
    }),
  );
}
