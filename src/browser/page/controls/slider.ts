// Sliders and spin buttons, which are moved and not typed into.
import { invalidArguments } from '../../../contract/errors.js';
import { quote } from '../../../contract/text.js';
import { isBareHandle, trackOf } from '../dom/handle.js';
import { contains, descendants, hasArea, lineage } from '../dom/tree.js';
import { onlyValue, type Kind } from './kind.js';
import { typedIn, widgetOf } from './widget.js';

const READOUT_LEVELS = 3;

const limitOf = (field: Element, name: string): number | undefined =>
  field.hasAttribute(name) ? Number(field.getAttribute(name)) : undefined;

/** The number that a handle without a role shows, in itself or near by, each with what holds it. */
function readoutsOf(handle: Element): Map<Element, number> {
  const around = lineage(handle)
    .slice(1, READOUT_LEVELS + 1)
    .findLast((at) => !at.matches('html'));
  const numbers = new Map<Element, number>();
  for (const element of descendants(around ?? handle, '*').slice(0, 500)) {
    const isLeaf = element.childElementCount === 0 && (hasArea(element) || element.matches('input[type=hidden]'));
    const text = element instanceof HTMLInputElement ? element.value : isLeaf ? typedIn(element) : '';
    const [, number] = /^[^\d-]{0,30}(-?\d+(?:\.\d+)?)\D{0,12}$/.exec(text.replace(/,(?=\d{3}\b)/g, '')) ?? [];
    if (number && isLeaf) numbers.set(element, Number(number));
  }
  return numbers;
}

/** For each handle without a role: the numbers that were near it, until one is seen to follow it. */
const readouts = new WeakMap<Element, { before: Map<Element, number>; found?: Element }>();

function valueOf(handle: Element): number | undefined {
  if (handle.hasAttribute('aria-valuenow')) return Number(handle.getAttribute('aria-valuenow'));
  const numbers = readoutsOf(handle);
  const known = readouts.get(handle) ?? { before: numbers };
  readouts.set(handle, known);
  const changed = [...numbers]
    .filter(([element, number]) => known.before.get(element) !== number)
    .map(([element]) => element);
  known.found ??= [...numbers.keys()].find((element) => contains(handle, element)) ?? changed[0];
  return known.found && numbers.get(known.found);
}

export const slider: Kind = {
  takes: () => 'number',
  recognizes: (field, { typing }) => !typing && (field.hasAttribute('aria-valuenow') || isBareHandle(field)),
  plan(field, values) {
    const value = onlyValue(values);
    if (value.trim() === '' || Number.isNaN(Number(value))) throw invalidArguments(`${quote(value)} is not a number.`);
    const [min = -Infinity, max = Infinity] = [limitOf(field, 'aria-valuemin'), limitOf(field, 'aria-valuemax')];
    if (Number(value) < min || Number(value) > max)
      throw invalidArguments(`The slider takes ${min} to ${max}, so not ${value}.`);
    if (!readouts.get(field)?.found) readouts.delete(field);
    return {};
  },
  read: (field) => [String(valueOf(field) ?? '')],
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
}

export function viewSlider(id: number): SliderView {
  const handle = widgetOf(id);
  const bare = isBareHandle(handle) ? handle.style : undefined;
  const vertical = bare ? !bare.left.endsWith('%') : handle.getAttribute('aria-orientation') === 'vertical';
  const [min, max] = [limitOf(handle, 'aria-valuemin'), limitOf(handle, 'aria-valuemax')];
  const { width, height } = handle.getBoundingClientRect();
  const isTrack = vertical ? height > width * 3 : width > height * 3;
  const track = isTrack ? handle : trackOf(handle, vertical);
  const box = handle.matches('[role=spinbutton]') ? undefined : track?.getBoundingClientRect();
  const [value, span] = [valueOf(handle), min === undefined || max === undefined ? undefined : max - min];
  const sign = getComputedStyle(handle).direction === 'rtl' ? -1 : 1;
  return {
    value,
    span,
    offset: isTrack && span ? ((value ?? 0) - (min ?? 0)) / span - 0.5 : undefined,
    percent: bare && parseFloat(vertical ? bare.bottom : bare.left),
    track: box && (vertical ? { x: 0, y: -box.height } : { x: box.width * sign, y: 0 }),
  };
}
