// What the steps of a flow and its check say of all their rows.
import { invalidArguments } from '../../contract/errors.js';
import { sameName, type Description } from '../../contract/names.js';
import { columnKey, type Check, type Flow, type Step } from '../file/flow.js';
import type { ActionName } from '../file/schema.js';
import { placeholdersOf } from '../file/template.js';
import { splitStages } from '../file/stages.js';
import { allSteps, hasCommit, MAY_SUBMIT, SAVES_FILE, SETS_FIELDS } from '../file/tree.js';

/** These change nothing, and leave nothing but a value that was read. */
const ONLY_LOOK = new Set<ActionName>(['expect', 'read', 'copy', 'hover', 'tab', 'navigate', 'if', 'fail']);
const SET_FIELDS = new Set<ActionName>(['fill', 'type', 'lines', 'each', 'upload']);

/** The names in the templates of a part of a flow. */
export function namesIn(part: unknown): string[] {
  if (typeof part === 'string') return placeholdersOf(part).map(({ name }) => name);
  return typeof part === 'object' && part !== null ? Object.entries(part).flat().flatMap(namesIn) : [];
}

/** The names in its templates that are a row's own, and not such as `$today`. */
export const columnsIn = (part: unknown): string[] => namesIn(part).filter((name) => !name.startsWith('$'));

/** What a check with a `compare` leaves out of a field that the flow sets: its columns, or else the field itself. */
export function leftOutOf({ url, steps, find, compare, lines }: Check, name: string, value: unknown): string[] {
  const compared = columnsIn([url, steps, find, compare, lines]).map(columnKey);
  const columns = columnsIn(value);
  if (columns.length > 0) return columns.filter((column) => !compared.includes(columnKey(column)));
  const fields = Object.entries({ ...find, ...compare, ...(lines || {}) });
  return fields.some(([label, shown]) => sameName(label, name) || shown === value) ? [] : [name];
}

/** Whether the check's list is the same for every row, so that one read serves many. */
export function isOneList({ url, steps, find, next }: Check): boolean {
  return find !== undefined && namesIn([url, steps, next]).every((name) => name === '$today');
}

/** For each commit, the steps that may follow it. */
function afterCommits(steps: Step[], after: Step[]): Step[][] {
  return steps.flatMap((step, index) => {
    const later = [...steps.slice(index + 1), ...after];
    if (step.commit) return [allSteps(later)];
    return step.action === 'each'
      ? afterCommits(step.argument, [step, ...later])
      : [step.then, step.else].flatMap((branch) => afterCommits(branch ?? [], later));
  });
}

/** Whether a row whose commit was stored has all of its work done. */
export function endsWithCommit({ steps }: Flow): boolean {
  const tails = afterCommits(steps, []);
  return tails.length > 0 && tails.flat().every(({ action, commit }) => ONLY_LOOK.has(action) && !commit);
}

/** Whether a row stores nothing but by one commit. Where none is marked, any click or key may be one. */
export function hasOneCommit({ steps }: Flow): boolean {
  const tails = afterCommits(steps, []);
  if (tails.length > 0) return !tails.flat().some(({ commit }) => commit);
  const inputs = allSteps(steps).filter(({ action }) => [...MAY_SUBMIT, 'ask', 'each'].includes(action));
  return inputs.length === 1;
}

/** The names that a row's own steps read, and that the rows do not give. */
export function readsOf(flow: Flow): string[] {
  const own = readsIn((flow.whole ?? flow).steps);
  return flow.reads.filter((name) => own.includes(name));
}

export function readsIn(steps: Step[]): string[] {
  return [...new Set(allSteps(steps).flatMap((step) => (step.action === 'read' ? step.argument.as : [])))];
}

/** The labels that are read straight after the last commit, by the names that they are read as. */
export function readsAfterCommit({ steps }: Flow): Map<string, string> {
  const reads = new Map<string, string>();
  const last = steps.findLastIndex((step) => hasCommit([step]));
  for (const step of last < 0 ? [] : steps.slice(last + 1)) {
    if (step.action !== 'expect' && step.action !== 'read' && !SAVES_FILE.includes(step.action)) break;
    if (step.action !== 'read' || step.when !== undefined || step.within !== undefined) continue;
    const { name, ...narrowing }: Description = step.argument.from ?? {};
    if (name && Object.keys(narrowing).length === 0 && namesIn(name).length === 0) reads.set(step.argument.as, name);
  }
  return reads;
}

/** Whether the check may match on what an earlier stage stored on its site, and so says nothing of this one's commit. */
export function matchesEarlierStage(flow: Flow, { compare }: Check): boolean {
  const stages = splitStages(flow.whole?.steps ?? []);
  const at = stages.findIndex(({ steps }) => steps[0] === flow.steps[0]);
  const earlier = stages.slice(0, at).filter(({ site, steps }) => site === stages[at]?.site && hasCommit(steps));
  if (earlier.length === 0) return false;
  const setIn = (steps: Step[]): Step[] => allSteps(steps).filter(({ action }) => SETS_FIELDS.includes(action));
  if (!compare) return setIn(flow.steps).length === 0;
  const before = JSON.stringify(setIn(earlier.flatMap(({ steps }) => steps)));
  return Object.values(compare).every((template) => before.includes(JSON.stringify(template)));
}

/** The checks of all its sites. */
export function checksOf(flow: Flow): Check[] {
  return [flow, ...Object.values(flow.sites ?? {})].flatMap(({ check }) => check ?? []);
}

/** Whether the flow is there to save files, and has neither a commit nor a check. */
export function onlyCopiesOut(flow: Flow): boolean {
  const savesFile = allSteps(flow.steps).some(({ action }) => SAVES_FILE.includes(action));
  return savesFile && !hasCommit(flow.steps) && checksOf(flow).length === 0;
}

/** For a run that only checks: what the check needs of a row's reads is a column, as it is in a run's results. */
export function forCheckOnly(flow: Flow): Flow {
  const checks = checksOf(flow);
  if (!checks[0]) throw invalidArguments(`${flow.file} has no check.`, 'Add one: docs/flows.md says how.');
  const { line } = checks[0];
  const used = namesIn(checks).map(columnKey);
  const given = readsOf(flow).filter((name) => used.includes(columnKey(name)));
  const columns = [...flow.columns, ...given.map((name) => ({ name, line }))];
  return { ...flow, columns, reads: flow.reads.filter((name) => !given.includes(name)) };
}

/** The keys of the columns that a row or its record is known by. */
export function identifyingKeys({ key = [], check }: Flow): string[] {
  return [...key, ...namesIn([check?.url, check?.find])].map(columnKey);
}

/** Whether a form that holds only these columns is more likely a search than a record. */
export function looksLikeSearch(filled: string[], keys: string[]): boolean {
  return filled.length === 1 || (filled.length > 1 && filled.every((name) => keys.includes(columnKey(name))));
}

/** Whether every row fills an empty form. Such a flow looks no record up, so it cannot correct one. */
export function onlyCreates(flow: Flow): boolean {
  const { url, rows, steps } = flow;
  if (rows || namesIn(url).length > 0) return false;
  const keys = identifyingKeys(flow);
  const filled: string[] = [];
  for (const { action, argument, within, commit, optional } of allSteps(steps)) {
    if (commit) return true;
    if (SET_FIELDS.has(action)) {
      filled.push(...namesIn(argument));
      continue;
    }
    if (looksLikeSearch(filled, keys) && !optional && MAY_SUBMIT.includes(action)) return false;
    const asksOnlyTheRow = action === 'if' && argument.every((one) => (one.filled ?? one.equals) !== undefined);
    if (!asksOnlyTheRow && namesIn([argument, within]).length > 0) return false;
  }
  return false;
}
