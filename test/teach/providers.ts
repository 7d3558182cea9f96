// Each provider's API as its documentation has it: the form of a reply, what it refuses, and what it caches.
import { createHash, randomUUID } from 'node:crypto';

export const PROVIDERS = ['anthropic', 'openai', 'google', 'openai-compatible'] as const;
export type Provider = (typeof PROVIDERS)[number];

/** Arguments that are a string go out as they are, to be malformed. */
export type Call = [tool: string, args: object | string];

export interface Said {
  text: string;
  calls: Call[];
  end?: 'length' | 'refusal';
  usage: { input: number; cached: number; output: number };
}

interface Api {
  keyIn(headers: any): string | undefined;
  /** Its parts in the order in which a cache reads them. */
  prompt(body: any): unknown[];
  caches(body: any): boolean;
  limit(body: any): number | undefined;
  /** The rules that a request breaks. */
  faults(body: any, headers: any): unknown[];
  reply(said: Said, body: any): object;
  error(status: number, message: string): object;
}

const json = (args: object | string) => (typeof args === 'string' ? args : JSON.stringify(args));
/** These APIs parse a model's arguments themselves, and never pass on broken ones. */
const parsed = (args: object | string) => (typeof args === 'string' ? {} : args);
const count = (body: unknown, text: string) => JSON.stringify(body).split(text).length - 1;
const newId = (prefix: string) => `${prefix}${randomUUID().replaceAll('-', '').slice(0, 9)}`;
const sign = (data: unknown) => createHash('sha256').update(JSON.stringify(data)).digest('base64');
const same = (one: unknown[], other: unknown[]) => String(one) === String(other);
const ofType = (blocks: any[] = [], type: string) => blocks.filter((block) => block.type === type);
const bearer = (headers: any) => headers.authorization?.replace('Bearer ', '');
const openAiError = (_: number, message: string) => ({ error: { message, type: 'invalid_request_error' } });

/** A mark for the cache is no part of the content. */
const unmarked = (parts: unknown[]): unknown[] =>
  JSON.parse(JSON.stringify(parts, (key, value) => (key === 'cache_control' ? undefined : value)));
const claudePrompt = ({ tools, system, messages }: any, end?: number) =>
  unmarked([tools, system, ...messages.slice(0, end)]);

const anthropic: Api = {
  keyIn: (headers) => headers['x-api-key'],
  prompt: claudePrompt,
  caches: (body) => 'cache_control' in body,
  limit: (body) => body.max_tokens,
  faults: (body, headers) => [
    !headers['anthropic-version'] && 'anthropic-version: header is required',
    !body.max_tokens && 'max_tokens: required',
    count(body, '"cache_control"') > 4 && 'at most 4 blocks with cache_control',
    body.messages.at(-1).role !== 'user' && 'the conversation must end with a user message',
    body.tools.some(({ input_schema: schema }: any) => schema.type !== 'object' || schema.anyOf || schema.oneOf) &&
      'input_schema must be of one object',
    ...body.messages.flatMap(({ role, content }: any, index: number) => {
      const uses = ofType(body.messages[index - 1]?.content, 'tool_use').map(({ id }) => id);
      const results = ofType(content, 'tool_result').map(({ tool_use_id }) => tool_use_id);
      const [thinking] = ofType(content, 'thinking');
      return [
        (content.length === 0 || ofType(content, 'text').some(({ text }) => !text.trim())) &&
          'content must not be empty',
        (!same(uses, results) || (uses.length > 0 && content[0].type !== 'tool_result')) &&
          'each tool_use needs its tool_result at the start of the next message',
        ofType(content, 'tool_use').some(({ input }) => typeof input !== 'object') &&
          'tool_use.input must be an object',
        role === 'assistant' && !thinking && 'an assistant message must be sent back with its thinking',
        thinking &&
          thinking.signature !== sign(claudePrompt(body, index)) &&
          'the block is bound to a different conversation',
      ];
    }),
  ],
  reply: ({ text, calls, end, usage }, body) => ({
    ...{ id: 'msg_1', type: 'message', role: 'assistant', model: 'm' },
    content: [
      { type: 'thinking', thinking: '', signature: sign(claudePrompt(body)) },
      ...(text ? [{ type: 'text', text }] : []),
      ...calls.map(([name, input]) => ({ type: 'tool_use', id: newId('toolu_'), name, input: parsed(input) })),
    ],
    stop_reason: end ? { length: 'max_tokens', refusal: 'refusal' }[end] : calls.length > 0 ? 'tool_use' : 'end_turn',
    usage: {
      input_tokens: usage.input - usage.cached,
      cache_read_input_tokens: usage.cached,
      output_tokens: usage.output,
    },
  }),
  error: (_, message) => ({ type: 'error', error: { type: 'invalid_request_error', message } }),
};

/** Without `strict: false` the schema is made strict, and the model has to give every argument. */
function asStrict(args: object | string, tool: any) {
  if (typeof args === 'string' || !tool || tool.strict === false) return args;
  const fields = Object.entries<any>(tool.parameters.properties).map(([name, field]) => [name, field.enum?.[0] ?? '']);
  return { ...Object.fromEntries(fields), ...args };
}

const openai: Api = {
  keyIn: bearer,
  prompt: ({ tools, input }) => [tools, ...input],
  caches: () => true,
  limit: (body) => body.max_output_tokens,
  faults: ({ input, store }) => [
    !same(
      ...(['function_call', 'function_call_output'].map((type) =>
        ofType(input, type).map(({ call_id }) => call_id),
      ) as [[], []]),
    ) && 'no tool output found for a function call',
    store === false &&
      (ofType(input, 'item_reference').length > 0 ||
        ofType(input, 'reasoning').some((item) => !item.encrypted_content)) &&
      'items are not kept when store is false',
  ],
  reply: ({ text, calls, end, usage }, { include, tools }) => ({
    ...{ id: 'resp_1', object: 'response', created_at: 1, model: 'm' },
    incomplete_details: end === 'length' ? { reason: 'max_output_tokens' } : null,
    output: [
      {
        type: 'reasoning',
        id: newId('rs_'),
        summary: [],
        encrypted_content: include?.includes('reasoning.encrypted_content') ? 'sealed' : null,
      },
      ...(text
        ? [end === 'refusal' ? { type: 'refusal', refusal: text } : { type: 'output_text', text, annotations: [] }]
        : []
      ).map((part) => ({ type: 'message', id: newId('msg_'), role: 'assistant', content: [part] })),
      ...calls.map(([name, args]) => ({
        ...{ type: 'function_call', id: newId('fc_'), call_id: newId('call_'), name },
        arguments: json(
          asStrict(
            args,
            tools.find((tool: any) => tool.name === name),
          ),
        ),
      })),
    ],
    usage: {
      input_tokens: usage.input,
      input_tokens_details: { cached_tokens: usage.cached },
      output_tokens: usage.output,
    },
  }),
  error: openAiError,
};

const SIGNATURE = 'c2lnbmVk';

const google: Api = {
  keyIn: (headers) => headers['x-goog-api-key'],
  prompt: ({ tools, systemInstruction, contents }) => [tools, systemInstruction, ...contents],
  caches: () => true,
  limit: (body) => body.generationConfig?.maxOutputTokens,
  faults: ({ contents, tools }) => [
    /"properties":\{\}/.test(JSON.stringify(tools)) && 'properties: should be non-empty for OBJECT type',
    ...contents.flatMap(({ parts }: any, index: number) => {
      const calls = (contents[index - 1]?.parts ?? []).filter((part: any) => part.functionCall);
      return [
        parts.length === 0 && 'contents.parts must not be empty',
        calls.length !== parts.filter((part: any) => part.functionResponse).length &&
          'each function call needs its response in the next turn',
        calls.length > 0 &&
          calls[0].thoughtSignature !== SIGNATURE &&
          'a function call is missing its thought_signature',
      ];
    }),
  ],
  reply: ({ text, calls, end, usage }) => ({
    candidates: [
      {
        content: {
          role: 'model',
          parts: [
            ...(text ? [{ text }] : []),
            ...calls.map(([name, args], index) => ({
              functionCall: { name, args: parsed(args) },
              thoughtSignature: index ? undefined : SIGNATURE,
            })),
          ],
        },
        finishReason: end ? { length: 'MAX_TOKENS', refusal: 'SAFETY' }[end] : 'STOP',
      },
    ],
    usageMetadata: {
      promptTokenCount: usage.input,
      cachedContentTokenCount: usage.cached,
      candidatesTokenCount: usage.output,
    },
  }),
  error: (code, message) => ({ error: { code, message, status: 'INVALID_ARGUMENT' } }),
};

const CHAT_FIELDS = ['model', 'messages', 'tools', 'tool_choice', 'max_tokens'];

/** The strictest of the servers that speak it: Mistral for turns, fields and pictures, and Gemini for signatures. */
const compatible: Api = {
  keyIn: bearer,
  prompt: ({ tools, messages }) => [tools, ...messages],
  caches: () => true,
  limit: (body) => body.max_tokens,
  faults: ({ messages, ...rest }) => [
    ...Object.keys(rest).map((field) => !CHAT_FIELDS.includes(field) && `${field}: extra inputs are not permitted`),
    count(messages, '"type":"image_url"') > 8 && 'at most 8 images',
    !same(
      messages.flatMap(({ tool_calls = [] }: any) => tool_calls.map(({ id }: any) => id)),
      messages.flatMap(({ tool_call_id = [] }: any) => tool_call_id),
    ) && 'not the same number of function calls and responses',
    ...messages.flatMap(({ role, content, tool_calls: calls }: any, index: number) => {
      const before = messages[index - 1]?.role;
      return [
        role === 'user' && (before === 'tool' || before === 'user') && `unexpected role 'user' after role '${before}'`,
        role === 'assistant' && !content && !calls && 'an assistant message needs content or tool_calls',
        calls &&
          calls[0].extra_content?.google?.thought_signature !== SIGNATURE &&
          'a function call is missing its thought_signature',
      ];
    }),
  ],
  reply: ({ text, calls, end, usage }) => ({
    id: 'chatcmpl-1',
    choices: [
      {
        index: 0,
        message: {
          role: 'assistant',
          ...(end === 'refusal' ? { content: null, refusal: text } : { content: text }),
          tool_calls: calls.map(([name, args], index) => ({
            ...{ id: newId(''), type: 'function', function: { name, arguments: json(args) } },
            extra_content: index ? undefined : { google: { thought_signature: SIGNATURE } },
          })),
        },
        finish_reason: end === 'length' ? end : calls.length > 0 ? 'tool_calls' : 'stop',
      },
    ],
    usage: {
      prompt_tokens: usage.input,
      prompt_tokens_details: { cached_tokens: usage.cached },
      completion_tokens: usage.output,
    },
  }),
  error: (_, message) => ({ object: 'error', message, type: 'invalid_request_error' }),
};

export const APIS: Record<Provider, Api> = { anthropic, openai, google, 'openai-compatible': compatible };
