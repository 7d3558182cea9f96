// Decides how a field takes a value, from its role and behaviour, and refuses what it cannot take.
import { invalidArguments } from '../../../contract/errors.js';
import { writtenAs } from '../../../language/written.js';
import { unavailable } from '../../errors.js';
import {
  FIELDS,
  isDisabled,
  isEditorRoot,
  isFileInput,
  isTextInput,
  isFieldRendered,
  roleOf,
  TOGGLE_ROLES,
} from '../dom/roles.js';
import { refuseIfShutOut } from '../act/aim.js';
import { isUnderIndicator } from '../act/dialogs.js';
import { notedMembersOf } from '../dom/groups.js';
import { isPassword, isReadOnly, validationOf } from '../dom/state.js';
import { descendants, hasArea } from '../dom/tree.js';
import { exact, idOf, isReportedAsContainer, successorOf } from '../locate/registry.js';
import type { FieldKind, FieldPlan, FieldState } from '../types.js';
import { boxes, boxesFrom } from './boxes.js';
import { cell } from './cell.js';
import { choice, opensPopup } from './choice.js';
import { date, pairOf } from './date.js';
import { editor } from './editor.js';
import type { Caret } from './focus.js';
import { group } from './group.js';
import type { Asked, Kind } from './kind.js';
import { number } from './number.js';
import { phone } from './phone.js';
import { segments } from './segments.js';
import { select } from './select.js';
import { slider } from './slider.js';
import { maySuggest } from './suggestion.js';
import { tags } from './tags.js';
import { terminal } from './terminal.js';
import { focusField, text } from './text.js';
import { toggle } from './toggle.js';
import { transfer } from './transfer.js';
import { value } from './value.js';
import { isWritable, widgetOf } from './widget.js';

export interface PlanRequest extends Asked {
  id: number;
  /** Follow a field that was rendered anew since the call began. */
  follow?: boolean;
}

/** In order: a field is of the first kind that recognizes it. */
const KINDS: Record<FieldKind, Kind> = {
  value,
  select,
  toggle,
  segments,
  date,
  tags,
  slider,
  choice,
  terminal,
  editor,
  boxes,
  phone,
  number,
  text,
  transfer,
  group,
  cell,
};

/** A widget may hide the input that its label names, and put one of its own beside it. */
function visibleInputFor(input: Element): Element {
  if (!(input instanceof HTMLInputElement) || hasArea(input) || input.tabIndex >= 0) return input;
  const beside = [input.previousElementSibling, input.nextElementSibling].flatMap((one) =>
    one && !one.matches('label') ? descendants(one, FIELDS).filter(isWritable) : [],
  );
  return beside.length === 1 ? (beside[0] ?? input) : input;
}

/** The field that a ref stands for: itself, its control, or the only one inside it. */
function fieldAt(element: Element, typing: boolean): Element {
  if (element instanceof HTMLLabelElement && element.control) return fieldAt(element.control, typing);
  if (isTextInput(element)) return visibleInputFor(element);
  if (isEditorRoot(element)) return element;
  const isField =
    element.matches(`${FIELDS},[aria-haspopup=listbox],[aria-pressed]`) || TOGGLE_ROLES.has(roleOf(element));
  // A list whose items are tags has its input among them.
  const holdsInput = element.matches('[role=listbox]') && descendants(element, 'input').some(isWritable);
  if (!typing && ((isField && !holdsInput) || (element.matches('button') && opensPopup(element)))) return element;
  const inner = descendants(element, FIELDS).filter(
    (field) => isFieldRendered(field) && !field.matches('[aria-hidden=true]'),
  );
  const [first] = inner;
  return first && [1, boxesFrom(first).length, pairOf(first).length].includes(inner.length) ? first : element;
}

/** The values as that kind takes them, if it recognizes the field. A cell that it cannot take for certain is refused. */
function valuesFor(kind: Kind, field: Element, asked: Asked): string[] | undefined {
  const form = asked.meaning && kind.takes?.(field, asked.meaning);
  const written = asked.meaning && form && writtenAs(form, asked.meaning);
  const values = typeof written === 'string' ? [written] : asked.values;
  if (!kind.recognizes(field, { ...asked, values })) return undefined;
  if (typeof written === 'object') throw invalidArguments(written.message, written.hint);
  return values ?? [''];
}

function kindOf(
  field: Element,
  asked: Asked,
  kinds = Object.keys(KINDS) as FieldKind[],
): { kind: FieldKind; values: string[] } {
  if (isFileInput(field)) throw unavailable('This is a file input.', 'Use browser_set_input_files.');
  for (const kind of kinds) {
    const values = valuesFor(KINDS[kind], field, asked);
    if (values) return { kind, values };
  }
  throw unavailable(
    `A ${roleOf(field)} takes no ${asked.typing ? 'text' : 'value'}.`,
    field.matches(FIELDS)
      ? 'Use browser_fill.'
      : 'Use the ref of a field, or click this first if that makes it editable.',
  );
}

function unusableState(field: Element, kind: Kind): string | undefined {
  if (isDisabled(field)) return 'disabled';
  if (kind.isLocked?.(field) ?? isReadOnly(field)) return 'read-only';
  if (!isFieldRendered(field)) return 'hidden';
  return isUnderIndicator(field) ? 'under a loading indicator' : undefined;
}

function obstacleTo(field: Element, kind: Kind): FieldPlan['notYet'] {
  const state = unusableState(field, kind);
  if (!state) return undefined;
  const hint =
    state === 'read-only' ? 'Click it: that may open a picker, or unlock it.' : 'Do what the page needs first.';
  return { code: 'browser_action_unavailable', message: `The field is ${state}.`, hint };
}

export function planField({ id, follow, ...asked }: PlanRequest): FieldPlan {
  const current = follow ? successorOf(id) : id;
  const element = exact(current);
  const field = fieldAt(element, asked.typing);
  refuseIfShutOut(field);
  // A ref to the first of some radio buttons or checkboxes may stand for their whole group.
  const isGroup = notedMembersOf(element) !== undefined && isReportedAsContainer(current);
  const { kind, values } = kindOf(field, asked, isGroup ? ['group'] : undefined);
  const planned = KINDS[kind].plan(field, values, asked);
  return {
    parts: [],
    expected: values,
    ...planned,
    id: field === element ? current : idOf(field),
    kind,
    origin: self.origin,
    mayUnlock: (isTextInput(field) && field.readOnly && !field.disabled && !KINDS[kind].isLocked) || undefined,
    maySuggest: (kind === 'text' && !asked.typing && maySuggest(field, values[0])) || undefined,
    mayBeMasked: field instanceof HTMLInputElement || undefined,
    notYet: obstacleTo(field, KINDS[kind]) ?? planned.notYet,
  };
}

/** These kinds are read from their `parts`. For the others, `parts` are options. */
const MADE_OF_PARTS = new Set<FieldKind>(['boxes', 'date', 'segments']);
/** A choice records its old value itself. What the other two read as cannot be entered again. */
const NOT_RESTORED = new Set<FieldKind>(['choice', 'segments', 'terminal']);

/** Undefined if it has left the page. */
export function heldBy(id: number, kind: FieldKind, parts: number[]): string[] | undefined {
  return readField(MADE_OF_PARTS.has(kind) && parts.length > 0 ? parts : [id], kind)?.values;
}

/** Saves a round trip for the commonest kind of field: one that is ready for text takes the focus as it is planned. */
export async function planAndFocus(
  request: PlanRequest,
  replace: boolean,
): Promise<{ plan: FieldPlan; caret?: Caret; held?: string[] }> {
  const plan = planField(request);
  const held = NOT_RESTORED.has(plan.kind) ? undefined : heldBy(plan.id, plan.kind, plan.parts);
  return { plan, held, caret: plan.kind === 'text' && !plan.notYet ? await focusField(plan.id, replace) : undefined };
}

/** `ids` is the field, or its parts. Undefined if it has left the page. */
export function readField(ids: number[], kind: FieldKind): FieldState | undefined {
  const parts = ids.map(widgetOf);
  const [field] = parts;
  if (!field?.isConnected) return undefined;
  return {
    values: KINDS[kind].read(field, parts),
    masked: isPassword(field),
    validation: validationOf(field),
    maxLength: isTextInput(field) && field.maxLength >= 0 ? field.maxLength : undefined,
    now: field.getAttribute('aria-valuenow') ?? undefined,
  };
}
