// Orders a job over several sites into stages, merging repeated visits to a site where that changes no result.
import { plainText } from '../../../contract/names.js';
import { addressOpenedBy, entriesOf, originOf, type DraftStep } from '../step.js';
import { unusedName } from '../words.js';

export interface Stage {
  /** The origin that the person opened. Origins that it leads to, as for signing in, count as the same site. */
  site: string;
  steps: DraftStep[];
}

/** The site of each step, by its id. A tab belongs to the last address that was opened in it, or else to its opener. */
export function sitesOf(steps: DraftStep[]): Map<string | undefined, string> {
  const sites = new Map<string | undefined, string>();
  const ofTab = new Map<string, string>();
  /** Each origin that a site has led to. */
  const reached = new Map<string, string>();
  for (const step of steps) {
    const opened = addressOpenedBy(step);
    const origin = originOf(opened ?? step.url);
    const site = (opened === undefined ? ofTab.get(step.tab) : undefined) ?? reached.get(origin) ?? origin;
    for (const tab of [step.tab, ...(step.openedTabs ?? [])]) ofTab.set(tab, site);
    for (const one of [origin, originOf(step.ledTo)]) if (one && !reached.has(one)) reached.set(one, site);
    sites.set(step.id, site);
  }
  return sites;
}

const saves = (steps: DraftStep[]): boolean => steps.some(({ wrote }) => wrote);

export const hasOutcome = (steps: DraftStep[]): boolean =>
  steps.some(({ wrote, action }) => Boolean(wrote) || action === 'read' || action === 'raw' || action === 'download');

function usesReads(steps: DraftStep[], earlier: DraftStep[]): boolean {
  const used = entriesOf(steps).flatMap(({ values }) => values);
  const addresses = steps.map((step) => (step.action === 'navigate' ? JSON.stringify(step.to) : ''));
  const text = plainText([...used, ...addresses].join('\n'));
  // A read value may have been entered in another notation, so assume that any entry uses it.
  return earlier.some((step) => step.action === 'read' && (text.includes(plainText(step.value)) || used.length > 0));
}

/** Whether `later` may be done before `earlier`. */
const mayPass = (later: DraftStep[], earlier: DraftStep[]): boolean =>
  !usesReads(later, earlier) && !(saves(earlier) && hasOutcome(later)) && !(saves(later) && hasOutcome(earlier));

export function stagesOf(steps: DraftStep[], siteOf: (step: DraftStep) => string): Stage[] {
  const stages: Stage[] = [];
  const join = (own: Stage): void => {
    const index = stages.findLastIndex(({ site }) => site === own.site);
    const earlier = stages[index];
    const between = stages.slice(index + 1).flatMap((stage) => stage.steps);
    if (earlier && mayPass(own.steps, between)) earlier.steps.push(...own.steps);
    else if (earlier && mayPass(between, earlier.steps)) {
      const passed = stages.splice(index).slice(1);
      for (const stage of [...passed, { ...own, steps: [...earlier.steps, ...own.steps] }]) join(stage);
    } else stages.push(own);
  };
  const visits: Stage[] = [];
  for (const step of steps) {
    const last = visits.at(-1);
    if (last?.site === siteOf(step)) last.steps.push(step);
    else visits.push({ site: siteOf(step), steps: [step] });
  }
  for (const visit of visits) join(visit);
  return stages;
}

/** `books` for books.example.com. */
export function siteName(origin: string, taken: string[]): string {
  const labels = new URL(origin).hostname.split('.').filter((label) => /^[a-z]/.test(label) && label !== 'www');
  const base = (labels[0] === 'localhost' ? undefined : labels[0]?.replaceAll('-', '_')) ?? 'second';
  return unusedName(base, (name) => taken.includes(name), '_');
}
