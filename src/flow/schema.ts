import { z } from 'zod';
import { LIMITS } from '../contract/limits.js';

export const FLOW_VERSION = 1;

/** The loader hands numbers over as they were written, so that 00123 and 1.50 stay what they are. */
const text = z.union([z.string(), z.number(), z.boolean()], { error: 'expected text' }).transform(String);
const name = text.pipe(z.string().trim().min(1, 'cannot be empty'));
const flag = z.union([z.boolean(), z.stringbool()], { error: 'expected true or false' });
const milliseconds = z.coerce.number({ error: 'expected a number of milliseconds' }).positive().max(LIMITS.maxCallMs);

function oneOrMore<Item extends z.ZodType>(item: Item, most: number): z.ZodType<z.output<Item>[]> {
  return z.union([z.array(item).min(1).max(most), item.transform((one) => [one])]);
}

const within = name.describe('The name of the form, dialog or group around it, or the text of a cell in its row');
const targetKeys = { role: name.optional(), name: name.optional(), within: within.optional() };
const namesSomething = (given: { role?: string; name?: string }): boolean => Boolean(given.role ?? given.name);
const target = z
  .union([
    name.transform((given) => ({ name: given })),
    z.strictObject(targetKeys).refine(namesSomething, 'needs a name or a role'),
  ])
  .describe('What the page calls the element, or {role, name, within}');

const value = z.union([text, z.array(text), z.strictObject({ secret: name })]);
const fields = z.union([
  z
    .array(z.strictObject({ ...targetKeys, value }).refine(namesSomething, 'needs a name or a role'))
    .min(1)
    .max(LIMITS.fields),
  z.record(z.string(), value).refine((given) => Object.keys(given).length > 0, 'needs at least one field'),
]);

const predicate = z
  .strictObject({
    text: name.optional(),
    url_contains: name.optional(),
    title_contains: name.optional(),
    role: name.optional(),
    name: name.optional(),
    value: text.optional(),
    state: name.optional(),
    absent: flag.optional(),
  })
  .refine((given) => Object.keys(given).some((key) => key !== 'absent'), 'needs something to look for');

const tabMatch = z.strictObject({ url_contains: name.optional(), title_contains: name.optional() });

export const ACTIONS = {
  navigate: z
    .union([name, z.strictObject({ history: z.enum(['back', 'forward', 'reload']) })])
    .describe("Go to a URL, which may be relative to the flow's"),
  fill: fields.describe('Set fields of any kind, by name'),
  type: z.strictObject({ into: target, text }).describe('Type key by key, for fields that need key events'),
  click: target,
  double_click: target,
  right_click: target,
  hover: target,
  press: z
    .union([name.transform((key) => ({ key })), z.strictObject({ key: name, on: target.optional() })])
    .describe('A key, such as Enter or Mod+A'),
  upload: z.strictObject({ to: target, files: oneOrMore(name, LIMITS.files) }),
  download: z.strictObject({ from: target, as: name.optional() }).describe('Save a file in the output folder'),
  read: z.strictObject({ from: target, as: name }).describe('Keep a value, for later steps and results.csv'),
  copy: z.strictObject({ from: target }).describe('Put a value on the clipboard'),
  table: z.strictObject({ from: target, as: name }).describe('Save a table as CSV in the output folder'),
  expect: oneOrMore(predicate, LIMITS.predicates).describe('Wait until this holds'),
  tab: z.union([z.enum(['opened', 'first', 'close']), tabMatch]).describe('Go on in another tab'),
};

const options = {
  commit: flag.describe('This step submits the row, and is never repeated for it'),
  dialog: z
    .union([z.enum(['accept', 'dismiss']), z.strictObject({ accept: text })])
    .describe('The answer to a dialog that this step opens'),
  optional: flag.describe('Skip this step if its element is not there'),
  when: text.describe('Skip this step if this is empty, or says no'),
  within,
  timeout_ms: milliseconds,
};

export type ActionName = keyof typeof ACTIONS;
export type ActionArgument<Name extends ActionName> = z.output<(typeof ACTIONS)[Name]>;
export type StepOptions = Partial<z.output<z.ZodObject<typeof options>>>;
export type FieldValue = z.output<typeof value>;

const step = z.strictObject({ ...ACTIONS, ...options }).partial();

export const flowSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal([FLOW_VERSION, String(FLOW_VERSION)], { error: `this Sidehand reads version ${FLOW_VERSION}` }),
  name: name.optional().describe('The title of the report'),
  url: name.describe('Opened before each row'),
  timeout_ms: milliseconds.optional().describe('The deadline of each step'),
  setup: z.array(step).optional().describe('Steps that each browser runs once before its rows, such as signing in'),
  steps: z.array(step).min(1, 'needs at least one step'),
});

export const KNOWN_KEYS = { flow: Object.keys(flowSchema.shape), step: Object.keys(step.shape) };

/** For editors. */
export function flowJsonSchema(): Record<string, unknown> {
  return { title: 'Sidehand flow', ...z.toJSONSchema(flowSchema, { io: 'input', target: 'draft-7', reused: 'ref' }) };
}
