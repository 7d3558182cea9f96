// What `within` means: the name of a container or a section around an element, or any cell of its record.
import { bareName, wordsOfName, plainText, sameName, type Cells } from '../../../contract/names.js';
import { foldSpace } from '../../../contract/text.js';
import { memoized } from '../collections.js';
import { spokenText } from '../dom/icons.js';
import { givenNameOf, leadingTexts } from '../dom/names.js';
import { ARIA_NAMED, CONTROL_ROLES, FIELDS, roleOf } from '../dom/roles.js';
import { hasWords, visibleText } from '../dom/text.js';
import { ancestors, contains, descendants, isLargePage, isRendered, lineage, precedes } from '../dom/tree.js';
import { Columns } from './cells.js';
import type { Fragment } from './fragments.js';
import { Items } from './context.js';
import { SECTION_TITLES, headingAfter, levelOf, startOf } from './headings.js';
import { peersOf } from './lists.js';
import { Records } from './records.js';

/** How an element lies within the text, best first. */
const RELATIONS = ['container', 'record', 'recordLoosely', 'section', 'outerSection'] as const;
type Relation = (typeof RELATIONS)[number];

const NAMED = `${ARIA_NAMED},fieldset,table,iframe[title]`;
const JOINED_FRAGMENTS = 4;
const BETWEEN_CELLS = / [|·•] /;

function blockTextOf(holder: Element): string {
  return foldSpace(visibleText(lineage(holder).find((at) => getComputedStyle(at).display !== 'inline') ?? holder));
}

/** "INV-10" in `<b>INV-10</b>01` is no cell, and neither is "Ann" in `<mark>Ann</mark> Lee`. */
function isPartOfText(holder: Element, match: string): boolean {
  const has = (tags: string): boolean => holder.matches(tags) || holder.querySelector(`:scope > :is(${tags})`) !== null;
  if (!has('mark,b,em,strong')) return false;
  const whole = blockTextOf(holder);
  const at = whole.indexOf(match);
  const reach = has('mark') ? 2 : 1;
  const beside = whole.slice(Math.max(0, at - reach), at) + whole.slice(at + match.length, at + match.length + reach);
  return at >= 0 && hasWords(beside);
}

/** What stands under a heading: the part of `root` up to the next heading of its rank. */
interface Section {
  heading: Element;
  root: Element;
  end?: Element;
  /** The next heading of any rank. */
  next?: Element;
}

/** Where a description looks. It caches what it reads, so use it within one call only. */
export interface Within {
  /** Lower is better. Undefined if the element is not within it. */
  rank(element: Element, name: string): number | undefined;
  /** The element's record, if it is the one that is meant. */
  recordOf(element: Element): Element | undefined;
  /** Whether the element is the container that is meant. */
  isContainer(element: Element): boolean;
  /** Whether all of a list may be within it, whatever its records say. */
  surrounds(list: Element): boolean;
}

export function withinFor(within: string | Cells, root: Element): Within {
  return typeof within === 'string' ? new WithinText(within, root) : new WithinCells(within);
}

/** The record that has these values in these columns. */
class WithinCells implements Within {
  private readonly columns = new Columns(new Records());

  constructor(private readonly values: Cells) {}

  rank(element: Element): number | undefined {
    const record = this.columns.recordWith(element, this.values);
    return record && RELATIONS.indexOf(record.isExact ? 'record' : 'recordLoosely');
  }

  recordOf(element: Element): Element | undefined {
    return this.columns.recordWith(element, this.values)?.item;
  }

  isContainer(): boolean {
    return false;
  }

  surrounds(list: Element): boolean {
    return this.recordOf(list) !== undefined;
  }
}

class WithinText implements Within {
  private readonly records = new Records();
  private readonly items = new Items();
  private sections: Section[] | undefined;
  private readonly firstWord: string;

  readonly isContainer = memoized((element: Element): boolean => {
    if (!element.matches(NAMED)) return false;
    const role = roleOf(element);
    return (role === 'listbox' || !CONTROL_ROLES.has(role)) && sameName(givenNameOf(element), this.text);
  });

  constructor(
    private readonly text: string,
    private readonly root: Element,
  ) {
    this.firstWord = wordsOfName(bareName(text))[0] ?? '';
  }

  rank(element: Element, name: string): number | undefined {
    const relation = this.relationOf(element, name);
    return relation && RELATIONS.indexOf(relation);
  }

  recordOf(element: Element): Element | undefined {
    const item = this.records.around(element);
    return item && this.cellIn(this.records.fragmentsOf(item)) !== undefined ? item : undefined;
  }

  surrounds(list: Element): boolean {
    const outer = this.records.outside(list.firstElementChild ?? list);
    return (
      lineage(list).some((at) => this.isContainer(at)) ||
      this.sectionsFound().some(({ root }) => contains(root, list)) ||
      (outer !== undefined && this.cellIn(this.records.fragmentsOf(outer)) !== undefined)
    );
  }

  private relationOf(element: Element, name: string): Relation | undefined {
    const line = element.localName === 'iframe' ? lineage(element) : lineage(element).slice(1);
    if (line.some((at) => this.isContainer(at))) return 'container';
    const item = this.records.around(element);
    const cell = item && (this.cellIn(this.fragmentsAround(element, item)) ?? this.cellAround(item));
    if (cell !== undefined) return cell === foldSpace(this.text) ? 'record' : 'recordLoosely';
    // The context that results give for an element, which may join several cells.
    const context = this.items.around(element, name);
    const isOwn =
      context &&
      !(context.item === item && context.texts.length === 1) &&
      (!item || contains(context.item, item) || contains(item, context.item));
    if (isOwn && sameName(context.texts.join(' '), this.text) && !this.isTextOfOthers(context.item, item))
      return 'recordLoosely';
    const isUnder = ({ heading, root, end }: Section): boolean =>
      contains(root, element) && !precedes(element, heading) && !(end && precedes(end, element));
    const sections = this.sectionsFound().filter(isUnder);
    const isNearest = ({ next }: Section): boolean => !next || !precedes(next, element);
    if (sections.some(isNearest)) return 'section';
    return sections.length > 0 ? 'outerSection' : undefined;
  }

  /** In a card with several sections, the headings of the others say nothing of a field. */
  private fragmentsAround(element: Element, item: Element): Fragment[] {
    const fragments = this.records.fragmentsOf(item);
    if (!element.matches(FIELDS) || !item.querySelector(SECTION_TITLES)) return fragments;
    return fragments.filter(({ holder }) => {
      const heading = holder.closest(SECTION_TITLES);
      if (!heading || !item.contains(heading)) return true;
      return precedes(heading, element)
        ? !headingAfter(heading, element, item)
        : heading === item.querySelector(SECTION_TITLES);
    });
  }

  /** Whether the box has the text only from its list's first records, and not from this one. */
  private isTextOfOthers(box: Element, item: Element | undefined): boolean {
    if (!item || contains(item, box)) return false;
    const isFirstCell = (peer: Element): boolean => this.cellIn(this.records.fragmentsOf(peer)) !== undefined;
    return peersOf(item).slice(0, 2).some(isFirstCell);
  }

  /** The text among a record's that matches. Markup may split one, as a search does to mark what it found. */
  private cellIn(fragments: Fragment[]): string | undefined {
    // Most records lack even its first word.
    if (!plainText(fragments.map(({ text }) => text).join('')).includes(this.firstWord)) return undefined;
    for (const [index, { text, holder }] of fragments.entries()) {
      const texts = fragments.slice(index, index + JOINED_FRAGMENTS).map((fragment) => fragment.text);
      const runs = texts.map((_, last) => texts.slice(0, last + 1));
      const spaced = [...runs.map((run) => run.join(' ')), ...text.split(BETWEEN_CELLS)].find((one) =>
        sameName(one, this.text),
      );
      const match = spaced ?? runs.map((run) => run.join('')).find((one) => sameName(one, this.text));
      if (match === undefined || !isRendered(holder)) continue;
      // Two cells that read 100 and 1 are not 1001.
      if ((spaced !== undefined || blockTextOf(holder).includes(match)) && !isPartOfText(holder, match)) return match;
    }
    return undefined;
  }

  /** The matching text of the outer record: an order's line is within its order, but not within the line beside it. */
  private cellAround(item: Element): string | undefined {
    const outer = this.records.outside(item);
    const fragments = outer ? this.records.fragmentsOf(outer) : [];
    if (this.cellIn(fragments) === undefined) return undefined;
    const lines = peersOf(item);
    return this.cellIn(fragments.filter(({ holder }) => !lines.some((line) => contains(line, holder))));
  }

  private sectionsFound(): Section[] {
    if (this.sections) return this.sections;
    // The browser's own search is much faster, but does not enter shadow roots.
    const headings = isLargePage()
      ? [...this.root.querySelectorAll(SECTION_TITLES)]
      : descendants(this.root, SECTION_TITLES);
    return (this.sections = headings.flatMap((heading, index): Section[] => {
      const isNamed =
        sameName(heading.textContent, this.text) ||
        (heading.childElementCount > 0 && sameName(spokenText(heading), this.text));
      if (!isNamed || !isRendered(heading)) return [];
      const [title] = leadingTexts(heading, 1);
      const line = ancestors(heading, 4);
      const opened = line.filter(
        (at, level) => level === 0 || (at !== document.body && leadingTexts(at, 1)[0] === title),
      );
      const closed = opened.find((at) =>
        at.matches('section,details,dialog,form,fieldset,[role$=dialog],[role=region]'),
      );
      const root = this.records.around(heading) ?? closed ?? opened.at(-1) ?? heading;
      const end = headings.slice(index + 1).find((next) => levelOf(next) <= levelOf(heading) && isRendered(next));
      return [{ heading, root, end: end && startOf(end, heading), next: headings.slice(index + 1).find(isRendered) }];
    }));
  }
}
