// A flow's check, from the pages that showed the record after it was saved.
import type { PageView } from '../../../browser/page/demonstration/reports.js';
import { mapStrings, quote } from '../../../contract/text.js';
import { literal } from '../../../flow/file/template.js';
import { isWord } from '../../../language/words.js';
import type { DraftedJob } from '../draft.js';
import { entriesOf, pageOf, subjectOf, type DraftStep } from '../step.js';
import { tidy } from '../tidy.js';
import { listOf } from '../write.js';
import { isReloadable, ownParts, plainAddress, type OwnPart } from './addresses.js';
import type { Trail } from './look-up.js';
import { RecordFinder, type Entry, type Matches } from './record-view.js';

export type Templating = Pick<DraftedJob, 'template' | 'url'>;

export interface DraftedCheck {
  check: Record<string, unknown>;
  /** The check was drafted from the person's own look-up, whose steps then leave the job. */
  isLookUp: boolean;
  /** The row must read this from the address that its save leads to. */
  needs?: OwnPart;
  doubts: string[];
}

/** A page that shows the record. */
interface Sighting {
  /** The index of its step in the trail, where 0 is the save. */
  index: number;
  find?: Matches;
  compare: Matches;
  lines?: Matches;
}

export interface CheckSource {
  trail: Trail;
  entries: Entry[];
  /** The columns of the form that was saved. A check that shows none of them proves nothing. */
  saved: string[];
  /** The addresses that every row visits. */
  common: string[];
  templating: Templating;
  /** The name for the value that is read from the record's address. */
  recordName: string;
}

/** As a check writes them: each header or label, with the template for its value. */
const asCells = (matches: Matches): Record<string, string> =>
  Object.fromEntries([...matches].map(([name, { template }]) => [literal(name), template]));

function turnsPage(step: DraftStep): boolean {
  const name = subjectOf(step)?.target.name ?? '';
  return step.action === 'click' && !step.on.cells && (/^[\d›»>→ ]+$/.test(name) || isWord('nextPage', name));
}

class CheckDrafter {
  private readonly finder: RecordFinder;
  private readonly steps: DraftStep[];
  /** The index of the first step that only looked. */
  private readonly firstLook: number;

  constructor(private readonly source: CheckSource) {
    const { save, after, looks } = source.trail;
    this.finder = new RecordFinder(source.entries, save.language);
    this.steps = [save, ...after, ...looks];
    this.firstLook = 1 + after.length;
  }

  /** Prefers a page that the person looked up, and then the page that shows the most values. */
  draft(): DraftedCheck | undefined {
    const rank = ({ index, compare, find, lines }: Sighting): number =>
      (index >= this.firstLook ? 1_000 : 0) + 2 * (compare.size + (lines?.size ?? 0)) + (find ? 1 : 0);
    const sightings = this.steps.flatMap((_, index) => this.sightingsAt(index)).toSorted((a, b) => rank(b) - rank(a));
    for (const sighting of sightings) {
      const drafted = this.checkOf(sighting);
      if (drafted) return drafted;
    }
    return undefined;
  }

  private sightingsAt(index: number): Sighting[] {
    const step = this.steps[index] as DraftStep;
    const inList = step.view && this.finder.inList(step.view);
    if (!step.view || (step.action === 'fill' && !inList)) return [];
    const sought = entriesOf(this.steps.slice(this.firstLook, index + 1)).map(({ target }) => target.name);
    // A search box holds the key whether or not there is such a record.
    const onPage = new Map([...this.finder.onPage(this.pageAt(index))].filter(([name]) => !sought.includes(name)));
    const all: Sighting[] = [
      ...(inList ? [{ index, ...inList }] : []),
      ...(inList && onPage.size < 2 ? [] : [{ index, compare: onPage, lines: this.finder.inLines(step.view) }]),
    ];
    const isSaved = ({ column }: Entry): boolean => this.source.saved.includes(column);
    return all.filter(
      ({ compare, lines = [] }) => compare.size > 0 && [...compare.values(), ...lines.values()].some(isSaved),
    );
  }

  /**
   * The index of the step that loaded the page, skipping back over clicks that only chose a tab or unfolded a section.
   */
  private openingOf(index: number): number {
    const step = this.steps[index] as DraftStep;
    const isSamePage = !step.openedTabs && pageOf(step.view?.url ?? '') === pageOf(step.url);
    const stays = step.action === 'click' && isSamePage && !step.on.cells;
    const isSearch = this.steps[index - 1]?.action === 'fill';
    return index >= this.firstLook && index > 1 && stays && !isSearch ? this.openingOf(index - 1) : index;
  }

  /** The page's view, with the fields of tabs that were selected earlier, since a check reads those too. */
  private pageAt(index: number): PageView {
    const views = this.steps.slice(this.openingOf(index), index + 1).flatMap(({ view }) => view ?? []);
    const last = views.pop() as PageView;
    return {
      ...last,
      values: [...last.values, ...views.flatMap(({ values }) => values.filter(({ inField }) => inField))],
    };
  }

  private checkOf({ index, find, compare, lines }: Sighting): DraftedCheck | undefined {
    const opening = this.openingOf(index);
    const list = find ? undefined : this.listBefore(opening);
    // A link in the row may have led to a related record, such as its country, whose page shows that one value.
    const isKey = ({ column }: Entry): boolean => [...(list?.find.values() ?? [])].some((key) => key.column === column);
    if (list && compare.size + (lines?.size ?? 0) < 2 && ![...compare.values()].some(isKey)) return undefined;
    const way = this.wayTo(list ? opening - 1 : index, Boolean(find ?? list));
    if (!way) return undefined;
    const hasLines = this.source.entries.some(({ isLine }) => isLine);
    const further = this.steps
      .slice(opening + 1, index + 1)
      .map((step) => mapStrings(subjectOf(step)?.target, literal));
    const finding = find ?? list?.find;
    const seen = [...compare.values(), ...(finding?.values() ?? []), ...(lines?.values() ?? [])].map(
      ({ column }) => column,
    );
    const unseen = new Set(this.source.saved.filter((column) => !seen.includes(column)));
    const doubts =
      unseen.size > 0
        ? [`The check leaves out ${[...unseen].map(quote).join(', ')}, which its page did not show as entered.`]
        : [];
    const check = {
      url: way.url,
      steps: way.steps,
      find: finding && asCells(finding),
      open: list && further.length > 0 ? [list.open, ...further] : list?.open,
      compare: asCells(compare),
      lines: hasLines ? lines !== undefined && asCells(lines) : undefined,
      // Nobody chose to leave these out, so they must not pass unseen in a record that somebody else has entered.
      compare_existing: this.source.entries.every(({ column }) => seen.includes(column)) ? undefined : 'all',
    };
    return { check, isLookUp: index >= this.firstLook, needs: way.needs, doubts };
  }

  /** The list that the record was opened from, if step `index` was a click in its row. */
  private listBefore(index: number): { find: Matches; open: unknown } | undefined {
    const step = this.steps[index] as DraftStep;
    const view = this.steps[index - 1]?.view;
    const { cells = {}, inRow } = (step.action === 'click' && step.on) || {};
    const find = index >= this.firstLook && view && inRow ? this.finder.inList(view)?.find : undefined;
    return find && [...find.keys()].every((header) => header in cells) ? { find, open: inRow } : undefined;
  }

  /**
   * How a check gets to the page of step `given`: the last address that works for any row, and the steps from there.
   */
  private wayTo(given: number, isList: boolean): { url?: string; steps?: unknown; needs?: OwnPart } | undefined {
    const { common, templating, recordName } = this.source;
    let end = given;
    // Drop pagination clicks, since the check reads every page of its list.
    while (isList && end >= this.firstLook && turnsPage(this.steps[end] as DraftStep)) end--;
    const stepsFrom = (start: number): unknown[] | undefined => {
      const steps = this.steps.slice(start, end + 1).filter(({ action }) => action !== 'read' && action !== 'raw');
      const entered = steps.flatMap((step): DraftStep[] => {
        if (step.action !== 'fill') return [{ ...step, wrote: undefined }];
        const fields = entriesOf(step);
        return fields.length > 0 ? [{ ...step, fields }] : [];
      });
      return entered.length > 0 ? listOf(templating.template(tidy(entered))) : undefined;
    };
    const isForRow = (way: unknown): boolean => isList || JSON.stringify(way).includes('{{');
    const isOpenable = (index: number): boolean =>
      isReloadable(this.steps[index] as DraftStep, this.steps.slice(1, index));
    for (let index = end; index >= 0; index--) {
      const step = this.steps[index] as DraftStep;
      if (!isOpenable(index)) continue;
      const url = templating.url(plainAddress(step));
      const [needs, other] = ownParts(url, common, isList || index < end);
      const way = { url: needs?.with(`{{${recordName}}}`) ?? url, steps: stepsFrom(index + 1), needs };
      if (needs ? index === 0 && !other && end < this.firstLook : isForRow(way)) return way;
    }
    // No address works, so start from whatever page the row ends on: the look-up began with a menu or a search box.
    const steps = end >= this.firstLook ? stepsFrom(this.firstLook) : undefined;
    if (steps && isForRow(steps)) return { steps };
    // The list is on the form's own page.
    return isList && end === 0 && this.steps[0]?.view?.url === common.at(-1)
      ? { url: templating.url(common.at(-1) ?? '') }
      : undefined;
  }
}

export const draftCheck = (source: CheckSource): DraftedCheck | undefined => new CheckDrafter(source).draft();
