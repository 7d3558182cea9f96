// Watches this document for the length of one action, and reports what became of its input.
import { attributeMutationsBy, type Author } from '../dom/mutations.js';
import { isEditorRoot, isTextInput, labelsOf } from '../dom/roles.js';
import { contains, focusedElement, isRendered } from '../dom/tree.js';
import { indicatorIn } from '../observe/busy.js';
import type { FileFacts, InputReport, PageWork } from '../types.js';
import { canFollow, causeTask, currentCause, newCause, startFollowing, stopFollowing } from './causes.js';
import { isOnPath, KeyGuard, PressGuard, type Guard } from './guard.js';
import { Listener } from './listen.js';
import { actionWork, documentWork, settleAfter, type SettleRequest } from './settle.js';
import { Trace } from './trace.js';

export interface WatchRequest {
  /** It stops by itself after this long, so a lost call never blocks a person's input. */
  ms: number;
  channel: string;
  holdsChoosers: boolean;
  holdsMenus: boolean;
  /** The action answers a dialog, and so lets the action before it go on. */
  continues: boolean;
}

/** These do their work where no change to the document tells of it. */
const OPAQUE_TARGETS =
  'video,audio,embed,object,select,input:not([type=button],[type=submit],[type=checkbox],[type=radio])';

let trace = new Trace();
let watching: { stop: AbortController; listener: Listener } | undefined;
let guard: Guard | undefined;
let report: Pick<InputReport, 'received' | 'chooser' | 'files'> = { received: false };
const invalidFields = new Set<Element>();
let drags: Record<string, Event | undefined> = {};
let focusBefore: Element | undefined;
/** Set for a key, whose own work it may be to move the focus or the caret. */
let selectionBefore: string | undefined;
let wasExpanded = false;

attributeMutationsBy((records): Author => {
  let cause = currentCause();
  // The browser itself opens a <details> and closes a <dialog>, after the event.
  if (!cause && watching?.listener.isInInputTask && records.every(({ attributeName }) => attributeName === 'open'))
    cause = newCause(trace, 'direct');
  // Whatever takes down the action's loading indicator is the end of its work, by whichever way that came.
  if (!cause && watching && trace.indicator && !indicatorIn([trace.indicator.element])) {
    cause = newCause(trace, 'reply');
    trace.indicator = undefined;
  }
  if (cause) cause.changed = true;
  if (watching && cause?.follower === trace) {
    trace.noteMutations(records, cause);
    return 'action';
  }
  trace.unexplained ||= trace.hasInput;
  return cause || (watching && trace.hasInput && (trace.isLost || !canFollow())) ? 'unknown' : 'page';
});

function listen(target: EventTarget, types: string[], listener: (event: Event) => void): void {
  for (const type of types) target.addEventListener(type, listener, { capture: true, signal: watching?.stop.signal });
}

function admits(event: Event): boolean {
  report.received ||= !guard;
  return !guard?.events.includes(event.type) || guard.admits(event);
}

/** The system's chooser would take the focus, and nobody may be there to close it. */
function holdChooser(event: Event): void {
  const [input] = event.composedPath();
  if (!(input instanceof HTMLInputElement) || input.type !== 'file') return;
  event.preventDefault();
  report.chooser = true;
  trace.saw('dialog_opened', { kind: 'direct' });
}

/** The browser's own menus would open over the person's windows, and hold their mouse. The page has had its say. */
function holdMenu(event: MouseEvent): void {
  const [target] = event.composedPath();
  const dropsDown = target instanceof HTMLSelectElement && !target.multiple && target.size <= 1;
  if (event.type === 'mousedown' && (!dropsDown || getComputedStyle(target).appearance === 'base-select')) return;
  if (dropsDown && !event.defaultPrevented) target.focus();
  event.preventDefault();
}

export function begin({ ms, channel, holdsChoosers, holdsMenus, continues }: WatchRequest): void {
  end();
  if (continues) trace.isOver = false;
  else {
    trace.retire();
    trace = new Trace();
  }
  const stop = new AbortController();
  const timer = setTimeout(end, ms);
  stop.signal.addEventListener('abort', () => clearTimeout(timer));
  watching = { stop, listener: new Listener(trace, stop.signal, admits, invalidFields) };
  report = { received: false };
  drags = {};
  focusBefore = focusedElement();
  selectionBefore = undefined;
  trace.olderAnimations = new Set(document.getAnimations());
  if (holdsChoosers) listen(window, ['click'], holdChooser);
  for (const type of holdsMenus ? (['contextmenu', 'mousedown'] as const) : [])
    window.addEventListener(type, holdMenu, { signal: stop.signal });
  startFollowing(trace, channel);
}

export function end(): void {
  if (!watching) return;
  watching.stop.abort();
  watching = guard = undefined;
  trace.isOver = true;
  stopFollowing();
}

/** From here on, only what follows the Enter counts. */
export function awaitEnter(): void {
  focusBefore = focusedElement();
  trace.restart();
}

/** For input that no trusted event announces: what script does in the rest of this task, or a hover that comes next. */
export function inputSent(): void {
  if (!watching) return;
  trace.hasInput = watching.listener.movesAreInput = true;
  causeTask(newCause(trace, 'direct'));
}

/** `isWhole`: the event that completes it comes next. */
export function noteScriptPress(target: Element, isWhole: boolean): void {
  trace.target = target;
  report.received ||= isWhole;
  if (isWhole && target.closest(':any-link[target]')) trace.claim('leaving');
}

function arm(next: Guard, target?: Element): void {
  guard = next;
  report.received = false;
  const root = target?.getRootNode();
  if (root instanceof ShadowRoot) watching?.listener.watchRoot(root);
}

const isExpanded = (target?: Element): boolean => target?.closest('[aria-expanded]')?.ariaExpanded === 'true';

/** A field or a menu button does its whole work as the button goes down, and what it opens may then lie over it. */
function hasOpenedOnPress(): boolean {
  const { target } = trace;
  if (!target || !guard?.pressed) return false;
  // So may an option, ahead of its field's losing the focus, and its list then closes.
  if (target.matches('[role=option]')) return guard.wentDown && !isRendered(target);
  return isTextInput(target) ? focusedElement() === target : !wasExpanded && isExpanded(target);
}

export function guardPointer(accepts: ConstructorParameters<typeof PressGuard>[0], target?: Element): void {
  arm(new PressGuard(accepts), target);
  trace.restart();
  trace.target = target;
  wasExpanded = isExpanded(target);
  if (watching) watching.listener.movesAreInput = false;
}

/** Keys go to one of `fields`, or nowhere. */
export function guardKeys(fields: Element[]): void {
  arm(new KeyGuard(fields), fields[0]);
}

/** Input is going to another document. */
export function standBy(): void {
  trace.hasInput = true;
  guardKeys([]);
}

export function dropGuard(): void {
  report.received ||= guard?.received === true;
  guard = undefined;
}

export function factsOf(files: FileList | null | undefined): FileFacts[] {
  return [...(files ?? [])].map(({ name, size, type }) => ({ name, size, type }));
}

/** Notes the files as they arrive, because pages often empty the input straight away. */
export function watchFiles(element: Element): void {
  if (element instanceof HTMLInputElement) {
    const note = (): void => {
      inputSent();
      report.files ??= factsOf(element.files);
    };
    listen(element, ['input', 'change'], note);
    return listen(window, ['input'], (event) => void (isOnPath(event, element) && note()));
  }
  listen(window, ['dragover', 'drop'], (event) => {
    if (!isOnPath(event, element)) return;
    drags[event.type] = event;
    if (event.type !== 'drop') return;
    inputSent();
    report.files = factsOf((event as DragEvent).dataTransfer?.files);
  });
}

export function takeInvalidFields(): Set<Element> {
  const fields = new Set(invalidFields);
  invalidFields.clear();
  return fields;
}

function selectionNow(): string {
  const { selectionStart, selectionEnd } = (focusedElement() ?? {}) as Partial<HTMLInputElement>;
  const { anchorOffset, focusOffset, type } = getSelection() ?? {};
  return [selectionStart, selectionEnd, anchorOffset, focusOffset, type].join();
}

/** A key comes next. */
export function noteFocus(): void {
  focusBefore = focusedElement();
  selectionBefore = selectionNow();
}

/** The focus is no evidence, except where moving it is all that the input is for: a key, or a click in a text field. */
function judgeFocus(): void {
  const { target } = trace;
  const focused = focusedElement() ?? document.body;
  const moved = focused !== focusBefore;
  const isOnTarget = [focused, ...labelsOf(focused)].some(
    (at) => target && (contains(at, target) || contains(target, at)),
  );
  const enteredField = moved && isOnTarget && (isTextInput(focused) || isEditorRoot(focused));
  if (selectionBefore === undefined ? enteredField : moved || selectionNow() !== selectionBefore)
    trace.saw('state_changed', { kind: 'direct' });
  else if (moved && target && !isOnTarget && focused !== document.body) trace.doubt('the focus moved elsewhere');
  else if (target?.matches(OPAQUE_TARGETS) && !isTextInput(target))
    trace.doubt('the browser draws this control itself');
}

export function inputReport(): InputReport {
  if (trace.hasInput && document.body) judgeFocus();
  const { evidence, doubts } = trace.findings(true);
  const acted = guard?.missed === true && trace.hasActed;
  return {
    ...report,
    received: report.received || guard?.received === true || (acted && hasOpenedOnPress()),
    pressed: guard?.pressed === true,
    missed: guard?.missed === true,
    acted,
    evidence,
    doubts,
    errors: [...trace.errors],
    // Nothing tells of what is drawn on a canvas, or posted to the window that opened this one.
    unexplained:
      trace.hasInput &&
      (trace.unexplained ||
        !canFollow() ||
        (evidence.length === 0 && (!!document.querySelector('canvas') || !!opener))),
    dropAccepted: drags.dragover?.defaultPrevented,
    dropTaken: drags.drop?.defaultPrevented,
  };
}

/** Waits until the page has finished what the input set off, and says what is left of that. */
export async function settle(request: SettleRequest = {}): Promise<InputReport> {
  await settleAfter(trace, request);
  return { ...inputReport(), work: actionWork(trace, request) };
}

/** What this document has under way that the browser does not know of. */
export function pageWork(timersMs?: number): PageWork {
  return documentWork(trace, timersMs);
}
