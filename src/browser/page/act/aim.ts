// Finds a point where a pointer reaches an element, and nothing else.
import { SidehandError } from '../../../contract/errors.js';
import { describeAlone } from '../observe/describe.js';
import { overlap, viewportBox } from '../dom/geometry.js';
import {
  closedRoots,
  contains,
  elementAt,
  hasArea,
  hidesSubtree,
  isOutOfSight,
  isRendered,
  lineage,
  nextFrame,
  parentOf,
  scrollsItself,
  shadowOf,
} from '../dom/tree.js';
import { boxOfArea, imageOf } from '../dom/image-map.js';
import { handlesClicks } from '../dom/looks.js';
import { editorBoxOf } from '../dom/proxy.js';
import { mutations } from '../dom/mutations.js';
import { CONTROLS, faceOf, FIELDS, isDisabled, isNativeToggle, labelsOf } from '../dom/roles.js';
import { elementOf, exact, idOf, nodeOf, placed } from '../locate/registry.js';
import type { Aim, Point } from '../types.js';
import { NOT_READY } from '../../errors.js';
import { isBehindDialog } from './dialogs.js';
import { guardPointer } from './watch.js';
import { RECENT_STYLE_MS } from '../../timing.js';

export interface AimRequest {
  id: number;
  /** Each attempt scrolls the element to another place in its scrollers. The first scrolls only if it has to. */
  attempt: number;
  /** A press follows, which must reach an enabled element. */
  press: boolean;
  /** The element has moved for so long that it never will stop. */
  ignoreMotion?: boolean;
}

const ALIGNMENTS: ScrollLogicalPosition[] = ['center', 'end', 'start'];
const MOVES = /transform|translate|left|top|right|bottom|margin|height|width/i;
const LABEL_LEVELS = 6;
const FRACTIONS = [0.5, 0.25, 0.75, 0.06, 0.94];

/** Where a surface was when a press missed it. It may shrink or move whenever the pointer comes over it. */
const boxUnderPointer = new WeakMap<Element, DOMRect>();

export function refuseIfDisabled(element: Element): void {
  if (!isDisabled(element)) return;
  throw new SidehandError(
    'browser_action_unavailable',
    'The element is disabled.',
    'Do what the page needs first, such as filling in required fields.',
    NOT_READY,
  );
}

export function refuseIfShutOut(element: Element): void {
  const modal = [...document.querySelectorAll('dialog:modal')].at(-1);
  if (lineage(element).some((at) => at.hasAttribute('inert')) || (modal && !contains(modal, element))) {
    throw new SidehandError(
      'browser_target_covered',
      'The element is behind a modal dialog, or in an inert part of the page.',
      'Answer or close the dialog first.',
      isBehindDialog(element) ? undefined : NOT_READY,
    );
  }
}

/** What a person would point at: the element, its labels, or the box of a widget whose input is a sliver. */
function surfacesOf(element: Element): Element[] {
  const labels = element.matches('input,select') ? labelsOf(element).filter(isRendered) : [];
  const isCombobox = element.matches('[role=combobox],[aria-autocomplete]');
  const box = isCombobox
    ? lineage(element)
        .slice(1, 4)
        .filter(
          (at) => at.querySelectorAll(`:is(${FIELDS}):not([aria-hidden=true])`).length <= 1 && !at.matches('form,body'),
        )
        .slice(0, 2)
    : [];
  const slotted = getComputedStyle(element).display === 'contents' ? [...element.children] : [];
  const drawn = editorBoxOf(element);
  if (drawn) return [drawn];
  const own = isRendered(element) ? [element] : [];
  const face = faceOf(element);
  // A transparent input may keep its click from the label whose handler the application listens to.
  const isUnseen = isNativeToggle(element) && getComputedStyle(element).opacity === '0';
  return [...(isUnseen ? [...labels, ...own] : [...own, ...slotted, ...box, ...labels]), ...(face ? [face] : [])];
}

/** A label that lets the pointer through to the shape under it. */
function isDrawnOn(label: Element, shape: Element): boolean {
  if (getComputedStyle(label).pointerEvents !== 'none' || label.matches(CONTROLS) || handlesClicks(label)) return false;
  const isUnder = (shape.compareDocumentPosition(label) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
  const near = lineage(label)
    .slice(1, LABEL_LEVELS)
    .filter((at) => !at.matches('body,html'));
  const isLayer = !contains(shape, label) && getComputedStyle(shape).position === 'fixed';
  return isUnder && !isLayer && near.some((at) => at === shape || at === shape.parentElement);
}

/** Whether a press on `hit` is a press on `surface`, and not on another control inside it. */
function lands(hit: Element, surface: Element, element: Element): boolean {
  const line = lineage(hit);
  const depth = line.indexOf(surface);
  // Slotted text is hit as its host, and a part that lets the pointer through as the control around it.
  if (depth < 0 && isDrawnOn(surface, hit)) return true;
  if (depth < 0)
    return (
      contains(hit, surface) && (shadowOf(hit) !== undefined || (hit.matches(CONTROLS) && !surface.matches(CONTROLS)))
    );
  return line
    .slice(0, depth)
    .every(
      (at) =>
        at === element ||
        !at.matches(CONTROLS) ||
        fills(at, surface) ||
        (element.matches('[role=combobox]') && at.matches(FIELDS)),
    );
}

function fills(inner: Element, outer: Element): boolean {
  const [small, large] = [inner.getBoundingClientRect(), outer.getBoundingClientRect()];
  const namedApart = outer.matches('[aria-label],[aria-labelledby]') && small.height < large.height / 2;
  return (
    !namedApart && inner.textContent.trim() === outer.textContent.trim() && outer.querySelectorAll(CONTROLS).length <= 1
  );
}

function isSeparatePart(hit: Element, surface: Element): boolean {
  const line = lineage(hit);
  return (
    !surface.matches(CONTROLS) &&
    line.slice(0, Math.max(0, line.indexOf(surface))).some((at) => handlesClicks(at) && !fills(at, surface))
  );
}

function pointsOn(surface: Element): Point[] {
  const image = imageOf(surface);
  const rects = image ? [boxOfArea(surface as HTMLAreaElement, image)] : [...surface.getClientRects()];
  const hovered = boxUnderPointer.get(surface);
  const boxes = [...(hovered ? rects.map((rect) => overlap(rect, hovered)) : []), ...rects]
    .map((rect) => overlap(rect, viewportBox()))
    .filter((box) => box.right - box.left >= 1 && box.bottom - box.top >= 1);
  return FRACTIONS.flatMap((down) =>
    FRACTIONS.flatMap((across) =>
      boxes
        .slice(0, 4)
        .map(({ left, top, right, bottom }) => ({ x: left + (right - left) * across, y: top + (bottom - top) * down })),
    ),
  );
}

/** The whole layer that `hit` is part of. */
function coverOver(element: Element, hit: Element): Aim {
  const shared = new Set(lineage(element));
  const line = lineage(hit).filter((at) => !shared.has(at));
  const layer = line.findLast((at) => /fixed|absolute|sticky/.test(getComputedStyle(at).position)) ?? line.at(-1);
  if (!layer) return { obstacle: 'out of reach' };
  return { obstacle: 'covered', cover: describeAlone(layer), byDialog: isBehindDialog(element, layer) };
}

function findPoint(element: Element, surfaces: Element[]): { aim: Aim; surface?: Element } {
  let blocker: Element | undefined;
  for (const surface of surfaces) {
    // A part with a handler of its own may do something else, so it is pressed only if there is no other place.
    let lastResort: Point | undefined;
    for (const point of pointsOn(surface)) {
      const hit = elementAt(point.x, point.y);
      if (!hit || !lands(hit, surface, element)) blocker ??= hit;
      else if (isSeparatePart(hit, surface)) lastResort ??= point;
      else return { aim: { point }, surface };
    }
    if (lastResort) return { aim: { point: lastResort }, surface };
  }
  const aim: Aim = blocker ? coverOver(element, blocker) : { obstacle: 'out of reach' };
  const ignoresPointer = !('cover' in aim) && getComputedStyle(element).pointerEvents === 'none';
  return { aim: ignoresPointer ? { obstacle: 'switched off' } : aim };
}

/** `endless`: an animation that will never end moves it. */
async function motionOf(surface: Element): Promise<Aim | undefined> {
  const line = new Set<Element | null>(lineage(surface));
  const movers = document.getAnimations().filter(({ effect, playState }) => {
    if (playState !== 'running' || !(effect instanceof KeyframeEffect) || !line.has(effect.target)) return false;
    return effect.getKeyframes().some((frame) => MOVES.test(Object.keys(frame).join()));
  });
  if (movers.length === 0 && performance.now() - mutations.lastStyleAt > RECENT_STYLE_MS) return undefined;
  const where = (): string => JSON.stringify(surface.getBoundingClientRect());
  const before = where();
  await nextFrame();
  await nextFrame();
  const endless = movers.length > 0 && movers.every(({ effect }) => effect?.getTiming().iterations === Infinity);
  return where() === before ? undefined : { obstacle: 'moving', endless };
}

export async function aim({ id, attempt, press, ignoreMotion }: AimRequest): Promise<Aim> {
  const element = exact(id);
  if (press) refuseIfDisabled(element);
  const surfaces = surfacesOf(element);
  const main = surfaces.find(hasArea) ?? imageOf(element) ?? surfaces[0];
  if (!main) return { obstacle: 'hidden' };
  const motion = ignoreMotion ? undefined : await motionOf(main);
  if (motion) return motion;

  let found = attempt === 0 ? findPoint(element, surfaces) : undefined;
  const scrolled = !found?.surface;
  if (!found?.surface) {
    main.scrollIntoView({
      block: ALIGNMENTS[Math.max(0, attempt - 1) % ALIGNMENTS.length],
      inline: 'center',
      behavior: 'instant',
    });
    // Scroll handlers may move things, or reuse this very row for another record.
    await nextFrame();
    found = findPoint(exact(id), surfaces);
  }
  const { surface } = found;
  if (press && surface) guardPointer((event, isRepeat) => mayArrive(event, isRepeat, surface, id), element);
  if (press && !surface && !('cover' in found.aim)) refuseIfShutOut(element);
  return surface ? { ...found.aim, scrolled } : found.aim;
}

function isOnTarget(event: MouseEvent, surface: Element, element: Element): boolean {
  const [source] = event.composedPath();
  if (!(source instanceof Element)) return false;
  if (!closedRoots.has(source) && lands(source, surface, element)) return true;
  // From outside, an event in a closed root starts at its host. Once pressed, an ancestor may capture the pointer.
  const isHidden = closedRoots.has(source) || (!event.type.endsWith('down') && contains(source, surface));
  const hit = isHidden ? elementAt(event.clientX, event.clientY) : undefined;
  return hit !== undefined && lands(hit, surface, element);
}

/** `isRepeat`: the target has had one click of two, to which it may have answered by drawing itself anew. */
function mayArrive(event: MouseEvent, isRepeat: boolean, surface: Element, id: number): boolean {
  const element = nodeOf(id);
  if (element instanceof Element && isOnTarget(event, surface, element)) return isStillPlaced(id);
  boxUnderPointer.set(surface, surface.getBoundingClientRect());
  return isRepeat && !event.composedPath().some((at) => at instanceof Element && at.matches('a,button,[role=button]'));
}

/** Throws if the element is still there, and its row now shows another record. */
export function requireSameRecord(id: number): void {
  if (nodeOf(id)?.isConnected) placed(id);
}

function isStillPlaced(id: number): boolean {
  try {
    return placed(id).isConnected;
  } catch {
    // `placed` throws for a stale element.
    return false;
  }
}

/** For an element that the pointer cannot reach: its nearest ancestor that the pointer can. */
export function holderToHover(id: number): number | undefined {
  const element = elementOf(id);
  const isKept = (at: Element): boolean => {
    const style = getComputedStyle(at);
    return !hasArea(at) || style.pointerEvents === 'none' || isOutOfSight(at, style);
  };
  const line = lineage(element);
  const away = line.findLastIndex(
    (at) => isOutOfSight(at, getComputedStyle(at)) || hidesSubtree(at, getComputedStyle(at)),
  );
  if (away < 0 && !isKept(element)) return undefined;
  const holder = line.slice(Math.max(0, away) + 1).find((at) => !isKept(at));
  return holder && !holder.matches('body,html') ? idOf(holder) : undefined;
}

/** The turning and scaling that all of an element's ancestors add up to. */
function linearTransformOf(element: Element): DOMMatrix {
  return lineage(element).reduce((matrix, at) => {
    const { transform, rotate, scale, zoom } = getComputedStyle(at);
    const own = [
      rotate !== 'none' && `rotate(${rotate})`,
      scale !== 'none' && `scale(${scale.split(' ').slice(0, 2).join()})`,
      `scale(${zoom})`,
      transform !== 'none' && transform,
    ];
    const { a, b, c, d } = new DOMMatrix(own.filter(Boolean).join(' '));
    return new DOMMatrix([a, b, c, d, 0, 0]).multiply(matrix);
  }, new DOMMatrix());
}

/** Carries a point in a frame out into this document, and checks that nothing here covers it. */
export function aimThroughFrame(frameId: number, inner: Point, press: boolean): Aim {
  const frame = elementOf(frameId) as HTMLElement;
  const style = getComputedStyle(frame);
  const rect = frame.getBoundingClientRect();
  const offset = linearTransformOf(frame).transformPoint({
    x: inner.x + frame.clientLeft + parseFloat(style.paddingLeft) - frame.offsetWidth / 2,
    y: inner.y + frame.clientTop + parseFloat(style.paddingTop) - frame.offsetHeight / 2,
  });
  const point = { x: rect.left + rect.width / 2 + offset.x, y: rect.top + rect.height / 2 + offset.y };
  const hit = elementAt(point.x, point.y);
  if (hit !== frame) return hit ? coverOver(frame, hit) : { obstacle: 'out of reach' };
  // The press is meant for the frame's own document, so any that arrives here has gone astray.
  if (press) guardPointer(() => false);
  return { point };
}

export function viewport(): { width: number; height: number; x: number; y: number; ratio: number } {
  return { width: innerWidth, height: innerHeight, x: scrollX, y: scrollY, ratio: devicePixelRatio };
}

/** The nearest thing at or around `start` that scrolls along an axis. */
export function scrollerAround(start: Element | undefined, vertical: boolean): Element {
  for (let at = start; at; at = parentOf(at)) {
    const room = vertical ? at.scrollHeight - at.clientHeight : at.scrollWidth - at.clientWidth;
    if (room > 1 && scrollsItself(at, getComputedStyle(at))) return at;
  }
  return document.scrollingElement ?? document.documentElement;
}
