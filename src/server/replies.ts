import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { invalidArguments } from '../contract/errors.js';
import type { Result } from '../contract/result.js';
import { CALLER_HEADER, STATUS_HEADER, type Caller } from '../runtime/daemon/protocol.js';
import { errorResult } from '../runtime/outcome.js';
import { renderResult } from '../runtime/text-form.js';

const callerSchema = z.object({
  cwd: z.string().optional(),
  canAsk: z.boolean().optional(),
  expects: z.record(z.string(), z.string()).optional(),
}) satisfies z.ZodType<Caller>;

/** Undefined unless the request is from our own client. Only on the socket is the caller known to be the user. */
export function callerOf(request: FastifyRequest): Caller | undefined {
  const header = request.headers[CALLER_HEADER];
  if (typeof header !== 'string') return undefined;
  try {
    const caller = callerSchema.parse(JSON.parse(decodeURIComponent(header)));
    return request.socket.localPort === undefined ? caller : { expects: caller.expects };
  } catch {
    throw invalidArguments(`The ${CALLER_HEADER} header is not valid.`, 'Leave it out.');
  }
}

/** As JSON, or as the text form for a caller that accepts nothing else. */
export function sendResult(reply: FastifyReply, httpStatus: number, tool: string, result: Result): FastifyReply {
  reply.code(httpStatus).header(STATUS_HEADER, result.status);
  if (reply.request.headers.accept !== 'text/plain') return reply.send(result);
  return reply.type('text/plain; charset=utf-8').send(`${renderResult(tool, result)}\n`);
}

/** A request that reached no tool is refused in the same shape as one that did. */
export function sendRefusal(reply: FastifyReply, httpStatus: number, error: unknown): FastifyReply {
  return sendResult(reply, httpStatus, '', errorResult(error));
}
