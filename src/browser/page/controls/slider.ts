// Sliders and spin buttons, which are moved and not typed into.
import { invalidArguments } from '../../../contract/errors.js';
import { quote } from '../../../contract/text.js';
import { isBareHandle, trackOf } from '../dom/handle.js';
import { isTextInput, roleOf } from '../dom/roles.js';
import { hasWords } from '../dom/text.js';
import { ancestors, contains, descendants, hasArea, lineage } from '../dom/tree.js';
import { idOf } from '../locate/registry.js';
import { onlyValue, type Kind } from './kind.js';
import { normalValue } from './value.js';
import { isWritable, looksLikeButton, typedIn, widgetOf } from './widget.js';

const READOUT_LEVELS = 3;
const STEPPER_LEVELS = 3;

const isRange = (field: Element): field is HTMLInputElement & { type: 'range' } =>
  field instanceof HTMLInputElement && field.type === 'range';

function limitsOf(field: Element): (number | undefined)[] {
  if (isRange(field)) return [Number(field.min || 0), Number(field.max || 100)];
  return ['aria-valuemin', 'aria-valuemax'].map((name) =>
    field.hasAttribute(name) ? Number(field.getAttribute(name)) : undefined,
  );
}

/** The two icon buttons that share a container with this number and no other field. Which is which is found by trying. */
function steppersOf(field: Element): Element[] {
  const isButton = (one: Element): boolean =>
    looksLikeButton(one) && hasArea(one) && !contains(one, field) && !hasWords(one.textContent);
  for (const at of lineage(field).slice(0, STEPPER_LEVELS + 1)) {
    if (at.matches('form,body,tr')) break;
    if (descendants(at, 'input,select,textarea').some((one) => one !== field && hasArea(one))) break;
    const buttons = descendants(at, '*').filter(isButton);
    if (buttons.length > 1) return buttons.length === 2 ? buttons : [];
  }
  return [];
}

/** Any two icons might be beside a read-only number. Steppers have the same tag, and flank it, are stacked, or show a plus. */
function isStepper(field: Element): boolean {
  if (roleOf(field) === 'spinbutton' && !isTextInput(field)) return true;
  if (!isTextInput(field) || !/^-?\d+([.,]\d+)?$/.test(field.value)) return false;
  const [one, other] = steppersOf(field);
  if (!one || !other || one.localName !== other.localName) return false;
  const { left } = field.getBoundingClientRect();
  const first = one.getBoundingClientRect().left;
  const second = other.getBoundingClientRect().left;
  return first < left !== second < left || first === second || (one.textContent + other.textContent).includes('+');
}

/** The numbers in or near a handle that has no role, by their elements. One of them may be its value. */
function readoutsOf(handle: Element): Map<Element, number> {
  const around = ancestors(handle, READOUT_LEVELS).findLast((at) => !at.matches('html'));
  const numbers = new Map<Element, number>();
  for (const element of descendants(around ?? handle, '*').slice(0, 500)) {
    const isLeaf = element.childElementCount === 0 && (hasArea(element) || element.matches('input[type=hidden]'));
    if (!isLeaf) continue;
    const text = element instanceof HTMLInputElement ? element.value : typedIn(element);
    const [, number] = /^[^\d-]{0,30}(-?\d+(?:\.\d+)?)\D{0,12}$/.exec(text.replace(/,(?=\d{3}\b)/g, '')) ?? [];
    if (number) numbers.set(element, Number(number));
  }
  return numbers;
}

/** For each handle without a role: the numbers near it at first, and the one that was seen to change with it. */
const readouts = new WeakMap<Element, { before: Map<Element, number>; found?: Element }>();

function valueOf(handle: Element): number | undefined {
  if (handle instanceof HTMLInputElement)
    return parseFloat((handle.type !== 'range' && handle.ariaValueNow) || handle.value.replace(',', '.'));
  if (handle.hasAttribute('aria-valuenow')) return Number(handle.getAttribute('aria-valuenow'));
  if (roleOf(handle) === 'spinbutton') return parseFloat(typedIn(handle).replace(',', '.'));
  const numbers = readoutsOf(handle);
  const known = readouts.get(handle) ?? { before: numbers };
  readouts.set(handle, known);
  const elements = [...numbers.keys()];
  const changed = elements.find((element) => known.before.get(element) !== numbers.get(element));
  known.found ??= elements.find((element) => contains(handle, element)) ?? changed;
  return known.found && numbers.get(known.found);
}

export const slider: Kind = {
  takes: () => 'number',
  recognizes: (field, { typing }) =>
    isRange(field) ||
    (!typing &&
      !isWritable(field) &&
      ((!isTextInput(field) && field.hasAttribute('aria-valuenow')) || isBareHandle(field) || isStepper(field))),
  plan(field, values) {
    const value = onlyValue(values);
    if (isRange(field)) return { expected: [normalValue(field, value)] };
    if (value.trim() === '' || Number.isNaN(Number(value))) throw invalidArguments(`${quote(value)} is not a number.`);
    const [min = -Infinity, max = Infinity] = limitsOf(field);
    if (Number(value) < min || Number(value) > max)
      throw invalidArguments(`The slider takes ${min} to ${max}, so not ${value}.`);
    if (!readouts.get(field)?.found) readouts.delete(field);
    return {};
  },
  read: (field) => [String(valueOf(field) ?? '')],
  // A stepper's input is read-only so that its buttons are used.
  isLocked: (field) => field.ariaReadOnly === 'true' && !isTextInput(field),
};

export interface SliderView {
  value?: number;
  /** From its least value to its greatest. */
  span?: number;
  /** Where a handle without a role is on its track. */
  percent?: number;
  /** How far the pointer moves from its least value to its greatest. */
  track?: { x: number; y: number };
  /** For an element that is the whole track: the share of it that its handle is past the middle. */
  offset?: number;
  /** For the browser's own range input. Its step is 0 if it takes any number. */
  native?: { step: number; min: number };
  /** The buttons that move a spin button. */
  steppers?: number[];
}

export function viewSlider(id: number): SliderView {
  const handle = widgetOf(id);
  const bare = isBareHandle(handle) ? handle.style : undefined;
  const vertical = bare
    ? !bare.left.endsWith('%')
    : handle.ariaOrientation === 'vertical' || (isRange(handle) && handle.offsetHeight > handle.offsetWidth);
  const [min, max] = limitsOf(handle);
  const { width, height } = handle.getBoundingClientRect();
  const isTrack = vertical ? height > width * 3 : width > height * 3;
  const spins = roleOf(handle) === 'spinbutton' || isTextInput(handle);
  const track = isTrack ? handle : trackOf(handle, vertical);
  const box = spins ? undefined : track?.getBoundingClientRect();
  const value = valueOf(handle);
  const span = min === undefined || max === undefined ? undefined : max - min;
  const sign = getComputedStyle(handle).direction === 'rtl' ? -1 : 1;
  return {
    value,
    span,
    native: isRange(handle) ? { step: handle.step === 'any' ? 0 : Number(handle.step || 1), min: min ?? 0 } : undefined,
    steppers: spins ? steppersOf(handle).map(idOf) : undefined,
    offset: isTrack && span ? ((value ?? 0) - (min ?? 0)) / span - 0.5 : undefined,
    percent: bare && parseFloat(vertical ? bare.bottom : bare.left),
    track: box && (vertical ? { x: 0, y: -box.height } : { x: box.width * sign, y: 0 }),
  };
}
