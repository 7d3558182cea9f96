// What appeared or changed in a tab's documents after an action. Each changed element comes with a usable ref.
import type { PageChanges } from '../page/types.js';
import { collect } from './collect.js';
import { discover, refreshInternals } from '../locate/discover.js';
import { linesOf, withFrames, withinBudget, type Line } from './lines.js';
import { viewOf } from './outline.js';
import type { World } from '../tab/world.js';
import type { Target } from '../tab/refs.js';
import type { Visit } from '../tab/visit.js';
import type { Changes } from './updates.js';

/** The parts of an action that its changes depend on. */
interface Acted {
  /** Set here: whether a style change alone brought something into view. */
  revealed: boolean;
  visit: Visit;
  targets: Target[];
}

export interface ChangesOptions {
  /** The values of the targets are in the result already. */
  valuesReported?: boolean;
  /** What came into view is reported. */
  scrolled?: boolean;
  /** What was reported from this `performance.now()` on is reported again, as it is now. */
  since?: number;
  /** False if a new page needs no outline, which is the larger part of the cost of getting there. */
  new_page_outline?: boolean;
}

// Enough for a month of a calendar.
const BUDGET = { nodes: 60, chars: 3_200 };
/** A document may exceed its budget by this much to finish a row. */
const WITH_WHOLE_ROWS = { nodes: 90, chars: 5_000 };
const NEW_PAGE_BUDGET = { nodes: 45, chars: 2_400 };

async function changesIn(action: Acted, world: World, options: ChangesOptions): Promise<PageChanges> {
  const page = action.visit.page(world);
  const targets = action.targets.filter((target) => target.world === world).map(({ id }) => id);
  const { valuesReported = false, scrolled = false, since } = options;
  const request = { budget: BUDGET, targets, valuesReported, scrolled, since, at: performance.now() };
  await action.visit.wait(refreshInternals(world));
  const known = await page.changesUnlessGrown(request);
  if (known) return known;
  await action.visit.wait(discover(world));
  return page.changes(request);
}

async function newPage(action: Acted, options: ChangesOptions): Promise<Changes> {
  if (options.new_page_outline === false) return {};
  const { visit } = action;
  const { lines, cursor } = await visit.inMain((world) =>
    collect(visit, world, { budget: NEW_PAGE_BUDGET, brief: true, at: performance.now() }),
  );
  return lines.length > 0 ? { ...viewOf(lines, visit.tab.refs), more: cursor !== undefined } : {};
}

/** An app may change its route to show a new screen, or only to record which file or panel is open. */
async function showsNewPage(visit: Visit): Promise<boolean> {
  const { navigation } = visit.tab.unreported;
  return navigation === 'route' ? visit.inMain((world) => visit.page(world).isMostlyNew()) : navigation === 'page';
}

export async function pageChanges(action: Acted, options: ChangesOptions): Promise<Changes> {
  const { visit } = action;
  const { tab } = visit;
  if (await showsNewPage(visit)) return newPage(action, options);
  const holders = [...tab.refs.shownFrames]
    .filter(([frame, { owner }]) => tab.frames.has(frame.id) && !owner.ended.aborted)
    .map(([frame, { owner, entry }]) => ({ world: owner, entry, frame }));
  const reloaded = holders.filter(({ frame }) => tab.refs.takeReloaded(frame));
  const read = async (world: World, holder?: Line): Promise<{ world: World; holder?: Line; changes: PageChanges }> => ({
    world,
    holder,
    changes: await changesIn(action, world, options),
  });
  const inFrames = holders.map(async (holder) => {
    const world = holder.frame.knownWorld;
    if (!world || reloaded.includes(holder)) return undefined;
    const isRequired = options.since !== undefined || action.targets.some((target) => target.world === world);
    return visit.inFrame(world.frame, async () =>
      isRequired || (await visit.page(world).hasChanged()) ? read(world, holder) : undefined,
    );
  });
  const documents = (await Promise.all([visit.inMain(read), ...inFrames])).filter((one) => one !== undefined);
  if (tab.unreported.navigation === 'page') return newPage(action, options);

  const whole = { budget: BUDGET, at: performance.now() };
  const groups = documents.map(async ({ world, holder, changes }) => {
    const own = await withFrames(visit, linesOf(world, changes.entries, holder), whole);
    return holder ? [holder, ...own] : own;
  });
  const reloadedLines = reloaded.map((holder) => ({ ...holder, rank: 0 }));
  const all = (await Promise.all([...groups, withFrames(visit, reloadedLines, whole)])).flat();
  const lines = withinBudget(all, WITH_WHOLE_ROWS);
  const validation = documents.flatMap(({ world, changes }) =>
    changes.validation.map(({ entry, message }) => ({ ref: tab.refs.refFor(world, entry), name: entry.name, message })),
  );
  action.revealed = documents.some(({ changes }) => changes.revealed);
  const gone = documents.flatMap(({ changes }) => changes.gone);
  return {
    ...(lines.length > 0 && viewOf(lines, tab.refs, true)),
    ...(validation.length > 0 && { validation }),
    ...(gone.length > 0 && { gone }),
    more:
      documents.some(({ changes }) => changes.more > 0) ||
      all.some((line) => line.rank !== undefined && !lines.includes(line)),
  };
}
