// The elements and texts around a list that may belong to its pager.
import { isHeaderRow, ROWS, TABLES } from '../dom/columns.js';
import { childrenOf, contains, hasArea, hasPointerCursor, isRendered, lineage } from '../dom/tree.js';

export interface ListInPage {
  root: Element;
  /** Its records, and the rows of its header. */
  items: Element[];
  headers: Element[];
  /** What it shows in place of records. */
  notices: Element[];
  /** How many records the page has, drawn or not. */
  shown: number;
}

export interface Place {
  isAfter: boolean;
  /** How many levels above the list's root its branch starts. */
  level: number;
  /** Little or nothing stands between it and the list. */
  isAdjacent: boolean;
  /** It is in a box whose class, id or label says "pager" or the like. */
  isMarked: boolean;
}

export interface Part extends Place {
  /** An element, or text that shares its parent with the list. */
  node: Element | Text;
  isControl: boolean;
}

export const NATIVE = 'a[href],button,input:is([type=button],[type=submit],[type=image])';
export const CLICKABLE = `${NATIVE},a,[role=button],[role=link],[onclick]`;
export const PAGER =
  '[class*=pagin i],[class*=pager i],[class*=paging i],[class~=pages],[class~=page-item],[id*=pagin i],[id*=pager i],[aria-label*=pagin i]';
const WINDOWS = 'dialog,[role=dialog]';
const NEVER_PAGERS = `script,style,svg,[role=tablist],[role=menu],[role=listbox],[class*=carousel i],${WINDOWS}`;
const TITLES = 'h1,h2,h3,h4';
const APART = `${TITLES},aside,body > footer,[role=contentinfo]`;
const LEVELS = 16;
const ADJACENT_CHARS = 150;
const ADJACENT_PX = 200;
const CONTROL_CHARS = 100;

function isControl(element: Element, isMarked: boolean): boolean {
  if (element.textContent.length > CONTROL_CHARS || element.querySelector(`${NATIVE},input,select`)) return false;
  if (element.matches(CLICKABLE)) return true;
  if (element.matches('input,select,label') || element.querySelectorAll('li,a').length > 1) return false;
  return hasPointerCursor(element) || (isMarked && element.matches('[class*=next i],[class*=prev i]'));
}

/** Walks the page in order around a list, and counts the text in between to tell what is adjacent to it. */
class Survey {
  /** `from` and `to` are the amounts of plain text before its start and its end. */
  private parts: (Omit<Part, 'isAdjacent'> & { from: number; to: number })[] = [];
  private readonly around: Element[];
  private readonly first: Element;
  private readonly last: Element;
  private readonly holders: Set<Element>;
  private readonly skipped: Set<Element>;
  private readonly box: DOMRect;
  private side: 'before' | 'within' | 'after' | 'beyond' = 'before';
  private chars = 0;
  private listAt = 0;
  /** The level of another list before this one. What follows that list is its own, up to the next heading. */
  private othersLevel: number | undefined;

  constructor(private readonly list: ListInPage) {
    const { root, items, headers, notices } = list;
    this.around = lineage(root).slice(0, LEVELS);
    this.first = items[0] ?? headers.at(-1) ?? root;
    this.last = items.at(-1) ?? this.first;
    this.holders = new Set([this.first, this.last].flatMap((edge) => lineage(edge).slice(1)));
    this.skipped = new Set([...headers, ...notices]);
    this.box = root.getBoundingClientRect();
  }

  run(): Part[] {
    this.visitHolder(this.around.find((at) => at === document.body || at.matches(WINDOWS)) ?? this.around.at(-1));
    return this.parts
      .map(({ from, to, ...part }) => {
        const between = part.isAfter ? from - this.listAt : this.listAt - to;
        return { ...part, isAdjacent: between < ADJACENT_CHARS && this.isAboveOrBelow(part.node) };
      })
      .sort((a, b) => a.level - b.level || Number(b.isAfter) - Number(a.isAfter));
  }

  private visitHolder(holder: Element | undefined): void {
    const level = Math.max(0, holder ? this.around.indexOf(holder) : 0);
    for (const node of holder ? childrenOf(holder) : []) {
      if (node === this.first) {
        this.side = 'within';
        this.listAt = this.chars;
        this.othersLevel = undefined;
      }
      if (node === this.last) this.side = 'after';
      else if (node instanceof Element && this.holders.has(node)) this.visitHolder(node);
      else if (this.side === 'before' || this.side === 'after') this.visitNeighbour(node, level);
    }
  }

  private visitNeighbour(node: Node, level: number): void {
    if (!(node instanceof Element)) return node instanceof Text ? this.add(node, level, false, false) : undefined;
    const holdsOther = [node, ...node.querySelectorAll(TABLES)].some((table) => this.isOtherList(table));
    if (!holdsOther) this.visit(node, level, false, false);
    else if (this.side === 'after') this.side = 'beyond';
    else {
      this.parts = [];
      this.othersLevel = node.matches(TABLES) ? level : undefined;
    }
  }

  private visit(element: Element, level: number, inPager: boolean, inControl: boolean): void {
    if (this.skipped.has(element) || element.matches(NEVER_PAGERS) || !isRendered(element)) return;
    if (element.matches(TITLES)) this.othersLevel = undefined;
    // A heading or a footer after the list sets what follows it apart. One before the list is its title.
    if (element.matches(APART) && this.side === 'after') this.chars += ADJACENT_CHARS;
    const isMarked = inPager || element.matches(PAGER);
    const takesClicks = !inControl && isControl(element, isMarked) && hasArea(element);
    const from = this.chars;
    for (const child of element.matches('select') ? [] : childrenOf(element)) {
      if (child instanceof Element) this.visit(child, level, isMarked, inControl || takesClicks);
      else if (child instanceof Text && !inControl && !takesClicks) this.chars += child.data.trim().length;
    }
    this.add(element, level, isMarked, takesClicks, from);
  }

  private add(node: Element | Text, level: number, isMarked: boolean, isControl: boolean, from = this.chars): void {
    if (node instanceof Text) this.chars += node.data.trim().length;
    if (level === this.othersLevel || (node instanceof Text && from === this.chars)) return;
    this.parts.push({ node, level, isAfter: this.side === 'after', isMarked, isControl, from, to: this.chars });
  }

  /** A table that overlaps the list is a part of the same grid, and no other list. */
  private isOtherList(table: Element): boolean {
    const [header, ...rows] = table.matches(TABLES) ? table.querySelectorAll(ROWS) : [];
    if (!header || !isHeaderRow(header) || rows.every(isHeaderRow) || !hasArea(table)) return false;
    const { top, bottom } = table.getBoundingClientRect();
    return !contains(this.list.root, table) && (bottom <= this.box.top + 1 || top >= this.box.bottom - 1);
  }

  private isAboveOrBelow(node: Node): boolean {
    if (!(node instanceof Element)) return true;
    const { box } = this;
    const { top, bottom, left, right } = node.getBoundingClientRect();
    const isBeside = top < box.bottom - 1 && bottom > box.top + 1 && (left >= box.right || right <= box.left);
    return !isBeside && top - box.bottom < ADJACENT_PX && box.top - bottom < ADJACENT_PX;
  }
}

/** The nearest first, and each element after those inside it. */
export const surroundingsOf = (list: ListInPage): Part[] => new Survey(list).run();
