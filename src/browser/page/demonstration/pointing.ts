// While the person points at a table, a row or a value for the recording bar, their input is kept from the page. Node
// draws the outline.
import { cut } from '../../../contract/text.js';
import { visibleText } from '../dom/text.js';
import { contains, hasArea, precedes } from '../dom/tree.js';
import { fieldAt, fieldsAround, isSecret } from './fields.js';
import { flushFields } from './field-edit.js';
import { keptList, listAround, listsOfPage } from './lists.js';
import { SHORTCUTS, type Pointable } from './reports.js';
import { send } from './send.js';
import { keptValue, valueAt } from './values.js';
import { hasOwnText, reportView, textHolders } from './view.js';

const SUMMARY_CHARS = 80;
const PRESSES = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick', 'auxclick', 'contextmenu'];
const MOVES = ['pointermove', 'pointerover', 'pointerout', 'mousemove', 'mouseover', 'mouseout'];
const DOUBLE_CLICK = { px: 5, ms: 500 };
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

let wanted: Pointable | null = null;
let current: Element | undefined;
/** A press or a key that began while pointing is kept from the page to its end, and so is its double click. */
let isPressHeld = false;
let pickedAt = { x: NaN, y: NaN, time: 0 };
const heldKeys = new Set<string>();

export const pointed = (): Element | undefined => current;

export function point(at: Pointable | null): void {
  flushFields();
  reportView();
  wanted = at;
  current = undefined;
}

function candidateAt(element: Element): Element | undefined {
  if (wanted === 'value') {
    const field = element.closest('label') ? undefined : fieldAt(element);
    const own = field ?? element;
    const isValue = field ?? (hasOwnText(own) || !/[\n\t]/.test(visibleText(own).trim()));
    return isValue && !own.matches('html,body') && !isSecret(own) && valueAt(own) ? own : undefined;
  }
  const list = listAround(element);
  return wanted === 'table' ? list?.root : list?.records.find((record) => contains(record, element));
}

function candidates(): Element[] {
  if (wanted === 'table') return listsOfPage().map(({ root }) => root);
  if (wanted === 'row') return listsOfPage().flatMap(({ records }) => records);
  const main = document.querySelector('main,[role=main]') ?? document.body;
  const all = [...textHolders().filter((one) => !one.closest('nav,button,label,th,dt')), ...fieldsAround(main)];
  return all
    .filter((one) => contains(main, one) && hasArea(one) && !isSecret(one) && valueAt(one))
    .sort((a, b) => (precedes(a, b) ? -1 : 1));
}

function moveTo(element: Element | undefined): void {
  if (element === current) return;
  current = element;
  const list = element && wanted !== 'value' ? listAround(element) : undefined;
  const texts = element && list && (wanted === 'table' ? list.columns : list.cellsOf(element));
  const summary = texts?.filter(Boolean).join(' · ') ?? (element ? valueAt(element) : '');
  send({ report: 'pointing', summary: cut(summary, SUMMARY_CHARS) });
}

function pick(): void {
  if (!current) return;
  if (wanted === 'value') return send({ report: 'pointed', value: keptValue(current) });
  const list = listAround(current);
  send({ report: 'pointed', list: list && keptList(list, wanted === 'row' ? current : undefined) });
}

export function pointByKey(key: string): void {
  if (key === 'Enter') return pick();
  if (key === 'Escape') return send({ report: 'command', command: 'cancel' });
  const step = STEPS[key];
  const all = step && wanted ? candidates() : [];
  if (!step || all.length === 0) return;
  const at = current ? all.indexOf(current) : -1;
  moveTo(all.at(at < 0 ? Math.min(step, 0) : (at + step) % all.length));
  current?.scrollIntoView({ block: 'nearest' });
}

function keepFromPage(event: Event): void {
  event.stopImmediatePropagation();
  event.preventDefault();
}

function onPointer(event: MouseEvent): void {
  const [element] = event.composedPath();
  const isSecondClick =
    Math.hypot(event.screenX - pickedAt.x, event.screenY - pickedAt.y) < DOUBLE_CLICK.px &&
    event.timeStamp - pickedAt.time < DOUBLE_CLICK.ms;
  if (event.type === 'pointerdown') isPressHeld = wanted !== null || isSecondClick;
  // A click that a key makes has no press before it.
  const isHeld = isPressHeld && PRESSES.includes(event.type) && (event.type !== 'click' || event.detail > 0);
  if (!event.isTrusted || (!wanted && !isHeld)) return;
  keepFromPage(event);
  if (!wanted || !(element instanceof Element)) return;
  if (event.type === 'pointerover' || event.type === 'pointerdown') moveTo(candidateAt(element));
  if (event.type !== 'pointerup' || event.button !== 0) return;
  pickedAt = { x: event.screenX, y: event.screenY, time: event.timeStamp };
  pick();
}

function onKey(event: KeyboardEvent): void {
  if (!event.isTrusted) return;
  const { code, key, ctrlKey, shiftKey, altKey, type } = event;
  if (type === 'keyup') {
    if (heldKeys.delete(code)) keepFromPage(event);
    return;
  }
  const command = ctrlKey && shiftKey && !altKey ? SHORTCUTS.find((_, at) => code === `Digit${at + 1}`) : undefined;
  if (!command && !wanted) return;
  heldKeys.add(code);
  event.stopImmediatePropagation();
  if (key !== 'PageDown' && key !== 'PageUp') event.preventDefault();
  if (!command) return pointByKey(key);
  flushFields();
  if (!event.repeat) send({ report: 'command', command });
}

/** Before the page has any listener, so that these come first. */
export function listenForPointing(): void {
  for (const type of [...PRESSES, ...MOVES]) addEventListener(type, (event) => onPointer(event as MouseEvent), true);
  for (const type of ['keydown', 'keyup'] as const) addEventListener(type, onKey, true);
}
