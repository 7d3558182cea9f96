// The repeated lines of a form, such as an invoice's.
import { sameName } from '../../../contract/names.js';
import { anyOf, lazyPattern } from '../../../language/words.js';
import { memoized } from '../collections.js';
import { captionAbove, columnHeaderOf } from '../dom/columns.js';
import { FIELDS, TOGGLE_ROLES } from '../dom/roles.js';
import { contains, lineage } from '../dom/tree.js';
import type { OutlineEntry } from '../types.js';
import { Describer } from './describe.js';
import type { Found } from './found.js';
import { scopeRoot } from './list.js';
import { Walk } from './walk.js';

export interface FormLine {
  /** It holds no item yet. */
  free: boolean;
  /** One for each column that was asked for. */
  fields: OutlineEntry[];
}

/** "Quantity 2", "Line 2 quantity", "Quantity (row 2)" */
const lineNumberPattern = lazyPattern(
  () => String.raw`\(?((?<![a-z])${anyOf('formLine')}\.? ?)?#?\d+(${anyOf('formLine')})?\)?[:,.–-]?`,
  'giu',
);
const DEFAULT_NUMBER = /^\p{Sc}? ?[01]([.,]0+)?$/u;
const promptPattern = lazyPattern(() => String.raw`^[-–—\s]*(?:$|${anyOf('choosePrompt')})`, 'iu');

function isBlank({ element, role }: Found, { value, states }: OutlineEntry): boolean {
  if (TOGGLE_ROLES.has(role)) return states.checked !== true;
  if (element instanceof HTMLSelectElement && element.value === '') return true;
  return !value || (role === 'combobox' && promptPattern().test(value));
}

/** A new line may come with defaults, such as a quantity of 1 or a tax rate, but its first field is blank. */
function isFree(fields: Found[], entries: OutlineEntry[]): boolean {
  const blank = fields.map((field, index) => isBlank(field, entries[index] as OutlineEntry));
  const held = entries.map(({ value }, index) => !blank[index] && !DEFAULT_NUMBER.test(value ?? ''));
  return blank.includes(true) && !held[0] && held.filter(Boolean).length * 2 <= held.length;
}

/** The lines that have a field for each of these column headers or labels, and the names that no field has. */
export function formLines(columns: string[], scope?: number): { lines: FormLine[]; unknown: string[] } {
  const describer = new Describer();
  const { found } = new Walk({ root: scopeRoot(scope) });
  const fields = found.filter(({ kind, element }) => kind === 'control' && element.matches(FIELDS));
  const namesOf = memoized((field: Found): string[] => {
    const name = describer.name(field);
    const header = columnHeaderOf(field.element) || captionAbove(field.element);
    const unnumbered = [name.replace(lineNumberPattern(), ' '), name.replace(/#?\d+/g, ' ')];
    return [name, header, ...unnumbered].filter((text) => text.trim());
  });
  const byColumn = columns.map((column) => {
    const named = fields.filter((field) => namesOf(field).some((name) => sameName(name, column)));
    // The form may have a field of the same name above its lines.
    const inTable = named.filter(({ element }) => columnHeaderOf(element));
    return inTable.length > 0 ? inTable : named;
  });
  const lines = (byColumn[0] ?? []).flatMap((first): FormLine[] => {
    const fieldsIn = (at: Element): Found[][] =>
      byColumn.map((all) => all.filter(({ element }) => contains(at, element)));
    const line = lineage(first.element).find((at) => fieldsIn(at).every(({ length }) => length > 0));
    const own = line ? fieldsIn(line).flat() : [];
    if (own.length !== columns.length) return [];
    const entries = own.map((field) => describer.entry(field));
    return [{ free: isFree(own, entries), fields: entries }];
  });
  return { lines, unknown: columns.filter((_, index) => byColumn[index]?.length === 0) };
}
