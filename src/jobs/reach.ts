// What a flow will touch, as far as its steps say. A click may lead on to another site, but no secret goes there.
import { quote } from '../contract/text.js';
import type { Flow, Site, Step } from '../flow/file/flow.js';
import { render } from '../flow/file/template.js';
import { allSteps } from '../flow/file/tree.js';
import { secretsNamedIn } from '../session/secrets.js';
import { onSite, splitStages } from '../flow/file/stages.js';
import type { SavedJob } from './store.js';
import type { Reach } from './views.js';

const distinct = (texts: string[]): string[] => [...new Set(texts)];

/** Quotes a program's argument, so that it cannot be mistaken for several arguments or for another line. */
const asWord = (text: string): string =>
  /^[^\s"\p{C}]+$/u.test(text) ? text : quote(text).replace(/\p{Cf}/gu, '\uFFFD');

function originOf(template: string, base?: string): string[] {
  // Any value will do for a placeholder.
  const url = render(template, () => '1');
  const from = base && render(base, () => '1');
  const { origin } = URL.canParse(url, from) ? new URL(url, from) : { origin: 'null' };
  return origin === 'null' ? [] : [origin];
}

/** Each list of steps, with the site that it starts on. */
function partsOf(flow: Flow): { site: Site; steps: Step[] }[] {
  const sites = [flow, ...Object.values(flow.sites ?? {})];
  return [
    ...sites.flatMap((site) => [site.setup, site.check?.steps ?? []].map((steps) => ({ site, steps }))),
    ...splitStages(flow.steps).map(({ site, opening, steps }) => ({
      site: onSite(flow, site),
      steps: opening ? [opening, ...steps] : steps,
    })),
  ].map(({ site, steps }) => ({ site, steps: allSteps(steps) }));
}

const opened = (step: Step, { url }: Site): string[] =>
  step.action === 'navigate' && typeof step.argument === 'string' ? originOf(step.argument, url) : [];

/** By a secret's name: the sites that the flow is on when it enters the secret. The job's `secretSites` override them. */
export function secretSitesOf(flow: Flow, { secretSites }: Pick<SavedJob, 'secretSites'>): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const { site, steps } of partsOf(flow)) {
    let here = originOf(site.url);
    for (const step of steps) {
      if (opened(step, site).length > 0) here = opened(step, site);
      const own = step.action === 'each' ? [] : [step.argument, step.dialog];
      for (const name of secretsNamedIn(own)) found.set(name, distinct([...(found.get(name) ?? []), ...here]));
    }
  }
  for (const [name, sites] of Object.entries(secretSites)) if (found.has(name)) found.set(name, sites);
  return found;
}

export function reachOf(flow: Flow, saved: Pick<SavedJob, 'secretSites'>): Reach {
  const parts = partsOf(flow);
  const steps = parts.flatMap((part) => part.steps);
  const secrets = secretSitesOf(flow, saved);
  const sitesOf = ({ site, steps: own }: (typeof parts)[number]): string[] => [
    ...originOf(site.url),
    ...originOf(site.check?.url ?? site.url, site.url),
    ...own.flatMap((step) => opened(step, site)),
  ];
  return {
    sites: distinct([...parts.flatMap(sitesOf), ...[...secrets.values()].flat()]),
    apps: distinct(
      steps.flatMap(({ action, argument }) =>
        action === 'app' ? [argument.name, ...(argument.args ?? [])].map(asWord).join(' ') : [],
      ),
    ),
    files: distinct([
      ...(flow.documents ? [flow.documents.files] : []),
      ...steps.flatMap(({ action, argument }) => (action === 'upload' ? argument.files : [])),
    ]),
    secrets: [...secrets.keys()],
    permissions: flow.permissions ?? [],
  };
}
