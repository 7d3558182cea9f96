// What the site should show of a row. It follows from the flow and the row, so it is known before a run and after one.
import { invalidArguments } from '../../contract/errors.js';
import { bareName, sameName } from '../../contract/names.js';
import { quote } from '../../contract/text.js';
import { answerIn, parseValue, type Value } from '../../language/value.js';
import { columnKey, type Check, type Flow, type Step } from '../file/flow.js';
import type { Outcome } from '../journal/journal.js';
import type { FieldValue } from '../file/schema.js';
import type { Scope } from '../rows/scope.js';
import { holdsInRow, type Condition } from '../steps/conditions.js';
import { stepTitle } from '../file/step-title.js';
import { placeholdersOf, solePlaceholder } from '../file/template.js';
import { fieldsOf, hasCommit } from '../file/tree.js';
import { leftOutOf, namesIn, readsAfterCommit, readsOf } from './shape.js';

export interface Wanted {
  /** A column header or a label. */
  name: string;
  /** The part of the form that it was in. */
  within?: string;
  /** A list for several choices. */
  value: Value | Value[];
  /** The site need not show it: it is empty, the same in every row, or shown under another name. */
  mayBeHidden?: boolean;
  /** Its value is compared elsewhere, so nothing is left out if it is hidden here. */
  isCovered?: boolean;
  /** The site is not known to show it as text, so an empty value may be an icon for yes or no. */
  mayBeIcon?: boolean;
}

export interface Expected {
  find: Wanted[];
  fields: Wanted[];
  lines: Wanted[][];
  /** The flow's author chose the fields, so a list that lacks the lines is enough. */
  isChosen: boolean;
  /** The labels of the fields that the row set, and that are not among these. */
  leftOut: string[];
  /** What the row was stopped from reading after its commit, and its record may show: each name with its label. */
  unread: [as: string, label: string][];
}

type Template = string | string[];

interface Filled {
  name: string;
  within?: string;
  template: Template;
  /** An empty cell left the field as it was. */
  isKept: boolean;
  /** It is in a branch that the row may not have taken. */
  isUnsure: boolean;
  /** No page shows its value as the row has it. */
  isUpload?: boolean;
}

interface Filling {
  fields: Filled[];
  lines: { scope: Scope; fields: Filled[] }[];
}

export const textOf = ({ value }: Pick<Wanted, 'value'>): string =>
  [value]
    .flat()
    .map(({ text }) => text)
    .join(', ');

const isTemplate = (value: FieldValue): value is Template => typeof value === 'string' || Array.isArray(value);
const isBlank = (template: Template, scope: Scope): boolean => [template].flat().every((one) => scope.isBlank(one));
const usesRow = (template: Template): boolean => [template].flat().some((one) => placeholdersOf(one).length > 0);

function valueOf(template: Template, scope: Scope): Wanted['value'] {
  const value = scope.fieldValue(template);
  return Array.isArray(value) ? value.map((text) => parseValue(text)) : value;
}

/** Undefined if only the page can tell. */
function holdsForRow(conditions: Condition[], scope: Scope): boolean | undefined {
  const answers = conditions.map((condition) => holdsInRow(condition, scope));
  if (answers.includes(false)) return false;
  return answers.includes(undefined) ? undefined : true;
}

/** The fields that the row's steps set, up to its last commit. The outcome tells which way each `if` went. */
function fillingOf(flow: Flow, rowScope: Scope, { branches = [], skipped = [] }: Partial<Outcome>): Filling {
  const taken = branches.map((branch) => branch.startsWith('then'));
  const filling: Filling = { fields: [], lines: [] };
  let committed = hasCommit(flow.steps) ? { fields: 0, lines: 0 } : undefined;
  const filledBy = (step: Step, scope: Scope, isUnsure: boolean): Filled[] =>
    fieldsOf(step).flatMap(({ name, within = step.within, value }) => {
      if (name === undefined || !isTemplate(value)) return [];
      const isKept = (step.empty ?? flow.empty) === 'keep' && isBlank(value, scope);
      const part = typeof within === 'string' ? scope.text(within) : undefined;
      return [{ name: scope.text(name), within: part, template: value, isKept, isUnsure }];
    });
  const walk = (steps: Step[], scope: Scope, into: Filled[], isUnsure: boolean): void => {
    for (const step of steps) {
      if (step.when !== undefined && answerIn(scope.text(step.when)) === false) continue;
      if (step.optional && skipped.some((one) => one.startsWith(`${stepTitle(step)} (`))) continue;
      if (step.action === 'if') {
        const holds = taken.shift() ?? holdsForRow(step.argument, scope);
        if (holds !== false) walk(step.then ?? [], scope, into, isUnsure || holds === undefined);
        if (holds !== true) walk(step.else ?? [], scope, into, isUnsure || holds === undefined);
      } else if (step.action === 'each' || step.action === 'lines') {
        for (const own of scope.lines) {
          const line = { scope: own, fields: step.action === 'lines' ? filledBy(step, own, isUnsure) : [] };
          filling.lines.push(line);
          if (step.action === 'each') walk(step.argument, own, line.fields, isUnsure);
        }
      } else if (step.action === 'upload') {
        const { to, files: template } = step.argument;
        const name = scope.text(to.name ?? step.action);
        into.push({ name, template, isKept: isBlank(template, scope), isUnsure, isUpload: true });
      } else into.push(...filledBy(step, scope, isUnsure));
      if (step.commit) committed = { fields: filling.fields.length, lines: filling.lines.length };
    }
  };
  walk(flow.steps, rowScope, filling.fields, false);
  return { fields: filling.fields.slice(0, committed?.fields), lines: filling.lines.slice(0, committed?.lines) };
}

/** The last value of each field. One that two branches set differently is not known. */
function finalFields(fields: Filled[]): Filled[] {
  const last = new Map<string, Filled | undefined>();
  for (const field of fields.filter(({ isKept, isUpload }) => !isKept && !isUpload)) {
    const key = JSON.stringify([bareName(field.name), field.within]);
    const isOpen = field.isUnsure && last.has(key) && String(last.get(key)?.template) !== String(field.template);
    last.set(key, isOpen ? undefined : field);
  }
  return [...last.values()].filter((field) => field !== undefined);
}

function linesOf({ lines }: Filling, check: Check, rowScope: Scope): Wanted[][] {
  if (check.lines === false) return [];
  const named = Object.entries(check.lines ?? {}).map(([name, template]) => ({ name, template }));
  const all = check.lines
    ? rowScope.lines.map((scope) => ({ scope, fields: named }))
    : lines.map(({ scope, fields }) => ({ scope, fields: finalFields(fields) }));
  return all.flatMap(({ scope, fields }) => {
    const fromRow = fields.filter(({ template }) => usesRow(template) && !String(template).includes('{{$'));
    // A row with nothing for a line only gives the group's other columns.
    if (fields.length === 0 || (fromRow.length > 0 && fromRow.every(({ template }) => isBlank(template, scope))))
      return [];
    return [fields.map(({ name, template }) => ({ name, value: valueOf(template, scope) }))];
  });
}

function leftOutBy(check: Check, { fields, lines }: Filling): string[] {
  const unnamed = [
    ...(check.compare ? finalFields(fields) : []),
    ...(check.lines === undefined ? [] : lines.flatMap((line) => finalFields(line.fields))),
  ].filter(({ name, template }) => leftOutOf(check, name, template).length > 0);
  // A file may be named after a column that is compared, which says nothing of the file.
  const isCompared = ({ name, template }: Filled): boolean =>
    Object.entries(check.compare ?? {}).some(
      ([label, shown]) => sameName(label, name) || String(shown) === String(template),
    );
  const uploads = [...fields, ...lines.flatMap((line) => line.fields)].filter(
    (field) => field.isUpload && !field.isKept && !isCompared(field),
  );
  return [...new Set([...unnamed, ...uploads].map(({ name }) => name))];
}

/** A name in this part of the flow that the row's steps were to read, and have not. */
export function unreadIn(part: unknown, flow: Flow, read: Record<string, string>): string | undefined {
  const unread = readsOf(flow).filter((name) => !Object.keys(read).map(columnKey).includes(columnKey(name)));
  return unread.length > 0 ? namesIn(part).find((name) => unread.map(columnKey).includes(columnKey(name))) : undefined;
}

/** Where a record shows a value that its row reads: under the name that the check compares it by, or its own label. */
function labelOf(as: string, flow: Flow, { compare = {} }: Check): string | undefined {
  const isItself = (template: Template): boolean => {
    const sole = typeof template === 'string' ? solePlaceholder(template) : undefined;
    return sole !== undefined && sole.format === undefined && columnKey(sole.name) === columnKey(as);
  };
  return Object.entries(compare).find(([, template]) => isItself(template))?.[0] ?? readsAfterCommit(flow).get(as);
}

/** Throws if the row has nothing to be found by. */
export function expectedOf(flow: Flow, check: Check, scope: Scope, outcome: Partial<Outcome>): Expected {
  const wanted = ([name, template]: [string, Template]): Wanted => ({
    name: scope.text(name),
    value: valueOf(template, scope),
  });
  const unread = unreadIn([check.url, check.steps, check.find], flow, scope.read);
  if (unread) throw invalidArguments(`The check needs ${quote(unread)}, which the row has not read.`, '');
  const isKnown = (template: Template): boolean => !unreadIn(template, flow, scope.read);
  const find = Object.entries(check.find ?? {}).map(wanted);
  if (find.length > 0 && find.every((one) => textOf(one) === '')) {
    throw invalidArguments(
      `The row has nothing in ${find.map(({ name }) => quote(name)).join(', ')} to be found by.`,
      '',
    );
  }
  const left = (outcome.unread ?? []).flatMap((as): Expected['unread'] => {
    const label = labelOf(as, flow, check);
    return label === undefined ? [] : [[as, scope.text(label)]];
  });
  const filling = fillingOf(flow, scope, outcome);
  const lines = linesOf(filling, check, scope);
  const leftOut = leftOutBy(check, filling);
  if (check.compare) {
    const keptFields = filling.fields.filter(({ isKept, isUpload }) => isKept && !isUpload);
    const kept = new Set(keptFields.map(({ template }) => String(template)));
    const isKept = (template: Template): boolean =>
      kept.has(String(template)) || (flow.empty === 'keep' && isBlank(template, scope));
    const fields = Object.entries(check.compare).filter(([, template]) => isKnown(template) && !isKept(template));
    return { find, fields: fields.map(wanted), lines, isChosen: true, leftOut, unread: left };
  }
  const filled = finalFields(filling.fields).filter(({ template }) => isKnown(template));
  const foundBy = Object.values(check.find ?? {}).map(String);
  const fields = filled.map(({ name, within, template }, index): Wanted => {
    // A value that a later field gets too may only have been typed into a search box here.
    const comesAgain = filled.slice(index + 1).some((later) => String(later.template) === String(template));
    const isCovered = comesAgain || foundBy.includes(String(template));
    const mayBeHidden = isCovered || !usesRow(template) || isBlank(template, scope);
    return { name, within, value: valueOf(template, scope), mayBeHidden, isCovered };
  });
  return { find, fields, lines, isChosen: false, leftOut, unread: left };
}
