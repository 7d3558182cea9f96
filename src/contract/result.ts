import { z } from 'zod';
import type { ErrorBody } from './errors.js';

export const routeSchema = z.enum([
  'trusted_input',
  'dom',
  'accessibility',
  'synthetic_events',
  'global_input',
  'system_api',
]);
export type Route = z.infer<typeof routeSchema>;

export const effectSchema = z.enum(['confirmed', 'unverifiable', 'suspected_noop', 'partial', 'unknown', 'refused']);
export type Effect = z.infer<typeof effectSchema>;

export const deliveryModeSchema = z.enum(['background', 'foreground']);
export type DeliveryMode = z.infer<typeof deliveryModeSchema>;

/** The keys that every action answers with. */
export const actionFields = {
  effect: effectSchema,
  route: routeSchema,
  delivery: z.object({ mode: deliveryModeSchema }),
};

/** An inline picture, in base64. MCP sends it as image content, and no text form prints it. */
export const imageSchema = z.object({ mime_type: z.enum(['image/png', 'image/jpeg']), data: z.string() });
export type InlineImage = z.infer<typeof imageSchema>;
export const imageFields = { image: imageSchema.optional() };

export type Ok<Payload> = { status: 'ok' } & Payload;
export type Refused<Payload> = { status: 'refused'; error: ErrorBody; refusal: ErrorBody } & Partial<Payload>;
export type Failed<Payload> = { status: 'failed'; error: ErrorBody } & Partial<Payload>;

export type Result<Payload = Record<string, unknown>> = Ok<Payload> | Refused<Payload> | Failed<Payload>;
