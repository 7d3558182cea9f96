// Loading indicators: the signs by which a page says that more is on its way.
import { cut, foldSpace, quote } from '../../../contract/text.js';
import { hasWord, isWord } from '../../../language/words.js';
import { contains, hasArea, isRendered, queryWithSelf } from '../dom/tree.js';

export interface Indicator {
  element: Element;
  words: string;
}

const MARKED = '[aria-busy=true],[role=progressbar]:not([aria-valuenow]),progress:not([value])';
const NAMED = '[class*=spin i],[class*=load i],[class*=skeleton i],[class*=progress i],[class*=busy i]';
export const TRAILS_OFF = /(…|\.\.\.)\s*$/;
const LONGEST_TEXT = 48;
/** How many texts are read from each end. A large page has its indicator at its start or, as a layer, at its end. */
export const TEXTS = { glance: 100, thorough: 3_000 };

function isInView(element: Element): boolean {
  const { top, bottom, height } = element.getBoundingClientRect();
  const isClear = element.checkVisibility({ opacityProperty: true }) || element.getAnimations().length > 0;
  return bottom >= 0 && top <= innerHeight + height && hasArea(element) && isClear;
}

/** Whether the text is such as "Loading", or "Saving your changes…". */
export function saysBusy(text: string): boolean {
  const plain = text.trim();
  if (plain === '' || plain.length > LONGEST_TEXT) return false;
  return TRAILS_OFF.test(plain)
    ? hasWord('working', plain) || hasWord('maybeWorking', plain)
    : isWord('working', plain);
}

/** The target of an endless animation that rotates it, or whose class speaks of loading. */
function spinnerOf({ effect, playState }: Animation): Element | undefined {
  if (playState !== 'running' || !(effect instanceof KeyframeEffect) || !effect.target) return undefined;
  if (effect.getTiming().iterations !== Infinity) return undefined;
  const { target } = effect;
  const turns = effect.getKeyframes().some(({ transform, rotate }) => rotate ?? String(transform).includes('rotate'));
  const isBrisk = Number(effect.getComputedTiming().duration) <= 2_500;
  return (turns && isBrisk) || target.closest(NAMED)?.matches(':not(html,body)') ? target : undefined;
}

function busyTextIn(root: Element, mostTexts: number): Indicator | undefined {
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const judge = (node: Node): Indicator | undefined => {
    const text = node.nodeValue ?? '';
    const element = node.parentElement;
    if (!element || !saysBusy(text)) return undefined;
    // In a record or a menu, the bare word may be a status or a name.
    const isData = !TRAILS_OFF.test(text) && element.closest('td:not(:only-child),th,li,dd,option,a,label,h1,h2,h3');
    if (isData || !isRendered(element) || !isInView(element)) return undefined;
    return { element, words: `the text ${quote(cut(foldSpace(text), 40))}` };
  };
  for (const step of ['nextNode', 'previousNode'] as const) {
    for (let left = mostTexts; left > 0; left--) {
      const node = texts[step]();
      if (!node) return undefined;
      const found = judge(node);
      if (found) return found;
    }
    let last: Node = root;
    while (last.lastChild) last = last.lastChild;
    texts.currentNode = last;
    const found = last instanceof Text ? judge(last) : undefined;
    if (found) return found;
  }
  return undefined;
}

/** An indicator that is in view, among these elements and all that they hold. */
export function indicatorIn(roots: Element[], mostTexts = TEXTS.glance): Indicator | undefined {
  const marked = roots.flatMap((root) => queryWithSelf(root, MARKED));
  const busy = marked.find(isInView);
  if (busy) return { element: busy, words: 'a part of the page that is marked as busy' };
  for (const animation of roots.length > 0 ? document.getAnimations() : []) {
    const element = spinnerOf(animation);
    if (element && roots.some((root) => contains(root, element)) && isInView(element))
      return { element, words: 'a spinner' };
  }
  for (const root of roots) {
    const saying = busyTextIn(root, mostTexts);
    if (saying) return saying;
  }
  return undefined;
}

/** Whether it shows an indicator, and says nothing else. */
export function isOnlyIndicator(element: Element): boolean {
  const text = element.textContent.trim();
  return (text === '' || saysBusy(text)) && indicatorIn([element]) !== undefined;
}
