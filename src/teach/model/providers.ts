import type { JSONValue, LanguageModel } from 'ai';
import { invalidArguments } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';

interface Connection {
  apiKey?: string;
  baseURL: string;
  fetch: typeof fetch;
}

/** What a provider needs that the others do not. */
export interface Dialect {
  /** The token limits to try for a reply, in order. Thinking counts against them. Undefined: the model's own limit. */
  replyTokens: (number | undefined)[];
  options?: Record<string, Record<string, JSONValue>>;
  /** Sent with each tool. */
  strict?: false;
  /** A user's message may follow only the assistant's. */
  alternates?: boolean;
}

interface Provider {
  /** The environment variables that may hold its key. */
  keys: [string, ...string[]];
  url?: string;
  /** The variable that its own SDK takes another address from, as companies with a gateway set it. */
  urlVariable?: string;
  dialect: Dialect;
  load(name: string, connection: Connection): Promise<LanguageModel>;
}

const PROVIDERS = {
  anthropic: {
    keys: ['ANTHROPIC_API_KEY'],
    url: 'https://api.anthropic.com/v1',
    urlVariable: 'ANTHROPIC_BASE_URL',
    // It caches only when asked to.
    dialect: { replyTokens: [32_000], options: { anthropic: { cacheControl: { type: 'ephemeral' } } } },
    load: async (name, connection) => (await import('@ai-sdk/anthropic')).createAnthropic(connection)(name),
  },
  openai: {
    keys: ['OPENAI_API_KEY'],
    url: 'https://api.openai.com/v1',
    urlVariable: 'OPENAI_BASE_URL',
    // Unless told not to, the Responses API makes every optional argument required.
    dialect: { replyTokens: [undefined], options: { openai: { store: false } }, strict: false },
    load: async (name, connection) => (await import('@ai-sdk/openai')).createOpenAI(connection)(name),
  },
  google: {
    keys: ['GOOGLE_GENERATIVE_AI_API_KEY', 'GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    url: 'https://generativelanguage.googleapis.com/v1beta',
    dialect: { replyTokens: [undefined] },
    load: async (name, connection) => (await import('@ai-sdk/google')).createGoogleGenerativeAI(connection)(name),
  },
  // A variable of its own, so that a key for OpenAI never goes to another company's server.
  'openai-compatible': {
    keys: ['OPENAI_COMPATIBLE_API_KEY'],
    // Small servers refuse a large limit, and with none a model may never stop. Mistral needs alternating turns.
    dialect: { replyTokens: [8_192, 32_000], alternates: true },
    // The SDK keeps Gemini's thought signatures under this name, and looks for them only under "google".
    load: async (name, connection) =>
      (await import('@ai-sdk/openai-compatible')).createOpenAICompatible({ ...connection, name: 'google' })(name),
  },
} satisfies Record<string, Provider>;

export interface ModelOptions {
  /** PROVIDER:NAME */
  model?: string;
  /** The base URL of its API. */
  modelUrl?: string;
}

export interface ModelChoice {
  /** As it was given. */
  label: string;
  keyVariable: string;
  apiKey?: string;
  url: URL;
  /** The flag or variable that gave the URL, unless it is the provider's own. */
  urlSource?: string;
  dialect: Dialect;
  load(fetch: Connection['fetch']): Promise<LanguageModel>;
}

function parseModel(model: string): { providerName: string; provider: Provider; name: string } {
  const [, providerName = '', name = ''] = /^([^:]+):(.+)$/.exec(model.trim()) ?? [];
  if (Object.hasOwn(PROVIDERS, providerName))
    return { providerName, provider: PROVIDERS[providerName as keyof typeof PROVIDERS], name };
  throw invalidArguments(
    model ? `${quote(model)} does not name a provider and a model.` : 'This needs a model.',
    `Give --model PROVIDER:NAME, where PROVIDER is one of ${Object.keys(PROVIDERS).join(', ')}.`,
  );
}

const valueOf = (variable = ''): string | undefined => process.env[variable]?.trim() || undefined;
const keyVariableOf = ({ keys }: Provider): string => keys.find(valueOf) ?? keys[0];

/** The environment variables that calls to this model go by. `key` is left out for a server that has not been given one. */
export function modelVariables(model: string): { key?: string; others: string[] } {
  const { provider } = parseModel(model);
  const key = keyVariableOf(provider);
  const proxies = ['HTTPS_PROXY', 'HTTP_PROXY', 'NO_PROXY'].flatMap((name) => [name, name.toLowerCase()]);
  const others = [provider.urlVariable ?? '', ...proxies, 'NODE_EXTRA_CA_CERTS'].filter((name) =>
    Object.keys(process.env).includes(name),
  );
  return { key: (provider.url ?? valueOf(key)) ? key : undefined, others };
}

/** Checks the name, the URL and the key, without loading the SDK. */
export function chooseModel({ model = '', modelUrl }: ModelOptions): ModelChoice {
  const { providerName, provider, name } = parseModel(model);
  const fromVariable = modelUrl === undefined ? valueOf(provider.urlVariable) : undefined;
  const urlSource = modelUrl === undefined ? fromVariable && provider.urlVariable : '--model-url';
  // Anthropic's own programs take it without the version, which the SDK here needs.
  const gateway = providerName === 'anthropic' ? fromVariable?.replace(/(\/v1)?\/*$/, '/v1') : fromVariable;
  const baseURL = modelUrl ?? gateway ?? provider.url ?? '';
  if (!/^https?:\/\//i.test(baseURL) || !URL.canParse(baseURL)) {
    throw invalidArguments(
      `${model} needs the http or https address of its API${urlSource ? `, and ${urlSource} is none` : ''}.`,
      'Give one such as --model-url http://127.0.0.1:8080/v1.',
    );
  }
  const keyVariable = keyVariableOf(provider);
  const apiKey = valueOf(keyVariable);
  if (!apiKey && provider.url) throw invalidArguments(`There is no key for ${providerName}.`, `Set ${keyVariable}.`);
  const load: ModelChoice['load'] = (fetch) => provider.load(name, { apiKey, baseURL, fetch });
  return { label: model, keyVariable, apiKey, url: new URL(baseURL), urlSource, dialect: provider.dialect, load };
}
