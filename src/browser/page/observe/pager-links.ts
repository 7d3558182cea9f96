// Which controls lead to the next page and back: by a name, page numbers, hints, addresses, or their places alone.
// Pressing the wrong control may change data, so the weaker a control's own signs, the more its pager must show.
import { sameName } from '../../../contract/names.js';
import { hasWord, isWord } from '../../../language/words.js';
import { FIELDS } from '../dom/roles.js';
import { contains, isRendered, precedes } from '../dom/tree.js';
import type { PageNumbers } from './page-numbers.js';
import type { Control } from './pager-control.js';
import type { Statements } from './pager-text.js';

export interface PagerQuery {
  /** The caller's name for the control that leads to the next page. */
  named?: string;
  /** The name of the control that has turned a page before. Empty if that has no name. */
  proven?: string;
}

/** All that was found around a list. */
export interface Scene extends PagerQuery {
  root: Element;
  shown: number;
  /** The controls that may belong to a pager. */
  controls: Control[];
  groups: Control[][];
  numbers?: PageNumbers;
  position: Statements;
  /** What the page says of records before this page's and after. */
  stated?: { isFirst: boolean; isLast: boolean; isSure: boolean };
}

/** The controls for the next page and the way back, enabled or not. */
export interface PagerLinks {
  next?: Control;
  back?: Control;
  isGuess?: boolean;
}

export const MOST_IN_GROUP = 4;
export const ELLIPSIS = /^[.…•·]+$/;

export const mainNameOf = ({ names }: Control): string => names[0] ?? '';
export const hasFields = (box: Element): boolean => [...box.querySelectorAll(FIELDS)].some(isRendered);
const isWorded = ({ text }: Control): boolean => /\p{L}{2}/u.test(text);
const saysBack = ({ names }: Control): boolean => names.some((name) => isWord('goBack', name));

/** Whether nothing in its name or address rules out that it turns a page. */
export function isCandidate({ address, hint, element, text }: Control): boolean {
  const isThisPage = text === '1' || element.matches('[aria-current]:not([aria-current=false])');
  return hint !== 'more' && address?.leads !== 'elsewhere' && !isThisPage;
}

export function formSentBy({ element }: Control): HTMLFormElement | undefined {
  const isField = element instanceof HTMLButtonElement || element instanceof HTMLInputElement;
  return (isField && element.type !== 'button' && element.form) || undefined;
}

/** Whether a press is safe. A button that posts a form may be a wizard's Next, or change every record. */
export function mayPress(control: Control, { root, position }: Scene): boolean {
  const { isMarked, names, hint } = control;
  const form = formSentBy(control);
  if (form?.getAttribute('method')?.toLowerCase() !== 'post' || isMarked || hint === 'more') return true;
  const isApart = !contains(form, root) && !hasFields(form);
  const isBacked = !isWorded(control) || isApart || position.range !== undefined;
  return (hint !== undefined && isBacked) || names.some((name) => hasWord('page', name));
}

/** The links to the neighbouring page numbers, or else the arrows on either side of the numbers. */
function byNumbers({ numbers, controls, root }: Scene): PagerLinks | undefined {
  if (!numbers) return undefined;
  const { group, nodes, current, links } = numbers;
  const [one] = links.values();
  const near = controls.filter(
    ({ element, isAfter, level }) => !nodes.includes(element) && isAfter === one?.isAfter && level === one.level,
  );
  const before = near.filter(({ element }) => precedes(element, nodes[0] as Node));
  const after = near.filter(({ element }) => precedes(nodes.at(-1) as Node, element));
  const isOwn = (control: Control): boolean => contains(group, control.element) && isCandidate(control);
  const isFramed = !contains(group, root) && before.some(isOwn) && after.some(isOwn);
  const isArrow = (control: Control): boolean =>
    isOwn(control) && !control.hint && (control.isMarked || !!control.address || !isWorded(control) || isFramed);
  const lowest = Math.min(...links.keys());
  const next =
    links.get(current + 1) ??
    after.find(({ text }) => ELLIPSIS.test(text)) ??
    near.find(({ hint }) => hint === 'next') ??
    after.find(isArrow);
  const arrow = before.find((control) => control.isLive && (control.hint === 'back' || isArrow(control)));
  return { next, back: lowest < current ? links.get(lowest) : arrow };
}

/** Links whose URLs differ from this page's in a page number, an offset or a cursor. */
function byAddresses(group: Control[], { stated }: Scene): PagerLinks | undefined {
  // Tabs and filters are no pager. They mark the chosen link, and each link shows the value that it sets.
  const chosen = ':is(.active,.selected,[aria-current])';
  const isChoice = group[0]?.group.querySelector(`:scope > ${chosen},:scope > * > ${chosen}`);
  const links = group.filter(({ address, isMarked, isAdjacent, isAfter, text }) => {
    if (!address || (address.to && !address.isNamed && text.includes(String(address.to)))) return false;
    return address.isNamed || isMarked || (isAdjacent && (isAfter || stated?.isSure) && !isChoice);
  });
  const leading = (leads: string): Control[] =>
    links.filter(({ address }) => address?.leads === leads).sort((a, b) => (a.address?.to ?? 0) - (b.address?.to ?? 0));
  const [on] = leading('on');
  // Beside a list that is shown whole, what looks like a cursor is a filter.
  const isWhole = stated?.isSure && stated.isFirst && stated.isLast;
  const cursors = leading('cursor').filter(({ address }) => !isWhole || address?.isNamed);
  const next = on ?? cursors.slice(cursors.length >> 1).find(({ hint }) => hint !== 'back');
  const back = leading('back').find(({ isAdjacent, isMarked }) => isAdjacent || isMarked) ?? cursors[0];
  return (next ?? back) && { next, back: back === next ? undefined : back, isGuess: !on?.address?.isNamed };
}

/** Controls whose `rel`, words, arrows or class names give a direction. */
function byHints(group: Control[], scene: Scene): PagerLinks | undefined {
  const { stated, proven } = scene;
  const hasBoth = group.some(({ hint }) => hint === 'next') && group.some(({ hint }) => hint === 'back');
  const holds = (control: Control): boolean => {
    const { isNamed, isMarked, isAdjacent, isLive, address } = control;
    if (!mayPress(control, scene) || (!isNamed && !isCandidate(control))) return false;
    if (isMarked || address?.isNamed) return true;
    // A disabled control far from the list does not prove that the list has ended.
    return isAdjacent || (isNamed && isLive) || (hasBoth && (isNamed || stated !== undefined));
  };
  const known = proven ? group.find((control) => mainNameOf(control) === proven) : undefined;
  const next = known ?? group.find((control) => control.hint === 'next' && holds(control));
  const isInPager = (control: Control): boolean =>
    next !== undefined || control.isMarked || control.address?.isNamed === true || stated?.isFirst === false;
  // Alone, "Back" or an arrow may leave the list, or close a panel.
  const backs = group.filter((control) =>
    control.hint === 'back'
      ? holds(control) && (control.isNamed || !!control.address || isInPager(control))
      : saysBack(control) && isCandidate(control) && mayPress(control, scene) && isInPager(control),
  );
  if (!next && backs.length === 0) return undefined;

  // The control for the other direction may have a name that we do not know.
  const unnamed = group.filter((control) => !control.hint && control !== next && !backs.includes(control));
  const partners =
    group.length > MOST_IN_GROUP ? [] : unnamed.filter((one) => isCandidate(one) && mayPress(one, scene));
  const earlier = partners.filter(({ element }) => next && precedes(element, next.element));
  const isAfterFirst = known !== undefined || stated?.isFirst === false;
  const back =
    backs.find((control) => control.isLive && control !== next) ??
    earlier.find(
      ({ isLive, isMarked, address }) => isLive && (address ? address.leads !== 'unclear' : isAfterFirst || isMarked),
    );
  const later = partners.find(
    ({ element, isMarked }) =>
      backs.every((one) => precedes(one.element, element)) && (isMarked || stated?.isLast === false),
  );
  return { next: next ?? byAddresses(group, scene)?.next ?? later, back: back ?? backs[0], isGuess: !next };
}

/**
 * Guesses by position alone, for controls with no hints: two or four alike, or the one that is left on the last page.
 */
function byPlaces(all: Control[], scene: Scene): PagerLinks | undefined {
  const { stated, root, proven, position, shown } = scene;
  const group = all.filter(isCandidate);
  const [first] = group;
  if (!first || group.length > MOST_IN_GROUP || !(first.isMarked || first.isAdjacent)) return undefined;
  const isAlike = (control: Control): boolean =>
    control.element.localName === first.element.localName && !/^\d+$/.test(control.text) && mayPress(control, scene);
  if (!group.every(isAlike)) return undefined;
  const half = group.length / 2;
  if (!Number.isInteger(half)) {
    // The last block of page numbers may hold only the one of this page.
    if (group.length === 1 && ELLIPSIS.test(first.text) && /^[.…•·\s]+\d+\s*$/.test(first.group.textContent))
      return { back: first, isGuess: true };
    const isLeftOver = group.length === 1 && stated?.isSure && stated.isLast && !stated.isFirst;
    // "20 of 20" may count the records of a list that has grown.
    return isLeftOver && (position.range ?? position.fraction?.whole !== shown)
      ? { back: first, isGuess: true }
      : undefined;
  }

  const backs = group.slice(0, half);
  const nexts = group.slice(half);
  const isOff = (controls: Control[]): boolean => controls.every(({ isLive }) => !isLive);
  const areIcons = !group.some(isWorded);
  // Where rows can be selected or edited, a disabled button may be waiting for that.
  const isAtEnd = first.isAfter && all.length === group.length && isOff(backs) !== isOff(nexts) && !hasFields(root);
  const isStated = stated !== undefined && (stated.isSure || areIcons) && !(stated.isFirst && stated.isLast);
  if (!(first.isMarked || isAtEnd || isStated || (proven === '' && areIcons))) return undefined;
  const next = stated?.isSure && stated.isLast && !isOff(nexts) ? undefined : nexts[0];
  return { next, back: backs.find(({ isLive }) => isLive) ?? first, isGuess: true };
}

function amongGroups(scene: Scene): PagerLinks | undefined {
  for (const read of [byHints, byAddresses, byPlaces]) {
    const found = scene.groups.flatMap((group) => read(group, scene) ?? []);
    // The nearest pair is the list's own. Another may step from one record to the next.
    if (found[0]?.next && found[0].back) return found[0];
    // Previous and Next may be in boxes of their own.
    const onward = found.find(({ next }) => next);
    const backward = found.find(({ back }) => back?.isLive) ?? found[0];
    const next = onward?.next ?? scene.groups.map((group) => byAddresses(group, scene)?.next).find(Boolean);
    if (backward) return { next, back: backward.back, isGuess: onward ? onward.isGuess : true };
  }
  return undefined;
}

export function linksIn(scene: Scene, named: Control | undefined): PagerLinks | undefined {
  const found = byNumbers(scene) ?? amongGroups(scene);
  if (!named) return found;
  const group = scene.groups.find((one) => one.includes(named)) ?? [];
  const partner = group.length === 2 && group[1] === named ? group.find(isCandidate) : undefined;
  const back = [found?.back, partner].find((control) => control && control !== named);
  return { next: named, back };
}

export const controlNamed = (controls: Control[], name: string): Control | undefined =>
  controls.find(({ names }) => names.some((own) => sameName(own, name)));
