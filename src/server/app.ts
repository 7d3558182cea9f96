import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import fastify, { type FastifyError, type FastifyInstance, type FastifyReply } from 'fastify';
import { invalidArguments, SidehandError } from '../contract/errors.js';
import { LIMITS } from '../contract/limits.js';
import { bodyTooLarge } from '../runtime/daemon/protocol.js';
import { parseJsonArguments } from '../runtime/json-arguments.js';
import type { Runtime } from '../runtime/runtime.js';
import { mcpServerFactory, type McpOptions } from './mcp.js';
import { sendRefusal } from './replies.js';

function refuseRequest(error: FastifyError | SidehandError, reply: FastifyReply): FastifyReply {
  if (error instanceof SidehandError) return sendRefusal(reply, error.code === 'policy_denied' ? 409 : 400, error);
  const { statusCode = 500 } = error;
  if (statusCode === 413) return sendRefusal(reply, statusCode, bodyTooLarge());
  return sendRefusal(reply, statusCode, statusCode < 500 ? invalidArguments(`${error.message}.`) : error);
}

/** An app with no routes yet, which reads every body as JSON and gives every error the shape of a result. */
export function createApp(): FastifyInstance {
  const app = fastify({
    // Fastify's lines about a request hold URLs and error messages, which can hold anything. Calls are logged by the runtime.
    logger: { level: 'info', stream: process.stderr },
    childLoggerFactory: (logger) => logger.child({}, { level: 'silent' }),
    bodyLimit: LIMITS.httpBodyBytes,
    return503OnClosing: false,
    frameworkErrors: (error, _request, reply) => void refuseRequest(error, reply),
  });
  // Any content type is read as JSON, because `curl -d` labels its body as a form.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'buffer' }, (_request: unknown, body: Buffer) =>
    Promise.resolve(body).then(parseJsonArguments),
  );
  app.setErrorHandler((error: FastifyError, _request, reply) => refuseRequest(error, reply));
  app.setNotFoundHandler((_request, reply) => {
    const hint = 'A tool is called with POST /v1/tools/NAME. See /openapi.json.';
    return sendRefusal(reply, 404, invalidArguments('There is no such route.', hint));
  });
  return app;
}

/** Streamable HTTP at /mcp, in both generations of the protocol. */
export function addMcpRoute(app: FastifyInstance, runtime: Runtime, options: McpOptions): void {
  const limit = { maxRequestBodySize: LIMITS.httpBodyBytes };
  const handler = createMcpHandler(mcpServerFactory(runtime, options), limit);
  const serve = toNodeHandler(handler, limit);
  app.addHook('preClose', () => handler.close());
  void app.register((scope, _options, done) => {
    // The SDK reads the body itself, so that its errors are JSON-RPC's.
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser('*', (_request, _body, parsed) => parsed(null));
    scope.all('/mcp', (request, reply) => serve(request.raw, reply.hijack().raw));
    done();
  });
}
