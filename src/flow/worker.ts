import { randomUUID } from 'node:crypto';
import type { InlineImage } from '../contract/result.js';
import type { Table } from '../documents/sheets/table.js';
import { Browser } from '../library/browser.js';
import type { Tab } from '../library/tab.js';
import { CommitGate } from './commit/commit-gate.js';
import { MAIN_SITE, type SiteRows } from './file/flow.js';
import type { Stage } from './file/stages.js';
import type { Outcome } from './journal/journal.js';
import type { StageJob } from './journal/stage-state.js';
import type { RunPlan } from './plan.js';
import type { RowHooks } from './row-run.js';
import { Scope } from './rows/scope.js';
import type { RunStop } from './sign-in/sign-ins.js';
import { SiteTab, type TabHost } from './site-tab.js';

/** Enters one row after another in one browser, which has a tab for each site and is replaced if it breaks. */
export class Worker implements TabHost {
  stop: RunStop | undefined;
  closings = 0;
  readonly gate: CommitGate;
  readonly hasProfile: boolean;
  private readonly browser: Browser;
  private readonly sites = new Map<string, SiteTab>();
  /** Where it has worked last. */
  private current: (Pick<SiteTab, 'picture'> & Partial<Pick<SiteTab, 'tidy'>>) | undefined;

  constructor(private readonly plan: RunPlan) {
    this.gate = new CommitGate(plan.client);
    this.hasProfile = plan.browser.profile !== undefined && plan.signIns.takeProfile();
    const profile = this.hasProfile ? plan.browser.profile : undefined;
    this.browser = new Browser(this.gate, `flow-${randomUUID().slice(0, 8)}`, { ...plan.browser, profile });
  }

  get session(): string {
    return this.browser.session;
  }

  get isReady(): boolean {
    return [...this.sites.values()].some(({ tab }) => tab);
  }

  get setupReads(): Record<string, string> {
    return Object.fromEntries([...this.sites.values()].flatMap(({ read }) => Object.entries(read)));
  }

  site(name = MAIN_SITE): SiteTab {
    const site = this.sites.get(name) ?? new SiteTab(this.plan, name, this);
    this.sites.set(name, site);
    return site;
  }

  /** Signs in to every site before the first row, so that none is entered in one and then shut out of the next. */
  async ready(): Promise<void> {
    const { stages, checkOnly } = this.plan;
    for (const { site, check } of stages)
      if (site !== undefined && (check ?? !checkOnly)) await this.site(site).ready();
  }

  async openTab(): Promise<Tab> {
    const { browser, signIns } = this.plan;
    const tab = await this.browser.open().catch((error: unknown) => {
      if (this.hasProfile) signIns.abandon(error);
      throw error;
    });
    if (browser.profile && !this.hasProfile) await signIns.afterFirst();
    return tab;
  }

  readList(list: SiteRows): Promise<Table | undefined> {
    return this.site().readList(list);
  }

  /** Takes a job through one stage. */
  async enter(stage: Stage, job: StageJob, hooks: RowHooks): Promise<Outcome> {
    const { apps, columns, folders } = this.plan;
    if (stage.opening?.action !== 'app' || !apps) {
      const site = (this.current = this.site(stage.site));
      return site.enter(stage, job, hooks);
    }
    this.current = undefined;
    if (job.row.problem) return { status: 'failed', error: job.row.problem };
    const newScope = (): Scope => new Scope(columns, folders, job, { ...job.before.read, ...this.setupReads });
    const visit = (this.current = apps.enter(stage, stage.opening, newScope, hooks));
    const outcome = await visit.outcome;
    this.stop ??= visit.stop;
    return outcome;
  }

  /** What the last stage shows, if it can be seen and shows no secret. */
  async picture(): Promise<InlineImage | undefined> {
    return this.current?.picture();
  }

  /** Removes what the last stage left behind. */
  async tidy(outcome: Outcome): Promise<void> {
    await this.current?.tidy?.(outcome);
  }

  async closeExtraTabs(): Promise<void> {
    const kept = new Set([...this.sites.values()].map(({ tab }) => tab?.id));
    for (const tab of await this.browser.tabs()) if (!kept.has(tab.id)) await tab.close();
  }

  async close(): Promise<void> {
    for (const site of this.sites.values()) site.forget();
    this.closings++;
    await this.browser.close();
  }
}
