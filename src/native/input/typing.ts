import { invalidArguments, SidehandError } from '../../contract/errors.js';
import type { Observation } from '../../contract/evidence.js';
import { cut, head, quote } from '../../contract/text.js';
import { act, backgroundUnavailable, isForDesktop, unavailable, type Action, type Outcome } from '../action/action.js';
import type { Caller } from '../caller.js';
import type { Gesture, Point } from '../desktop.js';
import { entryIn, nameOf, type Look } from '../state/look.js';
import { masked, type TreeEntry } from '../state/tree.js';
import { keysOnDesktop, planKeys } from './keyboard.js';
import { controlsAt, focusPoint, withoutFillerIndex, type PointRequest } from './points.js';
import { arrivedCount, holdsInsertion } from './read-back.js';

const KEYS_PER_RUN = 48;
const CHARS_PER_INSERT = 64_000;
/** Kept back from the deadline, to read how far the text got. */
const READ_BACK_MS = 1_000;
const VALUE_CHARS = 2_000;

export const READ_BACK: Observation = { evidence: ['value_read_back'] };
export const UNREADABLE: Observation = { doubts: ['the value cannot be read back'] };

/** Splits text into runs of at most `length` units, never within a surrogate pair. */
function* runsOf(text: string, length: number): Generator<string> {
  for (let at = 0; at < text.length;) {
    const run = head(text.slice(at, at + length + 1), length);
    yield run;
    at += run.length;
  }
}

/** Line ends become line feeds. Any other control character would be a command, not text. */
export function plainText(given: string): string {
  const text = given.replace(/\r\n?/g, '\n').toWellFormed();
  const control = /[^\P{Cc}\n\t]/u.exec(text);
  if (control)
    throw invalidArguments(`The text holds the control character ${quote(control[0])}.`, 'Use press_key for keys.');
  return text;
}

export function requireTypable(field: TreeEntry, text: string): void {
  if (!field.states.editable && field.role !== 'terminal') {
    throw unavailable(`The ${nameOf(field)} does not take text.`, 'Give the token of a field that is not read-only.');
  }
  if (field.states.multiline === false && /[\n\t]/.test(text)) {
    throw invalidArguments(`The ${nameOf(field)} holds one line, without tabs.`, 'Type the text, then use press_key.');
  }
}

/** Sends as much as the deadline leaves room to check, and returns that much. */
async function sendInRuns({ caller }: Action, text: string, length: number, send: (run: string) => Promise<void>) {
  const { call } = caller;
  const reserve = Math.min(READ_BACK_MS, call.deadline.timeoutMs / 3);
  let sent = 0;
  let count = 0;
  let slowest = 0;
  for (const run of runsOf(text, length)) {
    if (sent > 0 && call.deadline.remaining < reserve + 2 * slowest) break;
    const start = performance.now();
    await send(run);
    slowest = Math.max(slowest, performance.now() - start);
    sent += run.length;
    count += [...run].length;
    call.report({ delivered_count: count });
  }
  return text.slice(0, sent);
}

export function sendKeys(action: Action, text: string): Promise<string> {
  return sendInRuns(action, text, KEYS_PER_RUN, (run) => action.send({ kind: 'text', text: run }));
}

/** The evidence in a field's holding the text that it was sent. Some fields prove nothing by that. */
export function readBackOf({ route }: Action, { states }: TreeEntry): Observation {
  if (states.password) return UNREADABLE;
  return states.echoesValue && route === 'accessibility'
    ? { doubts: ['the page may not have taken the value'] }
    : READ_BACK;
}

export function reportValue({ caller }: Action, field: TreeEntry | undefined): void {
  if (field?.value !== undefined) caller.call.report({ value: cut(field.value, VALUE_CHARS) });
}

export function incomplete({ caller }: Action, arrived: number, text: string, outOfTime: boolean): SidehandError {
  caller.call.report({ delivered_count: arrived });
  return new SidehandError(
    'input_incomplete',
    `${arrived} of ${[...text].length} characters arrived as given${outOfTime ? ' before time ran out' : ''}.`,
    outOfTime ? 'Send the rest, with a larger timeout_ms.' : 'The field limits or rewrites its text: see its value.',
  );
}

/** With no element named, any field may be the one that the keys reached. */
async function readBack(
  action: Action,
  field: TreeEntry | undefined,
  text: string,
  sent: string,
): Promise<Observation> {
  const fields = field ? [field] : action.before.look.entries.filter(({ states }) => states.editable);
  const edits = (after?: Look): { was: string; now: TreeEntry; typed: string }[] =>
    fields.flatMap((entry) => {
      const { value: was = '', states } = entry;
      const now = entryIn(after, entry);
      const typed = states.password ? masked(sent) : sent;
      return now?.value !== undefined && (field || now.value !== was) ? [{ was, now, typed }] : [];
    });
  const isWhole = ({ was, now, typed }: ReturnType<typeof edits>[number]): boolean =>
    now.value !== was && holdsInsertion(was, now.value!, typed);
  const { after } = await action.observe({ done: (look) => fields.length === 0 || edits(look).some(isWhole) });
  const whole = edits(after).find(isWhole);
  const edit = whole ?? edits(after)[0];
  reportValue(action, edit?.now);
  // A terminal's text is its whole screen, and text typed over its own copy changes nothing.
  const unreadable = !edit || edit.now.role === 'terminal' || (!whole && edit.now.value === edit.typed);
  if (!whole && !unreadable) {
    throw incomplete(action, arrivedCount(edit.was, edit.now.value!, edit.typed), text, sent !== text);
  }
  if (sent !== text) throw incomplete(action, [...sent].length, text, true);
  return whole ? readBackOf(action, whole.now) : UNREADABLE;
}

/** Where keys cannot be sent, the field that they would have reached, if there is no doubt which. */
function impliedField({ entries }: Look): TreeEntry | undefined {
  const fields = entries.filter(({ states }) => states.editable);
  return fields.find(({ states }) => states.focused) ?? (fields.length === 1 ? fields[0] : undefined);
}

function fieldAt(found: Look, point: Point): TreeEntry | undefined {
  const [control, overlapping] = controlsAt(found, point);
  return control?.states.editable && !overlapping ? control : undefined;
}

export async function typeText(caller: Caller, request: PointRequest & { text: string }): Promise<Outcome> {
  const text = plainText(request.text);
  if (text === '') throw invalidArguments('The text is empty.', 'To clear a field, use set_value.');
  if (isForDesktop(request)) {
    const runs = [...runsOf(text, KEYS_PER_RUN)].map((run): Gesture => ({ kind: 'text', text: run }));
    return keysOnDesktop(caller, request, runs);
  }
  return act(caller, withoutFillerIndex(request), async (action) => {
    const keys: Gesture = { kind: 'text', text: head(text, KEYS_PER_RUN) };
    const obstacle = await action.obstacleTo(keys);
    const point = await focusPoint(caller, action.window, request);
    const implied = point ? fieldAt(action.before.look, point) : impliedField(action.before.look);
    const field = action.element ?? (obstacle || point || implied?.states.focused ? implied : undefined);
    if (obstacle && !field)
      throw backgroundUnavailable(obstacle, action.before.look.obstacle ? '' : "Give a field's element_token");
    if (field) requireTypable(field, text);
    // A caller that gives a point, or no target in the foreground, means key presses rather than an insertion.
    const asKeys = point ? !obstacle : !action.element && action.mode === 'foreground';
    if (field?.actions.includes('insert_text') && !asKeys) {
      const insert = (run: string): Promise<void> => action.perform(field, { kind: 'insert_text', text: run });
      return action.deliver(async () =>
        readBack(action, field, text, await sendInRuns(action, text, CHARS_PER_INSERT, insert)),
      );
    }
    const focus = await planKeys(action, field, keys, point);
    return action.deliver(async () => {
      await focus();
      return readBack(action, field, text, await sendKeys(action, text));
    });
  });
}
