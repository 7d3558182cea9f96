// The flat tree: the DOM as it is rendered, through shadow roots and slots.
import { imageOf } from './image-map.js';
import { THROTTLED_FRAME_MS, THROTTLED_PAGE_MS } from '../../timing.js';

/** Closed shadow roots. Script cannot reach them, so Node finds them over CDP. */
export const closedRoots = new WeakMap<Element, ShadowRoot>();

const LARGE_PAGE = 5_000;

/** Whether the page has so many elements that a search should not look at each. */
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

/** Follows sibling pointers, which is much faster on a large page than making a `NodeList` for each element. */
export function childElements(element: Element): Element[] {
  if (element instanceof HTMLSlotElement) return [...childrenOf(element)].filter((node) => node instanceof Element);
  const children = [];
  for (let child = (shadowOf(element) ?? element).firstElementChild; child; child = child.nextElementSibling)
    children.push(child);
  return children;
}

/** The document or shadow root of a node that is in the page. */
export const rootOf = (node: Node): Document | ShadowRoot => node.getRootNode() as Document | ShadowRoot;

/** `assignedSlot` is null for a slot in a closed shadow root. */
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

/** The element and its ancestors, nearest first. */
export function lineage(element: Element): Element[] {
  const line = [];
  for (let at: Element | undefined = element; at; at = parentOf(at)) line.push(at);
  return line;
}

/** Its nearest `count` ancestors. */
export const ancestors = (element: Element, count: number): Element[] => lineage(element).slice(1, count + 1);

/** Like `Element.closest`, but through shadow roots and slots. */
export function flatClosest(element: Element | undefined, selector: string): Element | undefined {
  let at = element;
  while (at && !at.matches(selector)) at = parentOf(at);
  return at;
}

export function contains(outer: Element, inner: Element): boolean {
  let at: Element | undefined = inner;
  while (at && at !== outer) at = parentOf(at);
  return at !== undefined;
}

/** The nearest ancestor of the first element that also holds the last. */
export function parentOfAll(elements: Element[]): Element | undefined {
  const last = elements.at(-1);
  return last && lineage(elements[0] ?? last).find((at, level) => level > 0 && contains(at, last));
}

export const precedes = (first: Node, second: Node): boolean =>
  Boolean(first.compareDocumentPosition(second) & Node.DOCUMENT_POSITION_FOLLOWING);

/** Like `querySelectorAll`, but through shadow roots and slots. */
export function descendants(root: Element, selector: string, matches: Element[] = []): Element[] {
  for (const child of childElements(root)) {
    if (child.matches(selector)) matches.push(child);
    descendants(child, selector, matches);
  }
  return matches;
}

/** `querySelectorAll`, with the root itself if it matches. */
export function queryWithSelf(root: Element, selector: string): Element[] {
  return [...(root.matches(selector) ? [root] : []), ...root.querySelectorAll(selector)];
}

/** Whether they have the same tag and first class, as the items that one template makes do. */
export const areAlike = (one: Element, other: Element): boolean =>
  one.localName === other.localName && one.classList[0] === other.classList[0];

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
  const root = rootOf(element);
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

/** Rendered, and larger than the 1px box in which pages keep text for screen readers. */
export function hasArea(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width > 1 && height > 1 && isRendered(element);
}

export const floats = (element: Element): boolean => ['absolute', 'fixed'].includes(getComputedStyle(element).position);

export const hasPointerCursor = (element: Element | null | undefined): boolean =>
  !!element && getComputedStyle(element).cursor === 'pointer';

const NEVER_SHOWN = new Set(['script', 'style', 'noscript', 'template', 'head', 'datalist', 'title', 'desc', 'defs']);

const isAnimating = (element: Element): boolean =>
  element.getAnimations().some((animation) => animation.playState === 'running');

/** Whether a closed toast, drawer or menu is fixed beyond the window's edge, or scaled down to nothing. */
function isParked(element: Element, style: CSSStyleDeclaration): boolean {
  const fixed = style.position === 'fixed';
  if (!fixed && style.transform === 'none' && style.scale === 'none') return false;
  // An editor may keep the field that takes its keys off screen.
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
  // `overflow` does not clip a fixed child, nor an absolute child of a static box.
  const escapes = ({ position }: CSSStyleDeclaration): boolean =>
    position === 'fixed' || (position === 'absolute' && style.position === 'static');
  return collapsed && ![...element.children].some((child) => escapes(getComputedStyle(child)));
}

const FAR_PX = 999;

/** Moved off the page or clipped to a dot, so that only screen readers get it. */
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

/** Fully transparent, and not fading in. */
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

export const pageScroller = (): Element => document.scrollingElement ?? document.documentElement;

export function scrollsItself(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.overflow === 'visible' || element === document.scrollingElement) return false;
  if (element === document.body && getComputedStyle(document.documentElement).overflow === 'visible') return false;
  return (
    (/auto|scroll/.test(style.overflowY) && element.scrollHeight > element.clientHeight + 1) ||
    (/auto|scroll/.test(style.overflowX) && element.scrollWidth > element.clientWidth + 1)
  );
}

/** Resolves after the tasks that are queued now. Unlike a timer, a message is not throttled. */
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

/**
 * Resolves after the next frame and its tasks. A hidden tab or an off-screen iframe gets no frames, hence the timer.
 */
export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => resolve(nextTask()));
    setTimeout(resolve, window === top ? THROTTLED_PAGE_MS : THROTTLED_FRAME_MS);
  });
}
