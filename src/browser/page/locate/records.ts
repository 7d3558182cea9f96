// Which row, list item or card an element belongs to.
import { memoized } from '../collections.js';
import { ROWS } from '../dom/columns.js';
import { CONTROLS, FIELDS } from '../dom/roles.js';
import { contains, descendants, isRendered, parentOf, shadowOf } from '../dom/tree.js';
import { columnOf, isLayout, MOST_FRAGMENTS, recordFragments, RECORDS } from './lists.js';
import { isCaption, type Fragment } from './fragments.js';

const NEVER_RECORDS = 'td,th,tbody,thead,main,[role*=cell],[role=rowgroup]';
const ACTIONS = `:is(${CONTROLS},[onclick]):not(${FIELDS})`;
const CARD_CLASS = /(^|[-_])(card|item|tile|record|result)$/i;
const MOST_LEVELS = 14;
const LONE_CARD_FRAGMENTS = 20;

/** `sure`: the markup says so, or a neighbour repeats it. `likely`: it only looks like one. */
type Likelihood = 'sure' | 'likely' | 'no';

const childTags = (element: Element): string =>
  [0, 1, 2].map((index) => element.children[index]?.localName ?? '').join();

/** Its neighbours with the same structure. Striped lists alternate their classes, and cards have optional parts. */
function twinsOf(element: Element): Element[] {
  const { nextElementSibling: next, previousElementSibling: previous, localName, classList } = element;
  return [next, previous, next?.nextElementSibling, previous?.previousElementSibling].filter(
    (other): other is Element =>
      other?.localName === localName &&
      (classList[0] === other.classList[0]
        ? classList.length > 0 || childTags(other) === childTags(element)
        : element.childElementCount > 1 && childTags(other) === childTags(element)),
  );
}

const isIn = (outer: Element, inner: Element): boolean =>
  outer.getRootNode() === inner.getRootNode() ? outer.contains(inner) : contains(outer, inner);

function inside(item: Element, selector: string): Element[] {
  return shadowOf(item) ? descendants(item, selector) : [...item.querySelectorAll(selector)];
}

const captionOf = (control: Element): string =>
  control.textContent.trim() || control.getAttribute('aria-label') || control.className;

/** Finds the record around an element. It caches what it reads, so use it within one call only. */
export class Records {
  private readonly fragments = new Map<Element, Fragment[]>();
  private readonly gridCells = new Map<Element, boolean>();
  private readonly isLayout = memoized(isLayout);
  private readonly captionsOf = memoized((item: Element) =>
    this.fragmentsOf(item).length >= MOST_FRAGMENTS ? [] : inside(item, ACTIONS).map(captionOf),
  );

  fragmentsOf(item: Element): Fragment[] {
    let fragments = this.fragments.get(item);
    if (!fragments) this.fragments.set(item, (fragments = recordFragments(item)));
    return fragments;
  }

  /** The record that the element belongs to. */
  around(element: Element): Element | undefined {
    let likely: Element | undefined;
    let bare: Element | undefined;
    for (const at of this.candidates(element)) {
      if (this.isGridCell(at)) return at;
      const likelihood = this.likelihood(at, element);
      if (likelihood === 'sure') return at;
      if (likelihood === 'likely') likely ??= at;
      // A list item that holds only the element is the last resort, since it may be one of a larger record's actions.
      else if (at.matches(RECORDS) && this.fragmentsOf(at).length < MOST_FRAGMENTS) bare ??= at;
    }
    return likely ?? bare;
  }

  /** The record that a nested one belongs to, as an order does to its lines. */
  outside(item: Element): Element | undefined {
    return this.candidates(item).find((at) => at !== item && this.likelihood(at, item) === 'sure');
  }

  /** Whether it stands for a line of a grid that has no element for a row. */
  private isGridCell(at: Element): boolean {
    if (!this.gridCells.has(at)) {
      this.gridCells.set(at, false);
      for (const cell of columnOf(at) ?? []) {
        this.gridCells.set(cell, true);
        this.fragments.delete(cell);
      }
    }
    return this.gridCells.get(at) === true && this.fragmentsOf(at).some(({ holder }) => !isIn(at, holder));
  }

  private candidates(element: Element): Element[] {
    const found: Element[] = [];
    let at: Element | undefined = element;
    for (let level = 0; at && at !== document.body && level < MOST_LEVELS; level++, at = parentOf(at))
      if (!at.matches(NEVER_RECORDS)) found.push(at);
    return found;
  }

  private likelihood(at: Element, element: Element): Likelihood {
    const isMarked = at.matches(RECORDS);
    if (!isMarked && at.childElementCount === 0 && !shadowOf(at)) return 'no';
    const twins = twinsOf(at);
    const isCard = [...at.classList].some((name) => CARD_CLASS.test(name));
    if (!isMarked && !isCard && (twins.length === 0 || this.isLayout(at))) return 'no';
    const fragments = this.fragmentsOf(at);
    if (at.matches(ROWS)) {
      const isFrame =
        (at.querySelector('tr + tr,h1') !== null || (fragments.length >= MOST_FRAGMENTS && twins.length === 0)) &&
        !this.isRepeated(at, twins);
      return isFrame || fragments.length === 0 ? 'no' : 'sure';
    }
    if (fragments.length >= MOST_FRAGMENTS) return 'no';
    const others = at === element ? fragments.slice(1) : fragments.filter(({ holder }) => !isIn(element, holder));
    if (others.length === 0) return 'no';
    if (isMarked) return at === element || !others.every(isCaption) || this.isRepeated(at, twins) ? 'sure' : 'no';
    if (this.isFormSection(at, twins)) return 'no';
    const alike =
      at === element ? twins : twins.filter((twin) => inside(twin, CSS.escape(element.localName)).length > 0);
    if (this.isRepeated(at, alike)) return 'sure';
    if (alike.length > 0) return at.matches('p,span,label,form') ? 'no' : 'likely';
    return isCard && fragments.length <= LONE_CARD_FRAGMENTS && !at.querySelector('tr,li,form,label') ? 'likely' : 'no';
  }

  /** Whether a neighbour has a control with the same caption, such as "Edit". */
  private isRepeated(item: Element, twins: Element[]): boolean {
    const own = new Set(twins.length > 0 ? this.captionsOf(item) : []);
    return own.size > 0 && twins.some((twin) => this.captionsOf(twin).some((caption) => own.has(caption)));
  }

  /** Whether it is a part of a form. Those are built alike as records are, but each has a label of its own. */
  private isFormSection(item: Element, twins: Element[]): boolean {
    const labelOf = (at: Element): string | undefined => {
      const [first] = this.fragmentsOf(at).filter(({ isValue }) => !isValue);
      const hasField =
        first?.holder.closest('label') && at.querySelector(`:is(${FIELDS}):not([type=checkbox],[type=radio])`);
      return hasField ? first?.text : undefined;
    };
    // The tabs of a form are built alike too, and only one of them shows.
    if (twins.length > 0 && !twins.some(isRendered) && item.querySelector('label')) return true;
    const label = labelOf(item);
    return label !== undefined && !this.isRepeated(item, twins) && twins.every((twin) => labelOf(twin) !== label);
  }
}
