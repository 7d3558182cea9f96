// A control near a list, with the hints at where it leads. Only the list's response to a press proves that.
import { bareName } from '../../../contract/names.js';
import { stepBetween, type AddressStep } from '../../../contract/page-address.js';
import { foldSpace } from '../../../contract/text.js';
import { foldWords, hasWord, wordsFor, type Concept } from '../../../language/words.js';
import { isDisabled, isTextInput, listeners } from '../dom/roles.js';
import { visibleText } from '../dom/text.js';
import { lineage, parentOf } from '../dom/tree.js';
import { NATIVE, type ListInPage, type Place } from './surroundings.js';

type Direction = 'back' | 'next' | 'last' | 'more';

export interface Control extends Place {
  element: Element;
  /** The parent that it shares with the other controls of its pager. */
  group: Element;
  /** What it shows, and all that it is called. */
  text: string;
  names: string[];
  isLive: boolean;
  address?: AddressStep;
  /** What its `rel`, its words, its arrow or the names in its code suggest. */
  hint?: Direction;
  /** The hint comes from `rel` or from words, and so holds at any distance. */
  isNamed: boolean;
  /** Its pager's box or its attributes say that it turns pages, though not which way. */
  isOfPaging: boolean;
  /** It is known to do something else. */
  isOther: boolean;
}

const OPENS =
  '[aria-haspopup]:not([aria-haspopup=false]),[aria-expanded],[data-toggle],[data-bs-toggle],[popovertarget],[download],[target=_blank],[type=reset],[role=tab],[role=switch],[role=combobox],[role=menuitem]';
const NAME_CHARS = 200;

const ARROWS: [Direction, RegExp][] = [
  ['last', /^(>+\||⏭|⇥)$/],
  ['next', /^[›»>→▶►▸❯⟩〉⇒]+$/],
  ['back', /^(\|?[‹«<←◀◄◂❮⟨〈⇐]+|⏮|⇤)$/],
];
/** Patterns for the names of classes, handlers, icons and pictures. */
const CODE_NAMES: [Direction, RegExp][] = [
  ['more', / (load|show|fetch) ?more | more (row|link|btn|button|results) /],
  [
    'back',
    / (prev|previous|prevpage|prevlink|first page|page first|(chevrons?|arrow|angle|caret) (double )?(left|back)) /,
  ],
  ['next', / (next|nextpage|nextlink|(chevrons?|arrow|angle|caret) (double )?(right|forward)) /],
  ['last', / (last page|page last|paginator last) /],
];
const PAGING_CODE = / ((data|load|fetch|get|to|set) (page|offset|cursor)|paginate) /;
const WORDS_OF: [Direction, Concept][] = [
  ['next', 'nextPage'],
  ['back', 'previousPage'],
  ['more', 'moreRecords'],
];

function namesOf(control: Element, text: string): string[] {
  const holders = [control, control.querySelector('[alt],[aria-label],[title]'), control.closest('li[title]')];
  const labels = holders.flatMap((at) => ['aria-label', 'title', 'alt'].map((name) => at?.getAttribute(name)));
  const names = [...new Set([text, control.textContent, ...labels])];
  return [...new Set(names.flatMap((name) => (name && name.length < NAME_CHARS && bareName(name)) || []))];
}

/** Whether the name has a word of the concept, and besides it only words for pages and records: not "Next month". */
function saysOnly(concept: Concept, name: string): boolean {
  if (!hasWord(concept, name)) return false;
  const known = new Set([concept, 'page', 'records', 'pagingFiller'].flatMap((one) => wordsFor(one as Concept)));
  let rest = ` ${foldWords(name.replace(/\(.*\)|（.*）/, '')).replace(/[^\p{L}']+/gu, ' ')} `;
  for (const word of [...known].sort((a, b) => b.length - a.length))
    rest = rest.replaceAll(/^[\p{sc=Latin}\p{sc=Cyrillic}]/u.test(word) ? ` ${word} ` : word, ' ');
  return rest.trim() === '';
}

export const directionOfName = (name: string): Direction | undefined =>
  WORDS_OF.find(([, concept]) => saysOnly(concept, name))?.[0];

function directionOfRel(link: Element): Direction | undefined {
  if (link.matches('[rel~=next]')) return 'next';
  return link.matches('[rel~=prev],[rel~=first]') ? 'back' : undefined;
}

/** The words in a control's attributes, between spaces. */
function codeOf(control: Element, slot: Element): string {
  const parts = [slot, control, ...[...control.querySelectorAll('*')].slice(0, 4)];
  const values = parts.flatMap((part) =>
    [...part.attributes].flatMap(({ name, value }) => {
      const isProse =
        ['title', 'alt', 'aria-label', 'style', 'd'].includes(name) ||
        (name === 'href' && part === control && !/^javascript:/i.test(value));
      return isProse ? [] : [name, value.slice(-NAME_CHARS)];
    }),
  );
  // An icon font draws its ligature, such as chevron_right.
  const code = [...values, /^\w+_\w+$/.exec(control.textContent.trim())].join(' ');
  const words = ` ${code.replace(/(?<=[a-z])(?=[A-Z])|[^a-zA-Z]+/g, ' ').toLowerCase()} `;
  const isMirrored = getComputedStyle(control).direction === 'rtl';
  return isMirrored ? words.replace(/ (left|right)(?= )/g, '') : words;
}

export const directionOfCode = (control: Element, slot: Element, code = codeOf(control, slot)): Direction | undefined =>
  CODE_NAMES.find(([, pattern]) => pattern.test(code))?.[0];

function isOff(control: Element, slot: Element): boolean {
  const line = lineage(control);
  const isMarked = line
    .slice(0, Math.max(2, line.indexOf(slot) + 1))
    .some((at) => [...at.classList].some((name) => /(^|[-_])(disabled|unavailable)$/i.test(name)));
  const style = getComputedStyle(control);
  const takesClicks = control.matches(`${NATIVE},[role],[onclick],[tabindex]`) || listeners.has(control);
  return (
    isDisabled(control) || isMarked || style.pointerEvents === 'none' || (!takesClicks && style.cursor !== 'pointer')
  );
}

/** The outermost box that holds the control and nothing else. */
function slotOf(control: Element, list: Element): Element {
  const text = control.textContent.trim();
  const isOnlyChild = (at: Element): boolean => {
    const parent = parentOf(at);
    return !!parent && parent !== list && parent.childElementCount === 1 && parent.textContent.trim() === text;
  };
  return lineage(control).find((at) => !isOnlyChild(at)) ?? control;
}

/** A parameter that a text field sets, such as a search term, is no page cursor. */
const changesSearch = ({ leads, key = '', isNamed }: AddressStep): boolean =>
  leads === 'cursor' && !isNamed && [...document.getElementsByName(key)].some(isTextInput);

export function controlAt(element: Element, place: Place, list: ListInPage): Control {
  const slot = slotOf(element, list.root);
  const text = foldSpace(element instanceof HTMLInputElement ? element.value : visibleText(element));
  const names = namesOf(element, text);
  const href = element.getAttribute('href') ?? '#';
  const isLink =
    element instanceof HTMLAnchorElement && !/^(#[^/=]*$|javascript:)/i.test(href) && URL.canParse(element.href);
  const edges = isLink ? [list.items[0], list.items.at(-1)].map((item) => item?.textContent).join(' ') : '';
  const step = isLink ? stepBetween(location.href, element.href, list.shown, edges) : undefined;
  const address: AddressStep | undefined = step && changesSearch(step) ? { leads: 'elsewhere' } : step;
  const named = directionOfRel(element) ?? names.map(directionOfName).find(Boolean);
  const says = (concept: Concept): boolean => names.some((name) => hasWord(concept, name));
  const isOther = element.matches(OPENS) || (!named && says('listAction'));
  // Words that name another thing, as in "Next invoice", outweigh an arrow.
  const isOfOther = !named && !place.isMarked && (says('nextPage') || says('previousPage')) && !says('page');
  const arrow = ARROWS.find(([, pattern]) => pattern.test(text.replace(/ /g, '')))?.[0];
  const code = codeOf(element, slot);
  const loadsMore = says('moreRecords') && !address ? 'more' : undefined;
  const suggested = isOfOther ? undefined : (arrow ?? directionOfCode(element, slot, code) ?? loadsMore);
  return {
    ...place,
    element,
    group: parentOf(slot) ?? slot,
    text,
    names,
    isLive: !isOff(element, slot) && address?.leads !== 'nowhere',
    address: isOfOther && address && !address.isNamed ? { leads: 'unclear' } : address,
    hint: isOther ? undefined : (named ?? suggested),
    isNamed: named !== undefined,
    isOther,
    isOfPaging: place.isMarked || PAGING_CODE.test(code),
  };
}
