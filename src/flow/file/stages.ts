// A `site` or `app` step begins a stage: the part of a row's work that is done in one system.
import { MAIN_SITE, type Flow, type Site, type Step, type StepOf } from './flow.js';
import { beginsStage, hasCommit } from './tree.js';

export interface StageSteps {
  /** Left out for the steps that come before any. */
  opening?: StepOf<'site'> | StepOf<'app'>;
  /** Undefined in an app. */
  site?: string;
  steps: Step[];
}

/** A flow of its own, with the url, the sign-in and the check of its site. */
export interface Stage extends Flow, StageSteps {
  /** What the journal and the results call it: `books`, and `books 2` where a row comes back there. */
  id: string;
  whole: Flow;
}

export function splitStages(steps: Step[]): StageSteps[] {
  const stages: StageSteps[] = steps[0] && beginsStage(steps[0]) ? [] : [{ site: MAIN_SITE, steps: [] }];
  for (const step of steps) {
    if (!beginsStage(step)) stages.at(-1)?.steps.push(step);
    else stages.push({ opening: step, site: step.action === 'site' ? step.argument : undefined, steps: [] });
  }
  return stages;
}

/** The stage that a site's check follows: its last that commits, or else its last. */
export function checkedStage(stages: StageSteps[], site: string | undefined): StageSteps | undefined {
  const own = stages.filter((stage) => stage.site === site);
  return own.findLast(({ steps }) => hasCommit(steps)) ?? own.at(-1);
}

/** The flow with the keys of one of its sites. Only the main site has the list that the rows come from. */
export function onSite(flow: Flow, name: string | undefined): Flow {
  if (name === MAIN_SITE) return flow;
  const site: Site = flow.sites?.[name ?? ''] ?? { url: 'about:blank', setup: [] };
  return { ...flow, rows: undefined, signedOut: undefined, check: undefined, ...site };
}

/** The setup steps of all its sites. */
export function setupsOf(flow: Flow): Step[] {
  return [flow, ...Object.values(flow.sites ?? {})].flatMap(({ setup }) => setup);
}

export function stagesOf(flow: Flow): Stage[] {
  const parts = splitStages(flow.steps);
  const ids = new Set<string>();
  return parts.map((part) => {
    const name = part.opening?.action === 'app' ? part.opening.argument.name : (part.site ?? MAIN_SITE);
    let id = name;
    for (let visit = 2; ids.has(id); visit++) id = `${name} ${visit}`;
    ids.add(id);
    const own = onSite(flow, part.site);
    return { ...own, ...part, id, whole: flow, check: checkedStage(parts, part.site) === part ? own.check : undefined };
  });
}

/** The url of each site that it works on, and the name of each app. */
export function systemsOf(flow: Flow): string[] {
  return [
    ...new Set(stagesOf(flow).map(({ opening, url }) => (opening?.action === 'app' ? opening.argument.name : url))),
  ];
}
