// Tells the trace of an action about the events that its input sets off.
import { isTextInput } from '../dom/roles.js';
import { nextTask } from '../dom/tree.js';
import { causeDispatch, currentCause, endDispatch, newCause, type CauseKind } from './causes.js';
import { KEY_EVENTS, POINTER_EVENTS } from './guard.js';
import type { Trace } from './trace.js';

const words = (text: string): string[] => text.split(' ');

const INPUT = [...POINTER_EVENTS, ...KEY_EVENTS, ...words('keyup wheel dragstart dragenter dragover drop dragend')];
const MOVES = words('pointerover pointerenter pointermove pointerout pointerleave');
const MOUSE_MOVES = MOVES.map((type) => type.replace('pointer', 'mouse'));
const FOCUS = words('focus blur focusin focusout');
/** The browser fires these in answer to input, in the same task. Most don't leave the shadow root that they happen in. */
const DEFAULT_ACTIONS = words('input change submit formdata reset invalid beforetoggle cancel copy cut paste');
const MOTION = words('scroll play pause fullscreenchange');
const ENDS = words('transitionend animationend');

interface NavigateEvent extends Event {
  destination: { url: string; sameDocument: boolean };
  navigationType: string;
  userInitiated: boolean;
}

const { navigation } = window as { navigation?: EventTarget & { currentEntry: object | null } };

/** A link announces its navigation with an event, unless it opens in another frame or tab, or the origin is opaque. */
function leavesUnannounced({ type, ctrlKey, metaKey, shiftKey, altKey }: MouseEvent, path: Element[]): boolean {
  const link = path.find((at) => at.matches(':any-link'));
  const isPlain = type === 'click' && !(ctrlKey || metaKey || shiftKey || altKey) && Boolean(navigation?.currentEntry);
  return (
    link !== undefined && (!isPlain || link.matches('[target]') || document.querySelector('base[target]') !== null)
  );
}

export class Listener {
  /** The action is a hover, so the pointer's moves are its input. */
  movesAreInput = false;

  /** The input event whose task is running. */
  private input: Event | undefined;

  constructor(
    private readonly trace: Trace,
    private readonly signal: AbortSignal,
    /** Whether an input event may go on to the page. */
    private readonly admits: (event: Event) => boolean,
    private readonly invalidFields: Set<Element>,
  ) {
    this.on(window, INPUT, (event) => this.onInput(event));
    this.on(window, [...MOVES, ...MOUSE_MOVES], (event) =>
      this.cause(event, this.movesAreInput || (event as MouseEvent).buttons > 0 ? 'direct' : 'incidental'),
    );
    this.on(window, FOCUS, (event) => this.cause(event, 'incidental'));
    this.on(window, MOTION, (event) => this.onMotion(event));
    this.on(window, ENDS, (event) => {
      if (trace.hasChanged(event.target as Element)) this.cause(event, 'direct');
    });
    // A page may post through a window that it kept, so any message may be an outcome.
    this.on(window, ['message'], () => void (trace.unexplained ||= trace.hasInput));
    this.watchRoot(window);
    if (navigation) this.on(navigation, ['navigate'], (event) => this.onNavigate(event as NavigateEvent));
    for (const type of [...INPUT, ...DEFAULT_ACTIONS]) window.addEventListener(type, endDispatch, { signal });
  }

  get isInInputTask(): boolean {
    return this.input !== undefined;
  }

  watchRoot(root: Window | ShadowRoot): void {
    this.on(root, DEFAULT_ACTIONS, (event) => this.onDefaultAction(event));
  }

  private on(target: EventTarget, types: string[], listener: (event: Event) => void): void {
    const ifTrusted = (event: Event): void => void (event.isTrusted && listener(event));
    for (const type of types) target.addEventListener(type, ifTrusted, { capture: true, signal: this.signal });
  }

  private cause(event: Event, kind: CauseKind): void {
    causeDispatch(event, newCause(this.trace, kind));
  }

  private onInput(event: Event): void {
    if (!this.admits(event)) return;
    const { trace } = this;
    const path = event.composedPath().filter((at) => at instanceof Element);
    trace.hasInput = true;
    if (event.type === 'pointerdown') trace.target ??= path.find((at) => at.matches('a,button')) ?? path[0];
    trace.expectsMotion ||= event.type === 'wheel' || event.type === 'keydown';
    if (/click$/.test(event.type) && leavesUnannounced(event as MouseEvent, path)) trace.claim('leaving');
    if (event.type === 'click' && trace.target && path.includes(trace.target)) this.followClick(event, trace.target);
    this.input = event;
    void nextTask().then(() => void (this.input === event && (this.input = undefined)));
    this.cause(event, 'direct');
  }

  /** An open popup's handler may stop a click on its way down, and only close the popup. */
  private followClick(click: Event, target: Element): void {
    const { trace } = this;
    trace.wasClickStopped = true;
    this.on(target, ['click'], (event) => void (event === click && (trace.wasClickStopped = false)));
  }

  private onDefaultAction(event: Event): void {
    const { trace, input } = this;
    const [source] = event.composedPath();
    if (event.type === 'invalid' && source instanceof Element) this.invalidFields.add(source);
    // A field that is left by a click commits its text, which is not what the click was for.
    const isCommit = event.type === 'change' && source instanceof Element && isTextInput(source);
    if (isCommit && !(input instanceof KeyboardEvent)) this.cause(event, 'incidental');
    else if (input) this.cause(event, 'direct');
    const cause = currentCause();
    if (cause?.follower !== trace) return;
    if (event.type === 'formdata') trace.claim('leaving');
    else if (event.type === 'invalid') trace.doubt('the browser would not submit the form');
    else if (['submit', 'cancel', 'paste'].includes(event.type)) trace.needsFrame = true;
    else if (!isCommit) trace.noteChangeEvent(event, cause);
  }

  private onMotion(event: Event): void {
    const { trace } = this;
    if (!trace.hasInput) return;
    if (!trace.expectsMotion) return void (trace.unexplained = true);
    trace.saw('state_changed', { kind: 'direct' });
    this.cause(event, 'direct');
  }

  private onNavigate({ destination, navigationType, userInitiated }: NavigateEvent): void {
    const { trace } = this;
    const cause = currentCause();
    const isOwn = cause ? cause.follower === trace && cause.kind !== 'incidental' : userInitiated;
    if (!isOwn && !(navigationType === 'traverse' && trace.hasClaimed)) return void (trace.unexplained = true);
    if (!destination.sameDocument) return trace.claim('leaving');
    // A link to "#" is a button, and its jump to the top is no work of its own.
    if (destination.url.endsWith('#')) return;
    trace.needsFrame = trace.isLost = true;
    trace.expectsMotion ||= destination.url.includes('#');
    if (destination.url !== location.href) trace.saw('navigated', { kind: 'direct' });
  }
}
