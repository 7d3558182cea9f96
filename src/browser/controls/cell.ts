// A grid's cell that shows a field when it is double-clicked.
import { sameValue } from '../../language/compare.js';
import { momentsIn } from '../../language/moment.js';
import type { Action } from '../act/action.js';
import { pressTarget } from '../act/click.js';
import { incomplete, unlessGone } from '../errors.js';
import type { CellView } from '../page/controls/cell.js';
import type { Target } from '../tab/refs.js';
import { compareText, type Match } from './compare.js';
import { isSame, readingsOf } from './date-format.js';
import { readAndCompare, type Control, type Field, type Reading } from './field.js';
import { Widget } from './widget.js';

/** Gives the cell's field its value, whatever kind it is, and leaves the focus there. */
type EnterValues = (action: Action, editor: Target, cell: Field) => Promise<void>;

function compare({ plan: { expected: values }, meaning }: Field, held: string): Match {
  const [moment] = momentsIn(values) ?? [];
  const match = compareText(values.join(', ').trim(), held);
  const isDate = moment && readingsOf(held, 'en').some((reading) => isSame(moment, reading));
  return match === 'different' && (isDate || (meaning && sameValue(meaning, held) === 'yes')) ? 'reformatted' : match;
}

async function read(action: Action, field: Field): Promise<Reading | undefined> {
  const view = await action.page(field.world).viewCell(field.plan.id).catch(unlessGone);
  if (view?.cell === undefined) return undefined;
  // While the cell's editor is open, its value has not been committed.
  const judge = ([held = '']: string[]): Match => (view.editor === undefined ? compare(field, held) : 'different');
  return readAndCompare(action, field, judge, [view.cell]);
}

export const cellWith = (enterValues: EnterValues): Control => ({
  async set(action, field) {
    const widget = new Widget(action, field);
    const { page, id } = widget;
    const { world } = field;
    if (await page.beginCell(id)) {
      await page.focusForKeys(id);
      await widget.settle();
      await page.nextFrame();
      await widget.key('Enter');
    } else await pressTarget(action, { world, id }, { count: 2 });
    const view = (): Promise<CellView> => page.viewCell(id);
    const { editor } = await widget.waitFor("the cell's field to open", view, (now) => now.editor !== undefined);
    if (editor === undefined) throw incomplete('The cell opened no field to edit.', 'It may be read-only.');
    const isOpen = async (): Promise<boolean> => (await view()).editor === editor;
    try {
      await enterValues(action, { world, id: editor }, field);
    } catch (error) {
      if (!action.visit.signal.aborted && (await isOpen())) await widget.key('Escape');
      throw error;
    }
    const { confirm } = await view();
    if (confirm !== undefined) await widget.click(confirm);
    else if (await isOpen()) await widget.enter(editor);
    if (await isOpen()) await page.leaveField(editor);
    // A grid may draw the new value only once its server has answered.
    const isShown = (reading?: Reading): boolean => reading?.match !== 'different';
    await widget.waitFor('the cell to show its value', () => read(action, field), isShown);
  },
  read,
});
