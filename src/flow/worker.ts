import { randomUUID } from 'node:crypto';
import { hasCode, SidehandError } from '../contract/errors.js';
import type { InlineImage } from '../contract/result.js';
import { Browser, type BrowserOptions } from '../library/browser.js';
import type { Tab } from '../library/tab.js';
import type { Client } from '../tools/client.js';
import type { Visitor } from './check/lookup.js';
import type { Columns } from './rows/columns.js';
import { CommitGate } from './commit/commit-gate.js';
import { explained } from './steps/explain.js';
import { outageOf } from './steps/finished-page.js';
import type { Flow, Step } from './file/flow.js';
import type { Outcome } from './journal/journal.js';
import { Outputs } from './results/outputs.js';
import type { UsualWrites } from './commit/row-commits.js';
import { RowRun, type RowHooks } from './row-run.js';
import type { Table } from '../documents/sheets/table.js';
import type { SiteList } from './file/schema.js';
import type { Job } from './journal/run-state.js';
import { Scope, type Folders } from './rows/scope.js';
import { RunStop, type SignIn, type SignIns } from './sign-in/sign-ins.js';
import { isSignedOut, openChallengeIn, SignedOut } from './sign-in/signed-out.js';
import { credentialsOf, missingSignIn, signedOutOf, signIn } from './sign-in/signing-in.js';
import type { SiteMessages } from './commit/site-messages.js';
import { ListCursor, ListedRow, readSiteRows } from './steps/site-rows.js';
import { openPage } from './steps/steps.js';
import { placeholdersOf, render } from './file/template.js';
import { rowVerdict } from './commit/verdict.js';

/** What all the workers of a run share. */
export interface RunPlan {
  flow: Flow;
  client: Client;
  /** Set anew once a list on the site has been read. */
  columns: Columns;
  folders: Folders;
  browser: BrowserOptions;
  dryRun: boolean;
  /** Each row is looked up, and none is entered. */
  checkOnly: boolean;
  signIns: SignIns;
}

/** Errors of the row or the site, which another browser would meet too. */
const NOT_THE_BROWSER = ['browser_navigation_failed', 'browser_origin_outside_scope', 'policy_denied'] as const;
/** A row that loses its sign-in more often than this is itself the cause. */
const MOST_SIGN_INS = 2;

interface Attempt {
  outcome: Outcome;
  url?: string;
}

/** One browser that enters one row after another, and is replaced if it breaks. */
export class Worker implements Visitor {
  /** Set when a row has met something that every other row would meet too. */
  stop: RunStop | undefined;

  private readonly gate: CommitGate;
  private readonly browser: Browser;
  private readonly base: string;
  private tab: Tab | undefined;
  /** The tabs that the last row went through. */
  private tabs: Tab[] = [];
  private signedIn: SignIn | undefined;
  private readonly hasProfile: boolean;
  private readonly cursor: ListCursor | undefined;
  private readonly usualWrites: UsualWrites = new Map();
  private readonly messages: SiteMessages;
  private closings = 0;

  constructor(private readonly plan: RunPlan) {
    this.gate = new CommitGate(plan.client);
    this.hasProfile = plan.browser.profile !== undefined && plan.signIns.takeProfile();
    const profile = this.hasProfile ? plan.browser.profile : undefined;
    this.browser = new Browser(this.gate, `flow-${randomUUID().slice(0, 8)}`, { ...plan.browser, profile });
    this.messages = plan.signIns.messagesFor(plan.browser.profile !== undefined || plan.browser.own_browser === true);
    this.cursor = plan.flow.rows && new ListCursor(plan.flow, plan.flow.rows);
    this.base = render(plan.flow.url, () => '');
  }

  get session(): string {
    return this.browser.session;
  }

  /** Has a browser running and signed in. */
  async ready(): Promise<Tab> {
    if (this.tab) return this.tab;
    const { browser, signIns } = this.plan;
    const tab = await this.browser.open().catch((error: unknown) => {
      if (this.hasProfile) signIns.abandon(error);
      throw error;
    });
    if (browser.profile && !this.hasProfile) await signIns.afterFirst();
    await this.signIn(tab);
    return (this.tab = tab);
  }

  async readList(list: SiteList): Promise<Table> {
    const { flow, columns, folders } = this.plan;
    await this.ready();
    const scope = new Scope(columns, folders, undefined, this.signedIn?.read);
    return readSiteRows(await this.openStart(scope.url(flow.url)), flow, list);
  }

  /** A row that finds itself signed out before its commit is entered again, after a new sign-in. */
  async enter(job: Job, hooks: RowHooks): Promise<Outcome> {
    const { flow } = this.plan;
    const signedOut = signedOutOf(flow);
    let { files } = job.outcome;
    this.tabs = [];
    if (job.row.problem) return { status: 'failed', error: job.row.problem, files };
    for (let signIns = 0; ; signIns++) {
      const { outcome, url } = await this.attempt(job, hooks, files);
      const tab = this.tabs.at(-1) ?? this.tab;
      if (!outcome.error || this.stop || !tab || !url) return outcome;
      this.stop = await missingSignIn(tab, flow).catch(() => undefined);
      if (this.stop) return { ...outcome, error: `${this.stop.message} ${outcome.error}` };
      if (!signedOut || !(await isSignedOut(tab, signedOut).catch(() => false))) return outcome;
      if (outcome.status !== 'failed' || outcome.declined || signIns === MOST_SIGN_INS)
        return { ...outcome, error: `The site signed the browser out during this row. ${outcome.error}` };
      files = outcome.files;
      try {
        await this.tidy(outcome);
        if (this.tab) await this.signIn(this.tab, url);
      } catch (error) {
        if (error instanceof RunStop) this.stop = error;
        return { ...outcome, error: explained(error) };
      }
    }
  }

  async visit<T>(url: string, steps: Step[], scope: Scope, read: (tab: Tab, mark: number) => Promise<T>): Promise<T> {
    const { flow, folders } = this.plan;
    const signedOut = signedOutOf(flow);
    const hooks: RowHooks = { isSignedOut: signedOut && ((tab) => isSignedOut(tab, signedOut).catch(() => false)) };
    this.cursor?.leave(false);
    for (let signIns = 0; ;) {
      const { tools } = await this.ready();
      const { mark } = await tools.call('browser_writes', {});
      // An old copy of a list lacks the newest records. A site that never gives one keeps its scripts in the cache.
      const wasCached = async (): Promise<boolean> => {
        if (tools.noCache || this.tab?.tools !== tools) return false;
        if ((await tools.call('browser_writes', { since: mark })).from_cache) tools.noCache = true;
        return tools.noCache === true;
      };
      for (const [name, value] of Object.entries(this.signedIn?.read ?? {})) scope.read[name] ??= value;
      const address = scope.url(url, this.base);
      try {
        const tabs = (this.tabs = [await this.openStart(address)]);
        const place = { tabs, scope, base: this.base, outputs: new Outputs(folders.out) };
        const result = await this.messages.loading(async () => {
          const run = new RowRun(flow, place, this.gate, hooks);
          const { error } = steps.length > 0 ? await run.run(steps) : {};
          if (error) throw outageOf(run.error) ? run.error : new SidehandError('expectation_failed', error, '');
          return read(tabs.at(-1) as Tab, mark);
        });
        if (await hooks.isSignedOut?.(tabs.at(-1) as Tab)) throw new SignedOut();
        await this.tidy({ status: 'done' });
        if (!(await wasCached())) return result;
      } catch (error) {
        await this.tidy({ status: 'failed', error: explained(error) });
        if (await wasCached()) continue;
        if (signIns++ === MOST_SIGN_INS || !this.tab || !(await hooks.isSignedOut?.(this.tab))) throw error;
        await this.signIn(this.tab, address);
      }
    }
  }

  /** What the row's tab shows, if it can be seen and shows no secret. */
  async picture(): Promise<InlineImage | undefined> {
    const args = { include_screenshot: true, max_nodes: 1, timeout_ms: 3_000 };
    const state = this.tabs.at(-1)?.tools.call('get_browser_state', args, 'dismiss');
    const { image, screenshot } = (await state?.catch(() => undefined)) ?? {};
    return screenshot?.shows_secret ? undefined : image;
  }

  /** Removes what a row left behind: a dialog, or more tabs. A browser that cannot do that is given up. */
  async tidy({ error }: Outcome): Promise<void> {
    const { tab } = this;
    if (!tab || (!error && this.tabs.length === 1 && tab.tools.openedTabs.length === 0)) return;
    try {
      const { present } = await tab.tools.call('browser_dialog', { action: 'inspect' });
      if (present) await tab.tools.answerDialogs('dismiss');
      for (const other of await this.browser.tabs()) if (other.id !== tab.id) await other.close();
      tab.tools.openedTabs.length = 0;
    } catch {
      await this.close();
    }
  }

  async close(): Promise<void> {
    this.tab = this.signedIn = undefined;
    this.closings++;
    await this.browser.close();
  }

  private open(tab: Tab, url: string): Promise<void> {
    const { flow } = this.plan;
    return this.messages.loading(() => openPage(tab, url, flow.timeoutMs, credentialsOf(flow)));
  }

  /** `rowUrl`: where the row that lost its sign-in starts. */
  private async signIn(tab: Tab, rowUrl?: string): Promise<void> {
    const { flow, columns, folders, signIns } = this.plan;
    const { closings } = this;
    const hasProfile = this.hasProfile || this.plan.browser.own_browser === true;
    const scope = new Scope(columns, folders);
    const url = rowUrl ?? (placeholdersOf(flow.url).length === 0 ? scope.url(flow.url) : undefined);
    const run = async (): Promise<Outcome> => {
      if (flow.setup[0]?.action !== 'navigate')
        await tab.goto(scope.url(flow.url), { dialog: credentialsOf(flow) ?? 'accept' });
      const place = { tabs: [tab], scope, base: this.base, outputs: new Outputs(folders.out) };
      return new RowRun(flow, place, this.gate, {}).run(flow.setup);
    };
    const openStart = url === undefined ? undefined : (): Promise<void> => this.open(tab, url);
    this.signedIn = await signIns.obtain({
      tab,
      stale: this.signedIn,
      signIn: () =>
        signIn({ flow, tab, hasProfile: hasProfile && !rowUrl, isShared: signIns.isShared, run, openStart }),
      isCancelled: () => this.closings > closings,
    });
  }

  private async attempt(job: Job, hooks: RowHooks, files: Outcome['files']): Promise<Attempt> {
    const { flow, columns, folders, dryRun } = this.plan;
    const scope = new Scope(columns, folders, job, { ...this.signedIn?.read });
    let url;
    try {
      url = scope.url(flow.url);
      const open = (address: string): Promise<Tab> => this.openStart(address);
      await this.messages.discardLeftovers(url, open);
      this.tabs = [await (this.cursor?.show(job, columns.table, url, this.tab, open) ?? open(url))];
    } catch (error) {
      if (error instanceof RunStop) this.stop = error;
      const doing = this.cursor ? 'Finding the row in the list' : "Opening the flow's url";
      const verdict = rowVerdict({ commits: [], error: `${doing}: ${explained(error)}`, outage: outageOf(error) });
      return { url, outcome: { ...verdict, files } };
    }
    const signedOut = signedOutOf(flow);
    const own: RowHooks = {
      ...hooks,
      usualWrites: this.usualWrites,
      messages: this.messages,
      isSignedOut: signedOut && ((tab) => isSignedOut(tab, signedOut).catch(() => false)),
    };
    const listed = flow.rows && new ListedRow(flow, columns.table, scope);
    const place = {
      tabs: this.tabs,
      scope,
      listed,
      base: this.base,
      outputs: new Outputs(folders.out, files, !dryRun),
    };
    const run = new RowRun(flow, place, this.gate, own, dryRun);
    const outcome = await run.run(flow.steps);
    this.cursor?.leave(outcome.error === undefined);
    if (run.error instanceof RunStop) this.stop = run.error;
    return { url, outcome };
  }

  /** A browser that was lost between two rows costs neither of them. */
  private async openStart(url: string, mayReplace = true): Promise<Tab> {
    const tab = await this.ready();
    try {
      await this.open(tab, url);
      return tab;
    } catch (error) {
      if (!mayReplace || hasCode(error, ...NOT_THE_BROWSER) || (await openChallengeIn(tab).catch(() => undefined)))
        throw error;
      await this.close();
      return this.openStart(url, false);
    }
  }
}
