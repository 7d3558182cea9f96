// Navigation, sidebars and other parts that are the same on every page of a site.
import { memoized } from '../collections.js';
import { contains, lineage } from '../dom/tree.js';
import { isUnder, type Found } from './found.js';

const LANDMARKS = new Set(['navigation', 'banner', 'contentinfo', 'complementary', 'search', 'toolbar']);
const NEVER_CHROME = new Set(['alert', 'status', 'dialog', 'alertdialog', 'form', 'menu']);
const FEWEST_LINKS = 5;

export const isInLandmark = (found: Found): boolean => isUnder(found, ({ role }) => LANDMARKS.has(role));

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

/** For a find outside the main content. Controls and regions are the site's; messages, forms and plain text are not. */
function isChrome(found: Found): boolean {
  if (isUnder(found, ({ role }) => NEVER_CHROME.has(role))) return false;
  return found.kind === 'control' || isUnder(found, ({ role }) => role === 'region');
}

/** Makes a test for finds that stand beside the page's own content, whether or not a landmark marks them. */
export function asideTest(): (found: Found) => boolean {
  const main = document.querySelector('main,[role=main]');
  const isKnownSidebar = memoized(isSidebar);
  return (found) =>
    isInLandmark(found) ||
    (main !== null && !contains(main, found.element) && !contains(found.element, main) && isChrome(found)) ||
    lineage(found.element).some(isKnownSidebar);
}
