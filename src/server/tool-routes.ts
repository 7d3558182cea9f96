import type { FastifyInstance, FastifyReply } from 'fastify';
import type { Result } from '../contract/result.js';
import { ASKING, HEARTBEAT_MS } from '../runtime/daemon/protocol.js';
import type { Runtime } from '../runtime/runtime.js';
import { listing } from '../runtime/tool-list.js';
import { findTool, TOOLS } from '../runtime/registry.js';
import type { Tool } from '../tools/tool.js';
import { HeldCalls, noSuchQuestion, type HeldCall } from './held-calls.js';
import { openApi } from './openapi.js';
import { callerOf, sendRefusal, sendResult } from './replies.js';

function httpStatusOf(tool: string, result: Result): number {
  if (result.status !== 'refused') return 200;
  const { code, detail } = result.error;
  if (code === 'tool_unsupported' && !findTool(tool)) return 404;
  return code === 'invalid_arguments' || (code === 'limit_exceeded' && detail?.arguments) ? 400 : 200;
}

/** Answers a request with a call's next turn. The call is cancelled if the caller hangs up first. */
async function serveTurn(reply: FastifyReply, call: HeldCall | undefined): Promise<FastifyReply> {
  const hungUp = new AbortController();
  reply.raw.once('close', () => reply.raw.writableEnded || hungUp.abort());
  // Lets our own client tell a long call from a frozen daemon. Not every other client can take a 102.
  const heartbeat = callerOf(reply.request) && setInterval(() => reply.raw.writeProcessing(), HEARTBEAT_MS);
  const turn = await call?.next(hungUp.signal);
  clearInterval(heartbeat);
  if (!call || !turn) return sendRefusal(reply, 404, noSuchQuestion());
  if (!('done' in turn)) return reply.code(ASKING).send(turn);
  return sendResult(reply, httpStatusOf(call.tool, turn.done), call.tool, turn.done);
}

export function addToolRoutes(app: FastifyInstance, runtime: Runtime): void {
  const held = new HeldCalls();
  const allowedTools = async (): Promise<Tool[]> => {
    const names = await runtime.allowedTools();
    return [...TOOLS.filter(({ name }) => names.includes(name)), ...(await runtime.flowTools())];
  };

  app.get('/v1/tools', async () => ({ tools: (await allowedTools()).map(listing) }));
  app.get('/v1/flows', async () => ({ tools: await runtime.listFlows() }));
  app.get('/openapi.json', async () => openApi(await allowedTools()));

  app.post<{ Params: { tool: string } }>('/v1/tools/:tool', (request, reply) => {
    const { tool } = request.params;
    const { cwd, canAsk } = callerOf(request) ?? {};
    const call = held.begin(tool, ({ signal, ask }) =>
      runtime.dispatch(tool, request.body, { signal, cwd, ask: canAsk ? ask : undefined }),
    );
    return serveTurn(reply, call);
  });

  app.post<{ Params: { id: string }; Body: { agreed?: unknown } | undefined }>('/v1/answers/:id', (request, reply) => {
    const { agreed } = request.body ?? {};
    return serveTurn(reply, held.answer(request.params.id, agreed === undefined ? agreed : agreed === true));
  });
}
