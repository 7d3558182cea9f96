import { Server, type CallToolResult } from '@modelcontextprotocol/server';
import { packageVersion } from '../contract/package.js';
import type { InlineImage, Result } from '../contract/result.js';
import type { Dispatcher } from '../runtime/client.js';
import { renderResult } from '../runtime/text-form.js';
import { listing, listedTools } from '../runtime/tool-list.js';

export interface McpOptions {
  structured?: boolean;
  tools?: 'default' | 'all';
}

/** The result without its pictures, which MCP carries apart. Those of a batch's steps are taken too. */
function takeImages(result: Result, images: InlineImage[]): Result {
  const { image, steps, ...rest } = result as Result & { image?: InlineImage; steps?: { result: Result }[] };
  if (image) images.push(image);
  const bareSteps = steps?.map((step) => ({ ...step, result: takeImages(step.result, images) }));
  return { ...rest, ...(bareSteps && { steps: bareSteps }) } as Result;
}

function toMcpResult(tool: string, result: Result, structured = false): CallToolResult {
  const images: InlineImage[] = [];
  const bare = takeImages(result, images);
  return {
    content: [
      { type: 'text', text: renderResult(tool, result) },
      ...images.map(({ data, mime_type }) => ({ type: 'image' as const, data, mimeType: mime_type })),
    ],
    ...(structured && { structuredContent: bare }),
    ...(result.status !== 'ok' && { isError: true }),
  };
}

/**
 * Makes the server for a connection, or over HTTP for a request. It is the SDK's low-level server, because the
 * high-level one checks arguments itself and would answer bad ones in a shape that is not ours.
 */
export function mcpServerFactory(dispatcher: Dispatcher, options: McpOptions): () => Server {
  const identity = { name: 'sidehand', version: packageVersion() };
  return () => {
    const server = new Server(identity, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', async () => {
      const allowed = await dispatcher.allowedTools();
      return {
        tools: listedTools(options.tools)
          .filter(({ name }) => allowed.includes(name))
          .map(listing),
      };
    });
    server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
      const result = await dispatcher.dispatch(params.name, params.arguments, { signal: mcpReq.signal });
      return toMcpResult(params.name, result, options.structured);
    });
    return server;
  };
}
