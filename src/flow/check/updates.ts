// Finds the changes that a flow makes to an existing record and that its check would not notice.
// A new record proves its commit by being there. An old one matches in every field that the row left as it was.
import { TOGGLE_ROLES, type Description } from '../../contract/names.js';
import { columnKey, type Check, type Flow, type Step } from '../file/flow.js';
import { allSteps, fieldsOf, type WrittenField } from '../file/tree.js';
import { columnsIn, identifyingKeys, leftOutOf, looksLikeSearch } from './shape.js';

const MAY_OPEN = new Set<Step['action']>(['click', 'double_click', 'right_click', 'press', 'tab']);
/** A click on one of these sets a field or shows another part of the same form. */
const PARTS_OF_FORM = new Set([...TOGGLE_ROLES, 'option', 'tab']);

/** A field that a step sets. */
interface Change extends WrittenField {
  step: Step;
}

function changesBy(step: Step): Change[] {
  if (step.action === 'upload') return [{ ...step.argument.to, value: step.argument.files, step }];
  if (step.action === 'paste') return [{ ...step.argument, value: '', step }];
  return fieldsOf(step).map((field) => ({ ...field, step }));
}

/** Whether a click or key may open a record. `typed`: the columns that have gone into the page's fields. */
function mayOpenRecord({ action, argument, within, optional }: Step, typed: string[], keys: string[]): boolean {
  if (!MAY_OPEN.has(action)) return false;
  const named = columnsIn([argument, within]);
  if (PARTS_OF_FORM.has((argument as Description).role ?? ''))
    return named.some((name) => keys.includes(columnKey(name)));
  return named.length > 0 || (!optional && looksLikeSearch(typed, keys));
}

/** The fields that the flow sets while the page may show a record that exists already. */
function changesToExisting(flow: Flow): Change[] {
  const keys = identifyingKeys(flow);
  const steps = allSteps(flow.steps);
  const lastCommit = steps.findLastIndex(({ commit }) => commit);
  const toExisting: Change[] = [];
  let onPage: Change[] = [];
  let isOpen = columnsIn(flow.url).length > 0;
  for (const step of lastCommit < 0 ? steps : steps.slice(0, lastCommit + 1)) {
    const changes = changesBy(step);
    onPage.push(...changes);
    // A field or a Save button that stands in a record's own row edits the list in place.
    const namesRow = columnsIn([step.within, ...changes.map(({ within }) => within)]).length > 0;
    if (step.commit && columnsIn((step.argument as Description).within ?? step.within).length > 0)
      toExisting.push(...onPage);
    else if (isOpen || namesRow) toExisting.push(...changes);

    if (step.action === 'navigate' && typeof step.argument === 'string') {
      const isAlwaysTaken = flow.steps.includes(step) && step.when === undefined;
      isOpen = columnsIn(step.argument).length > 0 || (isOpen && !isAlwaysTaken);
      onPage = [];
    } else {
      const typed = columnsIn(onPage.map(({ value }) => value));
      isOpen ||= step.commit === true || mayOpenRecord(step, typed, keys);
    }
  }
  return toExisting;
}

/** The columns, or else the fields, that an update sets and that its check leaves out. */
export function uncomparedInUpdate(flow: Flow, check: Check): string[] {
  const { find, open, compare, lines } = check;
  const changes = changesToExisting(flow);
  // Without `compare`, every field but an upload is compared.
  if (!compare && changes.some(({ step }) => step.action !== 'upload')) return [];
  const comparesLines = lines === undefined && (Boolean(open) || !find);
  const inLines = allSteps(allSteps(flow.steps).filter(({ action }) => action === 'lines' || action === 'each'));
  const uncompared = changes.flatMap(({ step, name = step.action, value }) =>
    comparesLines && inLines.includes(step) ? [] : leftOutOf(check, name, value),
  );
  return [...new Set(uncompared)];
}
