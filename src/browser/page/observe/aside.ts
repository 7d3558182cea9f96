// What stands beside a page's own content, and is the same on every page of its site.
import { contains, lineage } from '../dom/tree.js';
import type { Found } from './found.js';

const LANDMARKS = new Set(['navigation', 'banner', 'contentinfo', 'complementary', 'search', 'toolbar']);
const FEWEST_LINKS = 5;

export function isInLandmark(found: Found | undefined): boolean {
  return found !== undefined && (LANDMARKS.has(found.role) || isInLandmark(found.parent));
}

export function isInMessage(found: Found | undefined): boolean {
  return found !== undefined && (found.role === 'alert' || found.role === 'status' || isInMessage(found.parent));
}

/** A narrow column of links beside a wider one. */
function isSidebar(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  if (width === 0 || width > innerWidth * 0.3 || height < innerHeight / 2) return false;
  const isWider = (other: Element): boolean => other.getBoundingClientRect().width > width * 2;
  return (
    element.querySelectorAll('a,[role=treeitem]').length >= FEWEST_LINKS &&
    [...(element.parentElement?.children ?? [])].some(isWider)
  );
}

/** Outside the main content, all but messages, plain text and what asks for a reply. */
function isChrome(found: Found): boolean {
  const roles = [];
  for (let at: Found | undefined = found; at; at = at.parent) roles.push(at.role);
  if (roles.some((role) => /^(alert|status|.*dialog|form|menu)$/.test(role))) return false;
  return found.kind === 'control' || roles.includes('region');
}

/** Also knows those that the page has not marked. A message outside the main content is not one. */
export function asideTest(): (found: Found) => boolean {
  const main = document.querySelector('main,[role=main]');
  const sidebars = new Map<Element, boolean>();
  const isOne = (at: Element): boolean => sidebars.get(at) ?? sidebars.set(at, isSidebar(at)).get(at) === true;
  return (found) =>
    isInLandmark(found) ||
    (main !== null && !contains(main, found.element) && !contains(found.element, main) && isChrome(found)) ||
    lineage(found.element).some(isOne);
}
