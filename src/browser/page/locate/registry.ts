// The elements behind refs: what was reported of each, and the check that this still holds.
import { SidehandError } from '../../../contract/errors.js';
import { cut, quote } from '../../../contract/text.js';
import { sole } from '../collections.js';
import { contains } from '../dom/tree.js';
import { givenNameOf, leadingTexts, nameOf } from '../dom/names.js';
import { roleOf } from '../dom/roles.js';
import { forgetRecentFields } from './edits.js';
import { differInFigures } from './figures.js';
import { contrast, isSameRecord, RecordNotes, type ReportedRecord } from './identity.js';
import { fixedTexts, Items, stillIdentifies, titledAround, type ItemIdentity } from './context.js';
import { isSameView, isNavigation, noteView, type ReportedView } from './view.js';

/** Where an element's name comes from: the accessible name, the page's label for a container, or its own text. */
export type Naming = 'control' | 'given' | 'text';

export interface Identity {
  role: string;
  naming: Naming;
  name: string;
  around?: ItemIdentity;
}

/** Where an element was when the caller was told of it. */
interface Place {
  view: ReportedView;
  href: string | null;
  record?: ReportedRecord;
  /** What is around the record, or around an element that has none. It is known by its first words alone. */
  section?: ItemIdentity;
}

interface Reported {
  node: Node;
  identity?: Identity;
  place?: Place;
  /** It was out of the page at the last sweep. */
  removed?: boolean;
}

/** Removed elements are let go after this many new ids, so that a caller that takes no snapshots leaks none. */
const SWEEP_EVERY = 500;

const byId = new Map<number, Reported>();
const latestId = new WeakMap<Node, number>();
const plainId = new WeakMap<Node, number>();
let nextId = 1;

const latestOf = (node: Node): Reported | undefined => byId.get(latestId.get(node) ?? 0);

export function identifyingName(element: Element, role: string, naming: Naming): string {
  if (naming === 'control') return nameOf(element, role);
  return naming === 'given' ? givenNameOf(element) : leadingTexts(element, 3).join(' ');
}

let currentNotes: { notes: RecordNotes; view: ReportedView; items: Items } | undefined;

/** Caches for the elements of one report. They end with the microtask, after which the page may change. */
function notesOfReport(): NonNullable<typeof currentNotes> {
  if (!currentNotes) queueMicrotask(() => (currentNotes = undefined));
  return (currentNotes ??= { notes: new RecordNotes(), view: noteView(), items: new Items() });
}

function placeOf(element: Element, { around }: Identity): Place {
  const { notes, view, items } = notesOfReport();
  const item = notes.around(element);
  const href = element.getAttribute('href');
  if (!item) return { view, href, section: around };
  const outer = notes.outside(item);
  const section = outer ? items.identityOf(outer) : titledAround(item);
  // If a section's first text is the list's first, it is a record's and does not identify the section.
  const isOwn = section && fixedTexts(item.parentElement ?? item, 1)[0] !== section.texts[0];
  return { view, href, record: notes.note(item), section: isOwn ? section : undefined };
}

/** A removed element is dropped only at its second sweep, so that `successorOf` can still follow a redrawn field. */
function sweep(): void {
  for (const [id, reported] of byId) {
    if (reported.removed && !reported.node.isConnected) byId.delete(id);
    reported.removed = !reported.node.isConnected;
  }
}

function register(reported: Reported): number {
  if (nextId % SWEEP_EVERY === 0) sweep();
  byId.set(nextId, reported);
  return nextId++;
}

/** An id for the engine's own use within a call. Unlike a ref's, it is never checked for staleness. */
export function idOf(node: Node): number {
  let id = plainId.get(node);
  if (id === undefined || !byId.has(id)) plainId.set(node, (id = register({ node })));
  return id;
}

export const isReportedAsContainer = (id: number): boolean => byId.get(id)?.identity?.naming === 'given';

export function reportedIdentity(node: Node): Identity | undefined {
  return latestOf(node)?.identity;
}

/**
 * The id for an element as it is now. It keeps its id while it is the same thing. A new name keeps it only where
 * `renamed` says that the caller hears of the change; otherwise the old id goes on standing for the old thing.
 */
export function report(element: Element, identity: Identity, renamed: boolean): number {
  const id = latestId.get(element) ?? 0;
  const { identity: before, place: was } = byId.get(id) ?? {};
  const place = placeOf(element, identity);
  const isOwnText = was?.record
    ? was.record.fragments.every(({ holder }) => contains(element, holder) || !holder.isConnected) &&
      was.record.fragments.length === 1
    : before?.around?.texts.join(' ') === before?.name;
  const samePlace =
    was?.view === place.view && ((renamed && isOwnText) || (was.record === place.record && isInSection(was, element)));
  if (samePlace && before?.role === identity.role && (renamed || isSameName(before.name, identity.name, place))) {
    byId.set(id, { node: element, identity, place });
    return id;
  }
  const fresh = register({ node: element, identity, place });
  latestId.set(element, fresh);
  return fresh;
}

/** In a record that is provably the same, a name may hold a running figure. */
function isSameName(before: string, now: string, place: Place | undefined): boolean {
  return before === now || (place?.record !== undefined && differInFigures(before, now));
}

function isInSection({ section, record }: Place, element: Element): boolean {
  return !section || (contains(section.item, element) && stillIdentifies(section, record && differInFigures));
}

function isInView({ view, href }: Place, element: Element, compared?: Map<ReportedView, boolean>): boolean {
  return (isNavigation(element) && element.getAttribute('href') === href) || isSameView(view, element, compared);
}

/** Those whose refs have gone stale because the page has another address and shows something else. */
export function outdatedByAddress(elements: Element[]): Set<Element> {
  const compared = new Map<ReportedView, boolean>();
  return new Set(
    elements.filter((element) => {
      const place = latestOf(element)?.place;
      return place !== undefined && !isInView(place, element, compared);
    }),
  );
}

/** Whether an element that the caller knows now stands for another record, and so needs a new ref. */
export function showsOtherRecord(element: Element, touched: { has(element: Element): boolean }): boolean {
  const place = latestOf(element)?.place;
  const { record, section } = place ?? {};
  const isTouched = record && (touched.has(record.item) || record.fragments.some(({ holder }) => touched.has(holder)));
  if (isTouched && !notesOfReport().notes.continues(record)) return true;
  return place !== undefined && section !== undefined && touched.has(section.item) && !isInSection(place, element);
}

/** All changes among these elements have been reported, so their records are noted as they are now. */
export function noteChangesReported(elements: Element[]): void {
  const { notes } = notesOfReport();
  for (const element of elements) {
    const record = latestOf(element)?.place?.record;
    if (record) notes.noteIfChanged(record);
  }
  forgetRecentFields();
}

export function forgetRemoved(): void {
  for (const [id, { node }] of byId) if (!node.isConnected) byId.delete(id);
}

export function nodeOf(id: number): Node | undefined {
  return byId.get(id)?.node;
}

function stale(reason: string): SidehandError {
  return new SidehandError(
    'browser_ref_stale',
    `The ref is stale: ${reason}.`,
    'Take a new snapshot with get_browser_state.',
  );
}

/** The element with this id, with no check that it is unchanged or still in the page. */
export function elementOf(id: number): Element {
  const node = nodeOf(id);
  if (!(node instanceof Element)) throw stale('its element has left the page');
  return node;
}

/** Why an element no longer stands for what the caller was told, its own name aside. */
function displacement(element: Element, place: Place | undefined): string | undefined {
  if (!element.isConnected) return 'its element has left the page';
  if (!place) return undefined;
  const { record, section } = place;
  const moved = ([before, now]: [string, string]): string =>
    `it was in ${quote(cut(before, 60))}, and that place now shows ${quote(cut(now, 60))}`;
  if (!isInView(place, element)) return 'the page has gone on to another address';
  if (record && !contains(record.item, element)) return 'it has moved out of its row';
  if (record && !isSameRecord(record)) return moved(contrast(record));
  if (!section || isInSection(place, element)) return undefined;
  return moved([section.texts.join(' '), fixedTexts(section.item, section.texts.length).join(' ')]);
}

/** The element, if it is in the page and stands for the same record. Its own name is not checked. */
export function placed(id: number): Element {
  const element = elementOf(id);
  const reason = displacement(element, byId.get(id)?.place);
  if (reason) throw stale(reason);
  return element;
}

/** Like `placed`, for the input guard, which has no id. True for an element that was never reported. */
export function isInPlace(element: Element): boolean {
  return displacement(element, latestOf(element)?.place) === undefined;
}

/** The element, if it is still all that the caller was told. */
export function exact(id: number): Element {
  const element = placed(id);
  const { identity, place } = byId.get(id) ?? {};
  if (!identity) return element;
  const role = roleOf(element);
  const name = identifyingName(element, role, identity.naming);
  if (role === identity.role && isSameName(identity.name, name, place)) return element;
  throw stale(`it was ${identity.role} ${quote(cut(identity.name, 60))} and is now ${role} ${quote(cut(name, 60))}`);
}

/** Passes the ref of an element that has left the page to one that stands for just the same. False if it does not. */
export function handOver(old: Node, heir: Element): boolean {
  const id = latestId.get(old) ?? 0;
  const { identity, place: was } = byId.get(id) ?? {};
  if (!identity || !was || latestId.has(heir) || !isSameView(was.view, heir)) return false;
  const { role, naming, name } = identity;
  if (roleOf(heir) !== role || identifyingName(heir, role, naming) !== name) return false;
  const now = { ...identity, around: notesOfReport().items.around(heir, name) };
  const place = placeOf(heir, now);
  const textsOf = ({ record, section }: Place): string =>
    JSON.stringify([record?.fragments.map(({ text }) => text), section?.texts]);
  if (textsOf(place) !== textsOf(was)) return false;
  byId.set(id, { node: heir, identity: now, place });
  latestId.set(heir, id);
  return true;
}

/** Follows a field that the page has rendered anew during a call, if exactly one element has taken its place. */
export function successorOf(id: number): number {
  const old = elementOf(id);
  const { identity, place } = byId.get(id) ?? {};
  if (old.isConnected || !identity) return id;
  const { items, notes } = notesOfReport();
  const isInSamePlace = (element: Element): boolean => {
    if (!place?.record) return items.around(element, identity.name)?.texts.join() === identity.around?.texts.join();
    const item = notes.around(element);
    return item !== undefined && isSameRecord(place.record, item);
  };
  const heirs = [...document.getElementsByTagName(old.localName)].filter(
    (element) =>
      ['name', 'type'].every((attribute) => element.getAttribute(attribute) === old.getAttribute(attribute)) &&
      roleOf(element) === identity.role &&
      nameOf(element, identity.role) === identity.name &&
      isInSamePlace(element),
  );
  const heir = sole(heirs);
  return heir && (!place || isSameView(place.view, heir))
    ? report(heir, { ...identity, around: items.around(heir, identity.name) }, false)
    : id;
}
