// A date or a time that is made of segments, each of which takes its own digits.
import { invalidArguments } from '../../../contract/errors.js';
import { quote } from '../../../contract/text.js';
import { momentsIn, type Part } from '../../../language/moment.js';
import { partNamed } from '../../../language/patterns.js';
import { formWith } from '../../../language/written.js';
import { nameOf } from '../dom/names.js';
import { isTextInput, roleOf } from '../dom/roles.js';
import { ancestors, descendants, hasArea } from '../dom/tree.js';
import { elementOf, idOf } from '../locate/registry.js';
import type { Kind } from './kind.js';
import { popupsOf } from './popup.js';
import { languageOf, typedIn, widgetOf } from './widget.js';

export type SegmentPart = Part | 'dayPeriod';

export interface Segment {
  id: number;
  part: SegmentPart;
  text: string;
  /** For a month that shows its name. */
  now?: number;
}

const SEGMENTS = '[role=spinbutton],input:is([type=text],[type=number],[type=tel],:not([type]))';
const GROUP_LEVELS = 4;
const DATE_PARTS: ReadonlySet<SegmentPart> = new Set(['year', 'month', 'day']);

function partByName(segment: Element): SegmentPart | undefined {
  // A segment's name may go on with that of its field, such as "month, Start day".
  const name = segment.getAttribute('aria-label') ?? nameOf(segment, roleOf(segment));
  const [own = ''] = name.split(/[,，、]/);
  return partNamed([own, typedIn(segment), segment.getAttribute('placeholder') ?? ''], languageOf(segment));
}

/** For a segment with no name: goes by its maximum and by the segments around it. */
function partByLimit(segment: Element, before: (SegmentPart | undefined)[], all: Element[]): SegmentPart | undefined {
  const maxOf = (one?: Element): number => Number(one?.getAttribute('aria-valuemax') ?? one?.getAttribute('max'));
  const max = maxOf(segment);
  if (max === 59) return before.at(-1) === 'minute' ? 'second' : 'minute';
  if (maxOf(all[before.length + 1]) === 59 && max <= 24) return 'hour';
  if (['minute', 'second'].includes(before.at(-1) ?? '') && max <= 12) return 'dayPeriod';
  if (max === 12) return 'month';
  if (max >= 28 && max <= 31) return 'day';
  return max > 999 ? 'year' : undefined;
}

function segmentsIn(root: Element): Segment[] {
  const all = descendants(root, SEGMENTS).filter((one) => hasArea(one) && !one.closest('[aria-hidden=true]'));
  const parts: (SegmentPart | undefined)[] = [];
  for (const one of all.slice(0, 16)) parts.push(partByName(one) ?? partByLimit(one, parts, all));
  return all.flatMap((one, index) => {
    const part = parts[index];
    const now = one.getAttribute('aria-valuenow');
    return part ? [{ id: idOf(one), part, text: typedIn(one), now: now ? Number(now) : undefined }] : [];
  });
}

/** The segments of a group, or those that a label's first segment belongs to. */
function segmentsAt(field: Element, dates = 1): Segment[] {
  const isEnough = (found: Segment[]): boolean => found.filter(({ part }) => part === found[0]?.part).length >= dates;
  if (!field.matches(`${SEGMENTS},textarea,select`)) return segmentsIn(field);
  if (!field.matches('[role=spinbutton],[maxlength="2"],[maxlength="4"],[type=number]')) return [];
  const groups = ancestors(field, GROUP_LEVELS + (dates - 1) * 2).filter((at) => !at.matches('form,body,main'));
  const around = groups
    .map(segmentsIn)
    .filter((found) => found.length > 1 && found.some(({ id }) => id === idOf(field)));
  // The ends of a range may each have a group of their own.
  return around.find((found) => isEnough(found) && found.length <= (around[0]?.length ?? 0) * dates) ?? around[0] ?? [];
}

const isLoneSegment = (field: Element, [value = '']: string[]): boolean =>
  field.matches('[role=spinbutton][contenteditable=true]') && /^(\d{1,4}|[ap]m)$/i.test(value);

export const segments: Kind = {
  takes: (field, { moments }) => (moments.length > 0 ? formWith(segmentsAt(field).map(({ part }) => part)) : undefined),
  recognizes: (field, { typing, values, meaning }) =>
    !typing &&
    !!values &&
    (isLoneSegment(field, values) || (!!(momentsIn(values) ?? meaning?.moments[0]) && segmentsAt(field).length > 1)),
  plan(field, values) {
    if (isLoneSegment(field, values)) return {};
    const moments = momentsIn(values) ?? [];
    const found = segmentsAt(field, moments.length);
    const needed = Object.entries(moments[0] ?? {}).filter(([part, number]) => part !== 'second' || number > 0);
    const missing = needed.find(([part]) => found.filter((segment) => segment.part === part).length < moments.length);
    if (missing) throw invalidArguments(`The field has no place for the ${missing[0]} of ${quote(values.join('/'))}.`);
    return { parts: found.map(({ id }) => id) };
  },
  read: (_, parts) => parts.map(typedIn),
};

/** Those of a field, or with `inPopup` those of the time under its calendar. */
export function segmentsOf(id: number, inPopup = false, dates = 1): Segment[] {
  const field = widgetOf(id);
  if (!inPopup) return segmentsAt(field, dates);
  return popupsOf(field)
    .flatMap(segmentsIn)
    .filter(({ part }) => !DATE_PARTS.has(part));
}

/** An input's digits are selected, so that the new ones replace them. */
export function selectSegment(id: number): void {
  const segment = elementOf(id);
  if (isTextInput(segment)) segment.select();
}
