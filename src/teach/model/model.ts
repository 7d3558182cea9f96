// This loads the SDK. Import it lazily.
import type { X509Certificate } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { generateText, jsonSchema, type LanguageModel, type ModelMessage } from 'ai';
import { abortable } from '../../contract/deadline.js';
import { SidehandError } from '../../contract/errors.js';
import { cut, foldSpace, quote } from '../../contract/text.js';
import { explained, pauseAfter, TooLongError } from './failures.js';
import { fetchFor } from './network.js';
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
  conversation: { messages(): ModelMessage[]; startAfresh(): boolean };
  tools: OfferedTool[];
  signal: AbortSignal;
}

type Generated = Awaited<ReturnType<typeof generateText>>;

/** The tries for a request that meets a rate limit, a server error or a lost connection. */
const MOST_TRIES = 3;
/** What providers charge for a token from their cache, against a new one. */
const CACHED_SHARE = 0.1;
/** For a server that counts no tokens. */
const CHARS_A_TOKEN = 4;

// The SDK would print its warnings to stdout, which may be an MCP connection.
globalThis.AI_SDK_LOG_WARNINGS = false;

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function alternating(messages: ModelMessage[]): ModelMessage[] {
  return messages.flatMap((message, index): ModelMessage[] =>
    message.role === 'user' && index > 0 && messages[index - 1]?.role !== 'assistant'
      ? [{ role: 'assistant', content: 'Go on.' }, message]
      : [message],
  );
}

/** Why the model or its provider would not go on, if so. The SDK does not read Chat Completions' own field for that. */
function refusalIn({ finishReason, rawFinishReason, text, response }: Generated): string | undefined {
  const { choices } = (response.body ?? {}) as { choices?: { message?: { refusal?: string | null } }[] };
  const said = choices?.[0]?.message?.refusal;
  return said || (finishReason === 'content-filter' ? text || (rawFinishReason ?? 'no reason given') : undefined);
}

/** Asks a model for its next reply. It never runs a tool, so asking again repeats no action. */
export class Model {
  /** `cached` is the part of `input` that came from the provider's cache. */
  readonly tokens = { input: 0, cached: 0, output: 0 };

  private constructor(
    private readonly choice: ModelChoice,
    private readonly model: LanguageModel,
  ) {}

  static async open(choice: ModelChoice, certificates: readonly X509Certificate[]): Promise<Model> {
    return new Model(choice, await choice.load(await fetchFor(choice.url, certificates)));
  }

  /** The tokens that count against a task's budget. */
  get spent(): number {
    const { input, cached, output } = this.tokens;
    return input - cached + CACHED_SHARE * cached + output;
  }

  async reply(request: Request): Promise<Reply> {
    const [first, ...larger] = this.choice.dialect.replyTokens;
    let generated = await this.ask(request, first);
    for (const limit of larger) if (generated.finishReason === 'length') generated = await this.ask(request, limit);
    const refusal = refusalIn(generated);
    if (refusal !== undefined) {
      const message = `${this.choice.label} declined to go on: ${quote(cut(foldSpace(refusal), 300))}`;
      throw new SidehandError('model_failed', message, 'Reword the task, or use another model.');
    }
    const { text, toolCalls, response, finishReason } = generated;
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

  private async ask(request: Request, maxOutputTokens: number | undefined): Promise<Generated> {
    const { conversation, signal } = request;
    for (let tries = 1; ; tries++) {
      try {
        return await this.generate(request, maxOutputTokens);
      } catch (error) {
        signal.throwIfAborted();
        const failure = explained(error, this.choice, tries);
        if (failure instanceof TooLongError && conversation.startAfresh()) continue;
        const pause = tries < MOST_TRIES ? pauseAfter(error, tries) : undefined;
        if (pause === undefined) throw failure;
        await abortable(delay(pause, undefined, { signal }), signal);
      }
    }
  }

  private async generate(
    { system, conversation, tools, signal }: Request,
    maxOutputTokens?: number,
  ): Promise<Generated> {
    const { options, strict, alternates } = this.choice.dialect;
    const messages = conversation.messages();
    const generated = await generateText({
      model: this.model,
      // A cache marker of its own keeps the tools and the system prompt cached when a conversation starts afresh.
      system: { role: 'system', content: system, providerOptions: options },
      messages: alternates ? alternating(messages) : messages,
      tools: Object.fromEntries(
        tools.map(({ name, description, inputSchema }) => [
          name,
          { description, inputSchema: jsonSchema(inputSchema), strict },
        ]),
      ),
      maxRetries: 0,
      maxOutputTokens,
      abortSignal: signal,
      providerOptions: options,
    });
    const { usage, response } = generated;
    const estimate = (data: unknown): number => Math.ceil(JSON.stringify(data).length / CHARS_A_TOKEN);
    this.tokens.input += usage.inputTokens || estimate([system, messages, tools]);
    this.tokens.cached += usage.inputTokenDetails.cacheReadTokens ?? 0;
    this.tokens.output += usage.outputTokens || estimate(response.messages);
    return generated as Generated;
  }
}
