// Whether refs survive a change of URL. The app may only have saved a draft, or may show another customer with the same
// buttons.
import { isRestless } from '../dom/mutations.js';
import { precedes } from '../dom/tree.js';
import { pageOf } from './address.js';
import { holdsEntry } from './edits.js';
import { differInDigits } from './figures.js';
import { align, fragmentsOf, type Fragment } from './fragments.js';

/** What the document showed when the caller last heard of it at one address. */
export interface ReportedView {
  page: string;
  fragments: Fragment[];
}

const MOST_FRAGMENTS = 400;
/** Such as "Draft saved". */
const NOTICE_FRAGMENTS = 2;
const SWITCHES = '[role=tab],[role=menubar] [role=menuitem][aria-haspopup]';
const SIDES = 'nav,aside,[role=navigation],[role=complementary]';

let latest: ReportedView | undefined;

/** The page's texts. Of a long page, those at its start and in its main part, where an app says what it shows. */
function viewFragments(): Fragment[] {
  const fragments = document.body ? fragmentsOf(document.body, MOST_FRAGMENTS) : [];
  const main = fragments.length >= MOST_FRAGMENTS && document.querySelector('main,[role=main],h1');
  return main ? fragmentsOf(main, 2 * MOST_FRAGMENTS, fragments) : fragments;
}

export function noteView(): ReportedView {
  const now = { page: pageOf(location.href), fragments: viewFragments() };
  return (latest = latest?.page === now.page ? Object.assign(latest, now) : now);
}

/** An app's menus, tabs and side lists mean the same at every address. A button among them may act on the new page. */
export function isNavigation(element: Element): boolean {
  if (element.matches(SWITCHES)) return true;
  if (element.closest(SIDES) === null) return false;
  const isItem = element.matches('li') && fragmentsOf(element, 2).length > 1;
  return isItem || element.matches('[role=treeitem],a[href]:not([href="#"],[href^="javascript:"],[role=button])');
}

/** `compared` keeps the results, for several questions about a page that cannot change meanwhile. */
export function isSameView(
  reported: ReportedView,
  element: Element,
  compared = new Map<ReportedView, boolean>(),
): boolean {
  if (reported.page === pageOf(location.href)) return true;
  // Of a long page only a part was read, which says nothing of an element far from it.
  const last = reported.fragments.length >= MOST_FRAGMENTS ? reported.fragments.at(-1) : undefined;
  if (last && !precedes(element, last.holder)) return false;
  if (!compared.has(reported)) compared.set(reported, showsTheSame(reported));
  return compared.get(reported) === true;
}

function showsTheSame(reported: ReportedView): boolean {
  const { pairs, unpaired } = align(reported.fragments, viewFragments());
  return (
    unpaired.length <= NOTICE_FRAGMENTS &&
    !unpaired.some((fragment) => reported.fragments.includes(fragment)) &&
    pairs.every(
      ([before, now]) =>
        before.text === now.text ||
        holdsEntry([before, now]) ||
        (isRestless(now.holder) && differInDigits(before.text, now.text)),
    )
  );
}
