// A stand-in for a model's API, on loopback. It follows a script, and refuses what the provider would.
import type { Site } from '../support/site.js';
import { APIS, type Call, type Provider } from './providers.js';

export { PROVIDERS, type Call, type Provider } from './providers.js';

/** `thinks` is the tokens that it spends first, which count against the reply's limit. */
type Saying = { text?: string; calls?: Call[]; refuses?: boolean; thinks?: number };
type Failing = { http: number; message?: string; body?: object; headers?: object };
export type Turn = Saying | Failing | 'drop' | 'hang';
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

/** Providers cache no shorter prefix. */
const LEAST_CACHED = 1_024;
let models = 0;

interface Options {
  /** Counts a prompt's tokens, and its cached ones with it. Without it, every request has `USAGE`. */
  countTokens?: (text: string) => number;
  /** The longest request that fits the model. */
  contextChars?: number;
}

/** Once the script has run out, its last turn is repeated. A request that is refused takes no turn. */
export function serveModel(
  site: Site,
  script: Script,
  provider: Provider = 'openai-compatible',
  options: Options = {},
) {
  const { countTokens, contextChars = Infinity } = options;
  const api = APIS[provider];
  const base = `/model-${++models}`;
  const requests: { path: string; headers: any; text: string; body: any }[] = [];
  const refusals: string[] = [];
  const prompts: string[][] = [];

  function usageOf(body: any) {
    if (!countTokens) return { ...USAGE, cached: 0 };
    const parts = api.prompt(body).map((part) => JSON.stringify(part));
    const isKnown = (_: string, last: number) =>
      prompts.some((old) => parts.slice(0, last + 1).every((part, index) => part === old[index]));
    const [input, cached] = [parts, parts.filter(isKnown)].map((some) =>
      some.reduce((sum, part) => sum + countTokens(part), 0),
    );
    prompts.push(parts);
    return { input, cached: api.caches(body) && cached >= LEAST_CACHED ? cached : 0, output: USAGE.output };
  }

  site.route(`${base}/*`, async ({ path, headers, body: bytes }, response) => {
    const send = (status: number, reply: object, more: object = { 'retry-after-ms': '10' }) =>
      void response.writeHead(status, { 'content-type': 'application/json', ...more }).end(JSON.stringify(reply));
    const text = bytes.toString();
    const body = JSON.parse(text);
    if (provider !== 'openai-compatible' && api.keyIn(headers) !== KEY) return send(401, api.error(401, 'Invalid key'));
    const fault = [
      text.length > contextChars && 'the prompt exceeds the context window',
      ...api.faults(body, headers),
    ].find(Boolean);
    if (fault) return (refusals.push(String(fault)), send(400, api.error(400, String(fault))));

    requests.push({ path: path.slice(base.length), headers, text, body });
    const next = script[Math.min(requests.length, script.length) - 1];
    const turn = typeof next === 'function' ? await next(text) : next;
    if (turn === 'hang') return;
    if (turn === 'drop') return void response.destroy();
    if ('http' in turn)
      return send(turn.http, turn.body ?? api.error(turn.http, turn.message ?? 'Try later'), turn.headers);
    const usage = usageOf(body);
    if ((turn.thinks ?? 0) > (api.limit(body) ?? Infinity))
      return send(200, api.reply({ text: '', calls: [], end: 'length', usage }, body));
    send(
      200,
      api.reply(
        { text: turn.text ?? '', calls: turn.calls ?? [], end: turn.refuses ? 'refusal' : undefined, usage },
        body,
      ),
    );
  });
  const settings = { model: `${provider}:${provider === 'openai' ? 'gpt-5' : 'm'}`, modelUrl: site.url(base) };
  return { requests, refusals, settings, flags: ['--model', settings.model, '--model-url', settings.modelUrl] };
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
