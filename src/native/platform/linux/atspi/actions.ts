import { within } from '../../../../contract/deadline.js';
import { invalidArguments } from '../../../../contract/errors.js';
import { quote } from '../../../../contract/text.js';
import type { UiAction } from '../../../desktop.js';
import type { Toolkit } from '../toolkit.js';
import type { Address, AtspiBus } from './bus.js';
import { holdsNumber, pressIndex } from './element.js';

/** Qt answers a press only when the dialog that it opened has closed. */
const PRESS_ANSWER_MS = 500;

async function select(bus: AtspiBus, address: Address): Promise<void> {
  const [parent, index] = await Promise.all([
    bus.property<Address>(address, 'Accessible', 'Parent'),
    bus.call<number>(address, 'Accessible', 'GetIndexInParent'),
  ]);
  if (!parent) return;
  // A click replaces the selection, and a table selects by rows.
  const row = await bus.optional<number>(parent, 'Table', 'GetRowAtIndex', 'i', index);
  if (row === undefined || row < 0) return void (await bus.optional(parent, 'Selection', 'SelectChild', 'i', index));
  await bus.optional(parent, 'Selection', 'ClearSelection');
  await bus.optional(parent, 'Table', 'AddRowSelection', 'i', row);
}

async function setValue(bus: AtspiBus, address: Address, text: string): Promise<void> {
  const interfaces = await bus.call<string[]>(address, 'Accessible', 'GetInterfaces');
  if (!interfaces.includes('org.a11y.atspi.Value') || !(await holdsNumber(bus, address)))
    return bus.call(address, 'EditableText', 'SetTextContents', 's', text);
  if (!Number.isFinite(Number(text))) throw invalidArguments(`${quote(text)} is not a number.`);
  await bus.setNumber(address, 'Value', 'CurrentValue', Number(text));
}

async function insertText(bus: AtspiBus, toolkit: Toolkit, address: Address, text: string): Promise<void> {
  let at = (await bus.property<number>(address, 'Text', 'CaretOffset')) ?? 0;
  if (await bus.optional<number>(address, 'Text', 'GetNSelections')) {
    const [start, end] = await bus.call<[number, number]>(address, 'Text', 'GetSelection', 'i', 0);
    await bus.call(address, 'EditableText', 'DeleteText', 'ii', start, end);
    at = Math.min(start, end);
  }
  // GTK counts the length in bytes and positions in characters. Qt counts UTF-16 units, and pads to a greater length.
  const length = toolkit === 'qt' ? text.length : Buffer.byteLength(text);
  const advance = toolkit === 'qt' ? text.length : [...text].length;
  await bus.call(address, 'EditableText', 'InsertText', 'isi', at, text, length);
  await bus.optional(address, 'Text', 'SetCaretOffset', 'i', at + advance);
}

/** What the app answers is not trusted either way: the caller reads the outcome back. */
export async function perform(bus: AtspiBus, toolkit: Toolkit, address: Address, action: UiAction): Promise<void> {
  switch (action.kind) {
    case 'press':
      return within(PRESS_ANSWER_MS, bus.call(address, 'Action', 'DoAction', 'i', await pressIndex(bus, address)));
    case 'select':
      return select(bus, address);
    case 'focus':
      return bus.call(address, 'Component', 'GrabFocus');
    case 'set_value':
      return setValue(bus, address, action.text);
    case 'insert_text':
      return insertText(bus, toolkit, address, action.text);
    default:
      throw new Error(`No element here offers ${action.kind}.`);
  }
}
