// Whether a row, list item or card still shows the record that the caller was told of. In doubt it does not.
import { countsOf, memoized } from '../collections.js';
import { isRestless } from '../dom/mutations.js';
import { contains } from '../dom/tree.js';
import { holdsEntry, isShownBy, recentFields } from './edits.js';
import { differInDigits, differInFigures, isFigure, withoutFigures } from './figures.js';
import { align, isCaption, type Fragment, type Pair } from './fragments.js';
import { peersOf, recordFragments } from './lists.js';
import { Records } from './records.js';

/** The texts of a record and of those near it in its list. */
type Neighbourhood = string[][];

export interface ReportedRecord {
  item: Element;
  fragments: Fragment[];
  hovered: boolean;
  neighbourhood: Neighbourhood;
}

/** How many records on each side are read along with a reported one. */
const NEIGHBOURS = 60;
const ROW_NUMBER_BELOW = 1_000;

const latest = new WeakMap<Element, ReportedRecord>();

const textsOf = (fragments: Fragment[]): string[] => fragments.map(({ text }) => text);
const hasChanged = ([before, now]: Pair): boolean => before.text !== now.text;

/** Whether only a clock, a price or a count has changed. */
function isRunning([before, now]: Pair, fragments: Fragment[]): boolean {
  if (isRestless(now.holder) && differInDigits(before.text, now.text)) return true;
  // A whole number that leads its row is its id.
  return differInFigures(before.text, now.text) && !(before === fragments[0] && /^\d+$/.test(before.text));
}

/** The texts that only one of these records has. */
function uniqueTexts(records: Neighbourhood): Set<string> {
  const counts = countsOf(records.flatMap((texts) => [...new Set(texts.map(withoutFigures))]));
  return new Set([...counts].flatMap(([text, count]) => (count === 1 && /[\p{L}\d]/u.test(text) ? [text] : [])));
}

/**
 * Whether most of the records around it are still there. After paging or filtering, a unique name may belong to a
 * namesake.
 */
function isSameList(before: Neighbourhood, now: Neighbourhood): boolean {
  const reported = uniqueTexts(before);
  const shown = new Set(now.flat().map(withoutFigures));
  const others = before.filter((texts) => texts.some((text) => reported.has(withoutFigures(text))));
  const stayed = others.filter((texts) =>
    texts.map(withoutFigures).some((text) => reported.has(text) && shown.has(text)),
  );
  // Ignore two matches: the record itself and a header row may be in both lists.
  return others.length <= 2 || stayed.length > Math.max(2, others.length / 3) || stayed.length >= others.length - 1;
}

/** Whether the record still has an "anchor": a text in the same place that no other record has, or had. */
function isAnchored(reported: ReportedRecord, item: Element, pairs: Pair[]): boolean {
  const changed = pairs.filter((pair) => hasChanged(pair) && !holdsEntry(pair));
  const isOtherId = (pair: Pair): boolean =>
    differInDigits(pair[0].text, pair[1].text) && !isRunning(pair, reported.fragments);
  if (changed.some(isOtherId)) return false;

  const peers = peersOf(item);
  const place = peers.indexOf(item);
  const near = peers
    .slice(Math.max(0, place - 2 * NEIGHBOURS), place + 2 * NEIGHBOURS)
    .map(recordFragments)
    .map(textsOf);
  const has = (records: Neighbourhood, text: string): boolean => records.some((texts) => texts.includes(text));
  // "Line 3" may name a position and not a record. It proves nothing if the values beside it came from another line.
  const swapped = changed.some(([before, now]) => has(reported.neighbourhood, now.text) && has(near, before.text));

  const anchors = ([before, now]: Pair): boolean => {
    const read = before.text === now.text ? (text: string): string => text : withoutFigures;
    const anchor = read(now.text);
    const words = withoutFigures(now.text);
    if (read(before.text) !== anchor || (peers.length < 2 && isCaption(now))) return false;
    if (!/\p{L}/u.test(words) && !(Number(words.replace(/\D/g, '')) > Math.max(ROW_NUMBER_BELOW, peers.length)))
      return false;
    if (swapped && anchor.match(/\d+/g)?.some((number) => Math.abs(Number(number) - place) <= 1)) return false;
    const shows = (texts: string[]): boolean => texts.some((text) => read(text) === anchor);
    if (reported.neighbourhood.filter(shows).length > 1) return false;
    const [word = ''] = words.match(/[\p{L}\d]+/gu)?.sort((a, b) => b.length - a.length) ?? [];
    const isInText = !now.isValue && now.holder.textContent.includes(word) && item.contains(now.holder);
    return !peers.some(
      (peer) =>
        peer !== item && (!isInText || peer.textContent.includes(word)) && shows(textsOf(recordFragments(peer))),
    );
  };
  return pairs.some(anchors) && isSameList(reported.neighbourhood, near);
}

/** Whether a change can follow from the caller's edit of this line: the page fills in blanks and works out totals. */
function followsFromEdit([before, now]: Pair, fields: Element[]): boolean {
  if (fields.some((field) => isShownBy(field, now))) return true;
  if (fields.includes(now.holder)) return false;
  return before.text === '' || differInFigures(before.text, now.text);
}

/** `isBeingReported`: the caller is being told of the change, so the record need only be provably the same one. */
export function isSameRecord(reported: ReportedRecord, item = reported.item, isBeingReported = false): boolean {
  const { pairs, unpaired } = align(reported.fragments, recordFragments(item));
  const changed = pairs.filter((pair) => hasChanged(pair) && !holdsEntry(pair));
  if (changed.length + unpaired.length === 0) return true;

  const fields = recentFields().filter(
    (field) => contains(item, field) || reported.fragments.some(({ holder }) => holder === field),
  );
  const valued = fields.filter((field) => !field.matches('[type=checkbox],[type=radio],[aria-checked]'));
  if (valued.length > 0 && changed.every((pair) => followsFromEdit(pair, valued))) return true;

  // Rows show their actions, and buttons another caption, while the pointer is over them.
  const hovered = reported.hovered || item.matches(':hover');
  const isAction = (fragment: Fragment): boolean => isCaption(fragment) && !/\d/.test(fragment.text);
  if (hovered && changed.length === 0 && unpaired.every(isAction)) return true;
  const isHarmless = (pair: Pair): boolean =>
    isRunning(pair, reported.fragments) || (isAction(pair[1]) && pair[1].holder.matches(':hover'));
  // A cell may be blank until its first price or count has come.
  const isWhole = hovered || unpaired.every(({ text }) => isFigure(text));
  const explained = isBeingReported || fields.length > 0 || (isWhole && changed.every(isHarmless));
  return explained && isAnchored(reported, item, pairs);
}

/** Notes the records of one report: a snapshot, a search or a list of changes. Use it within one call only. */
export class RecordNotes extends Records {
  private readonly noted = new Map<Element, ReportedRecord>();
  private readonly neighbourhoods = new Map<Element, Neighbourhood>();

  /** Whether it is the same record, once the caller has heard what changed in it. */
  readonly continues = memoized((reported: ReportedRecord) => isSameRecord(reported, reported.item, true));

  /** Notes the record as it is now. Refs that were given for it stay good if it is the same one. */
  note(item: Element): ReportedRecord {
    let record = this.noted.get(item);
    if (record) return record;
    const before = latest.get(item);
    const now = {
      item,
      fragments: this.fragmentsOf(item),
      hovered: item.matches(':hover'),
      neighbourhood: this.near(item),
    };
    record = before && this.continues(before) ? Object.assign(before, now) : now;
    this.noted.set(item, record);
    latest.set(item, record);
    return record;
  }

  /** As `note`, for a record whose changes the caller has heard of, whichever of its elements were named. */
  noteIfChanged(reported: ReportedRecord): void {
    const { item, fragments } = reported;
    if (this.noted.has(item) || latest.get(item) !== reported) return;
    if (textsOf(this.fragmentsOf(item)).join('\n') !== textsOf(fragments).join('\n')) this.note(item);
  }

  private near(item: Element): Neighbourhood {
    const known = this.neighbourhoods.get(item);
    if (known) return known;
    const peers = peersOf(item);
    const place = peers.indexOf(item);
    const within = (reach: number): Element[] => peers.slice(Math.max(0, place - reach), place + reach);
    const neighbourhood = within(2 * NEIGHBOURS).map((peer) => textsOf(this.fragmentsOf(peer)));
    for (const peer of within(NEIGHBOURS)) this.neighbourhoods.set(peer, neighbourhood);
    return neighbourhood;
  }
}

/** For a message: the texts of a record that differ between then and now, or else its first ones. */
export function contrast(reported: ReportedRecord): [string, string] {
  const [before, now] = [textsOf(reported.fragments), textsOf(recordFragments(reported.item))];
  const only = (ours: string[], theirs: string[]): string => {
    const own = ours.filter((text) => !theirs.includes(text));
    return (own.length > 0 ? own : ours).join(' ');
  };
  return [only(before, now), only(now, before)];
}
