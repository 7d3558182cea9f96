// How a list is paged: what leads on and back, what the page says of the place in it, and what is left unexplained.
import { cut, foldSpace } from '../../../contract/text.js';
import { isWord } from '../../../language/words.js';
import { sole } from '../collections.js';
import { VALUE_FIELDS } from './table.js';
import { contains, hasArea, precedes } from '../dom/tree.js';
import { pageNumbersIn, pageSelectIn } from './page-numbers.js';
import { controlAt, type Control } from './pager-control.js';
import {
  controlNamed,
  ELLIPSIS,
  formSentBy,
  hasFields,
  isCandidate,
  linksIn,
  mayPress,
  MOST_IN_GROUP,
  mainNameOf,
  type PagerLinks,
  type PagerQuery,
  type Scene,
} from './pager-links.js';
import { statementsIn, YEAR, type Statements } from './pager-text.js';
import { surroundingsOf, type ListInPage } from './surroundings.js';

export interface Turn {
  element: Element;
  name: string;
  /** Only its place, or a number in its address, suggests that it pages. */
  isGuess: boolean;
  /** The option to choose, where it is a select. */
  option?: string;
}

export interface Pager extends Omit<Statements, 'note'> {
  next?: Turn;
  /** A "Load more" control, which adds to the list. */
  more?: Turn;
  /** To the first page, or towards it. */
  back?: Turn;
  /** The page shows that it is the first. */
  isBackOff: boolean;
  /** It has the control that the caller named. */
  hasNamed: boolean;
  /** The page has controls for paging, enabled or not. */
  exists: boolean;
  /** The marked page number, and whether none is higher. */
  page?: number;
  isHighest?: boolean;
  /** The name of a control or a note that may stand for more of the list, and that cannot be followed. */
  unexplained?: string;
  /** The names of the other controls beside the list. */
  others: string[];
  /** The parameter of the address that the pager's links change. */
  key?: string;
}

const NAME_CHARS = 60;

function statedIn({ range, fraction }: Statements): Scene['stated'] {
  if (range) return { isFirst: range.from === 1, isLast: range.to === range.total, isSure: true };
  return (
    fraction && { isFirst: fraction.part === 1, isLast: fraction.part === fraction.whole, isSure: fraction.isPlain }
  );
}

/** Arrows around "March 2027" change the period, and so the list. They turn no page. */
function stepsDates({ group, isMarked, address, text }: Control): boolean {
  const caption = foldSpace(group.textContent);
  return !isMarked && !address?.isNamed && !/\p{L}/u.test(text) && caption.length < NAME_CHARS && YEAR.test(caption);
}

function inGroups(controls: Control[]): Control[][] {
  const groups: Control[][] = [];
  for (const control of controls) {
    const own = groups.find(([first]) => first?.group === control.group && first.isAfter === control.isAfter);
    if (own) own.push(control);
    else groups.push([control]);
  }
  return groups;
}

/** The control that adds records to the list. */
function moreIn(scene: Scene, links: PagerLinks | undefined): Control | undefined {
  const { controls, numbers, stated, position, shown, root } = scene;
  const after = controls.filter((control) => control.isAfter && mayPress(control, scene));
  const inList = numbers ? [] : after.filter(({ level, element }) => level === 0 && !element.closest('tfoot'));
  const isSaid = ({ isAdjacent, isNamed, names, address }: Control): boolean =>
    isAdjacent || (isNamed && !address && names.some((name) => !isWord('moreRecords', name)));
  const hinted = (links ? inList : after.filter(isSaid)).find(({ hint }) => hint === 'more');
  if (hinted) return hinted;

  // A row that holds just one control means "Load more", unless the table is editable, where it may add a line.
  const inRow = sole(inList.filter(({ element }) => element.closest('tr,[role=row]')));
  const turnsPage = inRow === links?.next || inRow === links?.back;
  if (inRow && !turnsPage && isCandidate(inRow) && !root.querySelector(VALUE_FIELDS)) return inRow;
  const only = links ? undefined : sole(after.filter((one) => one.isAdjacent && one.isLive && isCandidate(one)));
  const saysMore = stated?.isSure ? !stated.isLast : (position.count?.value ?? 0) > shown;
  return saysMore || (only?.isOfPaging && !stated) ? only : undefined;
}

/** An enabled control that stands where a Next would, and whose purpose is unknown. The list may then have more. */
function unexplainedIn(scene: Scene, links: PagerLinks | undefined): Control | undefined {
  const { groups, numbers, root } = scene;
  const isUnexplained = (control: Control, group: Control[]): boolean => {
    const { isLive, isAfter, isAdjacent, isMarked, isNamed, address, hint, names, element } = control;
    if (!isLive || !isCandidate(control) || control === links?.back) return false;
    if (address?.leads === 'far' || (hint === 'next' && isNamed && !mayPress(control, scene))) return true;
    if (links && (hint === 'back' || address?.leads === 'back' || address?.leads === 'unclear')) return false;
    if (numbers)
      return (
        contains(numbers.group, element) && precedes(numbers.nodes.at(-1) as Node, element) && !/\d/.test(control.text)
      );
    if (!isMarked && names.some((name) => isWord('goBack', name))) return group.length === 1 && address !== undefined;
    // The buttons of a form with fields are there to submit it.
    const form = formSentBy(control);
    if (form && !isMarked && hasFields(form)) return false;
    if (isMarked || (isAdjacent && isAfter)) return group.length <= MOST_IN_GROUP || address !== undefined;
    // Controls above a list are usually its toolbar, which seldom has just two.
    if (address) return isAdjacent && address.leads !== 'unclear' && group.length <= 2;
    return isAdjacent && group.length === 2 && !hasFields(root);
  };
  return groups.flatMap((group) => group.filter((control) => isUnexplained(control, group)))[0];
}

export function pagerOf(list: ListInPage, query: PagerQuery): Pager {
  const parts = surroundingsOf(list);
  const all = parts.flatMap(({ node, isControl, ...place }) =>
    isControl && node instanceof Element ? controlAt(node, place, list) : [],
  );
  const { numbers, unmarked } = pageNumbersIn(parts, all);
  const position = statementsIn(parts, all, numbers?.nodes ?? [], list.shown);
  const isStated = (numbers ?? position.range) !== undefined || position.fraction?.isPlain || position.count?.isPlain;
  const controls = all.filter((control) => !control.isOther && (isStated || !stepsDates(control)));
  const stated = statedIn(position);
  const { root, shown } = list;
  const scene = { ...query, root, shown, controls, groups: inGroups(controls), numbers, position, stated };

  const named = query.named === undefined ? undefined : controlNamed(all, query.named);
  const links = linksIn(scene, named);
  const more = named ? undefined : moreIn(scene, links);
  const select = links?.next ? undefined : pageSelectIn(parts, position.fraction?.whole);
  const isPaged = links !== undefined || select?.isSure === true;
  const isSettled = (links?.next ?? more) !== undefined || select?.isSure === true;
  const control = isSettled ? undefined : (unmarked ?? unexplainedIn(scene, links));
  const { note, ...statements } = position;
  const remark = isPaged || more ? undefined : (note ?? select?.element.selectedOptions[0]?.label);
  const unexplained = control ? cut(mainNameOf(control), NAME_CHARS) : remark;

  const turnOf = (one: Control | undefined, isGuess = links?.isGuess === true): Turn | undefined =>
    one?.isLive ? { element: one.element, name: mainNameOf(one), isGuess } : undefined;
  const optionOf = (option?: string): Turn | undefined =>
    select && option !== undefined ? { element: select.element, name: '', isGuess: false, option } : undefined;
  // Some pagers go round from the first page to the last.
  const isFirst = numbers ? numbers.current === 1 : stated?.isSure === true && stated.isFirst;
  // On a list's only page, the pager may show just the page's number or the count of records.
  const hasRemains = parts.some(
    ({ node, isMarked }) => isMarked && node instanceof Element && hasArea(node) && /\d/.test(node.textContent),
  );
  return {
    ...statements,
    next: turnOf(links?.next) ?? optionOf(select?.next),
    back: isFirst ? undefined : (turnOf(links?.back) ?? optionOf(select?.first)),
    more: turnOf(more, more?.hint !== 'more'),
    isBackOff: isFirst || links?.back?.isLive === false,
    hasNamed: named !== undefined,
    exists: isPaged || (hasRemains && !more && unexplained === undefined),
    page: numbers?.current ?? select?.page,
    isHighest:
      numbers && Math.max(...numbers.links.keys()) < numbers.current && !ELLIPSIS.test(links?.next?.text ?? ''),
    unexplained,
    others: controls.flatMap((one) =>
      one.isAdjacent && one !== links?.next && one !== more ? cut(mainNameOf(one), NAME_CHARS) : [],
    ),
    key: [links?.next, links?.back].find((one) => one?.address?.key)?.address?.key,
  };
}
