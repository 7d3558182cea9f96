// A date or a time that is made of segments, each of which takes its own digits.
import { momentsIn, PARTS, type Moment } from '../../language/moment.js';
import { hourIn } from '../../language/times.js';
import { typeKeys } from '../act/keyboard.js';
import { unlessGone } from '../errors.js';
import type { Segment } from '../page/controls/segments.js';
import { readAndCompare, wantedText, type Control } from './field.js';
import { Widget } from './widget.js';

const isAfternoon = ({ text }: Segment): boolean => /^p/i.test(text) || hourIn(text, 1) === 13;

async function typeInto({ page, action }: Widget, id: number, keys: string): Promise<void> {
  await page.focusForKeys(id);
  // A segment learns that it is the selected one a moment after it gets the focus.
  await page.nextFrame();
  await page.selectSegment(id);
  await typeKeys(action.visit, keys);
}

function numberFor({ part }: Segment, moment: Moment, all: Segment[]): number | undefined {
  if (part === 'dayPeriod') return moment.hour === undefined ? undefined : Number(moment.hour >= 12);
  const number = moment[part] ?? (part === 'second' && moment.hour !== undefined ? 0 : undefined);
  const hasPeriod = all.some((segment) => segment.part === 'dayPeriod');
  return part === 'hour' && hasPeriod && number !== undefined ? number % 12 || 12 : number;
}

function numberIn(segment: Segment): number | undefined {
  if (segment.part === 'dayPeriod') return /^(aa|-+|)$/i.test(segment.text) ? undefined : Number(isAfternoon(segment));
  if (/^\d+$/.test(segment.text)) return Number(segment.text);
  return segment.part === 'month' ? segment.now : undefined;
}

function holds(run: Segment[], moment: Moment): boolean {
  const isHeld = (segment: Segment): boolean => {
    const wanted = numberFor(segment, moment, run);
    const held = numberIn(segment);
    // While any segment is empty, the field has no value.
    if (held === undefined) return false;
    return wanted === undefined || held === wanted || (segment.text.length === 2 && held === wanted % 100);
  };
  return run.length > 0 && run.every(isHeld);
}

/** The year goes first and the day last, as the month decides which days there are. */
export async function enterSegments(widget: Widget, segments: Segment[], moment: Moment): Promise<void> {
  for (const part of [...PARTS, 'dayPeriod']) {
    const segment = segments.find((one) => one.part === part);
    const number = segment && numberFor(segment, moment, segments);
    if (!segment || number === undefined) continue;
    const digits = part === 'year' && /^(yy|\d\d)$/i.test(segment.text) ? number % 100 : number;
    const period = number ? 'p' : 'a';
    await typeInto(widget, segment.id, part === 'dayPeriod' ? period : String(digits).padStart(2, '0'));
  }
  await widget.settle();
}

/** The segments of each date, where there are two for a range. */
function runsOf(segments: Segment[]): Segment[][] {
  const second = segments.findIndex(({ part }, index) => index > 0 && part === segments[0]?.part);
  return second < 0 ? [segments] : [segments.slice(0, second), segments.slice(second)];
}

export const segments: Control = {
  async set(action, field) {
    const widget = new Widget(action, field);
    const { id, expected, parts } = field.plan;
    // A lone segment takes its own digits, or the first letter of AM or PM.
    if (parts.length === 0) {
      const value = wantedText(field);
      const keys = /^\d/.test(value) ? value.padStart(2, '0') : value.slice(0, 1);
      return typeInto(widget, await widget.page.partOf(id), keys);
    }
    const moments = momentsIn(expected);
    await widget.page.beginPopups(id);
    const runs = runsOf(await widget.page.segmentsOf(id, false, moments?.length));
    for (const [index, moment] of moments?.entries() ?? []) await enterSegments(widget, runs[index] ?? [], moment);
    await widget.dismiss();
  },
  async read(action, field) {
    const { id, expected, parts } = field.plan;
    const value = wantedText(field);
    if (parts.length === 0)
      return readAndCompare(action, field, ([held = '']) =>
        held.toLowerCase() === value.toLowerCase() || Number(held) === Number(value) ? 'exact' : 'different',
      );
    const moments = momentsIn(expected);
    const runs = runsOf(
      (await action.page(field.world).segmentsOf(id, false, moments?.length).catch(unlessGone)) ?? [],
    );
    const isWhole = (moments ?? []).every((moment, index) => holds(runs[index] ?? [], moment));
    const reading = await readAndCompare(action, field, () => (isWhole ? 'exact' : 'different'), parts);
    return reading && { ...reading, values: isWhole ? expected : [reading.values.join(' ')] };
  },
};
