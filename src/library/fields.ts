import { invalidArguments } from '../contract/errors.js';
import { quote } from '../contract/text.js';
import type { ToolArguments, ToolPayload } from '../tools/registry.js';
import { CallError, wasRefused } from './caller.js';
import type { Element } from './element.js';
import type { Finder } from './finder.js';
import { isGroup, isToggle, notFound, only, type Description, type RefEntry } from './match.js';
import type { DialogAnswer, TabCaller } from './tab-caller.js';

/** Text, a checkbox's state, several choices, or the name of a secret. */
export type Value = string | number | boolean | string[] | { secret: string };

export interface Field extends Description {
  element?: Element;
  /** A function is told the kind of field: `checkbox`, or an input's type such as `date` or `number`, else `text`. */
  value: Value | ((kind: string) => Value);
}

type FieldArgument = ToolArguments<'browser_fill'>['fields'][number];
type FieldResult = NonNullable<ToolPayload<'browser_fill'>['fields']>[number];

/** What a field read back as, and what the page has against it, if anything. */
export type Filled = FieldResult & { name: string };

interface FillOptions {
  appearMs: number;
  timeoutMs?: number;
  dialog?: DialogAnswer;
}

const STALE_RETRIES = 2;

function kindOf(entry: RefEntry): string {
  if (isToggle(entry)) return 'checkbox';
  return String(entry.states.input_type ?? (entry.role === 'spinbutton' ? 'number' : 'text'));
}

/** A group of radios or checkboxes is set by the labels of those that are to be on. */
async function choicesIn(group: RefEntry, labels: string[], finder: Finder): Promise<FieldArgument[]> {
  const toggles = (await finder.inside(group)).filter(isToggle);
  const chosen = labels.map((name) => {
    const wanted = { name, within: group.name };
    const toggle = only(toggles, wanted, 'fill');
    if (!toggle) throw notFound(wanted, 'fill', toggles);
    return toggle;
  });
  if (chosen.filter(({ role }) => role === 'radio').length > 1) {
    throw invalidArguments(`${quote(group.name)} takes one choice, not ${chosen.length}.`, 'Give one.');
  }
  return toggles
    .filter((toggle) => chosen.includes(toggle) || (toggle.role !== 'radio' && toggle.states.checked))
    .map((toggle) => ({ ref: toggle.ref, value: String(chosen.includes(toggle)) }));
}

/** What browser_fill takes for a field that has been found. */
async function fieldArguments(field: Field, entry: RefEntry, finder: Finder): Promise<FieldArgument[]> {
  const { ref } = entry;
  const value = typeof field.value === 'function' ? field.value(kindOf(entry)) : field.value;
  if (typeof value === 'object' && 'secret' in value) return [{ ref, secret: value.secret }];
  const values = [value].flat().map(String);
  if (isGroup(entry)) return choicesIn(entry, values.filter(Boolean), finder);
  return [values.length > 1 ? { ref, values } : { ref, value: values[0] ?? '' }];
}

/** The error of a call, told of the field that caused it. */
function naming(error: unknown, names: Map<string, string>): unknown {
  if (!(error instanceof CallError)) return error;
  const { fields = [] } = error.result as { fields?: FieldResult[] };
  const culprit = fields.find((field) => field.error);
  const name = names.get(culprit?.ref ?? '') ?? (names.size === 1 ? [...names.values()][0] : undefined);
  if (name === undefined) return error;
  const cause = culprit?.error ?? error.result.error;
  return error.reworded({ ...cause, message: `${quote(name)}: ${cause.message.replace(/^p\d+:\d+: /, '')}` });
}

/** Old forms post themselves back after a choice. Answers the fields that went in before that, if it is the only fault. */
function enteredBeforeReload(error: unknown): FieldResult[] {
  const { fields = [] } = (error instanceof CallError ? error.result : {}) as { fields?: FieldResult[] };
  const firstFault = fields.findIndex((field) => field.error);
  const entered = fields.slice(0, Math.max(0, firstFault));
  const rest = fields.slice(entered.length);
  return rest.every(({ status, error }) => status === 'refused' && error?.code === 'browser_ref_stale') ? entered : [];
}

/** Fills as many fields in one call as are in the page, then looks for the rest. */
export async function fillFields(
  fields: Field[],
  caller: TabCaller,
  finder: Finder,
  { appearMs, timeoutMs, dialog }: FillOptions,
): Promise<Filled[]> {
  const filled = new Map<Field, Filled[]>();
  const waiting = [...fields];
  let [atOnce, staleRetries] = [fields.length, STALE_RETRIES];
  while (waiting.length > 0) {
    const entries = await finder.findLeading(waiting.slice(0, atOnce), 'fill', appearMs);
    const names = new Map<string, string>();
    const argsOfEach: FieldArgument[][] = [];
    for (const [index, entry] of entries.entries()) {
      const own = await fieldArguments(waiting[index] as Field, entry, finder);
      for (const { ref } of own) names.set(ref, entry.name);
      argsOfEach.push(own);
    }
    const args = argsOfEach.flat();
    let results: FieldResult[] = [];
    try {
      if (args.length > 0)
        results = (await caller.call('browser_fill', { fields: args, timeout_ms: timeoutMs }, dialog)).fields ?? [];
    } catch (error) {
      results = enteredBeforeReload(error);
      if (results.length === 0) {
        // Nothing was sent. One at a time, a field may be ready once the one before it is set.
        if (wasRefused(error) && error.code === 'browser_ref_stale' && staleRetries-- > 0) continue;
        if (!wasRefused(error) || entries.length === 1) throw naming(error, names);
        atOnce = 1;
        continue;
      }
    }
    const reloaded = results.length < args.length;
    for (const [index, own] of argsOfEach.entries()) {
      const field = waiting[0] as Field;
      const answers = results.splice(0, own.length).map((one) => ({ ...one, name: names.get(one.ref) ?? '' }));
      if (answers.length === 0 && own.length > 0) break;
      if (answers.length < own.length) {
        // Half of a group was set, and the rest is found afresh.
        if (staleRetries-- > 0) break;
        throw invalidArguments(`The page kept reloading while ${quote(entries[index]?.name ?? '')} was set.`);
      }
      waiting.shift();
      // The new page may have lost the text, so it is entered once more. A choice would reload the page again.
      if (reloaded && !filled.has(field) && entries[index]?.role === 'textbox') waiting.push(field);
      filled.set(field, answers);
    }
  }
  return [...filled.values()].flat();
}
