// Finds the elements of one document that fit a description, by the names and roles that a snapshot shows.
import {
  bareName,
  containsName,
  indexOfNth,
  sameName,
  type Description,
  type Purpose,
} from '../../../contract/names.js';
import { cut, foldSpace } from '../../../contract/text.js';
import { sole } from '../collections.js';
import { isHeaderRow } from '../dom/columns.js';
import { otherNamesOf } from '../dom/names.js';
import { FIELDS, isNativeToggle, TOGGLE_ROLES } from '../dom/roles.js';
import { shownLabelsOf } from '../dom/shown-labels.js';
import { visibleText } from '../dom/text.js';
import { hasArea } from '../dom/tree.js';
import { Columns, isHeader } from '../locate/cells.js';
import { destinationOf } from '../locate/links.js';
import { compareFits, type Candidate, type Fit, type FrameToSearch } from '../locate/matches.js';
import { Records } from '../locate/records.js';
import { idOf } from '../locate/registry.js';
import { withinFor, type Within } from '../locate/within.js';
import type { Captioned } from './captioned.js';
import type { Describer } from './describe.js';
import { findCards } from './cards.js';
import { pageRoot } from './list.js';
import { prefilterForSearch } from './prefilter.js';
import { isCell, isTable, SUITS, takesValue } from './purposes.js';
import { containerFind, type Found } from './found.js';
import { Look } from './look.js';

/** Penalties, added to the first number of a `Fit`. An element that has the name itself, in any frame, has none. */
const BY_OTHER_NAME = 100;
/** The name is that of a label which is tied to nothing. The nearest label wins. */
const BY_CAPTION = 200;
/** A radio button's or a checkbox's other names include its group's. */
const AS_MEMBER = 250;
/** A cell that shows the name is more likely a field's label than a field. */
const AS_EDITABLE_CELL = 300;
/** The page's own Save button wins over the same word inside an editor. */
const IN_EDITOR = 10;
/** A control in a cell fits better than the cell. */
const AS_CELL = 50;
/** On a large page, a search first looks at this many finds, which often settles it. */
export const FIRST_FINDS = 600;
const CAPTIONED_FOR = new Set<Purpose>(['fill', 'read', 'click', 'any']);

interface Match {
  found: Found;
  fit: Fit;
}

/** A control that shows wins over one that shows on hover, unless it shows only because the pointer is on its row. */
function demoteHoverOnly(matches: Match[]): void {
  const waiting = matches.filter(({ found }) => found.onHover);
  const isPointedAt = ({ element }: Found): boolean => new Records().around(element)?.matches(':hover') === true;
  if (waiting.length === 0 || matches.some(({ found }) => !found.onHover && isPointedAt(found))) return;
  for (const { fit } of waiting) fit[1] = 1;
}

/** A field that a widget has hidden, and the widget's own input, are one match. */
function hasStandIn({ element }: Found, matches: Match[]): boolean {
  if (matches.length !== 2 || !element.matches('input,select') || isNativeToggle(element) || hasArea(element))
    return false;
  return matches.some(({ found }) => hasArea(found.element) && element.parentElement?.contains(found.element));
}

interface SearchOptions {
  limit?: number;
  /** Also finds controls that show only under the pointer. */
  onHover?: boolean;
  /** Looks at every record of a long list. */
  unfiltered?: boolean;
  /** An earlier search. Its walk is reused, unless either search leaves records out. */
  after?: Search;
}

/** One description against one document. It caches what it reads, so use it within one call only. */
export class Search {
  readonly describer: Describer;
  readonly found: Found[];
  readonly look: Look;
  readonly within: Within | undefined;
  private readonly columns = new Columns(new Records());
  private readonly isWhole: boolean;
  /** The radio buttons and checkboxes under a label that `within` names. */
  private choicesWithin: Set<Found> | undefined;
  /** The frames that stand under a label with the name. */
  private readonly namedFrames = new Set<Found>();

  constructor(
    private readonly wanted: Description,
    { limit, onHover, unfiltered, after }: SearchOptions = {},
  ) {
    this.within = wanted.within === undefined ? undefined : withinFor(wanted.within, pageRoot());
    const prefilter = unfiltered ? undefined : prefilterForSearch(wanted, this.within);
    this.isWhole = !prefilter && limit === undefined;
    this.look = this.isWhole && after?.isWhole ? after.look : new Look({ limit, prefilter, onHover });
    this.describer = this.look.describer;
    this.found = this.look.found;
  }

  get frames(): FrameToSearch[] {
    return this.found
      .filter(({ kind }) => kind === 'frame')
      .map((frame) => ({
        id: idOf(frame.element),
        covered: this.look.covered(frame),
        within: this.rankWithin(frame),
        place: this.found.indexOf(frame),
        isNamed: this.namedFrames.has(frame),
      }));
  }

  hasRole(found: Found): boolean {
    const role = this.wanted.role?.toLowerCase();
    if (found.kind === 'frame' || role === undefined) return found.kind !== 'frame';
    // An outline calls an element with no role "clickable", and a heading "h2".
    if (role === 'clickable') return found.clickable === true;
    return found.role === role || (found.role === 'heading' && found.element.localName === role);
  }

  hasName(found: Found): boolean {
    return !this.isByName || this.isWanted(this.describer.name(found));
  }

  /** Whether it is within what was asked, and in the column. */
  isInPlace(found: Found): boolean {
    return !this.isByPlace || this.rankWithin(found) !== undefined;
  }

  /** Those that fit best, or the one of them that `nth` picks. */
  picked(purpose: Purpose): Found[] {
    const { nth } = this.wanted;
    const all = this.best(purpose).map(({ found }) => found);
    return nth === undefined ? all : all.filter((_, index) => index === indexOfNth(nth, all.length));
  }

  /** Those that fit best, in the page's order. */
  best(purpose: Purpose): Match[] {
    const { role, name, column } = this.wanted;
    if (purpose === 'record') return this.records();
    const wantsTable = role === undefined ? purpose === 'table' : /^(table|grid|treegrid)$/i.test(role);
    const fitting = (found: Found, suitability: number): Match[] => {
      const within = suitability < 0 ? undefined : this.rankWithin(found);
      if (within === undefined && (this.isByPlace || suitability < 0)) return [];
      const spelling = name === undefined || this.describer.name(found) === foldSpace(name) ? 0 : 1;
      // An element that was reported with no name or no context must still have none.
      const misfit = purpose === 'told' ? Number(this.candidate(found).context !== this.wanted.within) : suitability;
      return [{ found, fit: [misfit, Number(!found.onHover && this.look.covered(found)), within ?? 0, spelling] }];
    };
    const isByColumnAlone = column !== undefined && role === undefined && !this.isByName;
    const matches = this.found.flatMap((found) => {
      if (found.kind === 'run' || found.kind === 'frame') return [];
      if (isByColumnAlone && found.kind !== 'control') return [];
      const suitability = this.suitability(found, purpose, wantsTable);
      if (purpose === 'told' && name === undefined && suitability >= 0 && this.describer.name(found)) return [];
      return suitability >= 0 && this.hasName(found) ? fitting(found, suitability) : [];
    });
    if (isByColumnAlone) matches.push(...this.cells(column).flatMap((cell) => fitting(cell, AS_CELL)));
    if (wantsTable) matches.push(...this.tablesByHeader().flatMap((table) => fitting(table, 0.5)));
    const hasNoneBefore = (rank: number): boolean => this.isByName && matches.every(({ fit }) => fit[0] > rank);
    for (const found of hasNoneBefore(BY_OTHER_NAME) ? this.found : []) {
      const { element, kind } = found;
      const suitability = kind === 'control' ? this.suitability(found, purpose, wantsTable) : -1;
      const others = suitability < 0 ? [] : [...otherNamesOf(element, found.role), ...shownLabelsOf(element)];
      if (others.some((other) => this.isWanted(other)))
        matches.push(...fitting(found, suitability + (TOGGLE_ROLES.has(found.role) ? AS_MEMBER : BY_OTHER_NAME)));
    }
    if (hasNoneBefore(BY_CAPTION))
      for (const { found, distance } of this.captioned(purpose)) matches.push(...fitting(found, BY_CAPTION + distance));
    demoteHoverOnly(matches);
    const bestFit = matches.map(({ fit }) => fit).sort(compareFits)[0];
    const best = matches.filter(({ fit }) => bestFit && compareFits(fit, bestFit) === 0);
    // A cell and the text in it, or a card and its link, are one match.
    const around = new Set(this.isByName ? best.map(({ found }) => found.parent) : []);
    const distinct = best.filter(({ found }) => !around.has(found) && !(purpose === 'fill' && hasStandIn(found, best)));
    return this.withoutTwins(distinct);
  }

  /** The document's one field, if it has just one. */
  soleField(): Match[] {
    const found = sole(this.found.filter((one) => takesValue(one) && !one.inEditor && !one.unrendered));
    return found && this.isInPlace(found) ? [{ found, fit: [BY_CAPTION, 0, 0, 0] }] : [];
  }

  candidate(found: Found): Candidate {
    return { role: found.role, name: cut(this.describer.name(found), 120), context: this.describer.context(found) };
  }

  private get isByName(): boolean {
    return (this.wanted.name ?? this.wanted.name_contains) !== undefined;
  }

  private get isByPlace(): boolean {
    return (this.wanted.within ?? this.wanted.column) !== undefined;
  }

  private isWanted(shown: string): boolean {
    const { name, name_contains: part } = this.wanted;
    return (name === undefined || sameName(shown, name)) && (part === undefined || containsName(shown, part));
  }

  /** Links with one name and one address are one match: the one that is nearest to the view. */
  private withoutTwins(matches: Match[]): Match[] {
    const awayness = ({ found }: Match): number => (found.shutAway ? Infinity : found.distance);
    const kept = new Map<unknown, Match>();
    for (const match of matches) {
      const destination = matches.length > 1 && destinationOf(match.found.element);
      const key = destination ? `${destination} ${bareName(this.describer.name(match.found))}` : match;
      const twin = kept.get(key);
      if (!twin || awayness(match) < awayness(twin)) kept.set(key, match);
    }
    return [...kept.values()];
  }

  /** Lower is better, and -1 is no match. */
  private suitability(found: Found, purpose: Purpose, wantsTable: boolean): number {
    if (this.wanted.role !== undefined) {
      if (this.hasRole(found)) return 0;
      return wantsTable && isTable(found) ? 1 : -1;
    }
    const rank = SUITS[purpose].findIndex((suits) => suits(found));
    if (rank >= 0 && SUITS[purpose][rank] === isCell) return AS_EDITABLE_CELL;
    return rank >= 0 && found.inEditor ? rank + IN_EDITOR : rank;
  }

  /** The groups and fields that have the name for a label which is tied to nothing. */
  private captioned(purpose: Purpose): Captioned[] {
    const { role } = this.wanted;
    if (!CAPTIONED_FOR.has(purpose)) return [];
    const isWanted = (text: string): boolean => this.isWanted(text);
    const { captions } = this.look;
    const others = captions.others(isWanted);
    // Toggle buttons between a label and its editor are that editor's toolbar, and no group.
    const all = others.length > 0 || purpose === 'click' ? others : captions.groups(isWanted);
    for (const { found } of all) if (found.kind === 'frame' && purpose === 'fill') this.namedFrames.add(found);
    return all.filter(
      (one) =>
        one.found.kind !== 'frame' &&
        (purpose !== 'read' || one.holdsValue) &&
        (role === undefined || this.hasRole(one.found) || (one.found.members && role.endsWith('group'))),
    );
  }

  private rankWithin(found: Found): number | undefined {
    const { column } = this.wanted;
    const rank = this.isChoiceWithin(found) ? 0 : this.within?.rank(found.element, this.describer.name(found));
    if (column === undefined || (this.within && rank === undefined)) return rank;
    const row = this.columns.cellAround(found.element, column)?.parentElement;
    // A header's link sorts the column, and belongs to no record.
    return row && (!isHeaderRow(row) || found.element.matches(FIELDS)) ? (rank ?? 0) : undefined;
  }

  private isChoiceWithin(found: Found): boolean {
    const { within } = this.wanted;
    if (typeof within !== 'string' || !TOGGLE_ROLES.has(found.role)) return false;
    const groups = this.choicesWithin ? [] : this.look.captions.groups((text) => sameName(text, within));
    this.choicesWithin ??= new Set(groups.flatMap((group) => group.found.members ?? []));
    return this.choicesWithin.has(found);
  }

  /** The cells of a column. A list that is no table has no finds for them. */
  private cells(column: string): Found[] {
    const cells = new Map<Element, Found>();
    for (const found of this.found) {
      const cell = this.rankWithin(found) === undefined ? undefined : this.columns.cellAround(found.element, column);
      if (!cell || cells.has(cell)) continue;
      cells.set(cell, found.element === cell && found.kind !== 'run' ? found : containerFind(found, cell));
    }
    return [...cells.values()];
  }

  /** The rows or cards themselves that `within` names. */
  private records(): Match[] {
    const items = new Map<Element, Found>();
    for (const found of this.found) {
      const item = this.within?.recordOf(found.element);
      if (item && !items.has(item)) items.set(item, containerFind(found, item));
    }
    return [...items.values()].map((found) => ({ found, fit: [0, 0, 0, 0] }));
  }

  private tablesByHeader(): Found[] {
    const { name } = this.wanted;
    if (name === undefined) return [];
    const tables = new Set<Found>();
    for (const found of this.found) {
      const { role, element } = found;
      const isTopCell = role === 'cell' && (element.parentElement as HTMLTableRowElement | null)?.rowIndex === 0;
      if (!(role === 'columnheader' || isTopCell) || !isHeader(visibleText(element), name)) continue;
      let table = found.parent;
      while (table && !isTable(table)) table = table.parent;
      if (table) tables.add(table);
    }
    if (tables.size > 0) return [...tables];
    // A table that is made of boxes has no element of its own to stand for it, so its caption does.
    const isCaption = ({ element, kind }: Found): boolean =>
      kind !== 'group' &&
      element.textContent.length < name.length + 20 &&
      isHeader(visibleText(element), name) &&
      !!findCards(element)?.shape.captions?.some((caption) => isHeader(caption, name));
    return this.found.filter(isCaption);
  }
}
