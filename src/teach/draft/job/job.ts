// A whole job, as a person showed it: on several sites, for each row of a list, and with the look-up that checks it.
import { MAIN_SITE } from '../../../flow/file/flow.js';
import { draftFlow, draftSignIn, type Draft, type DraftedJob, type DraftOptions } from '../draft.js';
import { firstCells, firstRowOf } from '../rows.js';
import { splitSignIn } from '../sign-in.js';
import { addressOpenedBy, type DraftStep } from '../step.js';
import { titleOf } from '../title.js';
import { isTelling } from '../words.js';
import { listOf } from '../write.js';
import { plainAddress } from './addresses.js';
import { draftCheck, type DraftedCheck } from './check.js';
import { entriesIn } from './entries.js';
import { withOwnFiles, withShownFiles } from './own-files.js';
import { listedJob, withTables } from './lists.js';
import { trailOf, type Trail } from './look-up.js';
import { freeName, withReads, withSeenValues } from './reads.js';
import { hasOutcome, siteName, sitesOf, stagesOf } from './stages.js';

interface Site {
  origin: string;
  /** Every step on the site. */
  all: DraftStep[];
  signIn: DraftStep[];
  /** The steps after the sign-in. */
  steps: DraftStep[];
  trail?: Trail;
  drafted?: DraftedCheck;
}

function siteOf(origin: string, all: DraftStep[], cells: string[]): Site {
  const { setup } = splitSignIn(all, cells);
  const signIn = setup.filter((step) => all.includes(step));
  // A later sign-in stays in the steps, where draftFlow finds it.
  const steps = all.slice(signIn.length);
  const [first] = steps;
  const last = signIn.at(-1);
  if (first && last && first.url === last.view?.url) first.url = plainAddress(last);
  return { origin, all, signIn, steps, trail: trailOf(steps, cells) };
}

/** The sites of the job. One where nothing was saved or read was only passed through, and does not count. */
function sitesIn(steps: DraftStep[], siteOfStep: (step: DraftStep) => string, cells: string[]): Site[] {
  const on = (origin: string): DraftStep[] => steps.filter((step) => siteOfStep(step) === origin);
  const sites = [...new Set(steps.map(siteOfStep))].map((origin) => siteOf(origin, on(origin), cells));
  const needed = sites.filter((site) => hasOutcome(site.steps));
  return needed.length > 1 ? needed : [siteOf('', steps, cells)];
}

const staysOnPage = ({ action, ledTo, openedTabs }: DraftStep): boolean =>
  action !== 'fill' && action !== 'navigate' && !ledTo && !openedTabs;

/** The steps of a site that belong to the job. A check that needs the record's address has the row read it. */
function jobOn({ steps, trail, drafted }: Site, recordName: string): DraftStep[] {
  if (!trail) return steps;
  const { save, looks } = trail;
  const isLeftOut = drafted?.isLookUp ?? false;
  const kept = isLeftOut || !looks.every(staysOnPage) ? steps.filter((step) => !looks.includes(step)) : steps;
  const needs = drafted?.needs;
  if (!needs) return kept;
  const where = { id: `${save.id}-address`, tab: save.tab, url: save.ledTo ?? save.url };
  // A short id would be tied to any quantity that equals it, so it gets a value that nothing else has.
  const value = isTelling(needs.value) ? needs.value : `{{${recordName}}}`;
  const read: DraftStep = { action: 'read', part: { url: needs.pattern }, as: recordName, value, ...where };
  return kept.flatMap((step) => (step === save ? [step, read] : step));
}

/** The steps that lead back to the page of `first`, since a site's tab starts at its url again on each visit. */
function wayBackTo(first: DraftStep, job: DraftStep[]): DraftStep[] {
  const way = job
    .slice(0, job.indexOf(first))
    .filter(({ action }, at) => action !== 'read' && action !== 'raw' && (at > 0 || action !== 'navigate'));
  const { id, tab, url } = first;
  if (way.some(({ wrote }) => wrote)) return [{ action: 'navigate', to: url, id: `${id}-back`, tab, url }];
  return way.map((step) => ({ ...step, id: `${step.id}-again` }));
}

class JobDrafter {
  private readonly doubts: string[];
  /** All the steps, as they were shown. */
  private readonly order: DraftStep[];
  private readonly sites: Site[];
  private readonly taken: string[];

  constructor(
    given: DraftStep[],
    private readonly options: DraftOptions,
  ) {
    this.doubts = [...(options.doubts ?? [])];
    const row = typeof options.rows === 'object' ? firstRowOf(options.rows) : {};
    const named = given.map((step, index) => ({ ...step, id: step.id ?? `step-${index + 1}` }));
    const origins = sitesOf(named);
    const siteOfStep = ({ id = '' }: DraftStep): string => origins.get(/^step-\d+/.exec(id)?.[0] ?? id) ?? '';
    const listed = listedJob(named)?.rows;
    const cells = listed ? firstRowOf(listed) : row;
    const seen = withSeenValues(withShownFiles(named), Object.values(cells), siteOfStep);
    this.order = withOwnFiles(withTables(withReads(seen, cells, this.doubts), options.name), Object.values(cells));
    this.sites = sitesIn(this.order, siteOfStep, Object.values(cells));
    this.taken = [...Object.keys(cells), ...this.order.flatMap((step) => (step.action === 'read' ? step.as : []))];
  }

  /** Drafts twice if there is a check, because the check decides which steps stay in the job. */
  draft(): Draft {
    const first = this.draftOnce();
    return this.sites.some(({ drafted }) => drafted) ? this.draftOnce() : first;
  }

  private recordName(site: Site): string {
    const index = this.sites.filter(({ trail }) => trail).indexOf(site);
    return freeName(index > 0 ? `record ${index + 1}` : 'record', this.taken);
  }

  private draftOnce(): Draft {
    const jobs = new Map(this.sites.map((site) => [site, jobOn(site, this.recordName(site))]));
    const owner = (step: DraftStep): Site => this.sites.find((site) => jobs.get(site)?.includes(step)) as Site;
    const place = (step: DraftStep): number =>
      this.order.findIndex(({ id }) => id === step.id?.replace(/-address$/, ''));
    const all = [...jobs.values()].flat().toSorted((a, b) => place(a) - place(b));
    const stages = stagesOf(all, (step) => owner(step).origin);
    const [main] = [...this.sites.filter(({ origin }) => origin === stages[0]?.site), ...this.sites] as [Site];
    const names = new Map([[main, MAIN_SITE]]);
    for (const site of this.sites.filter((one) => one !== main))
      names.set(site, siteName(site.origin, [...names.values()]));

    const starts = new Map<Site, string>();
    const staged = stages.flatMap(({ steps }, index): DraftStep[] => {
      const [first, ...rest] = steps as [DraftStep, ...DraftStep[]];
      const site = owner(first);
      const opens = addressOpenedBy(first);
      const isBack = starts.has(site);
      if (!isBack) starts.set(site, opens ?? first.url);
      if (index === 0) return steps;
      const name = names.get(site) ?? '';
      const { id, tab, url } = first;
      const move: DraftStep = {
        action: 'raw',
        step: { site: name },
        title: `go to ${name}`,
        id: `${id}-site`,
        tab,
        url,
      };
      if (!isBack) return [move, ...(opens ? rest : steps)];
      return [move, ...(opens ? [] : wayBackTo(first, jobs.get(site) ?? [])), ...steps];
    });

    const listed = listedJob(staged);
    const draft = draftFlow([...main.signIn, ...(listed?.steps ?? staged)], {
      ...this.options,
      rows: listed?.rows ?? this.options.rows,
      doubts: this.doubts,
      more: (job) => {
        const others = this.sites
          .filter((site) => site !== main)
          .map((site) => [names.get(site) ?? '', this.keysOf(site, starts.get(site) ?? '', job)] as const);
        const way = listed?.way.length ? { steps: listOf(job.template(listed.way)) } : {};
        return {
          ...(listed && { rows: { ...listed.keys.rows, ...way }, ...(listed.keys.key && { key: listed.keys.key }) }),
          sites: others.length > 0 ? Object.fromEntries(others) : undefined,
          check: this.checkOn(main, job),
        };
      },
    });
    const records = this.sites.flatMap((site) =>
      site.drafted?.needs ? [[this.recordName(site), site.drafted.needs.value]] : [],
    );
    return { ...draft, read: { ...draft.read, ...(Object.fromEntries(records) as Draft['read']) } };
  }

  /** A further site's entry under the flow's `sites`. */
  private keysOf(site: Site, start: string, job: DraftedJob): Record<string, unknown> {
    const signIn = draftSignIn(site.all, firstCells(job.rows));
    for (const [secret, origin] of signIn.secrets) job.secrets.set(secret, origin);
    return { url: job.url(start), ...signIn.keys, check: this.checkOn(site, job) };
  }

  private checkOn(site: Site, job: DraftedJob): unknown {
    const { doubts } = job;
    const { trail, steps } = site;
    if (!trail) return undefined;
    const entered = entriesIn(job, steps.slice(0, steps.indexOf(trail.save) + 1));
    site.drafted = draftCheck({ trail, ...entered, templating: job, recordName: this.recordName(site) });
    doubts.push(...(site.drafted?.doubts ?? []));
    const [first] = trail.looks;
    if (first && !site.drafted?.isLookUp && !trail.looks.every(staysOnPage))
      doubts.push(
        `The steps from ${titleOf(first)} on are left out: they saved nothing, and showed no record to check.`,
      );
    return site.drafted?.check;
  }
}

/** As `draftFlow`, for what a person showed. */
export const draftJob = (steps: DraftStep[], options: DraftOptions): Draft => new JobDrafter(steps, options).draft();
