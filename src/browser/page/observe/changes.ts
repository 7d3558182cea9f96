// What is different from when the caller last looked.
import { isRestless, mutations } from '../dom/mutations.js';
import { FIELDS } from '../dom/roles.js';
import { statesOf, validationOf } from '../dom/state.js';
import { lineage } from '../dom/tree.js';
import {
  nodeOf,
  noteChangesReported,
  outdatedByAddress,
  showsOtherRecord,
  reportedIdentity,
} from '../locate/registry.js';
import type { Budget, OutlineEntry, PageChanges } from '../types.js';
import { asideTest } from './aside.js';
import { describeAlone, Describer, layersOf } from './describe.js';
import { isInMessage, type Found } from './found.js';
import { goneOf } from './gone.js';
import { isFresh, layerTest, recordsOf } from './news.js';
import { adoptTwins, reordered } from './redrawn.js';
import {
  conditionOf,
  markUpToDate,
  placesInWalk,
  remember,
  reported,
  takeRemoved,
  wordingOf,
  type Reported,
} from './reported.js';
import { Selection, withoutEchoes } from './selection.js';
import { Walk } from './walk.js';

export interface ChangesRequest {
  budget: Budget;
  /** The elements that were acted on. */
  targets: number[];
  /** The targets' new values are in the result already. */
  valuesReported: boolean;
  /** The page was scrolled on purpose, so what came into view is reported. */
  scrolled: boolean;
  /** When this report is made, on Node's clock. */
  at: number;
  /** What was reported from this time on is reported again, as it is now. */
  since?: number;
}

/** Lower goes first into the budget. All other changes rank by their distance from the view. */
const RANKS = { message: -3, layer: -2, redrawn: 1e6 };

/** Containers that are listed around a change inside them. */
const SHOWN_AROUND = new Set(['dialog', 'alertdialog', 'menu', 'listbox', 'alert', 'status', 'tooltip', 'combobox']);

function isRevealedByStyles({ fresh, element }: Found): boolean {
  const { added, restyled, touched } = mutations;
  return fresh && !touched.has(element) && !lineage(element).some((at) => added.has(at) || restyled.has(at));
}

/** Compares each find of one walk with what was last reported of it. */
class Comparison {
  readonly emptied = new Set<Found>();
  /** What the nodes with new words said before. */
  readonly reworded = new Map<Found, Reported>();
  /** The nodes that have gone, by their words. */
  private readonly removed: Map<string, Reported[]>;

  constructor(
    private readonly request: ChangesRequest,
    private readonly describer: Describer,
    private readonly targets: Set<Node | undefined>,
    private readonly invalid: Set<Element>,
    removed: Reported[],
  ) {
    this.removed = Map.groupBy(removed, ({ wording }) => wording);
  }

  differs(found: Found): boolean {
    if (found.element instanceof HTMLOptionElement && !found.fresh) return false;
    const before = reported.get(found.node);
    return before ? this.hasChanged(found, before) : this.isNew(found);
  }

  /** A new node that reads as one that has gone, in the same record. */
  isRedrawn(found: Found): boolean {
    const twins = reported.has(found.node) ? undefined : this.removed.get(wordingOf(this.describer.name(found)));
    const context = twins && found.kind !== 'run' ? this.describer.context(found) : undefined;
    return twins?.some((twin) => twin.context === context) === true;
  }

  /** Whether it is reported along with its changed record, though its own words may be old. */
  isInNewRecord(found: Found): boolean {
    const before = reported.get(found.node);
    return (
      found.fresh || (before !== undefined && found.kind !== 'run' && before.context !== this.describer.context(found))
    );
  }

  /** A clock or a ticker that no action has changed. */
  private isNoise({ element }: Found): boolean {
    return isRestless(element) && !mutations.byAction.has(element);
  }

  private isNew(found: Found): boolean {
    const { kind, role, fresh, distance } = found;
    if (!fresh && !(this.request.scrolled && distance === 0)) return false;
    if (kind === 'group') return SHOWN_AROUND.has(role) || role === 'heading';
    // A redrawn control that took over no old ref needs a new one, though it reads as before.
    return kind === 'control' || !(this.isNoise(found) || this.isRedrawn(found));
  }

  private hasChanged(found: Found, before: Reported): boolean {
    const { describer, targets, invalid } = this;
    const { element, node, kind, role, fresh } = found;
    const { touched } = mutations;
    const mayDiffer = fresh || touched.has(element) || targets.has(node) || element.matches(FIELDS);
    const isReworded = mayDiffer && wordingOf(describer.name(found)) !== before.wording;
    if (isReworded && !this.isNoise(found)) this.reworded.set(found, before);
    if (kind === 'control' && showsOtherRecord(element, touched)) return true;
    if (!mayDiffer || this.isNoise(found)) return false;
    if (isReworded) return true;
    const states = kind === 'run' ? {} : statesOf(element, role, kind === 'control');
    const value = describer.value(found);
    const condition = conditionOf({ value, states, clue: describer.clue(found) });
    if (condition === before.condition) return false;
    if (states.invalid && !before.condition.includes('"invalid"')) invalid.add(element);
    if (before.filled && !value) this.emptied.add(found);
    Object.assign(before, { condition, filled: Boolean(value) });
    return !invalid.has(element) && !(this.request.valuesReported && lineage(element).some((at) => targets.has(at)));
  }
}

/** Moves messages, menus and dialogs to the front. Pages append them last, after all that they have redrawn. */
function layersFirst(entries: OutlineEntry[]): OutlineEntry[] {
  const roots = new Map<number | undefined, number>();
  for (const { id, parent } of entries) roots.set(id, roots.get(parent) ?? id);
  const leading = new Set(entries.filter(({ rank = 0 }) => rank < 0).map(({ id }) => roots.get(id)));
  const leads = ({ id }: OutlineEntry): boolean => leading.has(roots.get(id));
  return [...entries.filter(leads), ...entries.filter((entry) => !leads(entry))];
}

/** Whether most of what is in view has come since the caller last looked. */
export function isMostlyNew(root: Element): boolean {
  const { found } = new Walk({ root, reach: 0, isFresh });
  return found.filter(({ fresh }) => fresh).length > found.length / 2;
}

/** For each member of a new or reworded record, the members to report with it. */
function changedRecords(differing: Found[], all: Found[], comparison: Comparison): Map<Found, Found[]> {
  const isNews = (found: Found): boolean =>
    comparison.reworded.has(found) || (!reported.has(found.node) && !comparison.isRedrawn(found));
  const records = new Map<Found, Found[]>();
  for (const members of recordsOf(differing.filter(isNews), all)) {
    const shown = members.filter((member) => comparison.isInNewRecord(member) || comparison.reworded.has(member));
    for (const member of shown) records.set(member, shown);
  }
  return records;
}

/** Adds the controls in view whose refs a new address has made stale, though they look as they did. */
function addOutdated(selection: Selection, all: Found[]): void {
  const outdated = outdatedByAddress(all.flatMap(({ kind, element }) => (kind === 'control' ? element : [])));
  if (outdated.size === 0) return;
  const isAside = asideTest();
  for (const found of all)
    if (outdated.has(found.element) && !selection.chosen.has(found) && found.distance === 0 && !isAside(found))
      selection.add(found, innerHeight);
}

/** `invalid`: the fields that the browser has rejected meanwhile. */
export function changes(root: Element, request: ChangesRequest, invalid: Set<Element>): PageChanges {
  const { touched, byAction } = mutations;
  const { at, since = Infinity } = request;
  const reportedAgain = new Map(since > at ? [] : [...reported].filter(([, one]) => (one.at ?? -1) >= since));
  const paths = new Set(
    [...reportedAgain.keys()].flatMap((node) => (node.parentElement ? [node, ...lineage(node.parentElement)] : [])),
  );
  const forced = { has: (element: Element): boolean => touched.has(element) || paths.has(element) };
  const walk = new Walk({ root, reach: innerHeight, forced, isFresh, notesSeen: true });
  const { inModal, occluded } = layersOf(walk);
  const describer = new Describer(occluded);
  const removed = adoptTwins(takeRemoved(), walk.found, describer);
  const targets = new Set(request.targets.map(nodeOf));
  const comparison = new Comparison(request, describer, targets, invalid, removed);
  const moved = reordered(walk.found);
  const differing = walk.found.filter(
    (found) => (comparison.differs(found) || moved.has(found) || reportedAgain.has(found.node)) && !found.shutAway,
  );
  // A new row is reported whole, even the cells that it shares with other rows.
  const records = changedRecords(differing, walk.found, comparison);
  const wanted = new Set([...differing, ...records.keys()]);
  const changed = walk.found.filter((found) => wanted.has(found));

  const isInLayer = layerTest();
  const standingOf = (found: Found): number => {
    const { distance, node } = found;
    if (isInMessage(found)) return RANKS.message;
    if (!records.has(found) && comparison.isRedrawn(found)) return RANKS.redrawn + distance;
    // In a batch of steps, the changes of the later steps come first.
    const age = (at - (reportedAgain.get(node)?.at ?? at)) / (at - since + 1) || 0;
    return inModal(found) || isInLayer(found) ? RANKS.layer + distance / RANKS.redrawn : distance + age;
  };
  const rankOf = (found: Found): number =>
    standingOf(found) +
    (found.element instanceof HTMLOptionElement ? innerHeight : 0) +
    // What the page changes by itself must not crowd out what the action did.
    (comparison.reworded.has(found) && !byAction.has(found.element) ? 0.5 : 0);

  // A renamed element keeps its ref, except an untouched control in a list, which may now belong to another record.
  const renamed = (found: Found): boolean =>
    !request.scrolled &&
    (!reportedIdentity(found.node)?.around ||
      found.kind !== 'control' ||
      (targets.has(found.node) && found.role !== 'generic'));
  const selection = new Selection(
    request.budget,
    (found) => describer.entry(found, { renamed: renamed(found) }),
    (parent) =>
      SHOWN_AROUND.has(parent.role) ||
      (parent.role === 'row' && (parent.fresh || request.scrolled || reportedAgain.has(parent.node))),
  );
  const ranked = changed.map((found) => ({ found, rank: rankOf(found) })).sort((a, b) => a.rank - b.rank);
  for (const { found, rank } of ranked) {
    if (selection.chosen.get(found)?.rank !== undefined || !selection.add(found, rank)) continue;
    for (const member of records.get(found) ?? []) selection.force(member, rank);
  }
  const more = changed.filter((found) => !selection.chosen.has(found)).length;
  addOutdated(selection, walk.found);
  const firstMoved = changed.find((found) => moved.has(found));
  for (const [found, entry] of selection.chosen) {
    remember(found, entry, at);
    if (comparison.emptied.has(found)) entry.note = 'now empty';
    if (found === firstMoved) entry.note = 'new order from here';
  }
  const revealed = changed.some(isRevealedByStyles);
  const replacements = walk.found.filter(
    (found) => comparison.reworded.has(found) || (found.fresh && !placesInWalk.has(found.node)),
  );
  const shown = removed.length > 0 ? replacements.map((found) => wordingOf(describer.name(found))) : [];
  noteChangesReported(more === 0 ? walk.found.map(({ element }) => element) : []);
  markUpToDate(walk.found);

  const worthNaming = removed.filter(({ role }) => !(request.valuesReported && role === 'generic'));
  return {
    entries: layersFirst(withoutEchoes(selection.inOrder(walk.found))),
    more,
    revealed,
    gone: goneOf(worthNaming, [...comparison.reworded.values()], shown),
    validation: [...invalid].flatMap((field) => {
      const message = field.isConnected && validationOf(field);
      return message ? [{ entry: describeAlone(field), message }] : [];
    }),
  };
}
