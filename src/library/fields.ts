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

/** Fills as many fields in one call as are in the page, then looks for the rest. */
export async function fillFields(
  fields: Field[],
  caller: TabCaller,
  finder: Finder,
  { appearMs, timeoutMs, dialog }: FillOptions,
): Promise<Filled[]> {
  const filled: Filled[] = [];
  let [atOnce, staleRetries] = [fields.length, STALE_RETRIES];
  for (let done = 0; done < fields.length;) {
    const next = fields.slice(done, done + atOnce);
    const entries = await finder.findLeading(next, 'fill', appearMs);
    const names = new Map<string, string>();
    const args: FieldArgument[] = [];
    for (const [index, entry] of entries.entries()) {
      for (const argument of await fieldArguments(next[index] as Field, entry, finder)) {
        names.set(argument.ref, entry.name);
        args.push(argument);
      }
    }
    try {
      const answer =
        args.length > 0
          ? await caller.call('browser_fill', { fields: args, timeout_ms: timeoutMs }, dialog)
          : undefined;
      for (const field of answer?.fields ?? []) filled.push({ ...field, name: names.get(field.ref) ?? '' });
      done += entries.length;
    } catch (error) {
      // Nothing was sent. One at a time, a field may be ready once the one before it is set.
      if (wasRefused(error) && error.code === 'browser_ref_stale' && staleRetries-- > 0) continue;
      if (!wasRefused(error) || entries.length === 1) throw naming(error, names);
      atOnce = 1;
    }
  }
  return filled;
}
