import { hasCode, SidehandError } from '../contract/errors.js';
import type { ToolArguments, ToolName, ToolPayload } from '../tools/registry.js';
import { CallError, wasRefused, type Answer, type Caller } from './caller.js';

export type SignInAnswer = Record<'username' | 'password', string | { secret: string }>;
export type DialogAnswer = 'accept' | 'dismiss' | { accept: string } | SignInAnswer;
export type Changes = NonNullable<ToolPayload<'browser_click'>['changes']>;

type SeenDialog = NonNullable<Changes['dialog']>;

const NAVIGATING = new Set<ToolName>(['browser_navigate', 'browser_click']);
const DIALOGS_KEPT = 50;
/** A page that opens dialogs without end must not hold a call for ever. */
const DIALOGS_IN_A_ROW = 5;

/** A call that starts as the time runs out still gets this long to say what it sees. */
const LAST_CALL_MS = 500;

/** The deadline of a further call of something that began at `startedAt`. */
export function timeLeftOf(timeoutMs: number | undefined, startedAt: number): number | undefined {
  const left = Math.ceil((timeoutMs ?? 0) - (performance.now() - startedAt));
  return timeoutMs && Math.max(left, Math.min(timeoutMs, LAST_CALL_MS));
}

/** Whether a person was asked under `confirm`, and said no. */
export const wasDeclined = (error: unknown): boolean => wasRefused(error) && error.detail?.declined === true;

const changesIn = (result: object): Changes => (result as { changes?: Changes }).changes ?? {};

/** Calls tools on one tab, answers its dialogs where it was told how, and notes the tabs that it opens. */
export class TabCaller {
  /** How to answer any dialog. Without it, a dialog stays open. */
  dialogs: DialogAnswer | undefined;
  /** The pages that are opened take nothing from the browser's cache. */
  noCache: true | undefined;
  /** Whether a result has the outline of the page that a navigation or a click led to. */
  outlinesNewPages = true;
  /** Closes an alert, which has only one answer, also where `dialogs` is not set. */
  closesAlerts = false;
  readonly openedTabs: string[] = [];
  /** The latest dialogs, in order. A caller empties it to start afresh. */
  readonly dialogsSeen: SeenDialog[] = [];
  /** The page that the tab was last seen to go to. */
  navigation: Changes['navigation'];

  constructor(
    readonly session: Caller,
    readonly tabId: string,
  ) {}

  /** What the alerts among `dialogsSeen` said. */
  get alerts(): string[] {
    return this.dialogsSeen.filter(({ kind }) => kind === 'alert').map(({ message }) => message);
  }

  async call<Name extends ToolName>(
    tool: Name,
    args: ToolArguments<Name>,
    answer = this.dialogs,
  ): Promise<Answer<Name>> {
    const startedAt = performance.now();
    const answerNow = (): DialogAnswer | undefined =>
      answer ?? (this.closesAlerts && this.dialogsSeen.at(-1)?.kind === 'alert' ? 'dismiss' : undefined);
    const result = await this.noted(tool, args).catch(async (error: unknown) => {
      const repeatable = wasRefused(error) || tool === 'browser_verify';
      const given = answerNow();
      if (!given || !repeatable || !hasCode(error, 'browser_dialog_open')) throw error;
      await this.answerDialogs(given);
      const { timeout_ms: allowed } = args as { timeout_ms?: number };
      return this.noted(tool, { ...args, timeout_ms: timeLeftOf(allowed, startedAt) });
    });
    const given = answerNow();
    if (!given || !changesIn(result).dialog) return result;
    return { ...result, changes: { ...changesIn(result), dialog: undefined, ...(await this.answerDialogs(given)) } };
  }

  /** Answers the open dialog and those that follow it, and tells what the page then did. */
  async answerDialogs(answer: DialogAnswer): Promise<Changes> {
    if (typeof answer === 'object' && 'username' in answer) return this.signIn(answer);
    const args =
      typeof answer === 'string' ? { action: answer } : { action: 'accept' as const, prompt_text: answer.accept };
    let changes = changesIn(await this.noted('browser_dialog', args));
    for (let count = 1; changes.dialog && count < DIALOGS_IN_A_ROW; count++) {
      changes = changesIn(await this.noted('browser_dialog', { action: args.action }));
    }
    return changes;
  }

  /** The password goes to an HTTP sign-in only, and only once: a site that asks again has refused it. */
  private async signIn({ username, password }: SignInAnswer): Promise<Changes> {
    const { kind } = await this.noted('browser_dialog', { action: 'inspect' });
    if (kind !== 'sign_in') {
      const changes = changesIn(
        await this.noted('browser_dialog', { action: kind === 'beforeunload' ? 'accept' : 'dismiss' }),
      );
      return changes.dialog?.kind === 'sign_in' ? this.signIn({ username, password }) : changes;
    }
    const given = typeof password === 'string' ? { prompt_text: password } : password;
    const user = typeof username === 'string' ? { username } : { username_secret: username.secret };
    const changes = changesIn(await this.noted('browser_dialog', { action: 'accept', ...user, ...given }));
    if (changes.dialog?.kind !== 'sign_in') return changes;
    throw new SidehandError(
      'policy_denied',
      'The site refused the HTTP sign-in.',
      'Check the user name and the password.',
    );
  }

  private async noted<Name extends ToolName>(tool: Name, args: ToolArguments<Name>): Promise<Answer<Name>> {
    const note = (result: object): void => {
      const { tabs_opened = [], navigation = this.navigation, dialog } = changesIn(result);
      this.openedTabs.push(...tabs_opened.map(({ tab_id }) => tab_id));
      this.navigation = navigation;
      if (!dialog || dialog.dialog_id === this.dialogsSeen.at(-1)?.dialog_id) return;
      if (this.dialogsSeen.push(dialog) > DIALOGS_KEPT) this.dialogsSeen.shift();
    };
    try {
      const brief = !this.outlinesNewPages && NAVIGATING.has(tool) && { new_page_outline: false };
      const result = await this.session.call(tool, { ...args, ...brief, tab_id: this.tabId });
      note(result);
      return result;
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      note(error.result);
      if (error.code === 'browser_dialog_open' && error.detail?.kind) note({ changes: { dialog: error.detail } });
      // A standing answer would put the same question to the person again.
      if (wasDeclined(error)) this.dialogs = undefined;
      throw error;
    }
  }
}
