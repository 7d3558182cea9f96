// A row of page numbers, of which one is marked as this page's.
import { asksForPage } from '../../../contract/page-address.js';
import { withLatinDigits } from '../../../language/list-position.js';
import { hasWord } from '../../../language/words.js';
import { sole } from '../collections.js';
import { contains, lineage, precedes } from '../dom/tree.js';
import type { Control } from './pager-control.js';
import type { Part } from './surroundings.js';

export interface PageNumbers {
  /** The box around them, and the nodes that show them. */
  group: Element;
  nodes: Node[];
  current: number;
  /** The controls that lead to other pages, by their numbers. */
  links: Map<number, Control>;
}

interface Numbered {
  number: number;
  node: Element | Text;
  control?: Control;
}

const CURRENT = '[aria-current]:not([aria-current=false]),[aria-selected=true],[aria-pressed=true]';
const CURRENT_CLASS = /(^|[-_ ])(active|current|selected|this-page)\b/i;
const WRAPPERS = 5;
const FIRST_YEAR = 1900;

/** Such as "3", "[3]" or "Page 3". */
function numberIn(text: string): number {
  const [, digits] = /^[\s|[(·.…]*(?:\p{L}+ )?(\d{1,6})[\s|\])·.,…]*$/u.exec(withLatinDigits(text)) ?? [];
  return Number(digits);
}

function numberedIn(group: Element, parts: Part[], controls: Control[], isAfter: boolean): Numbered[] {
  const inside = parts.flatMap(({ node, isAfter: side }) => (side === isAfter && group.contains(node) ? node : []));
  const own = controls.filter((control) => control.isAfter === isAfter && contains(group, control.element));
  const holders = [group, ...inside].filter((node) => !own.some(({ element }) => element.contains(node)));
  const texts = holders.flatMap((node) => {
    if (node instanceof Text) return node;
    // If the group holds the list too, its texts on this side of the list are among the parts already.
    return node === group && !parts.some((part) => part.node === group) ? [] : [...node.childNodes];
  });
  return [
    ...own.map((control) => ({ number: numberIn(control.text), node: control.element, control })),
    ...texts.flatMap((node) => (node instanceof Text ? { number: numberIn(node.data), node } : [])),
  ]
    .filter(({ number }) => number > 0)
    .sort((a, b) => (precedes(a.node, b.node) ? -1 : 1));
}

/** The longest rising run that has a step of one. A choice of 10, 25 or 50 rows per page has none. */
function runIn(all: Numbered[]): Numbered[] {
  const runs: Numbered[][] = [];
  for (const one of all) {
    const run = runs.at(-1);
    const last = run?.at(-1);
    // A pager may skip to its last pages, but not to a number that is no link.
    if (run && last && one.number > last.number && (one.control || one.number === last.number + 1)) run.push(one);
    else runs.push([one]);
  }
  const counts = (run: Numbered[]): boolean =>
    run.some(({ control }) => control) && run.some(({ number }, at) => run[at + 1]?.number === number + 1);
  return runs.filter(counts).sort((a, b) => b.length - a.length)[0] ?? [];
}

/** The number of the current page. */
function markedIn(run: Numbered[], group: Element): Numbered | undefined {
  const boxesOf = ({ node }: Numbered): Element[] => {
    const line = lineage(node instanceof Element ? node : (node.parentElement as Element));
    return line.slice(0, Math.max(0, line.indexOf(group)));
  };
  // Without a known mark, it is the one that looks unlike all the others.
  const looks = run.map((one) =>
    boxesOf(one)
      .map((box) => getComputedStyle(box))
      .map(({ fontWeight, color, backgroundColor }) => [fontWeight, color, backgroundColor].join())
      .join(),
  );
  const classes = run.map((one) =>
    boxesOf(one)
      .flatMap((box) => [...box.classList])
      .filter((name) => !/\d/.test(name)),
  );
  const oddAmong = (keys: string[]): Numbered | undefined =>
    new Set(keys).size === 2
      ? sole(run.filter((_, at) => keys.filter((key) => key === keys[at]).length === 1))
      : undefined;
  const most = Math.max(...classes.map(({ length }) => length));
  return (
    sole(run.filter((one) => boxesOf(one).some((box) => box.matches(CURRENT) || CURRENT_CLASS.test(box.className)))) ??
    sole(run.filter(({ control }) => !control?.isLive)) ??
    oddAmong(classes.map(String)) ??
    oddAmong(looks) ??
    sole(run.filter((_, at) => classes[at]?.length === most))
  );
}

/** Whether the numbers are pages. Years, the days of a calendar, a form's steps and a filter's choices count up too. */
function isOfPages(run: Numbered[], control: Control): boolean {
  if (control.isMarked) return true;
  const links = run.flatMap((one) => one.control ?? []);
  const tops = links.map(({ element }) => element.getBoundingClientRect());
  const isInLine = tops.every(
    ({ top, bottom }) => top < (tops[0] as DOMRect).bottom && bottom > (tops[0] as DOMRect).top,
  );
  const isNamed = links.some(({ address }) => address?.isNamed && address.leads !== 'elsewhere');
  const isPlain = links.every(({ text }) => !/\p{L}/u.test(text) || hasWord('page', text));
  return (run[0] as Numbered).number < FIRST_YEAR && isPlain && (isNamed || (isInLine && control.isAdjacent));
}

/** `unmarked` is a link in a row of page numbers that does not show which page is the current one. */
export function pageNumbersIn(parts: Part[], controls: Control[]): { numbers?: PageNumbers; unmarked?: Control } {
  const tried = new Set<Element>();
  let unmarked: Control | undefined;
  for (const control of controls.filter(({ text, isOther }) => numberIn(text) > 0 && !isOther)) {
    for (const group of lineage(control.element).slice(1, WRAPPERS)) {
      if (tried.has(group)) break;
      const run = runIn(numberedIn(group, parts, controls, control.isAfter));
      if (run.length === 0) continue;
      tried.add(group);
      if (!isOfPages(run, control)) break;
      const marked = markedIn(run, group);
      unmarked ??= control.isAfter || control.isMarked ? control : undefined;
      if (!marked) break;
      const links = run.flatMap((one) =>
        one.control?.isLive && one !== marked ? [[one.number, one.control] as const] : [],
      );
      return { numbers: { group, nodes: run.map(({ node }) => node), current: marked.number, links: new Map(links) } };
    }
  }
  return { unmarked };
}

interface PageSelect {
  element: HTMLSelectElement;
  /** Something besides its position says that it chooses pages. Only then are the other fields set. */
  isSure: boolean;
  page?: number;
  first?: string;
  next?: string;
}

/** A select whose options count from 1. `pages` is how many the text beside the list speaks of. */
export function pageSelectIn(parts: Part[], pages: number | undefined): PageSelect | undefined {
  for (const { node: element, isMarked, isAdjacent } of parts) {
    if (!(element instanceof HTMLSelectElement) || !(isMarked || isAdjacent) || element.disabled) continue;
    const options = [...element.options].map(({ label }) => label.trim());
    if (options.length < 2 || !options.every((label, at) => numberIn(label) === at + 1)) continue;
    const words = [element.name, element.id, element.ariaLabel, element.labels[0]?.textContent, options[0]].join(' ');
    const page = element.selectedIndex + 1;
    const hasAddresses = [...element.options].some(
      ({ value }) =>
        URL.canParse(value, location.href) && value.includes('=') && asksForPage(new URL(value, location.href).href),
    );
    if (isMarked || hasAddresses || hasWord('page', words) || pages === options.length)
      return { element, isSure: true, page, first: page > 1 ? options[0] : undefined, next: options[page] };
    if (element.form?.method !== 'post') return { element, isSure: false };
  }
  return undefined;
}
