// The arguments and the result of run_flow.
import { z } from 'zod';
import { timeoutArgument, toolInput } from '../tools/tool.js';

function unlisted<Schema extends z.ZodType>(schema: Schema, description: string): z.ZodOptional<Schema> {
  return schema.optional().meta({ description, unlisted: true });
}

export const input = toolInput({
  flow: z.string().optional().describe('A .yaml file'),
  rows: z.string().optional().describe('A CSV, XLSX or JSON file'),
  inputs: z
    .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
    .optional()
    .describe('Or one row. Column: value'),
  out: z.string().optional().describe('The folder for results'),
  resume: z.boolean().optional().describe('Go on with the run in out'),
  dry_run: z.boolean().optional().describe('Stop before each commit'),
  run_id: z.string().optional().describe('Go on waiting for this run'),
  timeout_ms: timeoutArgument,
  // An error that needs one of these names it.
  workers: unlisted(z.number().int().positive(), 'How many browsers enter rows side by side'),
  own_browser: unlisted(z.boolean(), 'Work in new tabs of the browser that the person runs, with their sign-ins'),
  accept_changed_flow: unlisted(z.boolean(), 'Resume although the flow has changed'),
  check_only: unlisted(z.boolean(), "Compare each row with the site by the flow's check, and enter nothing"),
  report_only: unlisted(z.boolean(), 'Write the results of the run in out, and enter nothing'),
  retry: unlisted(z.array(z.string()), 'With resume: the keys of unknown rows that the site does not have'),
  mark_done: unlisted(z.array(z.string()), 'With resume: the keys of unknown or incomplete rows that the site has'),
  encoding: unlisted(z.string(), 'Of rows that are not UTF-8, such as windows-1252'),
  sheet: unlisted(z.string(), "Of a workbook where several have the flow's columns"),
  hidden_rows: unlisted(z.enum(['skip', 'include']), "For a workbook's hidden or filtered rows"),
  numbers: unlisted(z.enum(['shown', 'exact']), "For a workbook's cells that show fewer digits than they hold"),
  locale: unlisted(z.string(), 'How the rows write dates and numbers where they do not show it, such as de-DE'),
  date_order: unlisted(z.enum(['dmy', 'mdy', 'ymd']), 'What 03/04/2027 means'),
  decimal: unlisted(z.enum(['point', 'comma']), 'What 1,234 and 1.234 mean'),
});

export const output = z.object({
  run_id: z.string(),
  state: z.enum(['running', 'finished']),
  counts: z.object({
    done: z.number(),
    failed: z.number(),
    mismatch: z.number(),
    unknown: z.number(),
    incomplete: z.number(),
    pending: z.number(),
  }),
  passed: z.number().optional().describe('In a dry run: the pending rows that got as far as their commit'),
  problems: z
    .array(
      z.object({
        row: z.number(),
        place: z.string(),
        status: z.string(),
        check: z.string().optional(),
        error: z.string(),
      }),
    )
    .describe('The first rows that went wrong'),
  check: z.string().optional().describe('What reading back found, in a run of one row'),
  read: z.record(z.string(), z.string()).optional().describe('What a run of one row read'),
  files: z.array(z.string()).optional().describe('What a run of one row saved, in out'),
  not_read_back: z.number().optional().describe('Rows that are done with no check that found them on the site'),
  not_compared: z.array(z.string()).optional().describe('Fields of done rows that the check left out'),
  marked_done: z.number().optional().describe('Rows that are done by mark_done'),
  saved_files: z.number().optional(),
  skipped_steps: z.number().optional().describe('Steps that optional or when left out'),
  warnings: z.array(z.string()),
  hand_over: z.object({ message: z.string(), url: z.string() }).optional().describe('A step that waits for a person'),
  out: z.string(),
  results: z.string().optional(),
  retry: z.string().optional(),
  report: z.string().optional(),
});

export const RUN_FLOW_ARGUMENTS = Object.keys(input.shape);
export type RunFlowArguments = z.output<typeof input>;
export type RunFlowResult = z.output<typeof output>;
