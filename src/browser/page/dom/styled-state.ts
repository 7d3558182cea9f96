// States that a page shows by styling alone. They are guesses, so they are reported and never cause a refusal.

const DISABLED = /(?<!not?[-_])(^|[-_])disabled($|_)|[a-z]Disabled$/;
const SELECTED = /(?<!not?[-_])(^|[-_])(selected|active|current|checked)($|_)|[a-z](Selected|Active)$/;
const MARKS = [
  'backgroundColor',
  'color',
  'fontWeight',
  'borderBottomColor',
  'borderLeftColor',
  'boxShadow',
  'textDecorationLine',
] as const;
const SELECTABLE_ROLES = new Set(['link', 'generic', 'tab', 'listitem', 'button']);
const TALLEST_ITEM_PX = 300;
const MOST_PEERS = 12;

const hasClass = (element: Element, pattern: RegExp): boolean =>
  element.hasAttribute('class') && [...element.classList].some((name) => pattern.test(name));

/** The element that carries the state: a list item that holds nothing but this control, or else the control. */
function holderOf(element: Element): Element {
  const parent = element.parentElement;
  if (!parent?.matches('li')) return element;
  const isAll =
    parent.childElementCount === 1 || (element.textContent !== '' && parent.textContent === element.textContent);
  return isAll ? parent : element;
}

export function looksDisabled(element: Element): boolean {
  if (hasClass(element, DISABLED) || hasClass(holderOf(element), DISABLED)) return true;
  const { cursor, pointerEvents, opacity } = getComputedStyle(element);
  return cursor === 'not-allowed' || (pointerEvents === 'none' && Number(opacity) > 0 && Number(opacity) < 0.75);
}

function marksOf(holder: Element): string {
  const styles = [holder, holder.firstElementChild ?? holder].map((part) => getComputedStyle(part));
  return styles.flatMap((style) => MARKS.map((mark) => style[mark])).join();
}

/** Whether it is styled unlike its siblings, as a selected tab is. */
export function looksSelected(element: Element, role: string): boolean {
  const holder = holderOf(element);
  const isNamed = hasClass(element, SELECTED) || hasClass(holder, SELECTED);
  const neighbour = holder.nextElementSibling ?? holder.previousElementSibling;
  const classOf = (one: Element): string | null => one.getAttribute('class');
  if (!neighbour) return false;
  if (!isNamed && (classOf(holder) === classOf(neighbour) || !SELECTABLE_ROLES.has(role))) return false;
  if (holder.clientHeight > TALLEST_ITEM_PX) return false;
  const siblings = holder.parentElement?.children ?? [];
  if (!isNamed && siblings.length > MOST_PEERS) return false;
  const peers = [...siblings].filter((peer) => peer !== holder && peer.localName === holder.localName);
  if (isNamed) {
    const plain = peers.find(
      (peer) => !hasClass(peer, SELECTED) && !hasClass(peer.firstElementChild ?? peer, SELECTED),
    );
    return plain !== undefined && marksOf(plain) !== marksOf(holder);
  }
  // Among a few buttons, the one that stands out is the primary button and not a selected one.
  const [first] = peers;
  if (!first || peers.length < (role === 'button' ? 3 : 2) || !peers.every((peer) => classOf(peer) === classOf(first)))
    return false;
  const own = getComputedStyle(holder);
  const other = getComputedStyle(peers.find((peer) => !peer.matches(':hover')) ?? first);
  const isFilled = own.backgroundColor !== other.backgroundColor && own.backgroundColor !== 'rgba(0, 0, 0, 0)';
  return !looksDisabled(element) && (isFilled || Number(own.fontWeight) > Number(other.fontWeight));
}
