import { ignore } from '../contract/debug.js';
import { hasCode, SidehandError } from '../contract/errors.js';
import type { InlineImage } from '../contract/result.js';
import type { Predicate } from '../library/predicates.js';
import type { Tab } from '../library/tab.js';
import type { Visitor } from './check/lookup.js';
import type { CommitGate } from './commit/commit-gate.js';
import { explained } from './steps/explain.js';
import { awaitFinished, outageOf } from './steps/finished-page.js';
import type { Flow, SiteRows, Step } from './file/flow.js';
import type { Outcome } from './journal/journal.js';
import { Outputs } from './results/outputs.js';
import type { UsualWrites } from './commit/row-commits.js';
import { RowRun, type RowHooks } from './row-run.js';
import type { Table } from '../documents/sheets/table.js';
import { onSite, type Stage } from './file/stages.js';
import type { StageJob } from './journal/stage-state.js';
import type { RunPlan } from './plan.js';
import { Scope } from './rows/scope.js';
import { RunStop, type SignIn } from './sign-in/sign-ins.js';
import { isSignedOut, openChallengeIn, SignedOut } from './sign-in/signed-out.js';
import { credentialsOf, missingSignIn, signIn } from './sign-in/signing-in.js';
import type { SiteMessages } from './commit/site-messages.js';
import { FreshForm } from './steps/fresh-form.js';
import { ListCursor, ListedRow, readSiteRows } from './steps/site-rows.js';
import { openPage } from './steps/steps.js';
import { hasAction } from './file/tree.js';
import { placeholdersOf, render } from './file/template.js';
import { rowVerdict } from './commit/verdict.js';

/** The worker whose browser the tab is in. */
export interface TabHost {
  /** Set when a row has met something that every other row would meet too. */
  stop: RunStop | undefined;
  /** How often its browser has been closed. */
  readonly closings: number;
  readonly gate: CommitGate;
  readonly hasProfile: boolean;
  /** What the setups of all its sites have read. */
  readonly setupReads: Record<string, string>;
  openTab(): Promise<Tab>;
  /** All but the one of each site. */
  closeExtraTabs(): Promise<void>;
  close(): Promise<void>;
}

/** Errors of the row or the site, which another browser would meet too. */
const NOT_THE_BROWSER = ['browser_navigation_failed', 'browser_origin_outside_scope', 'policy_denied'] as const;
/** A row that loses its sign-in more often than this is itself the cause. */
const MOST_SIGN_INS = 2;

interface Attempt {
  outcome: Outcome;
  url?: string;
}

/** One worker's tab on one site, with its sign-in. It enters the stages of that site, and visits its check. */
export class SiteTab implements Visitor {
  tab: Tab | undefined;
  /** With this site's url and sign-in, and the steps that are taken on it. */
  private readonly flow: Flow;
  private readonly base: string;
  /** The tabs that the last row went through. */
  private tabs: Tab[] = [];
  private signedIn: SignIn | undefined;
  private readonly cursor: ListCursor | undefined;
  private readonly form = new FreshForm();
  private readonly usualWrites: UsualWrites = new Map();
  private readonly messages: SiteMessages;

  constructor(
    private readonly plan: RunPlan,
    private readonly name: string,
    private readonly host: TabHost,
  ) {
    const steps = plan.stages.flatMap((stage) => (stage.site === name ? stage.steps : []));
    const flow = (this.flow = { ...onSite(plan.flow, name), steps });
    this.messages = plan.signIns.messagesFor(
      name,
      plan.browser.profile !== undefined || plan.browser.own_browser === true,
    );
    this.cursor = flow.rows && new ListCursor(flow, flow.rows);
    this.base = render(flow.url, () => '');
  }

  /** What its setup has read. */
  get read(): Record<string, string> {
    return this.signedIn?.read ?? {};
  }

  /** Has the tab open and signed in. */
  async ready(): Promise<Tab> {
    if (this.tab) return this.tab;
    const tab = await this.host.openTab();
    tab.tools.outlinesNewPages = false;
    await this.signIn(tab);
    if (this.plan.stages[0]?.site !== this.name && !tab.tools.navigation) await this.requireAllowed(tab);
    return (this.tab = tab);
  }

  /** A later site that the policy shuts out would leave every row half done. Other trouble there may pass. */
  private async requireAllowed(tab: Tab): Promise<void> {
    const url = placeholdersOf(this.flow.url).length === 0 ? this.base : new URL(this.base).origin;
    await this.open(tab, url).catch((error: unknown) => {
      if (hasCode(error, 'browser_origin_outside_scope', 'policy_denied'))
        throw new RunStop(`In ${this.name}: ${error.message}`, error.hint);
      ignore('trying a later site')(error);
    });
  }

  async readList(list: SiteRows): Promise<Table | undefined> {
    const { flow } = this;
    const { columns, folders } = this.plan;
    await this.ready();
    const scope = new Scope(columns, folders, undefined, this.signedIn?.read);
    const tab = await this.openList(scope.url(flow.url));
    const { navigation } = tab.tools;
    const table = await readSiteRows(tab, flow, list);
    if (tab.tools.navigation === navigation) this.cursor?.startIn(tab, scope.url(flow.url));
    return table;
  }

  /** A row that finds itself signed out before its commit is entered again, after a new sign-in. */
  async enter(stage: Stage, job: StageJob, hooks: RowHooks): Promise<Outcome> {
    const { flow } = this;
    let { files } = job.outcome;
    this.tabs = [];
    if (job.row.problem) return { status: 'failed', error: job.row.problem, files };
    for (let signIns = 0; ; signIns++) {
      const { outcome, url } = await this.attempt(stage, job, hooks, files);
      const tab = this.tabs.at(-1) ?? this.tab;
      if (!outcome.error || this.host.stop || !tab || !url) return outcome;
      this.host.stop = await missingSignIn(tab, flow).catch(ignore('looking for a sign-in page'));
      if (this.host.stop) return { ...outcome, error: `${this.host.stop.message} ${outcome.error}` };
      if (!(await this.isSignedOut(tab))) return outcome;
      if (outcome.status !== 'failed' || outcome.declined || signIns === MOST_SIGN_INS)
        return { ...outcome, error: `The site signed the browser out during this row. ${outcome.error}` };
      files = outcome.files;
      try {
        await this.tidy(outcome);
        if (this.tab) await this.signIn(this.tab, url);
      } catch (error) {
        if (error instanceof RunStop) this.host.stop = error;
        return { ...outcome, error: explained(error) };
      }
    }
  }

  async visit<T>(url: string, steps: Step[], scope: Scope, read: (tab: Tab, mark: number) => Promise<T>): Promise<T> {
    this.cursor?.leave(false);
    for (let signIns = 0; ;) {
      const { tools } = await this.ready();
      const { mark } = await tools.call('browser_writes', {});
      // A cached list lacks the newest records. The cache is turned off only once that happens, as it also holds scripts.
      const wasCached = async (): Promise<boolean> => {
        if (tools.noCache || this.tab?.tools !== tools) return false;
        if ((await tools.call('browser_writes', { since: mark })).from_cache) tools.noCache = true;
        return tools.noCache === true;
      };
      for (const [name, value] of Object.entries(this.host.setupReads)) scope.read[name] ??= value;
      const address = scope.url(url, this.base);
      try {
        const tabs = (this.tabs = [await this.openStart(address)]);
        const result = await this.messages.loading(async () => {
          const run = this.unguardedRun(tabs, scope, { isSignedOut: this.isSignedOut });
          const { error } = steps.length > 0 ? await run.run(steps) : {};
          if (error) throw outageOf(run.error) ? run.error : new SidehandError('expectation_failed', error, '');
          return read(tabs.at(-1) as Tab, mark);
        });
        if (await this.isSignedOut(tabs.at(-1) as Tab)) throw new SignedOut();
        await this.tidy({ status: 'done' });
        if (!(await wasCached())) return result;
      } catch (error) {
        await this.tidy({ status: 'failed', error: explained(error) });
        if (await wasCached()) continue;
        if (signIns++ === MOST_SIGN_INS || !this.tab || !(await this.isSignedOut(this.tab))) throw error;
        await this.signIn(this.tab, address);
      }
    }
  }

  /** What the row's tab shows, if it can be seen and shows no secret. */
  async picture(): Promise<InlineImage | undefined> {
    const args = { include_screenshot: true, max_nodes: 1, timeout_ms: 3_000 };
    const state = this.tabs.at(-1)?.tools.call('get_browser_state', args, 'dismiss');
    const { image, screenshot } = (await state?.catch(ignore('taking a picture'))) ?? {};
    return screenshot?.shows_secret ? undefined : image;
  }

  /** Removes what a row left behind: a dialog, or more tabs. A browser that cannot do that is given up. */
  async tidy({ error }: Outcome): Promise<void> {
    const { tab } = this;
    if (!tab || (!error && this.tabs.length === 1 && tab.tools.openedTabs.length === 0)) return;
    try {
      const { present } = await tab.tools.call('browser_dialog', { action: 'inspect' });
      if (present) await tab.tools.answerDialogs('dismiss');
      await this.host.closeExtraTabs();
      tab.tools.openedTabs.length = 0;
    } catch (failure) {
      ignore('tidying up after a row')(failure);
      await this.host.close();
    }
  }

  /** Drops the tab and its sign-in, as the browser is being closed. */
  forget(): void {
    this.tab = undefined;
    this.signedIn = undefined;
  }

  private readonly isSignedOut = async (tab: Tab): Promise<boolean> => {
    const signs = this.flow.signedOut as Predicate[] | undefined;
    return signs !== undefined && isSignedOut(tab, signs).catch(ignore('looking for the sign-in page', false));
  };

  /** For steps that enter no row: a setup, a check, or the way to a list. */
  private unguardedRun(tabs: Tab[], scope: Scope, hooks: RowHooks = {}): RowRun {
    const place = { tabs, scope, base: this.base, outputs: new Outputs(this.plan.folders.out) };
    return new RowRun(this.flow, place, this.host.gate, hooks);
  }

  private open(tab: Tab, url: string): Promise<void> {
    const { flow } = this;
    return this.messages.loading(() => openPage(tab, url, flow.timeoutMs, credentialsOf(flow)));
  }

  /** `rowUrl`: where the row that lost its sign-in starts. */
  private async signIn(tab: Tab, rowUrl?: string): Promise<void> {
    const { flow } = this;
    const { columns, folders, signIns } = this.plan;
    const { closings } = this.host;
    const hasProfile = this.host.hasProfile || this.plan.browser.own_browser === true;
    const scope = new Scope(columns, folders);
    const url = rowUrl ?? (placeholdersOf(flow.url).length === 0 ? scope.url(flow.url) : undefined);
    const run = async (): Promise<Outcome> => {
      if (flow.setup[0]?.action !== 'navigate')
        await tab.goto(scope.url(flow.url), { dialog: credentialsOf(flow) ?? 'accept' });
      return this.unguardedRun([tab], scope).run(flow.setup);
    };
    const openStart = url === undefined ? undefined : (): Promise<void> => this.open(tab, url);
    this.signedIn = await signIns.obtain({
      site: this.name,
      tab,
      stale: this.signedIn,
      asksPerson: hasAction(flow.setup, 'ask'),
      signIn: () =>
        signIn({ flow, tab, hasProfile: hasProfile && !rowUrl, isShared: signIns.isShared, run, openStart }),
      isCancelled: () => this.host.closings > closings,
    });
  }

  private async attempt(flow: Stage, job: StageJob, hooks: RowHooks, files: Outcome['files']): Promise<Attempt> {
    const { columns, folders, dryRun } = this.plan;
    const scope = new Scope(columns, folders, job, { ...job.before.read, ...this.host.setupReads });
    let url;
    let isReused = false;
    try {
      url = scope.url(flow.url);
      const open = (address: string): Promise<Tab> => this.openStart(address);
      await this.messages.discardLeftovers(url, open);
      if (this.cursor)
        this.tabs = [await this.cursor.show(job, columns.table, url, this.tab, (to) => this.openList(to))];
      else {
        const shown = await this.form.show(url, flow.steps, this.tab, open.bind(undefined, url));
        this.tabs = [shown.tab];
        isReused = shown.isReused;
      }
    } catch (error) {
      if (error instanceof RunStop) this.host.stop = error;
      const doing = this.cursor ? 'Finding the row in the list' : "Opening the flow's url";
      const verdict = rowVerdict({ commits: [], error: `${doing}: ${explained(error)}`, outage: outageOf(error) });
      return { url, outcome: { ...verdict, files } };
    }
    const own: RowHooks = {
      ...hooks,
      usualWrites: this.usualWrites,
      messages: this.messages,
      isReused,
      isSignedOut: this.isSignedOut,
    };
    const listed = this.cursor && new ListedRow(flow, columns.table, scope, this.cursor);
    const place = {
      tabs: this.tabs,
      scope,
      listed,
      base: this.base,
      outputs: new Outputs(folders.out, files, !dryRun, job.before.files),
    };
    const run = new RowRun(flow, place, this.host.gate, own, dryRun);
    const outcome = await run.run(flow.steps);
    this.cursor?.leave(outcome.error === undefined);
    if (outcome.status === 'done' && !outcome.person && run.wasRedirected)
      this.form.noteLanding(this.tabs[0] as Tab, flow.steps);
    if (run.error instanceof RunStop) this.host.stop = run.error;
    return { url, outcome };
  }

  private async openList(url: string): Promise<Tab> {
    const { flow, plan } = this;
    const tab = await this.openStart(url);
    if (!flow.rows?.steps) return tab;
    const scope = new Scope(plan.columns, plan.folders, undefined, this.signedIn?.read);
    const { error } = await this.unguardedRun([tab], scope).run(flow.rows.steps);
    if (error) throw new SidehandError('expectation_failed', `On the way to the list: ${error}`, '');
    // The list that was there before a filter may still show.
    await awaitFinished(tab, flow.timeoutMs, 'quiet');
    return tab;
  }

  /** Opens a row's first page. A browser that has been lost since the last row is replaced. */
  private async openStart(url: string, mayReplace = true): Promise<Tab> {
    const tab = await this.ready();
    try {
      await this.open(tab, url);
      return tab;
    } catch (error) {
      if (!mayReplace || hasCode(error, ...NOT_THE_BROWSER)) throw error;
      if (await openChallengeIn(tab).catch(ignore('looking for an HTTP sign-in'))) throw error;
      await this.host.close();
      return this.openStart(url, false);
    }
  }
}
