import type { Rect, UiAction, UiElement, UiStates } from '../../../desktop.js';
import type { Toolkit } from '../toolkit.js';
import type { Address, AtspiBus } from './bus.js';
import { PASSWORD_ROLE, roleName, stateSet, type StateSet } from './vocabulary.js';

const LABELLED_BY = 2;
const CHECKABLE = new Set(['checkbox', 'radio', 'switch', 'togglebutton', 'menuitemcheckbox', 'menuitemradio']);
const FIELD = new Set(['textbox', 'terminal', 'spinbutton', 'combobox', 'slider', 'progressbar']);
const PASSIVE = new Set([
  'group',
  'window',
  'dialog',
  'text',
  'separator',
  'scrollbar',
  'toolbar',
  'tablist',
  'menubar',
  'tooltip',
]);
/** What toolkits call the action of a click. */
const PRESS = new Set([
  'click',
  'press',
  'activate',
  'toggle',
  'jump',
  'open',
  'select',
  'check',
  'uncheck',
  'dodefault',
  'default.activate',
  'show_location',
]);

/** One app, as it is being read. */
export interface Source {
  bus: AtspiBus;
  toolkit: Toolkit;
  /** Turns the toolkit's own extents into desktop pixels. */
  place: (extents: Rect) => Rect;
}

export function handleOf(address: Address): string {
  return address.join(' ');
}

export function addressOf(handle: string): Address {
  return handle.split(' ') as Address;
}

export async function extentsOf(bus: AtspiBus, toolkit: Toolkit, address: Address): Promise<Rect | undefined> {
  // GTK 4 knows positions only within the window.
  const box = await bus.optional<number[]>(address, 'Component', 'GetExtents', 'u', toolkit === 'gtk4' ? 1 : 0);
  const [x = 0, y = 0, width = 0, height = 0] = box ?? [];
  return width > 0 && height > 0 && x > -(2 ** 30) ? { x, y, width, height } : undefined;
}

/** Undefined if the object has gone. */
export async function statesOf({ bus, toolkit }: Source, address: Address): Promise<StateSet | undefined> {
  const words = await bus.optional<number[]>(address, 'Accessible', 'GetState');
  const states = words && stateSet(words);
  if (!states || states.defunct) return undefined;
  // GTK 4 sets `showing` on windows alone.
  return toolkit === 'gtk4' ? { ...states, showing: states.visible } : states;
}

/** The index of the action that a click would perform, or -1. */
export async function pressIndex(bus: AtspiBus, address: Address): Promise<number> {
  const count = (await bus.property<number>(address, 'Action', 'NActions')) ?? 0;
  const indexes = Array.from({ length: count }, (_, index) => index);
  const names = await Promise.all(
    indexes.map((index) => bus.optional<string>(address, 'Action', 'GetName', 'i', index)),
  );
  return names.findIndex((name) => PRESS.has(name?.toLowerCase() ?? ''));
}

function tidyName(name: string, role: string, toolkit: Toolkit): string {
  // Chromium appends the tab's memory use, which changes by itself and would make its token stale.
  if (toolkit === 'chromium' && role === 'tab') return name.replace(/ - [^-]+ - [\d.,]+\s[KMG]B$/, '');
  // Qt names a control after its tooltip, markup and all.
  if (toolkit === 'qt' && /^<\w/.test(name)) return name.replace(/<[^>]*>/g, ' ');
  if (toolkit !== 'gtk4') return name;
  // GTK 4 names an unnamed widget after its class, and a button after each of its labels.
  const isClassName = /^(Gtk|Adw)[A-Z]\w+$/.test(name) || (role === 'group' && /^([A-Z][a-z]+){2,}$/.test(name));
  return isClassName ? '' : name.replace(/^(.+) \1$/, '$1');
}

/** For a control with no name: that of the label that is related to it, or else its description. */
async function fallbackName(bus: AtspiBus, address: Address): Promise<string> {
  const relations = await bus.optional<[number, Address[]][]>(address, 'Accessible', 'GetRelationSet');
  const label = relations?.find(([kind]) => kind === LABELLED_BY)?.[1][0];
  return (await bus.property<string>(label ?? address, 'Accessible', label ? 'Name' : 'Description')) ?? '';
}

/** GTK 3 and Qt name a combo box after its selected item or that item's icon, so the name is its value. */
async function readChoice(bus: AtspiBus, address: Address, element: UiElement): Promise<void> {
  const selected = await bus.optional<Address>(address, 'Selection', 'GetSelectedChild', 'i', 0);
  const chosen = selected && (await bus.property<string>(selected, 'Accessible', 'Name'));
  element.value ||= chosen ?? element.label;
  element.label = '';
}

/** Qt's fields for dates and times are spin buttons with no range, and only their text says what they hold. */
export async function holdsNumber(bus: AtspiBus, address: Address): Promise<boolean> {
  const [least, most] = await Promise.all(
    ['MinimumValue', 'MaximumValue'].map((name) => bus.property<number>(address, 'Value', name)),
  );
  return least !== most;
}

async function valueOf(bus: AtspiBus, address: Address, has: (kind: string) => boolean): Promise<string | undefined> {
  if (has('Value')) return (await bus.property<number>(address, 'Value', 'CurrentValue'))?.toString();
  if (!has('Text')) return undefined;
  const length = (await bus.property<number>(address, 'Text', 'CharacterCount')) ?? 0;
  return length === 0 ? '' : bus.optional<string>(address, 'Text', 'GetText', 'ii', 0, length);
}

function publicStates(states: StateSet, role: string, toolkit: Toolkit): UiStates {
  const editable = states.editable && !states.readOnly && FIELD.has(role);
  const opensPopup = role === 'menu' || role === 'combobox' || (role.endsWith('button') && states.hasPopup);
  return {
    // GTK 3 never marks a notebook's tabs as sensitive.
    enabled: states.sensitive || (role === 'tab' && toolkit === 'gtk3'),
    showing: states.showing,
    focused: states.focused,
    ...(editable && { editable, multiline: states.multiline }),
    ...((CHECKABLE.has(role) || states.checkable) && { checked: states.checked || states.pressed }),
    ...(states.selectable && !role.startsWith('menu') && { selected: states.selected }),
    ...(states.expandable && { expanded: states.expanded }),
    ...(toolkit !== 'chromium' && opensPopup && { grabsKeyboard: true }),
  };
}

export async function readElement(source: Source, address: Address, states: StateSet): Promise<UiElement | undefined> {
  const { bus, toolkit } = source;
  const [number, name = ''] = await Promise.all([
    bus.optional<number>(address, 'Accessible', 'GetRole'),
    bus.property<string>(address, 'Accessible', 'Name'),
  ]);
  if (number === undefined) return undefined;
  const role = roleName(number);
  const element: UiElement = {
    handle: handleOf(address),
    role: role === 'togglebutton' ? 'button' : role,
    label: tidyName(name, role, toolkit),
    states: { ...publicStates(states, role, toolkit), ...(number === PASSWORD_ROLE && { password: true }) },
    actions: [],
  };
  if (PASSIVE.has(role) && !element.label) return element;

  const [extents, interfaces] = await Promise.all([
    states.showing ? extentsOf(bus, toolkit, address) : undefined,
    PASSIVE.has(role) ? undefined : bus.optional<string[]>(address, 'Accessible', 'GetInterfaces'),
  ]);
  const isText = role === 'spinbutton' && toolkit === 'qt' && !(await holdsNumber(bus, address));
  if (isText) element.role = 'textbox';
  const has = (kind: string): boolean =>
    !(isText && kind === 'Value') && (interfaces?.includes(`org.a11y.atspi.${kind}`) ?? false);
  if (isText && has('EditableText') && !states.readOnly)
    Object.assign(element.states, { editable: true, multiline: false });
  if (extents) element.frame = source.place(extents);
  if (FIELD.has(role)) element.value = await valueOf(bus, address, has);
  if (role === 'combobox' && (toolkit === 'gtk3' || toolkit === 'qt')) await readChoice(bus, address, element);
  if (!element.label && (FIELD.has(role) || has('Action'))) {
    element.label = tidyName(await fallbackName(bus, address), role, toolkit);
  }
  const writable = element.states.editable === true && has('EditableText');
  const offered: Partial<Record<UiAction['kind'], boolean>> = {
    // A field's own action is Enter.
    press: has('Action') && !element.states.editable,
    select: element.states.selected !== undefined && toolkit !== 'chromium',
    focus: states.focusable && toolkit !== 'gtk4',
    set_value: writable || (has('Value') && role !== 'progressbar'),
    insert_text: writable,
  };
  element.actions = (Object.keys(offered) as UiAction['kind'][]).filter((kind) => offered[kind]);
  return element;
}
