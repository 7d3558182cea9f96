import { invalidArguments, SidehandError } from '../../contract/errors.js';
import type { Observation } from '../../contract/evidence.js';
import { cut, quote } from '../../contract/text.js';
import { act, unavailable, type Action, type ActionRequest, type Outcome } from '../action/action.js';
import type { Caller } from '../caller.js';
import type { Gesture } from '../desktop.js';
import { entryIn, look, nameOf, type Look } from '../state/look.js';
import { isInside, masked, type TreeEntry } from '../state/tree.js';
import { planKeys } from './keyboard.js';
import { PRIMARY } from './keys.js';
import { chooseByLabel } from './menu.js';
import { arrivedCount } from './read-back.js';
import {
  incomplete,
  plainText,
  readBackOf,
  reportValue,
  requireTypable,
  sendKeys,
  READ_BACK,
  UNREADABLE,
} from './typing.js';

export interface SetValueRequest extends ActionRequest {
  value: string;
  /** `keystrokes` types it, where the app takes keys. `leave` moves the focus on afterwards, as a person does. */
  mode?: 'keystrokes' | 'leave';
}

const NUMERIC = new Set(['slider', 'spinbutton']);
const SELECT_ALL: Gesture = { kind: 'key', key: 'a', modifiers: [PRIMARY] };

/** Waits for the element to pass `test`, and returns it as it then is. */
async function settle(
  action: Action,
  element: TreeEntry,
  test: (now: TreeEntry) => boolean,
): Promise<TreeEntry | undefined> {
  const find = (after?: Look): TreeEntry | undefined => entryIn(after, element);
  const { after } = await action.observe({ done: (now) => !find(now) || test(find(now)!) });
  reportValue(action, find(after));
  return find(after);
}

async function confirm(action: Action, element: TreeEntry, test: (now: TreeEntry) => boolean): Promise<Observation> {
  const now = await settle(action, element, test);
  if (!now) return UNREADABLE;
  if (test(now)) return READ_BACK;
  const holds = String(now.states.checked ?? (now.value || now.label));
  throw new SidehandError(
    'input_incomplete',
    `The ${element.role} holds ${quote(cut(holds, 200))}.`,
    'It did not take the value.',
  );
}

function setChecked(action: Action, box: TreeEntry, value: string): Promise<Outcome> {
  if (value !== 'true' && value !== 'false') throw invalidArguments(`The ${nameOf(box)} takes "true" or "false".`);
  const wanted = value === 'true';
  return action.deliver(async () => {
    if (box.states.checked !== wanted) await action.perform(box, { kind: 'press' });
    return confirm(action, box, ({ states }) => states.checked === wanted);
  });
}

/**
 * Runs `set` with the focus in the field, and then moves it on. Many apps parse a date or a sum only then, and would
 * otherwise show the new text and store the old value.
 */
async function setAndLeave(action: Action, field: TreeEntry, set: () => Promise<void>): Promise<void> {
  const canLeave = action.desktop.focus.emulate && field.actions.includes('focus') && !field.states.multiline;
  if (!canLeave) return set();
  // GTK selects a field's text as it gets the focus, which would take the person's own selection from them.
  if (field.value && field.role === 'textbox') await action.perform(field, { kind: 'set_value', text: '' });
  await action.perform(field, { kind: 'focus' });
  await set();
  // Only now, or a list of completions would open and hold the person's keyboard.
  await action.holdKeyboard();
  const others = action.before.look.entries.filter(
    ({ handle, role, actions, states }) =>
      handle !== field.handle && actions.includes('focus') && states.enabled && (role === 'button' || states.editable),
  );
  const next = others.find(({ role }) => role === 'button') ?? others[0];
  if (next) await action.perform(next, { kind: 'focus' });
}

function setNumber(action: Action, control: TreeEntry, { value, mode }: SetValueRequest): Promise<Outcome> {
  const wanted = Number(value);
  if (value.trim() === '' || !Number.isFinite(wanted)) throw invalidArguments(`The ${nameOf(control)} takes a number.`);
  // A slider may keep its value in single precision.
  const digits = control.role === 'slider' ? 6 : 14;
  const set = (): Promise<void> => action.perform(control, { kind: 'set_value', text: String(wanted) });
  return action.deliver(async () => {
    await (mode === 'leave' ? setAndLeave(action, control, set) : set());
    return confirm(action, control, (now) => Number(now.value).toPrecision(digits) === wanted.toPrecision(digits));
  });
}

async function setChoice(action: Action, list: TreeEntry, value: string): Promise<Outcome> {
  const { entries } = await look(action.caller, action.window, { hidden: true });
  const options = entries.filter((entry) => /item|option/.test(entry.role) && isInside(entry, list));
  const option = chooseByLabel(options, value, `the ${nameOf(list)}`);
  return action.deliver(async () => {
    await action.perform(option, { kind: option.actions.includes('press') ? 'press' : 'select' });
    if (option.states.selected !== undefined && list.role !== 'combobox')
      return confirm(action, option, ({ states }) => states.selected === true);
    return confirm(action, list, (now) => now.value === option.label || now.label === option.label);
  });
}

async function planReplacing(
  action: Action,
  field: TreeEntry,
  text: string,
  mode?: SetValueRequest['mode'],
): Promise<() => Promise<string>> {
  const asKeys = mode === 'keystrokes' && !(await action.obstacleTo(SELECT_ALL));
  if (field.actions.includes('set_value') && !asKeys) {
    const set = (): Promise<void> => action.perform(field, { kind: 'set_value', text });
    return () => (mode === 'leave' ? setAndLeave(action, field, set) : set()).then(() => text);
  }
  const focus = await planKeys(action, field, SELECT_ALL);
  return async () => {
    await focus();
    await action.send(SELECT_ALL);
    const sent = await sendKeys(action, text);
    // Takes away what is still selected: the old text if nothing was typed, or else a completion that was offered.
    await action.send({ kind: 'key', key: 'Delete', modifiers: [] });
    return sent;
  };
}

/** Refuses, or returns the step that replaces the text and reads it back. */
async function planText(
  action: Action,
  field: TreeEntry,
  text: string,
  mode?: SetValueRequest['mode'],
): Promise<() => Promise<Observation>> {
  requireTypable(field, text);
  const replace = await planReplacing(action, field, text, mode);
  const shown = field.states.password ? masked(text) : text;
  return async () => {
    const sent = await replace();
    const value = (await settle(action, field, (now) => now.value === shown))?.value;
    if (value !== undefined && value !== shown)
      throw incomplete(action, arrivedCount('', value, shown), text, sent !== text);
    return value === undefined ? UNREADABLE : readBackOf(action, field);
  };
}

/** GTK's Save dialog always shows a field for a path. Its Open dialog shows one only after a `press`. */
function setPath(action: Action, chooser: TreeEntry, file: string): Promise<Outcome> {
  const fieldIn = ({ entries }: Look): TreeEntry | undefined =>
    entries.find((entry) => entry.states.editable && !/search/i.test(entry.label) && isInside(entry, chooser));
  return action.deliver(async () => {
    let field = fieldIn(action.before.look);
    if (!field) {
      await action.perform(chooser, { kind: 'press' });
      const { after } = await action.observe({ done: (now) => fieldIn(now) !== undefined });
      field = after && fieldIn(after);
    }
    if (!field) throw unavailable('The chooser shows no field for a path.', 'Click the file in its list.');
    return (await planText(action, field, file))();
  });
}

export function setValue(caller: Caller, request: SetValueRequest): Promise<Outcome> {
  const value = plainText(request.value);
  return act(caller, request, async (action) => {
    const { element } = action;
    if (!element) throw invalidArguments('element_token is required.', 'Take one from get_window_state.');
    const { role, states, actions } = element;
    if (states.checked !== undefined && actions.includes('press')) return setChecked(action, element, value);
    if (NUMERIC.has(role) && actions.includes('set_value')) return setNumber(action, element, request);
    if (states.editable || role === 'textbox')
      return action.deliver(await planText(action, element, value, request.mode));
    if (role === 'filechooser') return setPath(action, element, value);
    if (role === 'combobox' || role === 'listbox' || role === 'list') return setChoice(action, element, value);
    throw unavailable(`The ${nameOf(element)} has no value to set.`, 'Click it instead.');
  });
}
