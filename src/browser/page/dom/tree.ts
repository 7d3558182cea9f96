// The flat tree: the DOM as it is rendered, through shadow roots and slots.
import { imageOf } from './image-map.js';
import { THROTTLED_FRAME_MS, THROTTLED_PAGE_MS } from '../../timing.js';

/** Closed roots, as Node finds them over CDP. */
export const closedRoots = new WeakMap<Element, ShadowRoot>();

const LARGE_PAGE = 5_000;

/** Whether it has so many elements that a search should not look at each. */
export function isLargePage(): boolean {
  return document.getElementsByTagName('*')[LARGE_PAGE] !== undefined;
}

export function shadowOf(element: Element): ShadowRoot | undefined {
  return element.shadowRoot ?? closedRoots.get(element);
}

export function childrenOf(element: Element): ArrayLike<Node> & Iterable<Node> {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length > 0 ? assigned : (shadowOf(element) ?? element).childNodes;
}

function slotOf(node: Node): Element | null | undefined {
  const closed = node.parentElement && closedRoots.get(node.parentElement);
  if (!closed) return (node as Element).assignedSlot;
  return [...closed.querySelectorAll('slot')].find((slot) => slot.assignedNodes().includes(node));
}

export function parentOf(node: Node): Element | undefined {
  return (
    slotOf(node) ?? node.parentElement ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : undefined)
  );
}

/** The element, then each one around it. */
export function lineage(element: Element): Element[] {
  const line = [];
  for (let at: Element | undefined = element; at; at = parentOf(at)) line.push(at);
  return line;
}

export function contains(outer: Element, inner: Element): boolean {
  return lineage(inner).includes(outer);
}

export const precedes = (first: Node, second: Node): boolean =>
  Boolean(first.compareDocumentPosition(second) & Node.DOCUMENT_POSITION_FOLLOWING);

export function descendants(root: Element, selector: string, matches: Element[] = []): Element[] {
  for (const child of childrenOf(root)) {
    if (!(child instanceof Element)) continue;
    if (child.matches(selector)) matches.push(child);
    descendants(child, selector, matches);
  }
  return matches;
}

export function focusedElement(): Element | undefined {
  let element = document.activeElement ?? undefined;
  for (let inner; element && (inner = shadowOf(element)?.activeElement);) element = inner;
  return element;
}

export function elementAt(x: number, y: number): Element | undefined {
  let element = document.elementFromPoint(x, y) ?? undefined;
  while (element) {
    const inner = shadowOf(element)?.elementFromPoint(x, y);
    if (!inner || inner === element || inner.getRootNode() !== shadowOf(element)) break;
    element = inner;
  }
  return element;
}

/** The elements that an attribute such as aria-controls names. */
export function referenced(element: Element, attribute: string): Element[] {
  const root = element.getRootNode() as Document | ShadowRoot;
  const ids = element.getAttribute(attribute)?.split(/\s+/) ?? [];
  return ids.flatMap((id) => root.getElementById?.(id) ?? document.getElementById(id) ?? []);
}

export function isFrame(element: Element): boolean {
  const tag = element.localName;
  return (
    tag === 'iframe' || tag === 'frame' || (element instanceof HTMLObjectElement && element.contentWindow !== null)
  );
}

export function isRendered(element: Element): boolean {
  if (element.checkVisibility({ visibilityProperty: true })) return true;
  const image = imageOf(element);
  if (image) return isRendered(image);
  const parent = parentOf(element);
  return getComputedStyle(element).display === 'contents' && parent !== undefined && isRendered(parent);
}

/** Rendered, and larger than the one pixel that pages leave of what they hide from the eye. */
export function hasArea(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width > 1 && height > 1 && isRendered(element);
}

export const floats = (element: Element): boolean => ['absolute', 'fixed'].includes(getComputedStyle(element).position);

const NEVER_SHOWN = new Set(['script', 'style', 'noscript', 'template', 'head', 'datalist', 'title', 'desc', 'defs']);

const isAnimating = (element: Element): boolean =>
  element.getAnimations().some((animation) => animation.playState === 'running');

/** Toasts, drawers and menus wait beyond the window's edge, where no scroll reaches, or scaled down to nothing. */
function isParked(element: Element, style: CSSStyleDeclaration): boolean {
  const fixed = style.position === 'fixed';
  if (!fixed && style.transform === 'none' && style.scale === 'none') return false;
  // An editor may keep the field that takes its keys out there.
  if (!(element instanceof HTMLElement) || element.matches('input,textarea,select')) return false;
  if (element.offsetWidth === 0 || element.offsetHeight === 0) return false;
  const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
  const beyondEdge = right <= 0 || bottom <= 0 || left >= innerWidth || top >= innerHeight;
  // Inside a transformed element, a fixed one has an offset parent and scrolls with it.
  return (width === 0 || height === 0 || (fixed && !element.offsetParent && beyondEdge)) && !isAnimating(element);
}

/** Whether nothing inside the element can be seen, whatever its descendants' own styles say. */
export function hidesSubtree(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.display === 'none' || NEVER_SHOWN.has(element.localName)) return true;
  if (style.contentVisibility === 'hidden' || isParked(element, style)) return true;
  if (style.overflow === 'visible' || style.display === 'inline' || style.display === 'contents') return false;
  if (element === document.body || element === document.documentElement) return false;
  const { width, height } = element.getBoundingClientRect();
  const collapsed = (height === 0 && style.overflowY !== 'visible') || (width === 0 && style.overflowX !== 'visible');
  // A fixed layer escapes the clip of the empty box that it is mounted in, and an absolute one that of a static box.
  const escapes = ({ position }: CSSStyleDeclaration): boolean =>
    position === 'fixed' || (position === 'absolute' && style.position === 'static');
  return collapsed && ![...element.children].some((child) => escapes(getComputedStyle(child)));
}

const FAR_PX = 999;

/** Moved off the page or clipped to a dot, which leaves it to screen readers. */
export function isOutOfSight(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.position === 'static') return false;
  const isMoved = parseFloat(style.left) <= -FAR_PX || parseFloat(style.top) <= -FAR_PX;
  if (!isMoved && (style.position !== 'absolute' || (style.overflow === 'visible' && style.clip === 'auto')))
    return false;
  const { right, bottom, width, height } = element.getBoundingClientRect();
  if (isMoved) return right + scrollX <= 0 || bottom + scrollY <= 0;
  return (width <= 1 && height <= 1) || /^rect\(([01]px,? ?){4}\)$/.test(style.clip);
}

/** The element's own text has no size, or is pushed out of its box, as an icon's caption may be. */
export const hidesOwnText = (style: CSSStyleDeclaration): boolean =>
  style.fontSize === '0px' || parseFloat(style.textIndent) <= -FAR_PX;

/** Fully transparent, and not on its way in. */
export function isFadedOut(element: Element, style: CSSStyleDeclaration): boolean {
  return style.opacity === '0' && !isAnimating(element);
}

const OPAQUE = new Set(['textarea', 'select', 'video', 'audio', 'progress', 'meter']);

/** The children that are laid out as content. */
export function shownChildren(element: Element): ArrayLike<Node> & Iterable<Node> {
  if (OPAQUE.has(element.localName) || isFrame(element)) return [];
  if (element instanceof HTMLDetailsElement && !element.open) return element.querySelectorAll(':scope > summary');
  return childrenOf(element);
}

export function isInline(style: CSSStyleDeclaration): boolean {
  return /^(inline|contents|ruby|math)/.test(style.display);
}

export function scrollsItself(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.overflow === 'visible' || element === document.scrollingElement) return false;
  if (element === document.body && getComputedStyle(document.documentElement).overflow === 'visible') return false;
  return (
    (/auto|scroll/.test(style.overflowY) && element.scrollHeight > element.clientHeight + 1) ||
    (/auto|scroll/.test(style.overflowX) && element.scrollWidth > element.clientWidth + 1)
  );
}

/** After the tasks that are queued now. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(0);
  });
}

/** The next frame and the tasks that it queued. A frame that is out of sight gets none, hence the timer. */
export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => resolve(nextTask()));
    setTimeout(resolve, window === top ? THROTTLED_PAGE_MS : THROTTLED_FRAME_MS);
  });
}
