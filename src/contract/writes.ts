// A request by which a page may have changed something on its site, and what came of it.
import { z } from 'zod';

export const writeSchema = z.object({
  method: z.string(),
  url: z.string().describe('Without its query'),
  fingerprint: z.string().describe('The same for writes with the same method, address and body'),
  outcome: z.enum(['accepted', 'refused', 'unanswered']).describe('accepted does not prove that it was stored'),
  open: z.boolean().optional().describe('It is unanswered, and may still be answered'),
  cause: z.enum(['action', 'person', 'page', 'unknown']),
  carries_input: z.boolean().optional().describe('It holds a value that was entered in the page'),
  http_status: z.number().optional(),
  redirected: z.boolean().optional(),
  refused_by: z.enum(['http', 'network', 'sign_in', 'body']).optional(),
  error: z.string().optional(),
  nothing_stored: z.boolean().optional().describe('The refusal proves that the site stored nothing'),
  message: z.string().optional().describe("The start of the server's own words"),
  retry_after_ms: z.number().optional(),
});

export type Write = z.output<typeof writeSchema>;

/** Statuses that a server returns instead of storing anything. A 5xx or a timeout may come after it has. */
const REFUSALS = {
  /** The data was refused, or came too fast. */
  rejection: new Set([400, 409, 422, 429]),
  /** The request itself was refused. Some applications also return these from a step that follows their save. */
  denial: new Set([401, 403, 404, 405, 406, 410, 411, 412, 413, 414, 415, 419, 423, 428, 431]),
};

export function refusalKindOf(httpStatus: number): keyof typeof REFUSALS | undefined {
  if (REFUSALS.rejection.has(httpStatus)) return 'rejection';
  return REFUSALS.denial.has(httpStatus) ? 'denial' : undefined;
}
