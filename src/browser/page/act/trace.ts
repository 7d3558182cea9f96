// What one action has been seen to cause in this document.
import type { Evidence } from '../../../contract/result.js';
import { cut, foldSpace } from '../../../contract/text.js';
import { OUTCOME_MS } from '../../timing.js';
import { isRestless } from '../dom/mutations.js';
import { indicatorIn, type Indicator } from '../observe/busy.js';
import { isNativeToggle } from '../dom/roles.js';
import { focusedElement, hasArea, lineage } from '../dom/tree.js';
import type { PageSignal, RequestRole } from '../types.js';
import { openTasks, signalHooks, timersDue, type Cause, type Follower } from './causes.js';
import { isBackdrop, isBehindDialog } from './dialogs.js';
import { noteOpening } from './dismissal.js';
import { Effects } from './effects.js';
import type { HookMessage, TaskKind, Sign } from './hooks.js';

declare const sidehandSignal: ((json: string) => void) | undefined;

/** Reaches Node at once, and in order with the browser's own events: a dialog or a new page may leave no later chance. */
function signal(message: PageSignal): void {
  if (typeof sidehandSignal === 'function') sidehandSignal(JSON.stringify(message));
}

const ERROR_CHARS = 200;
const MOST_ERRORS = 2;

export class Trace implements Follower {
  isOver = false;
  /** Input has reached the tab. */
  hasInput = false;
  /** The page may react in ways that are not followed. */
  isLost = false;
  /** Something happened that is not known to be the action's. */
  unexplained = false;
  /** A scroll or the like may be on its way. */
  expectsMotion = false;
  /** Elements were added or restyled, which the page may lay out or measure in the next frame. */
  needsFrame = false;
  hasClaimed = false;
  /** The page stopped the click before it reached the target. */
  wasClickStopped = false;
  olderAnimations = new Set<Animation>();
  /** The loading indicator that it was last seen to have put up. */
  indicator: Indicator | undefined;
  readonly errors = new Set<string>();

  private readonly changed = new WeakSet<Node>();
  private direct = new Effects();
  private incidental = new Effects();
  private readonly evidence = new Set<Evidence>();
  private readonly doubts = new Set<string>();
  private readonly toggled = new Map<HTMLInputElement, boolean>();
  private reachedOut = false;
  private hasSetValues = false;

  set target(element: Element | undefined) {
    this.direct.target = this.incidental.target = element;
  }

  get target(): Element | undefined {
    return this.direct.target;
  }

  /** Another action is about to begin. */
  retire(): void {
    noteOpening(this.target ?? focusedElement(), [...this.direct.changed, ...this.incidental.changed]);
  }

  /** Only what follows from here on counts. */
  restart(): void {
    this.direct = new Effects();
    this.incidental = new Effects();
    for (const found of [this.evidence, this.doubts, this.toggled, this.errors]) found.clear();
    this.unexplained = this.reachedOut = this.hasSetValues = false;
    this.indicator = undefined;
    this.wasClickStopped = false;
  }

  /** Whether it changed this element or one around it, whose transitions are then its doing too. */
  hasChanged(element: Element | null): boolean {
    return element !== null && lineage(element).some((at) => this.changed.has(at));
  }

  saw(evidence: Evidence, { kind }: Pick<Cause, 'kind'>): void {
    if (kind === 'incidental') this.doubt('the page reacted to the focus or the pointer moving');
    else this.evidence.add(evidence);
  }

  doubt(reason: string): void {
    this.doubts.add(reason);
  }

  noteMutations(records: MutationRecord[], cause: Cause): void {
    for (const { target, type, addedNodes } of records) {
      this.changed.add(target);
      this.needsFrame ||= type === 'attributes' || [...addedNodes].some((node) => node instanceof Element);
    }
    // A message that follows the action's own may be the next of a feed.
    const isFeed = ({ target }: MutationRecord): boolean =>
      lineage(target instanceof Element ? target : (target.parentElement ?? document.documentElement))
        .slice(0, 3)
        .some((at) => isRestless(at, 1));
    if (cause.kind === 'incidental') this.incidental.note(records);
    else this.direct.note(cause.kind === 'reply' ? records.filter((record) => !isFeed(record)) : records);
  }

  /** For an event that says that something has changed. */
  noteChangeEvent(event: Event, cause: Cause): void {
    const [source] = event.composedPath();
    // The page may yet put a checkbox back.
    if (source instanceof Element && isNativeToggle(source) && cause.kind === 'direct') {
      if (!this.toggled.has(source)) this.toggled.set(source, source.checked);
    } else this.saw('state_changed', cause);
  }

  onLost(): void {
    this.isLost = this.unexplained = true;
  }

  onScheduled({ kind, url, opaque }: Extract<HookMessage, { type: 'scheduled' }>, cause: Cause | undefined): void {
    if (cause && (kind === 'request' || kind === 'reply')) {
      this.reachedOut ||= cause.kind === 'direct';
      this.doubt(kind === 'request' ? 'the page made a request' : 'the page sent a message');
    }
    if (url === undefined || !URL.canParse(url, document.baseURI) || (!cause && this.isLost)) return;
    const address = new URL(url, document.baseURI);
    signal({ type: 'request', url: address.href.replace(/#.*/, ''), role: this.roleOf(cause), opaque });
  }

  private roleOf(cause: Cause | undefined): RequestRole {
    if (!cause) return 'own';
    if (this.isOver) return 'late';
    return cause.kind === 'incidental' ? 'side_effect' : 'evidence';
  }

  onSign(sign: Sign, cause: Cause): boolean {
    if (this.isOver) return false;
    const isOwn = cause.kind !== 'incidental';
    switch (sign) {
      case 'value':
        if (isOwn && !this.hasSetValues) signalHooks('forget-values');
        this.hasSetValues ||= isOwn;
        break;
      case 'copied':
        this.saw('state_changed', cause);
        break;
      case 'motion':
        this.expectsMotion = this.needsFrame = true;
        break;
      case 'unseen':
        this.doubt('the page stored or sent something');
        this.isLost = true;
        break;
      case 'lost':
        if (isOwn) this.onLost();
        break;
      default:
        if (isOwn) this.claim(sign);
    }
    return isOwn;
  }

  onError(message: string): void {
    if (!this.isOver && this.errors.size < MOST_ERRORS) this.errors.add(cut(foldSpace(message), ERROR_CHARS));
  }

  onAnswerRead(url: string): void {
    signal({ type: 'answer_read', url });
  }

  /** A dialog, or another page, tab or download, that comes next is the action's. */
  claim(what: 'dialog' | 'leaving'): void {
    this.needsFrame = this.hasClaimed = true;
    signal({ type: what });
  }

  /** Whether it has done something, so that sending it again could do that twice. */
  get hasActed(): boolean {
    return this.reachedOut || this.findings(false).evidence.length > 0;
  }

  /** Its outcome is still to come: nothing shows, or only a busy control or a backdrop with nothing on it. */
  get awaitsOutcome(): boolean {
    if (this.findings(false).evidence.length === 0 || this.direct.isControlBusy) return true;
    const isBare = (layer: Element): boolean =>
      getComputedStyle(layer).position === 'fixed' &&
      layer.textContent.trim() === '' &&
      hasArea(layer) &&
      isBackdrop(layer) &&
      !isBehindDialog(this.target ?? document.body, layer);
    return this.direct.drawn.some(isBare);
  }

  findIndicator(): Indicator | undefined {
    const started = document
      .getAnimations()
      .filter((one) => !this.olderAnimations.has(one) && one.effect?.getTiming().iterations === Infinity)
      .flatMap(({ effect }) => (effect as KeyframeEffect).target ?? [])
      .filter((target) => this.hasChanged(target));
    this.indicator = indicatorIn([...this.direct.drawn, ...started]);
    // A control that is switched off while its timer runs is the page's way to say so.
    const { target } = this;
    const isWaiting = target && this.direct.isControlBusy && timersDue(this, OUTCOME_MS).length > 0;
    return this.indicator ?? (isWaiting ? { element: target, words: "the control's busy look" } : undefined);
  }

  private isAwaiting(kind: TaskKind): boolean {
    return openTasks(this).some((task) => task.kind === kind && task.cause.kind === 'direct' && !task.repeats);
  }

  findings(isFinal: boolean): { evidence: Evidence[]; doubts: string[] } {
    const evidence = new Set(this.evidence);
    if ([...this.toggled].some(([input, checked]) => input.checked === checked)) evidence.add('state_changed');
    if (this.hasSetValues && signalHooks('shown-value')) evidence.add('state_changed');
    const isWorking = this.isAwaiting('request') || (this.direct.isControlBusy && this.isAwaiting('timer'));
    const showing = this.direct.showing(isFinal && evidence.size === 0, isWorking);
    if (showing === 'content_changed' || showing === 'state_changed') evidence.add(showing);
    if (
      isFinal &&
      this.wasClickStopped &&
      !this.reachedOut &&
      !evidence.has('navigated') &&
      !evidence.has('dialog_opened')
    )
      return { evidence: [], doubts: ['the page stopped the click before it reached the element'] };
    if (evidence.size > 0 || !isFinal) return { evidence: [...evidence], doubts: [] };
    const doubts = [
      ...this.doubts,
      showing === 'maybe' && 'the page changed in a way that may not show',
      showing === 'busy' && 'the page only looks busy',
      showing === 'dismissal' && 'only a popup elsewhere closed, as it may at any click',
      showing === 'taken back' && 'the page changed, and changed back',
      this.hasSetValues && signalHooks('any-value') && 'the page stored or sent something',
      this.incidental.showing(false, false) && 'the page reacted to the focus or the pointer moving',
      openTasks(this).some(({ cause }) => cause.kind !== 'incidental') && 'the page has put work off until later',
    ];
    return { evidence: [], doubts: doubts.filter((doubt) => typeof doubt === 'string') };
  }
}
