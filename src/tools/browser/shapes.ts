// The arguments and result keys that page tools share.
import { z } from 'zod';
import { LIMITS } from '../../contract/limits.js';
import { NTH, NTH_FORMS, PURPOSES } from '../../contract/names.js';
import { actionFields } from '../../contract/result.js';
import { BROWSER_UI_KINDS } from '../../browser/desktop/prompts.js';
import { DIALOG_KINDS } from '../../browser/tab/dialog.js';
import { timeoutArgument } from '../tool.js';

const optionalText = z.string().optional();

export const STATES = [
  'checked',
  'unchecked',
  'enabled',
  'disabled',
  'visible',
  'hidden',
  'expanded',
  'collapsed',
  'selected',
  'pressed',
  'focused',
  'required',
  'readonly',
  'editable',
  'valid',
  'invalid',
] as const;

const nameText = z.string().max(2_000);
/** The order within a union matters: the MCP list shows only its first form. */
const descriptionKeys = {
  name: nameText.optional(),
  role: nameText.optional(),
  within: z.union([nameText, z.record(nameText, nameText)]).optional(),
  within_column: nameText.optional(),
  column: nameText.optional(),
  name_contains: nameText.optional(),
  nth: z.union([z.string().regex(NTH, NTH_FORMS), z.number().int().positive(NTH_FORMS)], NTH_FORMS).optional(),
};

const predicateKeys = {
  text: optionalText,
  text_is: optionalText,
  url_contains: optionalText,
  title_contains: optionalText,
  ...descriptionKeys,
  ref: optionalText,
  value: optionalText,
  state: z.enum(STATES).optional(),
  absent: z.boolean().optional(),
};

export const predicatesArgument = z
  .array(
    z.strictObject({ ...predicateKeys, any: z.array(z.strictObject(predicateKeys)).max(LIMITS.predicates).optional() }),
  )
  .max(LIMITS.predicates);

const description = z
  .strictObject({
    ...descriptionKeys,
    purpose: z.enum(PURPOSES).optional().meta({ unlisted: true }),
    wait_ms: z.number().positive().max(LIMITS.maxCallMs).optional().meta({ unlisted: true }),
  })
  .meta({ shorthand: 'name' });
type DescriptionArgument = z.output<typeof description>;

/** An element by its name, role and surroundings. The runtime takes a bare string for its name. */
export const findArgument = description.optional() as z.ZodOptional<
  z.ZodType<DescriptionArgument, DescriptionArgument | string>
>;
export const elementArguments = { ref: optionalText, find: findArgument };
export const scopeArguments = { scope_ref: optionalText, scope: findArgument };

export const tabArguments = { target_id: optionalText, tab_id: optionalText, timeout_ms: timeoutArgument };
const asLeft = z.strictObject({
  by_person: z.boolean().optional().describe('Refuse it if a person has worked in the session since the last result'),
  fields: z.array(z.string()).optional().describe('Refuse a click or key if one of these no longer holds its value'),
});
export type AsLeft = z.output<typeof asLeft>;
export const actionArguments = {
  ...tabArguments,
  expect: predicatesArgument.optional(),
  as_left: asLeft.optional().meta({ unlisted: true }),
};
export const navigatingArguments = {
  ...actionArguments,
  include_snapshot: z.boolean().optional(),
  new_page_outline: z
    .boolean()
    .optional()
    .meta({ description: 'False leaves the outline of a new page out of changes, which is faster', unlisted: true }),
};

const refSchema = z.object({
  ref: z.string(),
  role: z.string(),
  name: z.string(),
  value: z.string().nullable(),
  states: z.record(z.string(), z.union([z.boolean(), z.number(), z.string()])),
  actions: z.array(z.enum(['click', 'type', 'select', 'upload', 'pointer', 'scroll'])),
  frame: z.enum(['main', 'iframe', 'oopif']),
  visibility: z.enum(['in_viewport', 'near_viewport', 'offscreen', 'page_occluded', 'no_layout', 'unknown']),
  context: optionalText,
  clue: optionalText,
  box: z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() }).optional(),
  /** In dom_refs_v1. */
  node: optionalText,
  label: optionalText,
});

/** What each description in the arguments led to. */
export const foundFields = { found: z.array(refSchema.extend({ argument: z.string() })).optional() };

const viewFields = {
  outline: optionalText,
  refs: z.array(refSchema).optional(),
  content_refs: z.array(refSchema).optional(),
};

export const snapshotFields = {
  page: z.object({ url: z.string(), title: z.string() }).optional(),
  snapshot: z
    .object({
      id: z.string(),
      format: z.enum(['semantic_v2', 'dom_refs_v1']),
      complete: z.boolean(),
      continuation: optionalText,
      selected_nodes: z.number(),
      node_budget: z.number(),
      omitted: z.object({ offscreen: z.number(), budget: z.number() }),
    })
    .optional(),
  ...viewFields,
};

export const dialogFields = { dialog_id: z.string(), kind: z.enum(DIALOG_KINDS), message: z.string() };

export const changesSchema = z.object({
  navigation: z
    .object({ url: z.string(), title: z.string(), http_status: z.number().optional(), error: optionalText })
    .optional(),
  dialog: z.object(dialogFields).optional(),
  tabs_opened: z.array(z.object({ tab_id: z.string(), url: z.string() })).optional(),
  tabs_closed: z.array(z.string()).optional(),
  downloads: z
    .array(
      z.object({
        download_id: z.string(),
        name: z.string(),
        state: z.enum(['in_progress', 'completed', 'failed']),
        path: optionalText,
      }),
    )
    .optional(),
  validation: z.array(z.object({ ref: z.string(), name: z.string(), message: z.string() })).optional(),
  failed_requests: z
    .array(
      z.object({ request: z.string(), http_status: z.number().optional(), error: optionalText, message: optionalText }),
    )
    .optional(),
  gone: z.array(z.object({ role: z.string(), name: z.string() })).optional(),
  more: z.boolean().optional(),
  loading: z.boolean().optional(),
  blocked_url: optionalText,
  file_chooser: optionalText,
  browser_ui: z
    .array(
      z.object({
        kind: z.enum(BROWSER_UI_KINDS),
        name: optionalText,
        pid: z.number(),
        window_id: z.number().optional(),
      }),
    )
    .optional(),
  ...viewFields,
});

export const verdictsSchema = z.array(
  z.object({
    status: z.enum(['satisfied', 'unsatisfied', 'unknown', 'not_evaluated']),
    held_before: z.boolean().optional(),
    observed: optionalText,
  }),
);

export const tabsSchema = z.array(
  z.object({
    tab_id: z.string(),
    title: z.string(),
    url: z.string(),
    active: z.boolean().describe('False for all of several tabs if the browser does not say, as before Chrome 150'),
  }),
);

/** What every page action returns. */
export const pageActionFields = {
  ...actionFields,
  ...foundFields,
  ...snapshotFields,
  changes: changesSchema.optional(),
  expect: verdictsSchema.optional(),
  focus_restored: z.boolean().optional(),
};

export const savedFileFields = {
  download_id: z.string(),
  bytes: z.number(),
  path: z.string(),
  name: z.string(),
  sha256: z.string(),
  mime_type: z.string(),
};

export const readBackFields = {
  value: optionalText,
  reformatted: z.boolean().optional(),
  delivered_count: z.number().optional(),
  validation: optionalText,
};
