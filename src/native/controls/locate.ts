// From a description to one control, by the rules that hold on pages.
import { SidehandError } from '../../contract/errors.js';
import {
  bestNamed,
  containsName,
  described,
  indexOfNth,
  sameName,
  withoutMarks,
  type Description,
} from '../../contract/names.js';
import { cut, quote } from '../../contract/text.js';
import { has, inside, textOf, type Control } from './controls.js';

export type ControlPurpose = 'click' | 'fill' | 'read' | 'any';

/** Roles of pages that toolkits do not tell apart, or name otherwise. */
const ROLE_FAMILIES = [
  ['table', 'grid', 'tree', 'treegrid'],
  ['list', 'listbox'],
  ['listitem', 'option'],
  ['cell', 'gridcell'],
  ['textbox', 'searchbox'],
  ['dialog', 'alertdialog', 'alert', 'filechooser'],
  ['checkbox', 'switch'],
];
const FIELDS = new Set(['textbox', 'spinbutton', 'slider', 'combobox', 'listbox', 'list', 'filechooser']);
const TABLES = new Set(['table', 'tree', 'list', 'listbox']);
const MOST_CANDIDATES = 12;

export const isTable = ({ role }: Control): boolean => TABLES.has(role);
export const isToggle = (control: Control): boolean => has(control, 'checked') || has(control, 'unchecked');

/** "Save As…", "Save As... Ctrl+S" and "保存(S)" without what toolkits add to a command's name. */
function commandName(name: string): string {
  const bare = name
    .replace(/ ((Ctrl|Alt|Shift)\+\S+|F\d+)$/, '')
    .replace(/\s*(…|\.\.\.)$/, '')
    .replace(/(?<=[^\p{ASCII}])\s*\([A-Z]\)(?=[:：]?$)/u, '');
  return bare || name;
}

/** Those with this name, or failing that with this name as a command's. */
export function namedAs<T>(items: T[], wanted: string, nameOf: (item: T) => string): T[] {
  const named = bestNamed(items, wanted, nameOf);
  return named.length > 0 ? named : bestNamed(items, commandName(wanted), (item) => commandName(nameOf(item)));
}

function hasRole({ role }: Control, wanted: string): boolean {
  return role === wanted || ROLE_FAMILIES.some((family) => family.includes(role) && family.includes(wanted));
}

function suits(control: Control, purpose: ControlPurpose): boolean {
  const isField = FIELDS.has(control.role) || isToggle(control) || has(control, 'editable');
  switch (purpose) {
    case 'click':
      return (has(control, 'clickable') || has(control, 'editable')) && control.role !== 'row';
    case 'fill':
      return isField;
    case 'read':
      return isField || isTable(control) || control.role === 'status' || control.role === 'progressbar';
    case 'any':
      return true;
  }
}

/** The controls that `within` and `column` leave. */
export function inPlace(controls: Control[], { within, column }: Description): Control[] {
  const rowsWith = (text: string, header?: string): Set<number | undefined> => {
    const cells = controls.filter((one) => header === undefined || sameName(one.column ?? '', header));
    const rowOf = (one: Control): number | undefined => {
      if (one.role === 'listitem' || one.role === 'treeitem') return controls.indexOf(one);
      return one.role === 'columnheader' ? undefined : one.row;
    };
    const rows = new Set(cells.filter((one) => sameName(one.value ?? one.name, text)).map(rowOf));
    rows.delete(undefined);
    return rows;
  };
  const rowSets =
    typeof within === 'string'
      ? [rowsWith(within)]
      : Object.entries(within ?? {}).map(([header, text]) => rowsWith(text, header));
  return controls.filter((control, index) => {
    if (column !== undefined && (!sameName(control.column ?? '', column) || control.role === 'columnheader'))
      return false;
    if (typeof within === 'string' && control.within.some((name) => sameName(commandName(name), commandName(within))))
      return true;
    return rowSets.every((rows) => rows.has(control.row) || rows.has(index));
  });
}

/** Every control that fits, in reading order. */
export function matchesOf(controls: Control[], wanted: Description, purpose: ControlPurpose): Control[] {
  const { role, name, name_contains: part, column, nth } = wanted;
  const placed = inPlace(controls, wanted).filter((one) => role === undefined || hasRole(one, role));
  const suited = role === undefined ? placed.filter((one) => suits(one, purpose)) : placed;
  let found = suited;
  if (name !== undefined) {
    const own = namedAs(suited, name, (one) => one.name);
    // A text beside a label is that label's value, so it matches the label's name only when reading.
    const labelled = purpose === 'read' ? placed : suited.filter((one) => one.role !== 'text');
    const others = labelled.filter((one) => !own.includes(one) && (own.length === 0 || one.name === ''));
    found = [...own, ...namedAs(others, name, (one) => one.label ?? '')];
  }
  if (part !== undefined) {
    const pool = name === undefined && purpose === 'read' ? placed.filter((one) => one.parent !== undefined) : found;
    found = pool.filter(
      (one) => containsName(one.name, part) || (one.role !== 'text' && containsName(one.label ?? '', part)),
    );
  }
  if (found.length === 0 && column !== undefined && name === undefined && purpose === 'read') found = placed;
  // A control inside another match, as the field of a combo box is, is the same thing to a person.
  const inner = new Set(
    found.filter((one) => one.parent !== undefined && !isTable(one)).flatMap((one) => inside(controls, one)),
  );
  const kept = new Set(found.filter((one) => !inner.has(one)));
  const matches = controls.filter((one) => kept.has(one));
  return nth === undefined ? matches : matches.filter((_, index) => index === indexOfNth(nth, matches.length));
}

export function nameIn(control: Control): string {
  return control.role === 'text' ? control.name : control.name || (control.label ?? '');
}

function candidateText(controls: Control[], control: Control): string {
  const row = controls[control.row ?? -1];
  const place = row ? textOf(controls, row) : control.within.at(-1);
  return [control.role, nameIn(control) && quote(cut(nameIn(control), 60)), place && `in ${quote(cut(place, 60))}`]
    .filter(Boolean)
    .join(' ');
}

/** The one control that fits, if any does. */
export function locate(controls: Control[], wanted: Description, purpose: ControlPurpose): Control | undefined {
  const matches = matchesOf(controls, wanted, purpose);
  if (matches.length <= 1) return matches[0];
  const listed = matches.slice(0, MOST_CANDIDATES).map((one) => candidateText(controls, one));
  throw new SidehandError(
    'target_ambiguous',
    `${matches.length} controls go by ${described(wanted)}: ${listed.join(', ')}.`,
    'Tell them apart with role, within or nth.',
  );
}

export function notFound(controls: Control[], wanted: Description, purpose: ControlPurpose): SidehandError {
  const offered = controls.filter((one) => suits(one, purpose) && one.row === undefined && nameIn(one));
  const names = [...new Set(offered.map((one) => withoutMarks(nameIn(one))))];
  const listed = names.slice(0, 2 * MOST_CANDIDATES).map((name) => quote(cut(name, 40)));
  return new SidehandError(
    'target_not_found',
    `The app shows no ${described(wanted)}.`,
    listed.length > 0 ? `It has: ${listed.join(', ')}.` : 'Look at the app.',
    { wanted, candidates: names.map((name) => ({ name })) },
  );
}

/** The plainest description that singles a control out. */
export function describeControl(controls: Control[], control: Control, purpose: ControlPurpose): Description {
  const { role, column } = control;
  const name = withoutMarks(commandName(nameIn(control))) || undefined;
  const row = controls[control.row ?? -1];
  const cells = row ? inside(controls, row).filter((cell) => cell.name) : [];
  const withins = [
    ...cells.map((cell) => (cell.column ? { [cell.column]: cell.name } : cell.name)),
    ...control.within.toReversed(),
  ];
  const unnamed: Description[] = column ? [] : [{ role }];
  const plain: Description[] = name ? [{ name }, { role, name }] : unnamed;
  const keys: Description[] = [...plain, ...(column ? [{ column }] : [])];
  const all = [...plain, ...withins.flatMap((within) => keys.map((key) => ({ ...key, within })))];
  const isExact = (wanted: Description): boolean => {
    const [only, other] = matchesOf(controls, wanted, purpose);
    return only === control && !other;
  };
  return all.find(isExact) ?? { role, name, nth: matchesOf(controls, { role, name }, purpose).indexOf(control) + 1 };
}
