import { z } from 'zod';
import { ERROR_CODES, type ErrorBody } from './errors.js';

const routeSchema = z.enum(['trusted_input', 'dom', 'accessibility', 'synthetic_events', 'global_input', 'system_api']);
export type Route = z.infer<typeof routeSchema>;

export const effectSchema = z.enum(['confirmed', 'unverifiable', 'suspected_noop', 'partial', 'unknown', 'refused']);
export type Effect = z.infer<typeof effectSchema>;

/** A list that only grows: outside programs switch on these. */
const evidenceSchema = z.enum([
  'value_read_back',
  'state_changed',
  'expect_held',
  'navigated',
  'dialog_opened',
  'tab_opened',
  'download_started',
  'file_received',
  'request_succeeded',
  'content_changed',
]);
export type Evidence = z.infer<typeof evidenceSchema>;

export const deliveryModeSchema = z.enum(['background', 'foreground']);
export type DeliveryMode = z.infer<typeof deliveryModeSchema>;

/** The keys that every action returns. */
export const actionFields = {
  effect: effectSchema,
  evidence: z.array(evidenceSchema).optional().describe('Why the action is confirmed'),
  doubts: z.array(z.string()).optional().describe('Why it is unverifiable'),
  route: routeSchema,
  delivery: z.object({ mode: deliveryModeSchema }),
};

/** An inline picture, in base64. MCP sends it as image content, and no text form prints it. */
const imageSchema = z.object({ mime_type: z.enum(['image/png', 'image/jpeg']), data: z.string() });
export type InlineImage = z.infer<typeof imageSchema>;
export const imageFields = { image: imageSchema.optional() };

export const errorSchema = z.object({
  code: z.enum(ERROR_CODES),
  message: z.string(),
  hint: z.string(),
  detail: z.record(z.string(), z.unknown()).optional(),
}) satisfies z.ZodType<ErrorBody>;

export type Ok<Payload> = { status: 'ok' } & Payload;
export type Refused<Payload> = { status: 'refused'; error: ErrorBody; refusal: ErrorBody } & Partial<Payload>;
export type Failed<Payload> = { status: 'failed'; error: ErrorBody } & Partial<Payload>;

export type Result<Payload = Record<string, unknown>> = Ok<Payload> | Refused<Payload> | Failed<Payload>;
