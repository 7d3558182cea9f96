import type { Element } from '@crowecawcaw/xa11y';
import type { UiAction, UiElement } from '../../desktop.js';

/** xa11y's roles, where ours differ. */
const ROLES: Record<string, string> = {
  application: 'group',
  check_box: 'checkbox',
  combo_box: 'combobox',
  image: 'img',
  list_item: 'listitem',
  menu_bar: 'menubar',
  menu_item: 'menuitem',
  progress_bar: 'progressbar',
  radio_button: 'radio',
  scroll_bar: 'scrollbar',
  scroll_thumb: 'group',
  spin_button: 'spinbutton',
  split_group: 'group',
  static_text: 'text',
  tab_group: 'tablist',
  table_cell: 'cell',
  table_row: 'row',
  text_area: 'textbox',
  text_field: 'textbox',
  tree_item: 'treeitem',
  unknown: 'group',
  web_area: 'document',
};

const ADJUSTABLE = ['slider', 'spinbutton'];
const SELECTABLE = ['tab', 'listitem', 'treeitem', 'row', 'cell'];

/** What the platform itself calls the element: UIA's class, AX's subrole or AT-SPI's role. */
function nativeKind({ raw }: Element): string {
  return [raw.class_name, raw.ax_subrole, raw.atspi_role].filter((kind) => typeof kind === 'string').join(' ');
}

function roleOf(element: Element): string {
  // UIA has one control type for web pages and for editors such as Notepad's.
  const isEditor = element.role === 'web_area' && /^(rich)?edit|^richtextbox/i.test(nativeKind(element));
  return isEditor ? 'textbox' : (ROLES[element.role] ?? element.role);
}

function actionsOf(element: Element, role: string): UiAction['kind'][] {
  const offers = (...names: string[]): boolean => names.some((name) => element.actions.includes(name));
  const takesText = role === 'textbox' && (element.editable || offers('set_value'));
  // On Windows xa11y inserts by setting the whole value again, which would strip a document of its formatting.
  const inserts = takesText && element.role !== 'web_area';
  const offered: Record<UiAction['kind'], boolean> = {
    press: offers('press', 'toggle', 'expand'),
    select: offers('select'),
    expand: offers('expand'),
    show_menu: offers('show_menu'),
    focus: offers('focus') || element.focusable,
    set_value: takesText || offers('set_value') || (ADJUSTABLE.includes(role) && element.numericValue !== null),
    insert_text: inserts,
    // xa11y does not say which elements scroll into view, and on macOS it pretends to.
    scroll_into_view: process.platform !== 'darwin' && SELECTABLE.includes(role),
  };
  return (Object.keys(offered) as UiAction['kind'][]).filter((kind) => offered[kind]);
}

export function describe(element: Element, handle: string): UiElement {
  const role = roleOf(element);
  const { checked, expanded, bounds } = element;
  const password = role === 'textbox' && /password|secure/i.test(nativeKind(element));
  // Windows' editors end a line with CR LF, or with CR alone.
  const text = element.value?.replace(/\r\n?/g, '\n');
  const value = element.numericValue?.toString() ?? text ?? (role === 'textbox' ? '' : undefined);
  // AX puts a label's text in its value.
  const label = element.name ?? (role === 'text' ? value : element.description) ?? '';
  return {
    handle,
    role,
    label,
    value: password || (role === 'text' && value === label) ? undefined : value,
    states: {
      enabled: element.enabled,
      showing: element.visible,
      focused: element.focused,
      // xa11y calls no UIA document editable, though it be Notepad's.
      editable: element.editable || (role === 'textbox' && element.role === 'web_area'),
      password,
      multiline: role === 'textbox' && element.role !== 'text_field' ? true : undefined,
      checked: checked === null ? undefined : checked === 'on',
      selected: SELECTABLE.includes(role) ? element.selected : undefined,
      expanded: expanded ?? undefined,
    },
    frame: bounds ?? undefined,
    actions: actionsOf(element, role),
  };
}
