// A stand-in for a model's API, on loopback. It speaks each provider's wire format and follows a script.
import type { Site } from '../support/site.js';

export const PROVIDERS = ['anthropic', 'openai', 'google', 'openai-compatible'] as const;
export type Provider = (typeof PROVIDERS)[number];

/** Arguments that are a string go out as they are, to be malformed. */
export type Call = [tool: string, args: object | string];
export type Turn = { text?: string; calls?: Call[] } | { http: number; body?: object } | 'drop' | 'hang';
/** A function is given the request's body as text. */
export type Script = (Turn | ((sent: string) => Turn | Promise<Turn>))[];

export const KEY = 'stand-in-key';
export const KEYS = {
  ANTHROPIC_API_KEY: KEY,
  OPENAI_API_KEY: KEY,
  GOOGLE_GENERATIVE_AI_API_KEY: KEY,
  OPENAI_COMPATIBLE_API_KEY: KEY,
};
export const USAGE = { input: 100, output: 10 };

const json = (args: object | string) => (typeof args === 'string' ? args : JSON.stringify(args));
let lastId = 0;

const REPLIES: Record<Provider, (text: string, calls: Call[]) => object> = {
  anthropic: (text, calls) => ({
    id: 'msg_1',
    type: 'message',
    role: 'assistant',
    model: 'm',
    content: [
      ...(text ? [{ type: 'text', text }] : []),
      ...calls.map(([name, input]) => ({ type: 'tool_use', id: `toolu_${++lastId}`, name, input })),
    ],
    stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn',
    usage: { input_tokens: USAGE.input, output_tokens: USAGE.output },
  }),
  openai: (text, calls) => ({
    id: 'resp_1',
    object: 'response',
    created_at: 1,
    model: 'm',
    output: [
      ...(text
        ? [
            {
              type: 'message',
              id: 'msg_1',
              role: 'assistant',
              content: [{ type: 'output_text', text, annotations: [] }],
            },
          ]
        : []),
      ...calls.map(([name, args]) => ({
        type: 'function_call',
        id: `fc_${++lastId}`,
        call_id: `call_${lastId}`,
        name,
        arguments: json(args),
      })),
    ],
    usage: { input_tokens: USAGE.input, output_tokens: USAGE.output },
  }),
  google: (text, calls) => ({
    candidates: [
      {
        content: {
          role: 'model',
          parts: [...(text ? [{ text }] : []), ...calls.map(([name, args]) => ({ functionCall: { name, args } }))],
        },
        finishReason: 'STOP',
      },
    ],
    usageMetadata: { promptTokenCount: USAGE.input, candidatesTokenCount: USAGE.output },
  }),
  'openai-compatible': (text, calls) => ({
    id: 'chatcmpl-1',
    choices: [
      {
        index: 0,
        message: {
          role: 'assistant',
          content: text,
          tool_calls: calls.map(([name, args]) => ({
            id: `call_${++lastId}`,
            type: 'function',
            function: { name, arguments: json(args) },
          })),
        },
        finish_reason: calls.length > 0 ? 'tool_calls' : 'stop',
      },
    ],
    usage: { prompt_tokens: USAGE.input, completion_tokens: USAGE.output },
  }),
};

/** Once the script has run out, its last turn is repeated. */
export function serveModel(site: Site, script: Script, provider: Provider = 'openai-compatible') {
  const base = `/model-${++lastId}`;
  const requests: { path: string; headers: any; text: string; body: any }[] = [];
  site.route(`${base}/*`, async ({ path, headers, body }, response) => {
    const text = body.toString();
    requests.push({ path: path.slice(base.length), headers, text, body: JSON.parse(text) });
    const next = script[Math.min(requests.length, script.length) - 1];
    const turn = typeof next === 'function' ? await next(text) : next;
    if (turn === 'hang') return;
    if (turn === 'drop') return void response.destroy();
    const reply =
      'http' in turn
        ? (turn.body ?? { error: { message: 'Try later' } })
        : REPLIES[provider](turn.text ?? '', turn.calls ?? []);
    response.writeHead('http' in turn ? turn.http : 200, {
      'content-type': 'application/json',
      'retry-after-ms': '10',
    });
    response.end(JSON.stringify(reply));
  });
  const settings = { model: `${provider}:m`, modelUrl: site.url(base) };
  return { requests, settings, flags: ['--model', settings.model, '--model-url', settings.modelUrl] };
}

/** The latest ref that the model was shown for a control of this name. */
export function refIn(sent: string, name: string) {
  const refs = [...sent.matchAll(new RegExp(`\\\\"${name}[ :*]*\\\\" (p\\d+:\\d+)`, 'g'))];
  return refs.at(-1)?.[1] ?? `no ref for ${name}`;
}

export const clickOn =
  (name: string) =>
  (sent: string): Turn => ({ calls: [['browser_click', { ref: refIn(sent, name) }]] });

export const fillIn =
  (values: Record<string, string | { secret: string }>) =>
  (sent: string): Turn => {
    const fields = Object.entries(values).map(([name, value]) => ({
      ref: refIn(sent, name),
      ...(typeof value === 'string' ? { value } : value),
    }));
    return { calls: [['browser_fill', { fields }]] };
  };
