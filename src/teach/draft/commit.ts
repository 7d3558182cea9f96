import { quote } from '../../contract/text.js';
import { hasWord } from '../../language/words.js';
import { complaintIn, fixedParts, proofOf, saysSuccess } from './proof.js';
import { fieldsOf, submits, type DraftStep, type Predicate } from './step.js';
import { titleOf } from './title.js';

const CANNOT_COMMIT: DraftStep['action'][] = [
  'expect',
  'ask',
  'close_tab',
  'hover',
  'right_click',
  'copy',
  'read',
  'raw',
];

export const saysCommit = (name = ''): boolean => hasWord('commitVerb', name);

/** The last step that wrote, and each earlier one that the site said it had carried out. */
function commitsAmong(steps: DraftStep[]): DraftStep[] {
  const writes = steps.filter((step) => step.wrote && !CANNOT_COMMIT.includes(step.action));
  const announced = writes.filter((step) => saysSuccess(step) && (submits(step) || step === writes.at(-1)));
  const lastAnnounced = announced.at(-1);
  // What follows the site's word that all is saved, such as fetching a receipt, is no commit unless more was entered.
  const last = writes.findLast(
    (step) =>
      step.action !== 'download' &&
      (!lastAnnounced ||
        steps.slice(steps.indexOf(lastAnnounced), steps.indexOf(step)).some((one) => fieldsOf(one).length > 0)),
  );
  if (last ?? lastAnnounced) return steps.filter((step) => step === last || announced.includes(step));
  // A site may save over a socket, or in the browser.
  const sent = steps.findLast((step) => submits(step) && saysSuccess(step));
  const named = steps.findLast((step) => step.action === 'click' && saysCommit(step.on.target.name));
  const guess =
    sent ?? (named && steps.slice(0, steps.indexOf(named)).some((one) => fieldsOf(one).length > 0) ? named : undefined);
  return guess ? [guess] : [];
}

/** What a caller waited for, without a reference number or the like. The row's own values become columns later. */
function generalized(predicate: Predicate, values: string[]): Predicate {
  const { text } = predicate;
  if (
    typeof text !== 'string' ||
    !/\d/.test(values.reduce((rest, value) => (value ? rest.replaceAll(value, '') : rest), text))
  )
    return predicate;
  return { ...predicate, text: fixedParts(text, values).toSorted((a, b) => b.length - a.length)[0] ?? text };
}

/** Marks the commits, and puts an expect after each. `cells` are the row's values. */
export function withCommits(given: DraftStep[], cells: string[], doubts: string[]): DraftStep[] {
  const entered = given
    .flatMap(fieldsOf)
    .filter(({ kind, untouched }) => kind !== 'checkbox' && !untouched)
    .flatMap(({ values }) => values);
  const values = [...cells, ...entered];
  const commits = commitsAmong(given);
  if (commits.length === 0)
    doubts.push('No step was seen to change anything on the site, so none is marked as the commit.');

  return given.flatMap((step, index): DraftStep[] => {
    if (step.action === 'expect' && cells.length > 0)
      return [{ ...step, predicates: step.predicates.map((one) => generalized(one, cells)) }];
    const title = titleOf(step);
    if (!commits.includes(step)) {
      if (step.wrote && submits(step))
        doubts.push(
          `${title} also sent a write request. If that changes something on the site, mark it as a commit too.`,
        );
      return [step];
    }
    if (!step.wrote) doubts.push(`${title} is marked as the commit, although it was not seen to send a write request.`);
    const complaint = complaintIn(step.shown);
    if (!saysSuccess(step) && (complaint ?? step.rejected)) {
      doubts.push(
        `The site seems to have rejected ${title}${complaint ? `: ${quote(complaint)}` : ''}. Check that the row was entered.`,
      );
    }
    const commit = { ...step, commit: true };
    if (given[index + 1]?.action === 'expect') return [commit];
    const proof = step.rejected ? undefined : proofOf(step, values, entered);
    if (!proof && cells.length === 0) {
      doubts.push(`Before you run this over rows, add "commit: true" to ${title}, and an expect after it.`);
      return [step];
    }
    if (!proof) {
      doubts.push(
        `Nothing showed that ${title} worked. Put what the site shows in place of the text in the expect after it.`,
      );
    } else if (proof.weakness) doubts.push(`Check the expect after ${title}: ${proof.weakness}.`);
    // With an expect that cannot hold, a row is unknown: never done by mistake, and never sent twice.
    const predicates = [proof?.predicate ?? { text: 'WHAT THE SITE SHOWS ONCE THE ROW IS SAVED' }];
    return [commit, { action: 'expect', predicates, tab: step.tab, url: step.ledTo ?? step.url }];
  });
}
