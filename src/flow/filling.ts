// The steps that set fields: `fill`, and `lines` for a form that has a line for each row of a group.
import { SidehandError } from '../contract/errors.js';
import { quote } from '../contract/text.js';
import { Element } from '../library/element.js';
import type { RefEntry } from '../library/operation.js';
import { FormLines } from './form-lines.js';
import type { Field } from '../library/fields.js';
import type { FieldValue } from './schema.js';
import type { Scope } from './scope.js';
import { oneDeadline, type Performer, type StepContext } from './performer.js';
import { solePlaceholder } from './template.js';

function isBlank(written: FieldValue, scope: Scope): boolean {
  const templates = [written].flat();
  return templates.length > 0 && templates.every((one) => typeof one === 'string' && scope.isBlank(one));
}

function fieldValue(written: FieldValue, scope: Scope): Field['value'] {
  if (typeof written === 'object' && !Array.isArray(written)) return written;
  if (typeof written === 'string' && solePlaceholder(written)?.format !== 'split') return scope.value(written);
  return [written]
    .flat()
    .flatMap((item) => scope.text(item).split('\n'))
    .filter(Boolean);
}

/** Caught here, a row that the form would reject never reaches its commit, and so stays safe to enter again. */
async function setFields(fields: Field[], { tab, options }: StepContext): Promise<void> {
  const rejected = fields.length > 0 && (await tab.fill(fields, options)).find(({ validation }) => validation);
  if (!rejected) return;
  const message = `The page rejects ${quote(rejected.name)}: ${quote(String(rejected.validation).replace(/\.$/, ''))}.`;
  throw new SidehandError('browser_input_incomplete', message, 'Correct the row.');
}

export const fill: Performer<'fill'> = async (written, context) => {
  const { scope, target, keepsEmpty } = context;
  const list = Array.isArray(written) ? written : Object.entries(written).map(([name, value]) => ({ name, value }));
  const due = list.filter(({ value }) => !(keepsEmpty && isBlank(value, scope)));
  const fields = due.map(({ value, ...where }): Field => ({ ...target(where), value: fieldValue(value, scope) }));
  await setFields(fields, context);
};

export const lines: Performer<'lines'> = async (written, context) => {
  const { tab, scope, keepsEmpty } = context;
  const values = Object.values(written);
  const form = new FormLines(
    Object.keys(written).map((column) => scope.text(column)),
    context,
  );
  const fromRow = values.filter(
    (value) => JSON.stringify(value).includes('{{') && !JSON.stringify(value).includes('{{$'),
  );
  // A row with nothing for a line only gives the group's other columns.
  const rows = scope.lines.filter((own) => fromRow.length === 0 || !fromRow.every((value) => isBlank(value, own)));
  for (const [number, own] of rows.entries()) {
    const clock = oneDeadline(context.options);
    const { line, index } = await form.next(clock);
    const fields = values.flatMap((value, column): Field[] => {
      const element = new Element(tab, line.fields[column] as RefEntry);
      return keepsEmpty && isBlank(value, own) ? [] : [{ element, value: fieldValue(value, own) }];
    });
    await setFields(fields, { ...context, options: clock() }).catch((error: unknown) => {
      if (error instanceof Error && rows.length > 1) error.message = `In line ${number + 1}: ${error.message}`;
      throw error;
    });
    if (number < rows.length - 1) await form.noteFilled(index, clock);
  }
};
