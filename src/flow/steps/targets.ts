// The targets that a flow's steps name, and what one that is missing may be called now.
import { invalidArguments, type SidehandError } from '../../contract/errors.js';
import { descriptionIn, sameName, withoutMarks, type Description } from '../../contract/names.js';
import { similarity } from '../../contract/similarity.js';
import { cut, mapStrings, quote } from '../../contract/text.js';
import { literalPattern } from '../../contract/whole-text.js';
import type { Predicate } from '../../library/predicates.js';
import type { Flow, Step } from '../file/flow.js';
import type { Scope } from '../rows/scope.js';
import { allSteps, fieldsOf } from '../file/tree.js';

/** How like the old name a new one must be, and how much more so than the next. */
const LIKELY = { least: 0.35, lead: 0.1 };
const MOST_GUESSES = 3;
const POINTER_STEPS = new Set<Step['action']>(['click', 'double_click', 'right_click', 'hover']);

/** The elements that a step names, before the row's values are put in. */
export function targetsOf(step: Step): Description[] {
  if (step.action === 'fill') return fieldsOf(step).map(descriptionIn);
  if (POINTER_STEPS.has(step.action)) return [step.argument as Description];
  const { from, to, into, on } = (step.argument ?? {}) as Partial<Record<'from' | 'to' | 'into' | 'on', Description>>;
  return [from, to, into, on].filter((target) => typeof target === 'object');
}

/** An asterisk that the flow's author wrote, outside any placeholder. */
const WILDCARD = /(\\?\*)(?![^{]*\}\})/;

/** A target or a predicate with the row's values in it. An empty one would widen it, unless it is a `value`. */
export function withRowValues<Written extends Description | Predicate>(written: Written, scope: Scope): Written {
  const render = (text: string, key: string): string => {
    // An asterisk in a row's value is no wildcard.
    const parts = key === 'text_is' ? text.split(WILDCARD) : undefined;
    const rendered =
      parts?.map((part, index) => (index % 2 ? part : literalPattern(scope.text(part)))).join('') ?? scope.text(text);
    if (rendered.trim() || key === 'value') return rendered;
    throw invalidArguments(`${text} is empty, so there is nothing to look for.`, 'Correct the row.');
  };
  const { within, any, ...rest } = written as Predicate;
  const cells = Object.entries(typeof within === 'object' ? within : {}).map((pair) => mapStrings(pair, render));
  return {
    ...mapStrings(rest, render),
    ...(within && { within: typeof within === 'string' ? render(within, '') : Object.fromEntries(cells) }),
    ...(any && { any: any.map((one) => withRowValues(one, scope)) }),
  } as Written;
}

/** A sentence about an element that the page has, and that no step of the flow names. */
export function likelyNewName({ detail }: SidehandError, flow: Flow): string | undefined {
  const { wanted: { name } = {}, candidates = [] } = (detail ?? {}) as {
    wanted?: Description;
    candidates?: Description[];
  };
  const shown = [...new Set(candidates.flatMap((one) => one.name || []))];
  const written = allSteps([...flow.setup, ...flow.steps])
    .flatMap(targetsOf)
    .flatMap((one) => one.name ?? []);
  // A name that comes from a row, or that is there in another row, has not been changed.
  if (!name || !written.includes(name) || shown.some((one) => sameName(one, name))) return undefined;
  const unused = shown
    .filter((one) => !written.some((other) => sameName(one, other)))
    .map((one) => ({ title: quote(cut(withoutMarks(one), 80)), likeness: similarity(one, name) }))
    .sort((a, b) => b.likeness - a.likeness);
  const [best, next] = unused;
  if (!best) return undefined;
  const standsOut = !next || (best.likeness >= LIKELY.least && best.likeness - next.likeness >= LIKELY.lead);
  const likely = unused.filter(({ likeness }) => unused.length <= MOST_GUESSES || likeness >= LIKELY.least);
  const guesses = standsOut ? [best] : likely.slice(0, MOST_GUESSES);
  return guesses.length > 0 ? `It may now be called ${guesses.map(({ title }) => title).join(' or ')}.` : undefined;
}
