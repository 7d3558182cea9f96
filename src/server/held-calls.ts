import { randomUUID } from 'node:crypto';
import { SidehandError } from '../contract/errors.js';
import type { Result } from '../contract/result.js';
import type { Ask, CallOptions } from '../runtime/client.js';
import type { Question } from '../runtime/daemon/protocol.js';
import { asSidehandError } from '../runtime/outcome.js';
import type { CallProgress } from '../tools/tool.js';

/** What one request of a call is answered with: the end of the call, or a question on its way. */
export type Turn = { done: Result } | Question;

/** How long a question stays open. After that it counts as a no. */
export const QUESTION_MS = 600_000;

type Answer = boolean | undefined;
type Work = (options: Required<Pick<CallOptions, 'ask' | 'signal' | 'onProgress'>>) => Promise<Result>;
type OpenQuestions = Map<string, { call: HeldCall; settle: (agreed: Answer) => void }>;

export function noSuchQuestion(): SidehandError {
  return new SidehandError('policy_denied', 'That question has expired or was answered.', 'Make the call again.');
}

/** For an error after a call has begun, when nothing says how far it came. */
export function lostResult(error: unknown): Result {
  return { status: 'failed', effect: 'unknown', error: asSidehandError(error).toBody() };
}

/** A call that may outlast the request that began it. */
export class HeldCall {
  private readonly controller = new AbortController();
  /** Answers the request that is waiting now. */
  private reply: ((turn?: Turn) => void) | undefined;
  /** The latest turn that no request was waiting for. */
  private missed: Turn | undefined;
  readonly ended: Promise<void>;
  /** Its latest progress, and the listener for the next. */
  progress: CallProgress | undefined;
  onProgress: CallOptions['onProgress'];

  constructor(
    readonly tool: string,
    work: Work,
    private readonly open: OpenQuestions,
  ) {
    const ask: Ask = (question, withdrawn, url) => this.ask({ question, url }, withdrawn);
    const onProgress = (progress: CallProgress): void => {
      this.progress = progress;
      this.onProgress?.(progress);
    };
    this.ended = work({ signal: this.controller.signal, ask, onProgress })
      .catch(lostResult)
      .then((done) => this.deliver({ done }));
  }

  /**
   * The call's next turn, or undefined if `timeout` runs out or a later request takes this one's place.
   * A request cancels the call only while it is the one that waits.
   */
  next(signal: AbortSignal, timeout?: AbortSignal): Promise<Turn | undefined> {
    this.reply?.();
    return new Promise((resolve) => {
      const cancel = (): void => this.controller.abort();
      const giveUp = (): void => reply();
      const reply = (turn?: Turn): void => {
        this.reply = undefined;
        signal.removeEventListener('abort', cancel);
        timeout?.removeEventListener('abort', giveUp);
        resolve(turn);
      };
      const { missed } = this;
      this.missed = undefined;
      if (signal.aborted) cancel();
      if (missed || timeout?.aborted) return resolve(missed);
      this.reply = reply;
      signal.addEventListener('abort', cancel);
      timeout?.addEventListener('abort', giveUp);
    });
  }

  private deliver(turn: Turn): void {
    if (this.reply) this.reply(turn);
    else this.missed = turn;
  }

  /** A withdrawn question stays open, because answering it is how the caller fetches the call's next turn. */
  private ask(asked: Omit<Question, 'question_id'>, withdrawn: AbortSignal): Promise<Answer> {
    return new Promise((resolve) => {
      const turn = { ...asked, question_id: randomUUID() };
      const timer = setTimeout(() => settle(asked.url ? undefined : false), QUESTION_MS).unref();
      const withdraw = (): void => {
        if (this.missed === turn) this.missed = undefined;
        resolve(false);
      };
      const settle = (agreed: Answer): void => {
        clearTimeout(timer);
        withdrawn.removeEventListener('abort', withdraw);
        this.open.delete(turn.question_id);
        resolve(agreed);
      };
      withdrawn.addEventListener('abort', withdraw);
      this.open.set(turn.question_id, { call: this, settle });
      this.deliver(turn);
    });
  }
}

/**
 * Neither HTTP nor MCP's newer revision lets a server ask in mid-request. So the request is answered with the question,
 * the call is held, and the next request carries it on. An answer can only ever release the call that it was asked for.
 */
export class HeldCalls {
  private readonly open: OpenQuestions = new Map();

  begin(tool: string, work: Work): HeldCall {
    return new HeldCall(tool, work, this.open);
  }

  /** Returns the call that asked, or undefined if there is no such question. */
  answer(id: string, agreed: Answer): HeldCall | undefined {
    const question = this.open.get(id);
    question?.settle(agreed);
    return question?.call;
  }
}
