// The steps that set fields: `fill`, `type`, and `lines` for a form that has a line for each row of a group.
import { hasCode, SidehandError } from '../../contract/errors.js';
import { descriptionIn } from '../../contract/names.js';
import { cut, quote } from '../../contract/text.js';
import type { ActOptions } from '../../library/arguments.js';
import { CallError } from '../../library/caller.js';
import { Element } from '../../library/element.js';
import type { RefEntry } from '../../library/operation.js';
import { awaitFinished } from './finished-page.js';
import { FormLines } from './form-lines.js';
import type { Field, Filled } from '../../library/fields.js';
import type { FieldValue } from '../file/schema.js';
import type { Scope } from '../rows/scope.js';
import { oneDeadline, type Performer, type StepContext } from './performer.js';
import { fieldsOf } from '../file/tree.js';

function isBlank(written: FieldValue, scope: Scope): boolean {
  const templates = [written].flat();
  return templates.length > 0 && templates.every((one) => typeof one === 'string' && scope.isBlank(one));
}

const isSecret = (written: FieldValue): written is { secret: string } =>
  typeof written === 'object' && !Array.isArray(written);

function fieldValue(written: FieldValue, scope: Scope): Field['value'] {
  return isSecret(written) ? written : scope.fieldValue(written);
}

/** Whether a step that sets fields failed for the row's value, which says nothing of the next row. */
export function isUnfitValue(error: unknown): boolean {
  if (hasCode(error, 'target_not_found', 'target_ambiguous')) return error instanceof CallError;
  return hasCode(error, 'invalid_arguments', 'browser_input_incomplete');
}

/** Caught here, a row that the form would reject never reaches its commit, and so stays safe to enter again. */
function requireTaken({ name, value = '', validation, free_text }: Filled, allowsFreeText = false): void {
  if (validation) {
    const message = `The page rejects ${quote(name)}: ${quote(validation.replace(/\.$/, ''))}.`;
    throw new SidehandError('browser_input_incomplete', message, 'Correct the row.');
  }
  if (!free_text || allowsFreeText) return;
  throw new SidehandError(
    'browser_input_incomplete',
    `${quote(name)} has no option ${quote(cut(value, 80))}, so nothing was picked.`,
    'Correct the row. If the field takes any text, add "free_text: true" to the step.',
  );
}

async function setFields(fields: Field[], context: StepContext): Promise<void> {
  const { tab, step, options } = context;
  const results = fields.length > 0 ? await tab.fill(fields, options) : [];
  for (const [index, result] of results.entries()) {
    requireTaken(result, step.free_text);
    const field = fields[index] as Field;
    const set = (again: ActOptions): Promise<void> => setFields([field], { ...context, options: again });
    const target = field.element ? undefined : descriptionIn(field);
    const isDraft = result.free_text === true;
    context.fields.hold({ tab, ref: result.ref, name: result.name, target, isDraft, set });
  }
}

function noteValue(name: string | undefined, template: FieldValue, scope: Scope, { fields }: StepContext): void {
  if (name === undefined || isSecret(template)) return;
  const meant = fieldValue(template, scope);
  fields.values.push(...(Array.isArray(meant) ? meant : [scope.text(String(template))]));
}

export const fill: Performer<'fill'> = async (_, context) => {
  const { step, scope, target, keepsEmpty } = context;
  const due = fieldsOf(step).filter(({ value }) => !(keepsEmpty && isBlank(value, scope)));
  const fields = due.map(({ value, ...where }): Field => ({ ...target(where), value: fieldValue(value, scope) }));
  await setFields(fields, context).catch(async (error: unknown) => {
    // A page that was still loading its record may have written over them.
    if (step.commit || !(error instanceof CallError) || error.code !== 'browser_input_incomplete') throw error;
    const clock = oneDeadline(context.options);
    await awaitFinished(context.tab, context.options.timeoutMs);
    await setFields(fields, { ...context, options: clock() });
  });
  for (const [index, { value }] of due.entries()) noteValue(fields[index]?.name, value, scope, context);
};

export const type: Performer<'type'> = async ({ into, text }, context) => {
  const { tab, scope, target, keepsEmpty } = context;
  if (keepsEmpty && isBlank(text, scope)) return undefined;
  const where = target(into);
  const how = { mode: 'keystrokes', replace: true } as const;
  const set = async (options: ActOptions): Promise<unknown> => {
    const result = await (typeof text === 'string'
      ? tab.type(where, scope.text(text), { ...options, ...how })
      : tab.tools.call('browser_type', { find: where, ...text, ...how, timeout_ms: options.timeoutMs }));
    const [found] = result.found ?? [];
    if (found) context.fields.hold({ tab, ref: found.ref, name: found.name, target: where, isDraft: true, set });
    return result;
  };
  const result = await set(context.options);
  noteValue(where.name, text, scope, context);
  return result;
};

export const lines: Performer<'lines'> = async (written, context) => {
  const { tab, scope, keepsEmpty } = context;
  const values = Object.values(written);
  const columns = Object.keys(written).map((column) => scope.text(column));
  const form = new FormLines(columns, context);
  const fromRow = values.filter(
    (value) => JSON.stringify(value).includes('{{') && !JSON.stringify(value).includes('{{$'),
  );
  // A row with nothing for a line only gives the group's other columns.
  const rows = scope.lines.filter((own) => fromRow.length === 0 || !fromRow.every((value) => isBlank(value, own)));
  for (const [number, own] of rows.entries()) {
    const clock = oneDeadline(context.options);
    const { line, index } = await form.next(clock);
    const fields = values.flatMap((value, column): Field[] => {
      if (keepsEmpty && isBlank(value, own)) return [];
      noteValue(columns[column], value, own, context);
      return [{ element: new Element(tab, line.fields[column] as RefEntry), value: fieldValue(value, own) }];
    });
    await setFields(fields, { ...context, options: clock() }).catch((error: unknown) => {
      if (error instanceof Error && rows.length > 1) error.message = `In line ${number + 1}: ${error.message}`;
      throw error;
    });
    if (number < rows.length - 1) await form.noteFilled(index, clock);
  }
};
