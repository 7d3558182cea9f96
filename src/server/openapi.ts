import { z } from 'zod';
import { packageVersion } from '../contract/package.js';
import { errorSchema } from '../contract/result.js';
import type { Tool } from '../tools/tool.js';

const describedError = errorSchema.extend({ hint: z.string().describe('The next step') });

const outcomeSchema = z.object({
  status: z.enum(['ok', 'refused', 'failed']),
  error: describedError.optional().describe('Present unless the status is ok'),
  refusal: describedError.optional().describe('The same as error, when the status is refused'),
});

const OUTCOME = { $ref: '#/components/schemas/Outcome' };

/** Some objects, such as `find`, may be given as the text of one of their keys. */
function withShorthand({ jsonSchema }: { jsonSchema: Record<string, unknown> }): void {
  const { shorthand, description, ...object } = jsonSchema;
  if (shorthand === undefined) return;
  for (const key of ['shorthand', ...Object.keys(object)]) delete jsonSchema[key];
  jsonSchema.anyOf = [{ type: 'string' }, object];
}

/** As input, where an object stays open to more keys: results only grow. */
function jsonSchema(schema: z.ZodType): object {
  return {
    ...z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any', override: withShorthand }),
    $schema: undefined,
  };
}

function json(description: string, schema: object): object {
  return { description, content: { 'application/json': { schema } } };
}

function operation(tool: Tool): object {
  // A call that was not ok has only the keys that it got as far as.
  const result = { allOf: [OUTCOME, { ...jsonSchema(tool.output), required: undefined }] };
  return {
    operationId: tool.name,
    description: tool.description,
    tags: [tool.area],
    requestBody: json('The arguments', jsonSchema(tool.input)),
    responses: {
      200: json('Any outcome of the tool: see its status', result),
      400: json('Bad arguments', OUTCOME),
      401: json('The bearer token is missing or wrong', OUTCOME),
    },
  };
}

export function openApi(tools: readonly Tool[]): object {
  return {
    openapi: '3.1.0',
    info: { title: 'Sidehand', version: packageVersion() },
    security: [{ token: [] }],
    paths: Object.fromEntries(tools.map((tool) => [`/v1/tools/${tool.name}`, { post: operation(tool) }])),
    components: {
      schemas: { Outcome: jsonSchema(outcomeSchema) },
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
    },
  };
}
