// The files that a job takes from a site.
import { entriesOf, type DraftStep } from '../step.js';
import { isTelling, standsIn } from '../words.js';
import { lastSave } from './look-up.js';

const EXTENSION = /\.\p{L}[\p{L}\d]{1,4}$/u;

/** A click on a file that the browser displayed, such as a PDF, becomes a download, unless a save follows it. */
export function withShownFiles(steps: DraftStep[]): DraftStep[] {
  const saved = steps.indexOf(lastSave(steps) as DraftStep);
  return steps.map((step, index) =>
    step.action === 'click' && step.view?.isFile && index > saved
      ? { ...step, action: 'download', ledTo: undefined, openedTabs: undefined, view: undefined, shown: undefined }
      : step,
  );
}

/**
 * Each record's attachment has another name, which no column has. So its link is found by its table column, or else by
 * its extension. A record with several such links then fails its row.
 */
export function withOwnFiles(steps: DraftStep[], cells: string[]): DraftStep[] {
  const isCell = (text: string): boolean =>
    cells.some((cell) => cell === text || (isTelling(cell) && standsIn(text, cell)));
  return steps.map((step, index) => {
    if (step.action !== 'download') return step;
    const { role, inRow, target, cells: inItsRow = {} } = step.on;
    const [extension] = EXTENSION.exec(target.name ?? '') ?? [];
    const before = steps.slice(0, index);
    const isRecords =
      before.some(({ list }) => list?.use === 'rows') || entriesOf(before).some(({ values }) => values.some(isCell));
    if (!extension || !isRecords || [target.name ?? '', ...Object.values(inItsRow)].some(isCell)) return step;
    const table = before
      .findLast(({ view }) => view)
      ?.view?.tables.find(({ columns }) => columns.includes(inRow?.column ?? ''));
    if (inRow && table?.rows.length === 1) return { ...step, on: { role, target: inRow } };
    const isOnly = step.textBefore?.split('\n').filter((line) => line.includes(extension)).length === 1;
    return isOnly ? { ...step, on: { role, target: { role, name_contains: extension } } } : step;
  });
}
