// Whether some changes to the document amount to anything that a person would see.
import { lastSeen } from '../dom/seen.js';
import { CONTROLS, isDisabled } from '../dom/roles.js';
import { visibleText } from '../dom/text.js';
import { contains, descendants, hasArea, isRendered, lineage, parentOf } from '../dom/tree.js';
import { indicatorIn, isOnlyIndicator, TRAILS_OFF } from '../observe/busy.js';
import { isDismissal } from './dismissal.js';
import { DRAWS_NOTHING, restyles } from './restyle.js';
import { isTooltip, PICTURES, Rewrites, type Difference } from './rewrites.js';

/** The first two are evidence. `maybe`: something changed, and whether it shows cannot be told. */
export type Showing = 'content_changed' | 'state_changed' | 'maybe' | 'busy' | 'taken back' | 'dismissal';

const STATES =
  /^(aria-(expanded|checked|pressed|selected|current|sort|value\w+|disabled|invalid|label|activedescendant)|disabled|readonly|required|open|hidden|checked|selected|value|type|contenteditable|placeholder|src|srcdoc|href|d|points|[xyr]|c[xy]|transform|fill|stroke|width|height)$/;
/** What libraries call the marks that they put on any control that is pressed. */
const PRESS_FEEDBACK = /focus|hover|ripple|wave/i;
const BUSY_CLASS = /(^|[-_])(loading|busy|submitting|saving|processing|spinning)$/i;
const SWITCHES_OFF = new Set(['disabled', 'aria-disabled', 'readonly', 'inert']);
/** A control that says one of these has changed, however busy it looks. */
const CONTROL_STATES = /^aria-(expanded|checked|pressed|selected|current|sort)$/;
const BUTTONS = 'button,[role=button],input[type=submit],input[type=button]';
const MOST_ELEMENTS = 200;
/** So many changes are judged as they happen, which is enough to outlast any that are only a busy look. */
const MOST_JUDGED = 20;
/** An element with more than this inside it was restyled for another reason than to show an indicator. */
const INDICATOR_PARTS = 30;

const holderOf = (node: Node): Element | undefined =>
  node instanceof Element ? node : node instanceof ShadowRoot ? node.host : parentOf(node);
const isSmall = (element: Element): boolean => !element.getElementsByTagName('*')[INDICATOR_PARTS];

function isDrawn(node: Node): boolean {
  if (!(node instanceof Element)) return node.isConnected;
  return visibleText(node).trim() !== '' || [node, ...descendants(node, `${CONTROLS},${PICTURES}`)].some(hasArea);
}

function declarationsOf(text: string | null): CSSStyleDeclaration {
  const { style } = document.createElement('i');
  style.cssText = text ?? '';
  return style;
}

export class Effects {
  /** The element that was pressed. What it draws inside itself with no words is feedback, such as a ripple. */
  target: Element | undefined;

  private readonly rewrites = new Rewrites();
  /** What each rewritten node showed as the action wrote there. Undefined once enough are known to show. */
  private readonly written = new Map<Node, Showing | undefined>();
  private shownCount = 0;
  /** Each changed attribute's first value. For `class`, the names that were switched. */
  private readonly attributes = new Map<Element, Map<string, string | null>>();
  private readonly added = new Set<Element>();

  /** The elements that it has added, written in or restyled, where a loading indicator or a backdrop of its own would be. */
  get drawn(): Element[] {
    const restyled = [...this.attributes].filter(([element, names]) => names.has('aria-busy') || isSmall(element));
    return [...this.added, ...restyled.map(([element]) => element)].filter(({ isConnected }) => isConnected);
  }

  get changed(): Element[] {
    return [...this.added, ...[...this.attributes.keys()].slice(0, MOST_JUDGED)];
  }

  /** It has switched off the control that was pressed, or made that look as if it were working. */
  get isControlBusy(): boolean {
    const control = this.target && this.controlAround(this.target);
    return control !== undefined && (this.isSwitchedOff(control) || this.looksBusy(control));
  }

  /** Content is judged at once, before anything else writes there, and again in the end. Attributes only then. */
  note(records: MutationRecord[]): void {
    const byNode = new Map<Node, MutationRecord[]>();
    for (const record of records) {
      if (!byNode.has(record.target)) byNode.set(record.target, []);
      byNode.get(record.target)?.push(record);
    }
    const rewritten: Node[] = [];
    for (const [node, own] of byNode) {
      if (node instanceof Element) this.noteAttributes(node, own);
      const changes = own.filter(({ type }) => type !== 'attributes');
      if (changes.length === 0) continue;
      this.rewrites.note(node, changes, this.shownCount === 0);
      rewritten.push(node);
      for (const { type, addedNodes } of changes)
        for (const one of type === 'childList' ? addedNodes : [node]) this.noteAdded(one);
    }
    for (const node of rewritten) {
      const known = this.written.get(node);
      if (known === 'content_changed') continue;
      if (this.shownCount < MOST_JUDGED) {
        const showing = this.contentChange(node, this.rewrites.difference(node, 'now')) ?? known;
        if (showing) this.written.set(node, showing);
        if (showing === 'content_changed') this.shownCount++;
      } else if (this.written.size < MOST_ELEMENTS) this.written.set(node, undefined);
    }
  }

  /**
   * `withFeedback`: a new look of the target itself counts, though it may last only as long as the press.
   * `isWorking`: the action's work goes on, so what its control says may be only for the meantime.
   */
  showing(withFeedback: boolean, isWorking: boolean): Showing | undefined {
    let doubt: Showing | undefined;
    const isBusyLook = (element: Element): boolean => {
      const control = this.controlAround(element);
      return control !== undefined && ((isWorking && this.isInTarget(element)) || this.looksBusy(control));
    };
    for (const [node, atFirst] of this.written) {
      const showing = atFirst === 'maybe' ? atFirst : this.lastingChange(node, atFirst !== undefined);
      const holder = holderOf(node);
      if (showing !== 'content_changed') doubt ??= showing;
      else if (holder && isBusyLook(holder)) doubt = 'busy';
      else if (holder && this.onlyDismisses(holder, this.rewrites.difference(node, 'now'))) doubt ??= 'dismissal';
      else return showing;
    }
    for (const [element, before] of this.attributes) {
      for (const [name, old] of element.isConnected ? before : []) {
        if (!withFeedback && !STATES.test(name) && this.isInTarget(element)) continue;
        const showing = this.attributeChange(element, name, old);
        if (!showing) continue;
        if (showing === 'maybe' || isTooltip(element)) doubt ??= 'maybe';
        else if (this.onlyDismisses(element)) doubt ??= 'dismissal';
        else if (CONTROL_STATES.test(name)) return showing;
        else if (showing === 'busy' || isBusyLook(element) || this.marksWork(element, name)) doubt = 'busy';
        else return showing;
      }
    }
    return doubt;
  }

  private onlyDismisses(holder: Element, { went = [], came = [], is = '' }: Partial<Difference> = {}): boolean {
    const { target } = this;
    if (!target || this.isInTarget(holder)) return false;
    const gone = came.some(isDrawn) ? [] : went.filter((node) => node instanceof Element);
    if (gone.length > 0) return gone.every((element) => isDismissal(element, target));
    // A button that closes a popup may only flip its arrow, but a change in its text counts.
    return !/[\p{L}\p{N}]/u.test(is.replace(/<[^>]*>/g, '')) && isDismissal(holder, target);
  }

  private noteAdded(node: Node): void {
    const element = node instanceof Element ? node : parentOf(node);
    if (element && this.added.size < MOST_JUDGED && (node === element || isSmall(element))) this.added.add(element);
  }

  /** The target, or a button such as the one that Enter in a field presses. */
  private controlAround(element: Element): Element | undefined {
    const button = lineage(element).find((at) => at.matches(BUTTONS));
    return button ?? (this.isInTarget(element) && this.target?.matches('a,[role=link]') ? this.target : undefined);
  }

  private isSwitchedOff(control: Element): boolean {
    const names = [...(this.attributes.get(control)?.keys() ?? [])];
    return names.some((name) => SWITCHES_OFF.has(name)) && isDisabled(control);
  }

  private looksBusy(control: Element): boolean {
    const changed = this.attributes.get(control);
    const switched = changed?.get('class')?.split(' ') ?? [];
    if (switched.some((name) => BUSY_CLASS.test(name) && control.classList.contains(name))) return true;
    // "Save as…" ends in an ellipsis too, but it did so before the click.
    const isReworded = changed?.has('value') === true || [...this.added].some((one) => contains(control, one));
    const label = control instanceof HTMLInputElement ? control.value : control.textContent;
    return (isReworded && TRAILS_OFF.test(label)) || indicatorIn([control]) !== undefined;
  }

  /** Whether the change only switches off the control and its form, or shows an indicator. */
  private marksWork(element: Element, name: string): boolean {
    const control = this.controlAround(element);
    if (control && this.isSwitchedOff(control) && name !== 'value') {
      const submits = control.matches('[type=submit],form button:not([type=button])');
      if (submits || this.isInTarget(element)) return true;
    }
    if (SWITCHES_OFF.has(name) && element.hasAttribute(name) && this.target && isDisabled(this.target)) return true;
    return isSmall(element) && isOnlyIndicator(element);
  }

  /** A change that the action took back is none, whatever the page has written there since. */
  private lastingChange(node: Node, didShow: boolean): Showing | undefined {
    const now = this.rewrites.difference(node, 'now');
    const showing = this.contentChange(node, now);
    if (showing !== 'content_changed') return didShow && node.isConnected ? 'taken back' : showing;
    const left = this.rewrites.difference(node, 'left');
    if (!left || left.was === left.is) return 'taken back';
    const says = (one: Node): boolean => one instanceof Element || Boolean(one.nodeValue?.trim());
    const came = now?.came.filter(says).flatMap((one) => holderOf(one) ?? []) ?? [];
    return came.length > 0 && came.every((one) => isSmall(one) && isOnlyIndicator(one)) ? 'busy' : showing;
  }

  private isInTarget(element: Element): boolean {
    return this.target !== undefined && contains(this.target, element);
  }

  private noteAttributes(element: Element, records: MutationRecord[]): void {
    const known = this.attributes.get(element) ?? new Map<string, string | null>();
    const firsts = new Map(records.toReversed().map(({ attributeName, oldValue }) => [attributeName, oldValue]));
    for (const [name, old] of firsts) {
      if (name === null || old === element.getAttribute(name)) continue;
      if (name !== 'class') known.set(name, known.has(name) ? (known.get(name) ?? null) : old);
      else {
        const switched = new Set(known.get(name)?.split(' '));
        for (const one of [...new Set(old?.split(/\s+/)), ...element.classList])
          if (!switched.delete(one)) switched.add(one);
        known.set(name, [...switched].join(' '));
      }
    }
    if (known.size > 0 && this.attributes.size < MOST_ELEMENTS) this.attributes.set(element, known);
  }

  private contentChange(node: Node, difference: Difference | undefined): Showing | undefined {
    const holder = holderOf(node);
    if (!difference || !holder?.isConnected) return undefined;
    // A new style sheet or title, or new options of a select, are not laid out where they are.
    if (holder.closest('head,style')) return holder.localName === 'title' ? 'maybe' : undefined;
    if (!isRendered(holder.closest('select') ?? holder)) return undefined;
    const { was, is, went, came } = difference;
    if (was !== is && (was !== '' || came.some(isDrawn) || holder.matches('select'))) return 'content_changed';
    const isFeedback = was === '' && this.isInTarget(holder);
    const takesRoom = came.some((child) => child instanceof Element && hasArea(child));
    return !isFeedback && (takesRoom || went.some((child) => child instanceof Element)) ? 'maybe' : undefined;
  }

  private attributeChange(element: Element, name: string, old: string | null): Showing | undefined {
    const parent = parentOf(element);
    if ((name !== 'class' && old === element.getAttribute(name)) || (parent && !isRendered(parent))) return undefined;
    if (name === 'aria-busy') return element.ariaBusy === 'true' ? 'busy' : 'maybe';
    if (STATES.test(name)) return isRendered(element) || ['hidden', 'open'].includes(name) ? 'state_changed' : 'maybe';
    if (name === 'style') return this.styleChange(element, old);
    const names = (name === 'class' ? (old ?? '').split(' ') : [name]).filter(
      (one) => one && !PRESS_FEEDBACK.test(one),
    );
    if (names.length === 0) return undefined;
    if (name === 'class' && names.every((one) => BUSY_CLASS.test(one) && element.classList.contains(one)))
      return 'busy';
    const shows =
      name === 'class'
        ? restyles(
            element,
            names.map((one) => `.${CSS.escape(one)}`),
            ({ classList }) => names.forEach((one) => classList.toggle(one)),
          )
        : restyles(element, [`[${name}`], (copy) =>
            old === null ? copy.removeAttribute(name) : copy.setAttribute(name, old),
          );
    if (shows !== undefined) return shows ? 'state_changed' : undefined;
    const flipped = [element, ...descendants(element, '*').slice(0, MOST_ELEMENTS)].some(
      (one) => lastSeen.get(one) === (isRendered(one) ? 'hidden' : 'shown') && one.textContent.trim() !== '',
    );
    return flipped ? 'content_changed' : 'maybe';
  }

  private styleChange(element: Element, old: string | null): Showing | undefined {
    const [before, now] = [declarationsOf(old), declarationsOf(element.getAttribute('style'))];
    const changed = [...before, ...now].filter((name) => before.getPropertyValue(name) !== now.getPropertyValue(name));
    const drawn = changed.filter((name) => !DRAWS_NOTHING.test(name));
    if (this.isInTarget(element) && (drawn.length === 0 || element.textContent.trim() === '')) return undefined;
    if (drawn.length === 0) return changed.some((name) => name.startsWith('--')) ? 'maybe' : undefined;
    return isRendered(element) || drawn.some((name) => ['display', 'visibility'].includes(name))
      ? 'state_changed'
      : undefined;
  }
}
