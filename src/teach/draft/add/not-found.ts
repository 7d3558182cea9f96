// A record that is not there becomes an `else`: what the person then did, or a clear failure of the row.
import { descriptionIn, plainText, sameName, type Description } from '../../../contract/names.js';
import { namesIn } from '../../../flow/check/shape.js';
import type { Flow, Step } from '../../../flow/file/flow.js';
import { beginsStage, hasCommit, MAY_SUBMIT } from '../../../flow/file/tree.js';
import { targetsOf } from '../../../flow/steps/targets.js';
import { findColumn, firstCell, type Column, type Rows } from '../rows.js';
import { entriesOf, subjectOf, submits, type DraftStep } from '../step.js';
import { fieldsIn } from './shown-row.js';

export interface Miss {
  /** The index of the flow's step that needs the record, and the index after the last step that follows from it. */
  from: number;
  to: number;
  /** What the page has if the record is there. Undefined where the flow has its own `if` for that. */
  target?: Description;
  key: Column;
  /** The search that found nothing, and what the person did after it. */
  search: DraftStep;
  after: DraftStep[];
}

/** The index of the first step that needs the record: one that names the row, or else the one after the search. */
function openerIn(steps: Step[], start: number, url: string): number {
  const own = [...steps.entries()].slice(start).filter(([, step]) => !step.optional);
  const end = own.findIndex(([, step]) => hasCommit([step]) || beginsStage(step));
  const before = end < 0 ? own : own.slice(0, end + 1);
  const namesRow = (step: Step): boolean =>
    namesIn(step.action === 'if' ? step.argument : [targetsOf(step), step.within]).length > 0;
  const sends = before.findIndex(
    ([index, step]) =>
      MAY_SUBMIT.includes(step.action) &&
      !step.commit &&
      namesIn(fieldsIn(steps.slice(start, index)).map(({ template }) => template)).length > 0,
  );
  const afterSearch = sends < 0 ? undefined : before[sends + 1];
  const next = namesIn(url).length > 0 ? before[0] : afterSearch;
  return (before.find(([, step]) => namesRow(step)) ?? next)?.[0] ?? -1;
}

/** The index of the step at which the person had searched for `key`, as the flow does with `flowSteps`. */
function searchIn(steps: DraftStep[], flowSteps: Step[], key: string): number {
  if (fieldsIn(flowSteps).length === 0) {
    const encoded = encodeURIComponent(key);
    const spellings = [encoded, encoded.replaceAll('%20', '+')];
    const inAddress = steps.findIndex(({ view }) => spellings.some((one) => view?.url.includes(one)));
    // A list that is not searched is on the first page.
    return Math.max(0, inAddress);
  }
  const typed = steps.findIndex((step) =>
    entriesOf(step).some(({ values }) => plainText(values.join()) === plainText(key)),
  );
  const isSent = flowSteps.some(({ action }) => MAY_SUBMIT.includes(action));
  return isSent && typed >= 0 ? steps.findIndex((step, index) => index > typed && submits(step)) : typed;
}

/** `start` is the index of the first step on the site, whose address is `url`. */
export function missIn(flow: Flow, start: number, url: string, steps: DraftStep[], rows: Rows): Miss | undefined {
  const from = openerIn(flow.steps, start, url);
  const opener = flow.steps[from];
  if (!opener) return undefined;
  const sought = namesIn([
    url,
    fieldsIn(flow.steps.slice(start, from)).map(({ template }) => template),
    opener.action === 'fill' ? [] : opener.argument,
  ]);
  const key = sought.map((name) => findColumn(rows.columns, name)).find(Boolean);
  if (!key) return undefined;
  const cell = plainText(firstCell(key));
  const at = searchIn(steps, flow.steps.slice(start, from), firstCell(key));
  const search = steps[at];
  const isListed = search?.view?.tables.some((table) => table.rows.flat().some((text) => plainText(text) === cell));
  const [target] = targetsOf(opener).map((one) => descriptionIn({ within: opener.within, ...one }));
  const after = steps.slice(at + 1);
  const isThere = after.slice(0, 2).some((step) => {
    const names = [subjectOf(step), ...entriesOf(step)].map((one) => one?.target.name ?? '');
    return names.some((name) => plainText(name).includes(cell) || (name !== '' && sameName(name, target?.name ?? '')));
  });
  if (!search || isListed || isThere || (!target && opener.action !== 'if')) return undefined;
  const next = flow.steps.findIndex((step, index) => index > from && beginsStage(step));
  let to = next < 0 ? flow.steps.length : next;
  // Keep a final read of the address outside the branch, since the check needs it either way.
  for (let last = flow.steps[to - 1]; last?.action === 'read' && last.argument.url; last = flow.steps[to - 1]) to--;
  return { from, to, target, key, search, after };
}
