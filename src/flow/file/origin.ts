import { invalidArguments } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import { MAIN_SITE, type Flow, type Site, type Step } from './flow.js';
import { mapSteps } from './tree.js';

const SITE = /^https?:\/\/[^/?#]*/i;
const NAMED = /^(?<name>[^=/]+)=(?<url>.*)$/;

export function originOf(url: string): string | undefined {
  const [site = ''] = SITE.exec(url) ?? [];
  return URL.canParse(site) ? new URL(site).origin : undefined;
}

/** By the name of each site in `URL,NAME=URL`, its new origin. */
function originsIn(given: string, names: string[]): Map<string, string> {
  const parts = names.length > 1 ? given.split(',') : [given];
  return new Map(
    parts.map((part) => {
      const { name = MAIN_SITE, url = part } = NAMED.exec(part)?.groups ?? {};
      const origin = originOf(url.trim());
      if (!names.includes(name.trim()))
        throw invalidArguments(`--origin names no site of the flow: ${quote(name)}.`, `It has ${names.join(', ')}.`);
      if (!origin)
        throw invalidArguments(`--origin ${quote(url)} is not a URL.`, 'Give one such as https://test.example.com.');
      return [name.trim(), origin];
    }),
  );
}

/** The flow on other sites. All of them move, with their `navigate` steps, or a trial could commit on a real one. */
export function withOrigin(flow: Flow, given: string | undefined): Flow {
  if (!given) return flow;
  const others = Object.entries(flow.sites ?? {});
  const sites: [string, Site][] = [[MAIN_SITE, flow], ...others];
  const named = originsIn(
    given,
    sites.map(([name]) => name),
  );
  const moves = new Map<string | undefined, string>();
  for (const [name, { url }] of sites) {
    const to = named.get(name);
    if (to && (moves.get(originOf(url)) ?? to) !== to)
      throw invalidArguments(`--origin gives two addresses for ${originOf(url)}.`, 'Give its sites the same one.');
    if (to && originOf(url)) moves.set(originOf(url), to);
  }
  const [name, site] = sites.find(([, { url }]) => originOf(url) && !moves.has(originOf(url))) ?? [];
  if (site) {
    const hint = `Give each its address, as in --origin ${given},${name}=${originOf(site.url)}`;
    throw invalidArguments(`--origin leaves out the site ${quote(name ?? '')}, which would be the real one.`, hint);
  }

  const moved = (url: string): string => url.replace(SITE, (from) => moves.get(originOf(from)) ?? from);
  const movedStep = (step: Step): Step =>
    step.action === 'navigate' && typeof step.argument === 'string'
      ? { ...step, argument: moved(step.argument) }
      : step;
  const movedSite = ({ url, setup, signedOut, check }: Site): Site => ({
    url: moved(url),
    setup: mapSteps(setup, movedStep),
    signedOut,
    check: check && { ...check, url: moved(check.url), steps: mapSteps(check.steps, movedStep) },
  });
  return {
    ...flow,
    ...movedSite(flow),
    sites: flow.sites && Object.fromEntries(others.map(([key, other]) => [key, movedSite(other)])),
    steps: mapSteps(flow.steps, movedStep),
    rows: flow.rows && { ...flow.rows, steps: flow.rows.steps && mapSteps(flow.rows.steps, movedStep) },
    // Rows that are done on one site are not done on another.
    fingerprint: [flow.fingerprint, ...moves.values()].join(' '),
  };
}
