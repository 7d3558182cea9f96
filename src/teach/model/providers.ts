import type { LanguageModel } from 'ai';
import { invalidArguments } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';

interface Connection {
  apiKey?: string;
  baseURL?: string;
}

interface Provider {
  /** The environment variables that may hold its key. */
  keys: [string, ...string[]];
  load(name: string, connection: Connection): Promise<LanguageModel>;
}

const PROVIDERS = {
  anthropic: {
    keys: ['ANTHROPIC_API_KEY'],
    load: async (name, connection) => (await import('@ai-sdk/anthropic')).createAnthropic(connection)(name),
  },
  openai: {
    keys: ['OPENAI_API_KEY'],
    load: async (name, connection) => (await import('@ai-sdk/openai')).createOpenAI(connection)(name),
  },
  google: {
    keys: ['GOOGLE_GENERATIVE_AI_API_KEY', 'GEMINI_API_KEY', 'GOOGLE_API_KEY'],
    load: async (name, connection) => (await import('@ai-sdk/google')).createGoogleGenerativeAI(connection)(name),
  },
  // A variable of its own, so that a key for OpenAI never goes to another company's server.
  'openai-compatible': {
    keys: ['OPENAI_COMPATIBLE_API_KEY'],
    load: async (name, { apiKey, baseURL = '' }) =>
      (await import('@ai-sdk/openai-compatible')).createOpenAICompatible({ name: 'compatible', apiKey, baseURL })(name),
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
  load(): Promise<LanguageModel>;
}

/** Checks the name, the URL and the key, without loading the SDK. */
export function chooseModel({ model = '', modelUrl }: ModelOptions): ModelChoice {
  const [, providerName = '', name = ''] = /^([^:]+):(.+)$/.exec(model.trim()) ?? [];
  if (!Object.hasOwn(PROVIDERS, providerName)) {
    throw invalidArguments(
      model ? `${quote(model)} does not name a provider and a model.` : 'This needs a model.',
      `Give --model PROVIDER:NAME, where PROVIDER is one of ${Object.keys(PROVIDERS).join(', ')}.`,
    );
  }
  const provider: Provider = PROVIDERS[providerName as keyof typeof PROVIDERS];
  const isOwnServer = providerName === 'openai-compatible';
  if (modelUrl === undefined ? isOwnServer : !/^https?:\/\//i.test(modelUrl) || !URL.canParse(modelUrl)) {
    throw invalidArguments(
      `${model} needs the http or https address of its API.`,
      'Give one such as --model-url http://127.0.0.1:8080/v1.',
    );
  }
  const keyVariable = provider.keys.find((key) => process.env[key]?.trim()) ?? provider.keys[0];
  const apiKey = process.env[keyVariable]?.trim() || undefined;
  if (!apiKey && !isOwnServer) throw invalidArguments(`There is no key for ${providerName}.`, `Set ${keyVariable}.`);
  return { label: model, keyVariable, apiKey, load: () => provider.load(name, { apiKey, baseURL: modelUrl }) };
}
