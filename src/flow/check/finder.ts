// Finds the records of a run's rows: each by itself, or many in one read of a list.
import { Mutex, Semaphore } from 'async-mutex';
import { explained } from '../steps/explain.js';
import type { Check } from '../file/flow.js';
import { reachedCommit, unlessEmpty } from '../journal/journal.js';
import type { Job } from '../journal/run-state.js';
import type { StageState } from '../journal/stage-state.js';
import { Scope } from '../rows/scope.js';
import type { RunPlan } from '../plan.js';
import { ExistingRecords } from './existing.js';
import { expectedOf, textOf, unreadIn, type Expected } from './expected.js';
import type { Finding, Listing } from './listing.js';
import { failedLook, Lookup, type Sought, type Visitor } from './lookup.js';
import { isOneList, namesIn } from './shape.js';

/** A finding, and when the page that gave it was asked for. */
export type Look = Finding & { at: number };

/** The share of a run's time that may go into reading the list, and the least time between two reads. */
const LIST_READS = { urgent: { share: 1 / 25, leastMs: 3_000 }, routine: { share: 1 / 100, leastMs: 15_000 } };
const MOST_TWINS = 50;
const ALL_WORKERS = 1_000;

const valuesIn = ({ fields, lines }: Expected): string => JSON.stringify([fields, ...lines].flat().map(textOf));
const isBroken = ({ content }: Listing): boolean => content.missing !== undefined && !content.isEnough;

export class Finder {
  readonly isOneList: boolean;
  private readonly lookup: Lookup;
  private readonly existing: ExistingRecords | undefined;
  /** The rows by the values that they are looked up with. Most have these to themselves. */
  private readonly byKey = new Map<string, number[]>();
  private readonly keyTemplates: string[];
  private latest: { at: number; tookMs: number; listing: Listing | Finding } | undefined;
  private readonly reading = new Mutex();
  /** A list of several pages moves as rows are entered, so the workers then stand still while it is read. */
  private readonly entries = new Semaphore(ALL_WORKERS);
  private moves = false;
  private neverEnds = false;

  constructor(
    private readonly plan: RunPlan,
    private readonly check: Check,
    private readonly state: StageState,
  ) {
    this.isOneList = isOneList(check);
    this.lookup = new Lookup(plan.flow, check);
    this.existing = check.compare_existing && new ExistingRecords(plan.flow, check);
    this.keyTemplates = [...new Set(namesIn([check.url, check.steps, check.find]))].map((name) => `{{${name}}}`);
  }

  /** Whether the list is worth another read, with this many rows waiting for one. */
  isListDue(waiting: number, isUrgent: boolean): boolean {
    const { share, leastMs } = LIST_READS[isUrgent ? 'urgent' : 'routine'];
    const { at = 0, tookMs = 0, listing } = this.latest ?? {};
    // If only the first pages are read, read them before newer records push the waiting rows out.
    const room =
      listing && 'content' in listing && listing.content.isEnough ? listing.content.rows.length / 2 : Infinity;
    return waiting >= room || Date.now() - at >= Math.max(leastMs, tookMs / share);
  }

  entering<T>(work: () => Promise<T>): Promise<T> {
    return this.entries.runExclusive(work);
  }

  /** Notes a row, and returns the others that are looked up with the same values. */
  twinsOf(job: Job): number[] {
    const scope = this.scopeOf(job);
    if (unreadIn(this.keyTemplates, this.plan.flow, scope.read)) return [];
    const key = JSON.stringify(this.keyTemplates.map((template) => scope.text(template)));
    const rows = this.byKey.get(key) ?? [];
    if (!rows.includes(job.index) && rows.push(job.index) > MOST_TWINS) rows.shift();
    this.byKey.set(key, rows);
    return rows.filter((index) => index !== job.index);
  }

  /** One list is read again only if it was last read before `since`. `isUnsent`: any record is somebody else's. */
  async find(visitor: Visitor, job: Job, since: number, isUnsent = job.outcome.existed): Promise<Look> {
    let at = Date.now();
    try {
      const sought = this.sought(job);
      const judge = async (listing?: Listing): Promise<Finding> => {
        const finding = await this.lookup.find(visitor, sought, listing);
        if (finding.result !== 'matches') return finding;
        const uncompared = unlessEmpty([...new Set([...sought.expected.leftOut, ...(finding.uncompared ?? [])])]);
        const match = { ...finding, uncompared };
        if (!isUnsent || !this.existing) return match;
        return this.existing.compareRest(visitor, sought, job.outcome, match, listing);
      };
      if (!this.isOneList) return { ...(await judge()), at };
      const latest = await this.reading.runExclusive(async () =>
        this.latest && this.latest.at >= since ? this.latest : this.readList(visitor, sought),
      );
      at = latest.at;
      const { listing } = latest;
      return { ...('content' in listing ? await judge(listing) : listing), at };
    } catch (error) {
      return { ...failedLook(error), isLasting: true, at };
    }
  }

  /** What would keep the check from reading a row back, as far as that shows without the row's record. */
  async rehearse(visitor: Visitor, job: Job): Promise<string | undefined> {
    const { find, steps } = this.check;
    if (!find || unreadIn([this.check.url, steps, find], this.plan.flow, job.outcome.read ?? {})) return undefined;
    try {
      await this.lookup.rehearse(visitor, this.sought(job));
      return undefined;
    } catch (error) {
      return explained(error).trim();
    }
  }

  private async readList(visitor: Visitor, sought: Sought): Promise<NonNullable<Finder['latest']>> {
    const read = async (): Promise<NonNullable<Finder['latest']>> => {
      const at = Date.now();
      const listing = await this.lookup.list(visitor, sought).catch(failedLook);
      return (this.latest = { at, tookMs: Date.now() - at, listing });
    };
    const alone = (): ReturnType<typeof read> => this.entries.runExclusive(read, ALL_WORKERS);
    let latest = await (this.moves ? alone() : read());
    const isCutShort = (): boolean => 'content' in latest.listing && isBroken(latest.listing);
    if (isCutShort() && !this.neverEnds) {
      this.moves = true;
      latest = await alone();
    }
    this.neverEnds = isCutShort();
    return latest;
  }

  private scopeOf(job: Job): Scope {
    return new Scope(this.plan.columns, this.plan.folders, job, { ...job.outcome.read });
  }

  private sought(job: Job): Sought {
    const { flow, checkOnly } = this.plan;
    const expectedFor = (one: Job): Expected => expectedOf(flow, this.check, this.scopeOf(one), one.outcome);
    const expected = expectedFor(job);
    const others = this.twinsOf(job)
      .filter((index) => checkOnly || reachedCommit(this.state.outcomeOf(index)))
      .map((index) => valuesIn(expectedFor(this.state.job(index))));
    const own = others.length > 0 ? valuesIn(expected) : '';
    const equal = others.filter((values) => values === own).length + 1;
    const tally = { found: others.length + 1, equal };
    return { scope: this.scopeOf(job), expected, tally };
  }
}
