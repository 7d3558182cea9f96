import { invalidArguments } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import type { Flow, Step } from './flow.js';
import { mapSteps } from './tree.js';

const SITE = /^https?:\/\/[^/?#]*/i;

function originOf(url: string): string | undefined {
  const [site = ''] = SITE.exec(url) ?? [];
  return URL.canParse(site) ? new URL(site).origin : undefined;
}

/** The flow on another site. Its `navigate` steps move too, or a trial could end with a commit on the real one. */
export function withOrigin(flow: Flow, given: string | undefined): Flow {
  if (!given) return flow;
  const [from, to] = [flow.url, given].map(originOf);
  if (!to)
    throw invalidArguments(`--origin ${quote(given)} is not a URL.`, 'Give one such as https://test.example.com.');
  const moved = (url: string): string => (originOf(url) === from ? url.replace(SITE, () => to) : url);
  const movedStep = (step: Step): Step =>
    step.action === 'navigate' && typeof step.argument === 'string'
      ? { ...step, argument: moved(step.argument) }
      : step;
  return {
    ...flow,
    url: moved(flow.url),
    setup: mapSteps(flow.setup, movedStep),
    steps: mapSteps(flow.steps, movedStep),
    check: flow.check && { ...flow.check, url: moved(flow.check.url), steps: mapSteps(flow.check.steps, movedStep) },
    // Rows that are done on one site are not done on another.
    fingerprint: `${flow.fingerprint} ${to}`,
  };
}
