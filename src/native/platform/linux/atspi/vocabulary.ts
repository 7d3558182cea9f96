// The numbers of AtspiRole and AtspiStateType, from atspi-constants.h.

const NUMBERS_BY_ROLE: Record<string, number[]> = {
  alert: [2, 101],
  button: [43, 129],
  canvas: [6, 18],
  cell: [56],
  checkbox: [7],
  columnheader: [10, 57],
  combobox: [11],
  dialog: [9, 16, 22],
  document: [95],
  filechooser: [19],
  heading: [83],
  img: [26, 27],
  link: [88],
  list: [31],
  listbox: [98],
  listitem: [32],
  menu: [33, 41],
  menubar: [34],
  menuitem: [35],
  menuitemcheckbox: [8],
  menuitemradio: [45],
  progressbar: [42, 103],
  radio: [44],
  row: [90],
  rowheader: [47, 58],
  scrollbar: [48],
  separator: [50],
  slider: [51],
  spinbutton: [52],
  status: [54],
  switch: [130],
  tab: [37],
  table: [55],
  tablist: [38],
  terminal: [60],
  text: [29, 81, 116],
  textbox: [40, 61, 79],
  togglebutton: [62],
  toolbar: [63],
  tooltip: [64],
  tree: [65, 66],
  treeitem: [91],
  window: [23, 69],
};

const ROLES = new Map(Object.entries(NUMBERS_BY_ROLE).flatMap(([role, all]) => all.map((one) => [one, role] as const)));

export const PASSWORD_ROLE = 40;

export function roleName(role: number): string {
  return ROLES.get(role) ?? 'group';
}

const STATES = {
  checked: 4,
  defunct: 6,
  editable: 7,
  expandable: 9,
  expanded: 10,
  focusable: 11,
  focused: 12,
  multiline: 17,
  pressed: 20,
  selectable: 22,
  selected: 23,
  sensitive: 24,
  showing: 25,
  visible: 30,
  managesDescendants: 31,
  checkable: 41,
  hasPopup: 42,
  readOnly: 43,
};

export type StateSet = Record<keyof typeof STATES, boolean>;

const STATE_BITS = Object.entries(STATES) as [keyof StateSet, number][];

export function stateSet(words: number[]): StateSet {
  const states = {} as StateSet;
  for (const [name, bit] of STATE_BITS) states[name] = ((words[bit >> 5]! >>> (bit & 31)) & 1) === 1;
  return states;
}
