// How an icon that stands for a value is written as text.
import { CROSS_NAMES, ICON_FILLERS, TICK_NAMES } from './words/icons.js';

const TICK = '✓';
const CROSS = '✗';

export const markOf = (answer: boolean): string => (answer ? TICK : CROSS);
export const isMark = (text: string): boolean => text === TICK || text === CROSS;

/** An icon that is neither a tick nor a cross. What it means is not known. */
export const iconText = (name: string): string => (name ? `[icon: ${name}]` : '[icon]');
export const isIconText = (text: string): boolean => /^\[icon(: .*)?\]$/.test(text);

const FILLERS = new Set(ICON_FILLERS.split('|'));
const TICKS = new Set(TICK_NAMES.split('|'));
const CROSSES = new Set(CROSS_NAMES.split('|'));

/** The answer in a name such as "fa-check", "CheckCircleIcon" or "icon-no.svg". */
export function answerOfIcon(name: string): boolean | undefined {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^\p{L}\d]+/u)
    .map((word) => word.replace(/\d+$/, ''));
  const core = words.filter((word) => word && !FILLERS.has(word)).join(' ');
  return CROSSES.has(core) ? false : TICKS.has(core) || undefined;
}
