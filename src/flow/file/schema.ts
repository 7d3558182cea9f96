import { z } from 'zod';
import { LIMITS } from '../../contract/limits.js';
import { namesElement, NTH, NTH_FORMS } from '../../contract/names.js';
import { hasPart } from '../../contract/part.js';

export const FLOW_VERSION = 1;

/** The loader hands numbers over as they were written, so that 00123 and 1.50 stay what they are. */
const text = z.union([z.string(), z.number(), z.boolean()], { error: 'expected text' }).transform(String);
const name = text.pipe(z.string().trim().min(1, 'cannot be empty'));
const flag = z.union([z.boolean(), z.stringbool()], { error: 'expected true or false' });
const milliseconds = z.coerce.number({ error: 'expected a number of milliseconds' }).positive().max(LIMITS.maxCallMs);

function oneOrMore<Item extends z.ZodType>(item: Item, most: number): z.ZodType<z.output<Item>[]> {
  return z.union([z.array(item).min(1).max(most), item.transform((one) => [one])]);
}

const within = z
  .union([
    name,
    z.record(z.string(), name).refine((cells) => Object.keys(cells).length > 0, 'needs a header and its value'),
  ])
  .describe('The name of the form, dialog or group around it, the text of a cell in its row, or {HEADER: VALUE}');
const targetKeys = {
  role: name.optional(),
  name: name.optional(),
  name_contains: name.optional().describe('A part of its name'),
  within: within.optional(),
  column: name.optional().describe('The header of the column that it stands in'),
  nth: name
    .refine((given) => NTH.test(given) || given.includes('{{'), NTH_FORMS)
    .optional()
    .describe('One of several equal matches: first, last, or a number from 1'),
};
const NAMELESS = 'needs a name or a role, or a column';
const target = z
  .union([name.transform((given) => ({ name: given })), z.strictObject(targetKeys).refine(namesElement, NAMELESS)])
  .describe('What the page calls the element, or {role, name, name_contains, within, column, nth}');

const secret = z.strictObject({ secret: name });
const value = z.union([text, z.array(text), secret]);
const fields = z.union([
  z
    .array(z.strictObject({ ...targetKeys, value }).refine(namesElement, NAMELESS))
    .min(1)
    .max(LIMITS.fields),
  z.record(z.string(), value).refine((given) => Object.keys(given).length > 0, 'needs at least one field'),
]);

const namedValues = z
  .record(z.string(), value)
  .refine((given) => Object.keys(given).length > 0, 'needs at least one field');

const predicateKeys = {
  text: name.optional(),
  text_is: name.optional().describe('One whole message or line, in which * stands for what varies'),
  url_contains: name.optional(),
  title_contains: name.optional(),
  ...targetKeys,
  value: text.optional(),
  state: name.optional(),
  absent: flag.optional(),
};
const testsSomething = (given: object): boolean => Object.keys(given).some((key) => key !== 'absent');
const NOTHING_TESTED = 'needs something to look for';
const anyOf = <Item extends z.ZodType>(item: Item): z.ZodOptional<z.ZodArray<Item>> =>
  z.array(item).min(1).max(LIMITS.predicates).optional().describe('Holds if one of these does');
const alternative = z.strictObject(predicateKeys).refine(testsSomething, NOTHING_TESTED);
const predicates = oneOrMore(
  z.strictObject({ ...predicateKeys, any: anyOf(alternative) }).refine(testsSomething, NOTHING_TESTED),
  LIMITS.predicates,
);

const conditionKeys = {
  ...predicateKeys,
  filled: text.optional().describe('Holds if this is not empty'),
  equals: z.array(text).length(2, 'takes two values').optional().describe('Holds if the two are the same'),
};
const testsOneThing = ({ filled, equals, any, ...page }: Record<string, unknown>): boolean =>
  [filled !== undefined, equals, any, testsSomething(page)].filter(Boolean).length <= 1;
const checked = <Shape extends z.ZodObject>(shape: Shape): Shape =>
  shape
    .refine(testsSomething, NOTHING_TESTED)
    .refine(testsOneThing, 'takes one of filled, equals, any or a test of the page. List several with "- "');
const condition = checked(z.strictObject({ ...conditionKeys, any: anyOf(checked(z.strictObject(conditionKeys))) }));

/** Steps as they were written. The loader gives each its action. */
export type WrittenSteps = Record<string, unknown>[];
const steps: z.ZodType<WrittenSteps> = z.lazy(() => z.array(step).min(1, 'needs at least one step'));

const empty = z.enum(['keep', 'clear']).describe('Whether an empty cell leaves its field as it is, or empties it');
const paging = {
  pages: z
    .union([z.literal('all'), z.coerce.number().int().positive()], { error: 'expected all, or a number of pages' })
    .optional()
    .describe('How many pages of the list to read'),
  next: target.optional().describe('The control that leads to the next page, where it is not plain'),
};

const part = name.refine(hasPart, 'needs a * where the value stands');

const tabMatch = z.strictObject({ url_contains: name.optional(), title_contains: name.optional() });

export const ACTIONS = {
  navigate: z
    .union([name, z.strictObject({ history: z.enum(['back', 'forward', 'reload']), resubmit: z.boolean().optional() })])
    .describe("Go to a URL, which may be relative to the flow's"),
  fill: fields.describe('Set fields of any kind, by name'),
  type: z
    .strictObject({ into: target, text: z.union([text, secret]) })
    .describe('Type key by key, for fields that need key events'),
  click: target,
  double_click: target,
  right_click: target,
  hover: target,
  press: z
    .union([name.transform((key) => ({ key })), z.strictObject({ key: name, on: target.optional() })])
    .describe('A key, such as Enter or Mod+A'),
  upload: z.strictObject({ to: target, files: oneOrMore(name, LIMITS.files) }),
  download: z.strictObject({ from: target, as: name.optional() }).describe('Save a file in the output folder'),
  read: z
    .strictObject({
      from: target.optional(),
      text: part.optional().describe("A stretch of the page's text, with * for the value"),
      url: part.optional().describe("A stretch of the page's address, with * for the value"),
      as: name,
    })
    .refine(({ from, text, url }) => [from, text, url].filter(Boolean).length === 1, 'needs one of from, text and url')
    .describe('Keep a value, for later steps and results.csv'),
  copy: z.strictObject({ from: target }).describe('Put a value on the clipboard'),
  table: z
    .strictObject({ from: target, ...paging, as: name })
    .describe('Save a table in the output folder, as .csv, .xlsx or .json'),
  pdf: name.describe('Save the page as a PDF of this name in the output folder'),
  screenshot: name.describe('Save the page as a PNG of this name in the output folder'),
  expect: predicates.describe('Wait until this holds'),
  ask: name.describe('Hand the tab to a person, with this message'),
  tab: z.union([z.enum(['opened', 'first', 'close']), tabMatch]).describe('Go on in another tab'),
  if: oneOrMore(condition, LIMITS.predicates).describe('Choose between then and else, once the page has settled'),
  each: steps.describe('Run these steps for each row of the group'),
  lines: namedValues.describe('Fill one line of the form for each row of the group, by column header or label'),
  fail: name.describe('Fail the row, with this message'),
  site: name.describe('Go on in the tab of one of sites, or of main, at its url'),
  app: z
    .union([
      name.transform((given): { name: string; args?: string[]; window?: string } => ({ name: given })),
      z.strictObject({ name, args: z.array(text).optional(), window: name.optional() }),
    ])
    .describe('Go on in the window of a desktop program'),
  menu: oneOrMore(name, 16).describe("In an app: the way to a menu's item, such as [File, Save]"),
  paste: target.describe('Put what the row has copied into a field'),
};

const options = {
  commit: flag.describe('This step submits the row, and is never repeated for it'),
  dialog: z
    .union([
      z.enum(['accept', 'dismiss']),
      z.strictObject({ accept: text }),
      z.strictObject({ username: z.union([text, secret]), password: z.union([text, secret]) }),
    ])
    .describe('The answer to a dialog or an HTTP sign-in that this step opens'),
  optional: flag.describe('Skip this step if its element is not there'),
  when: text.describe('Skip this step if this is empty, or says no'),
  within,
  timeout_ms: milliseconds,
  empty,
  rejected: predicates.describe('On the expect after a commit: the site said no, so the row is failed'),
  until: predicates.describe('With ask: the person is done once this holds'),
  free_text: flag.describe('With fill: a picker may keep text that matches no option'),
  add: target.describe('With lines: what to press when no free line is left'),
};
const branches = {
  then: steps.describe('With if: the steps for when it holds'),
  else: steps.describe('With if: the steps for when it does not'),
};

export type ActionName = keyof typeof ACTIONS;
export type ActionArgument<Name extends ActionName> = z.output<(typeof ACTIONS)[Name]>;
export type StepOptions = Partial<z.output<z.ZodObject<typeof options>>>;
export type FieldValue = z.output<typeof value>;

const step = z.strictObject({ ...ACTIONS, ...options, ...branches }).partial();

const shownValues = z
  .record(z.string(), z.union([text, z.array(text)]))
  .refine((given) => Object.keys(given).length > 0, 'needs at least one column header or label');

const check = z.strictObject({
  url: name.optional().describe("A list that shows the record, or the record's own page. Default: the flow's url"),
  steps: steps.optional().describe('Steps that lead on from url, such as a search'),
  find: shownValues.optional().describe('Column header and value: the rows of the list that are this record'),
  ...paging,
  open: z
    .union([z.boolean(), target, z.array(target).min(1)])
    .optional()
    .describe('Open the record from its row, and compare there. In a list, further targets are clicked there'),
  compare: shownValues
    .optional()
    .describe('Column headers or labels, with what each should be. Default: every field that the row filled'),
  lines: z
    .union([z.literal(false), shownValues])
    .optional()
    .describe("The columns of the record's lines, where they are not the form's, or false to leave them out"),
  late_ms: milliseconds.optional().describe('How long after its commit a record may still turn up'),
  skip_existing: flag.optional().describe('Look before entering, and send nothing for a record that already matches'),
  compare_existing: z
    .literal('all')
    .optional()
    .describe('With skip_existing: such a record must also be seen to match in the fields that compare leaves out'),
});
export type WrittenCheck = z.output<typeof check>;

const siteKeys = {
  setup: z.array(step).optional().describe('Steps that each browser runs once before its rows, such as signing in'),
  signed_out: predicates.optional().describe('When this holds, the setup runs again, and then the row'),
  check: check.optional().describe('How to read each record back from the site'),
};
const site = z.strictObject({ url: name.describe('Opened at each site step that names it'), ...siteKeys });
export type WrittenSite = z.output<typeof site>;

const siteList = z.strictObject({
  table: target,
  ...paging,
  steps: steps.optional().describe('Steps that lead from url to the list, such as a filter'),
});

const documentRows = z.strictObject({
  files: name.describe('Each of these files is a row, such as inbox/*.pdf, beside the flow'),
  read: z.record(name, name).optional().describe('Column and label: the values to take from each file'),
});

export const flowSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal([FLOW_VERSION, String(FLOW_VERSION)], { error: `this Sidehand reads version ${FLOW_VERSION}` }),
  name: name.optional().describe('The title of the report'),
  url: name.optional().describe('Opened before each row. A flow that begins with an app or a site step needs none'),
  timeout_ms: milliseconds.optional().describe('The deadline of each step'),
  key: oneOrMore(name, LIMITS.fields).optional().describe('The column or columns that a row is known by'),
  group_by: name.optional().describe('Rows with one value in this column are one job'),
  rows: z
    .strictObject({ ...siteList.shape, ...documentRows.shape })
    .partial()
    .refine(
      (rows) => siteList.safeParse(rows).success || documentRows.safeParse(rows).success,
      'give table, with pages and next, or else files, with read',
    )
    .optional()
    .describe('Take the rows from a list on the site, at url, or from documents'),
  empty: empty.optional(),
  locale: name.optional().describe('How the rows and the formats in templates are written, such as de-DE'),
  permissions: oneOrMore(name, 32).optional().describe('What the site may use, such as geolocation or notifications'),
  questions: z
    .array(name)
    .optional()
    .describe('What the recorder is unsure of. The flow does not run until they are settled'),
  ...siteKeys,
  sites: z.record(name, site).optional().describe('Further sites, by the names that site steps use'),
  steps,
});

export type SiteList = z.output<typeof siteList>;
export type DocumentRows = z.output<typeof documentRows>;

export const KNOWN_KEYS = {
  flow: Object.keys(flowSchema.shape),
  step: Object.keys(step.shape),
  check: Object.keys(check.shape),
  site: Object.keys(site.shape),
};

/** For editors. */
export function flowJsonSchema(): Record<string, unknown> {
  return { title: 'Sidehand flow', ...z.toJSONSchema(flowSchema, { io: 'input', target: 'draft-7', reused: 'ref' }) };
}
