// One pass over the rendered tree, which finds what gets a line in an outline. Names are computed later, on demand.
import { distanceFrom, overlap, stretchBetween, viewportBox, type Box } from '../dom/geometry.js';
import { shownOnHover } from '../dom/hover.js';
import { areasOf } from '../dom/image-map.js';
import { hasOwnContent, isDecoration, namesAField } from '../dom/looks.js';
import { editorBoxOf } from '../dom/proxy.js';
import { CONTROL_ROLES, roleOf } from '../dom/roles.js';
import { lastSeen } from '../dom/seen.js';
import { hasArea, hidesOwnText, hidesSubtree, isFadedOut, isInline, isOutOfSight, shownChildren } from '../dom/tree.js';
import { classify } from './classify.js';
import { simplify } from './simplify.js';
import { controlsShownOnHover, isBait, isSeeThroughInput, isStyledInput, showsOnHover } from './unseen.js';
import type { Prefilter } from './prefilter.js';
import { isRichEditor, OPTIONS_SHOWN, type Found } from './found.js';

export interface WalkOptions {
  root: Element;
  /** Subtrees further than this from the view are skipped. */
  reach?: number;
  /** Entered however far away they are. */
  forced?: { has(element: Element): boolean };
  isFresh?: (node: Node) => boolean;
  /** An element to start at, and its ancestors. */
  startAt?: Element[];
  /** Stops once this many were found. */
  limit?: number;
  /** Rules out records of long lists. */
  prefilter?: Prefilter;
  /** The result is reported, so later changes are measured from what this walk sees. */
  notesSeen?: boolean;
  /** Also finds the controls that styles show only on hover. */
  onHover?: boolean;
  /** Lists every option of a select. */
  allOptions?: boolean;
  /** Keeps the containers that would add nothing to an outline. */
  keepWrappers?: boolean;
  /** Also finds what rich editors hold. */
  intoEditors?: boolean;
}

/** What an element inherits from those around it. */
interface Surroundings {
  parent?: Found;
  block: Block;
  /** The part of the viewport that the boxes around it do not clip. */
  view: Box;
  /** How far `view` itself is from the viewport. */
  viewDistance: number;
  pointer: boolean;
  /** Text here is already part of a control's or a heading's name, and gets no line. */
  muted: boolean;
  /** Text here is a link's, and also part of the sentence around it. */
  inLink: boolean;
  fresh: boolean;
  /** It is moved off the page, and takes the distance of the block that it is in. */
  away: boolean;
  inEditor: boolean;
  /** It is in a fixed layer, with nothing in between that scrolls. */
  pinned: boolean;
  shutAway: boolean;
}

/** The nearest block, and the text that is being gathered in it. */
interface Block {
  element: Element;
  found?: Found;
  distance: number;
  run?: Found;
  started: boolean;
}

const FRESH_BEYOND_REACH = 200;
const PREFILTERED_LIST = 50;

export class Walk {
  readonly found: Found[] = [];
  skipped = 0;
  stopped = false;
  /** Something lies over much of the viewport. */
  overlaid = false;
  private readonly reach: number;
  private freshBeyondReach = 0;
  /** Selects what styles show on hover, if that is wanted. */
  private readonly onHover?: string;
  /** The boxes in which editors draw the text that is their value. */
  private readonly editorBoxes = new Set<Element>();

  constructor(private readonly options: WalkOptions) {
    this.reach = options.reach ?? Infinity;
    this.onHover = options.onHover ? shownOnHover() : undefined;
    const { root } = options;
    const block = { element: root, distance: 0, started: false };
    this.visit(root, {
      block,
      view: viewportBox(),
      viewDistance: 0,
      pointer: false,
      muted: false,
      inLink: false,
      fresh: false,
      away: false,
      inEditor: false,
      pinned: false,
      shutAway: false,
    });
    this.found = this.found.filter((found) => !found.dropped);
    for (const found of this.found) while (found.parent?.dropped) found.parent = found.parent.parent;
  }

  private add(element: Element, kind: Found['kind'], role: string, distance: number, at: Surroundings): Found {
    const { parent, fresh, shutAway } = at;
    const inEditor = parent?.inEditor || isRichEditor(parent) || undefined;
    const found = { node: element, element, kind, role, text: '', parent, distance, fresh, shutAway, inEditor };
    this.found.push(found);
    return found;
  }

  private noteSeen(element: Element, shown: boolean): void {
    if (this.options.notesSeen) lastSeen.set(element, shown ? 'shown' : 'hidden');
  }

  private visit(element: Element, outer: Surroundings): void {
    // An `<area>` is listed with its image.
    if (element instanceof HTMLAreaElement) return;
    if (this.addEditor(element, outer)) return;
    const style = getComputedStyle(element);
    const faded = isFadedOut(element, style);
    if (hidesSubtree(element, style) || (faded && style.pointerEvents === 'none') || isDecoration(element)) {
      this.noteSeen(element, false);
      return this.visitHidden(element, outer);
    }
    const inline = isInline(style);
    const rect = element.getBoundingClientRect();
    const fixed = style.position === 'fixed';
    const at = { ...outer, ...(fixed && { view: viewportBox(), viewDistance: 0, pinned: true }) };
    const empty = rect.width === 0 && rect.height === 0;
    const away = isOutOfSight(element, style);
    at.away ||= away;
    if (at.pinned && !empty && !at.away) at.shutAway = isBeyondWindow(rect);
    at.pinned &&= !/auto|scroll/.test(style.overflow);
    const distance = empty || at.away ? at.block.distance : at.viewDistance + distanceFrom(at.view, rect);
    const shown = style.visibility === 'visible' && !faded;
    at.fresh ||= shown && (this.options.isFresh?.(element) ?? false);
    if (!inline && rect.height > 0 && this.isOutOfReach(element, rect, distance, at)) {
      this.skipped++;
      return endRun(outer.block);
    }
    this.noteSeen(element, shown);
    if (fixed && shown && rect.width * rect.height > (innerWidth * innerHeight) / 2) this.overlaid = true;

    const role = roleOf(element);
    at.pointer = style.cursor === 'pointer';
    at.muted ||= faded || away;
    const setting = {
      parent: at.parent,
      isInName: outer.muted || outer.inLink,
      startsPointer: at.pointer && !outer.pointer,
      inEditor: at.inEditor,
    };
    const isListed = style.visibility === 'visible' && !(at.away && isBait(element));
    const classified = isListed ? classify(element, role, style, setting) : undefined;
    const found =
      classified && Object.assign(this.add(element, classified.kind, classified.role, distance, at), classified);
    if (style.visibility !== 'visible') this.visitInvisible(element, role, at);

    const inSentence = inline && (!found || (found.kind === 'control' && (role === 'link' || role === 'generic')));
    if (!inSentence && !(inline && found?.role === 'img')) {
      // A control in the middle of a sentence leaves the sentence whole.
      if (!inline || found?.kind !== 'control') endRun(outer.block);
      else if (outer.block.run) outer.block.run.text += ' ';
      at.block = { element, found: found?.kind === 'group' ? found : undefined, distance, started: false };
      // A block inside a link is no part of the sentence, and still a part of the link's name.
      at.muted ||= at.inLink;
      at.inLink = false;
    }
    if (found) at.parent = found;
    if (found?.kind === 'control' && !hasOwnContent(element, found.role, found.clickable)) {
      at.inLink = inSentence && !at.muted;
      at.muted = !at.inLink;
    }
    if (role === 'heading' || namesAField(element)) at.muted = true;
    if (style.overflow !== 'visible' && !inline && element !== document.body && element !== document.documentElement) {
      at.view = distance > 0 ? rect : overlap(at.view, rect);
      at.viewDistance = distance;
    }

    const start = this.found.length;
    if (element.localName === 'br' && at.block.run) at.block.run.text += ' ';
    else if (element instanceof HTMLSelectElement && found) this.addOptions(element, distance, at);
    else if (!isRichEditor(found)) this.visitChildren(element, style, at);
    else if (this.options.intoEditors && element.childElementCount > 0) {
      const block = { element, distance, started: true };
      this.visitChildren(element, style, { ...at, block, muted: false, inLink: false });
    }
    if (shown) for (const area of areasOf(element)) this.add(area, 'control', 'link', distance, at);
    if (found?.kind === 'group') simplify(found, this.found.slice(start), this.options.keepWrappers);
  }

  private isOutOfReach(element: Element, rect: DOMRect, distance: number, at: Surroundings): boolean {
    if (distance <= this.reach || element === this.options.root) return false;
    if (at.fresh && this.freshBeyondReach++ < FRESH_BEYOND_REACH) return false;
    if (this.options.forced?.has(element)) return false;
    // A box above the view may have content that overflows into it.
    return rect.top > at.view.bottom || rect.top + element.scrollHeight < at.view.top - this.reach;
  }

  private visitChildren(element: Element, style: CSSStyleDeclaration, at: Surroundings): void {
    const children = shownChildren(element);
    const { startAt, forced, limit = Infinity } = this.options;
    const [nearest, end] = stretchBetween(children, at.view.top - this.reach, at.view.bottom + this.reach);
    const onPath = startAt?.[startAt.indexOf(element) - 1];
    const startsOnPath = onPath && !isInline(getComputedStyle(onPath));
    const first = startsOnPath ? Math.max(0, Array.prototype.indexOf.call(children, onPath)) : nearest;
    const cutShort = !onPath && end - first < children.length;
    if (cutShort) this.skipped += children.length - (end - first);
    if (first > 0) endRun(at.block);

    // Positioned children of a long list are out of its order, and pages append them last.
    const tail = cutShort && forced?.has(element) ? Math.max(end, children.length - 20) : children.length;
    let visible: boolean | undefined;
    const ruledOut = children.length > PREFILTERED_LIST ? this.options.prefilter?.(element) : undefined;
    for (let index = first; index < children.length; index++) {
      if (index === end) index = tail;
      const child = children[index];
      if (child instanceof Element) {
        if (this.found.length >= limit && !at.block.run) this.stopped = true;
        if (this.stopped) return;
        if (ruledOut && isBlock(child) && ruledOut(child)) endRun(at.block);
        else this.visit(child, at);
        if (this.editorBoxes.has(element)) at.muted = at.inEditor = true;
      } else if (child instanceof Text && !at.muted) {
        visible ??= style.visibility === 'visible' && !hidesOwnText(style);
        if (visible) this.addText(child, at);
      }
    }
  }

  /** Adds to the block's run of text, or starts one. A run is dropped unless it has more than links and separators. */
  private addText(node: Text, at: Surroundings): void {
    const { block } = at;
    const blank = !/\S/.test(node.data);
    if (!block.run) {
      if (blank) return;
      if (block.found && !block.started) block.run = block.found;
      else {
        block.run = this.add(block.element, block.started ? 'run' : 'text', 'generic', block.distance, at);
        if (block.started) block.run.node = node;
        block.run.dropped = true;
        if (at.inLink && at.parent) {
          // The sentence began with a link, which is in the list already: the sentence goes before it.
          block.run.parent = at.parent.parent;
          this.found.splice(this.found.lastIndexOf(at.parent), 0, ...this.found.splice(-1));
        }
      }
    }
    block.run.text += node.data;
    block.run.fresh ||= !blank && (at.fresh || (this.options.isFresh?.(node) ?? false));
    if (at.inLink || !/[^\s|·•,/]/.test(node.data)) return;
    block.run.dropped = false;
    if (block.run.kind === 'group') block.run.kind = 'text';
  }

  private addOptions(select: HTMLSelectElement, distance: number, at: Surroundings): void {
    const options = [...select.options].filter((option) => !option.hidden);
    // Options are a detail of their select, so they go after everything else that is as near.
    for (const option of this.options.allOptions ? options : options.slice(0, OPTIONS_SHOWN))
      this.add(option, 'control', 'option', distance, at);
  }

  private visitHidden(element: Element, at: Surroundings): void {
    if (isStyledInput(element)) this.addUnseen(element, at);
    else if (this.onHover)
      for (const control of controlsShownOnHover(element, this.onHover)) this.addUnseen(control, at).onHover = true;
    if (element.childElementCount === 0 || element.localName === 'head') return;
    for (const input of element.querySelectorAll('input[type=file]')) this.addUnseen(input, at);
    const only = element.childElementCount === 1 ? element.firstElementChild : null;
    if (only && isSeeThroughInput(only) && !hasArea(element)) this.addUnseen(only, at);
    for (const area of element.querySelectorAll(':scope > textarea')) this.addEditor(area, at);
  }

  private visitInvisible(element: Element, role: string, at: Surroundings): void {
    if (isStyledInput(element)) this.addUnseen(element, at);
    else if (this.onHover && CONTROL_ROLES.has(role) && showsOnHover(element, this.onHover))
      this.addUnseen(element, at).onHover = true;
  }

  private addUnseen(control: Element, at: Surroundings): Found {
    return Object.assign(this.add(control, 'control', roleOf(control), at.block.distance, at), { unrendered: true });
  }

  /** An element that takes an editor's keys stands for that editor, wherever it is kept. */
  private addEditor(element: Element, at: Surroundings): boolean {
    const box = editorBoxOf(element);
    if (!box) return false;
    const distance = at.viewDistance + distanceFrom(at.view, box.getBoundingClientRect());
    const found = this.add(element, 'control', 'textbox', distance, at);
    found.fresh ||= this.options.isFresh?.(element) ?? false;
    this.noteSeen(element, true);
    this.editorBoxes.add(box);
    return true;
  }
}

const isBeyondWindow = ({ top, left, bottom, right }: Box): boolean =>
  top >= innerHeight - 1 || left >= innerWidth - 1 || bottom <= 1 || right <= 1;

function isBlock(element: Element): boolean {
  const style = getComputedStyle(element);
  return !isInline(style) && style.display !== 'none';
}

function endRun(block: Block): void {
  block.run = undefined;
  block.started = true;
}
