// The one module that loads the SDK. Import it lazily.
import { APICallError, generateText, jsonSchema, RetryError, type LanguageModel, type ModelMessage } from 'ai';
import { messageOf, SidehandError } from '../../contract/errors.js';
import { cut, foldSpace, quote } from '../../contract/text.js';
import type { ModelChoice } from './providers.js';

export interface OfferedTool {
  name: string;
  description: string;
  inputSchema: object;
}

export interface ToolCall {
  id: string;
  tool: string;
  /** Undefined if the model did not write a JSON object. */
  args?: Record<string, unknown>;
}

export interface Reply {
  text: string;
  calls: ToolCall[];
  /** The reply as its provider wants it back in the next request. */
  messages: ModelMessage[];
  /** It ran into the limit on the length of a reply. */
  cutShort: boolean;
}

export interface Request {
  system: string;
  messages: ModelMessage[];
  tools: OfferedTool[];
  signal: AbortSignal;
}

/** Of a request, after a rate limit, a server error or a lost connection. */
const RETRIES = 2;
const REPLY_TOKENS = 8_192;
/** For a server that counts no tokens. */
const CHARS_A_TOKEN = 4;

// The SDK would print its warnings to stdout, which may be an MCP connection.
globalThis.AI_SDK_LOG_WARNINGS = false;

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Asks a model for its next reply. It never runs a tool, so asking again repeats no action. */
export class Model {
  readonly tokens = { input: 0, output: 0 };

  private constructor(
    private readonly choice: ModelChoice,
    private readonly model: LanguageModel,
  ) {}

  static async open(choice: ModelChoice): Promise<Model> {
    return new Model(choice, await choice.load());
  }

  async reply({ system, messages, tools, signal }: Request): Promise<Reply> {
    const { text, toolCalls, response, usage, finishReason } = await generateText({
      model: this.model,
      system,
      messages,
      tools: Object.fromEntries(
        tools.map(({ name, description, inputSchema }) => [
          name,
          { description, inputSchema: jsonSchema(inputSchema) },
        ]),
      ),
      maxRetries: RETRIES,
      maxOutputTokens: REPLY_TOKENS,
      abortSignal: signal,
      providerOptions: { openai: { store: false } },
    }).catch((error: unknown) => {
      signal.throwIfAborted();
      throw this.explained(error);
    });
    const estimate = (data: unknown): number => Math.ceil(JSON.stringify(data).length / CHARS_A_TOKEN);
    this.tokens.input += usage.inputTokens || estimate([system, messages, tools]);
    this.tokens.output += usage.outputTokens || estimate(response.messages);
    return {
      text: text.trim(),
      calls: toolCalls.map(({ toolCallId, toolName, input }) => ({
        id: toolCallId,
        tool: toolName,
        args: isObject(input) ? input : undefined,
      })),
      messages: response.messages.filter(({ role }) => role === 'assistant'),
      cutShort: finishReason === 'length',
    };
  }

  private explained(thrown: unknown): SidehandError {
    const { label, keyVariable, apiKey } = this.choice;
    const error = RetryError.isInstance(thrown) ? thrown.lastError : thrown;
    const tries = RetryError.isInstance(thrown) ? ` (tried ${thrown.errors.length} times)` : '';
    const said = quote(cut(foldSpace(apiKey ? messageOf(error).replaceAll(apiKey, '[key]') : messageOf(error)), 300));
    const status = (APICallError.isInstance(error) && error.statusCode) || 0;
    const failure = (what: string, hint: string): SidehandError =>
      new SidehandError('model_failed', `${label} ${what}${tries}: ${said}`, hint);
    if (status === 401 || status === 403) return failure(`refused the key, HTTP ${status}`, `Check ${keyVariable}.`);
    if (status === 429) return failure('is over its rate limit, HTTP 429', 'Wait a while, or check your quota.');
    if (status >= 400) return failure(`returned HTTP ${status}`, "Check the model's name and --model-url.");
    return failure('gave no usable reply', 'Check the connection and --model-url.');
  }
}
