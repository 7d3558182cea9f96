import { z } from 'zod';
import { FIELD_KINDS } from '../../contract/field-kinds.js';
import { fill } from '../../browser/controls/fill.js';
import { LIMITS } from '../../contract/limits.js';
import { described } from '../../contract/names.js';
import { effectSchema, errorSchema } from '../../contract/result.js';
import { PARTS } from '../../language/moment.js';
import { defineTool, textArgument, toolInput } from '../tool.js';
import { act, requireLocator, requireOne } from './locate.js';
import { elementArguments, navigatingArguments, pageActionFields, readBackFields } from './shapes.js';
import { pageLines, readBackText } from './text.js';

const fieldSchema = z.object({
  ref: z.string().optional(),
  name: z.string().optional(),
  kind: z.enum(FIELD_KINDS).optional(),
  status: z.enum(['ok', 'refused', 'failed']),
  effect: effectSchema,
  ...readBackFields,
  free_text: z.boolean().optional(),
  restored: z.boolean().optional(),
  error: errorSchema.optional(),
});
type FieldResult = z.output<typeof fieldSchema>;

/** What a flow's cell can mean: a `Value` of src/language, less its text. */
const meaningSchema = z.object({
  numbers: z.array(z.string()).default([]),
  currency: z.string().optional(),
  amongCurrencies: z.boolean().optional(),
  unit: z.string().optional(),
  moments: z.array(z.partialRecord(z.enum(PARTS), z.number())).default([]),
  answer: z.boolean().optional(),
  verbatim: z.boolean(),
});

/** A field that holds just what was asked needs no line. */
function fieldLines(fields: FieldResult[]): string[] {
  const notable = fields.filter(
    (field) => field.effect !== 'confirmed' || (field.reformatted ?? field.validation ?? field.free_text),
  );
  const lines = notable.map((field) =>
    [
      field.ref ?? described({ name: field.name }),
      field.status === 'refused' && !field.error ? 'not reached' : field.effect,
      readBackText(field, 200),
      field.free_text && 'as free text: no option matched',
      field.restored && 'then put back',
      field.error?.message,
    ]
      .filter(Boolean)
      .join(' '),
  );
  const confirmed = fields.filter(({ effect }) => effect === 'confirmed').length;
  return confirmed > 0 ? [`${confirmed} of ${fields.length} fields read back`, ...lines] : lines;
}

export const browserFill = defineTool({
  name: 'browser_fill',
  description:
    'Set any form controls and read them back. value: text, "true"/"false", an ISO date, or an option\'s label.',
  kind: 'action',
  area: 'browser',
  listed: 'always',
  input: toolInput({
    fields: z
      .array(
        z.strictObject({
          ...elementArguments,
          value: textArgument.optional(),
          values: z.array(z.string()).max(1_000).optional(),
          secret: z.string().optional(),
          meaning: meaningSchema.optional().meta({ unlisted: true }),
        }),
      )
      .min(1)
      .max(LIMITS.fields),
    ...navigatingArguments,
  }),
  output: z.object({ fields: z.array(fieldSchema).optional(), ...pageActionFields }),
  run(args, context) {
    const fields = args.fields.map((field, index) => {
      const argument = `fields[${index}]`;
      const locator = requireLocator(field, 'fill', ` in ${argument}`);
      requireOne(field, ['value', 'values', 'secret'], ` for ${field.ref ?? argument}`);
      return {
        ...field,
        locator: typeof locator === 'string' ? locator : { ...locator, argument, isLater: index > 0 },
      };
    });
    const locators = fields.map(({ locator }) => locator);
    return act(context, { ...args, valuesReported: true }, locators, (action, targets) => {
      action.visit.tab.traffic.noteEntered(args.fields.flatMap(({ value, values }) => values ?? value));
      return fill(action, fields, targets);
    });
  },
  text: (result) => [...fieldLines(result.fields ?? []), ...pageLines(result)],
});
