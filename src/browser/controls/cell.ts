// A grid's cell that shows a field when it is double-clicked.
import { momentsIn } from '../../language/moment.js';
import type { Action } from '../act/action.js';
import { pressTarget } from '../act/click.js';
import { incomplete, unlessGone } from '../errors.js';
import type { Target } from '../tab/refs.js';
import { compareText, type Match } from './compare.js';
import { isSame, readingsOf } from './date-format.js';
import { readAndCompare, type Control } from './field.js';
import { Widget } from './widget.js';

/** Gives the cell's field its value, whatever kind it is, and leaves the focus there. */
type EnterValues = (action: Action, editor: Target, values: string[]) => Promise<void>;

function compare(values: string[], held: string): Match {
  const [moment] = momentsIn(values) ?? [];
  const match = compareText(values.join(', ').trim(), held);
  const isDate = moment && readingsOf(held, 'en').some((reading) => isSame(moment, reading));
  return match === 'different' && isDate ? 'reformatted' : match;
}

export const cellWith = (enterValues: EnterValues): Control => ({
  async set(action, field) {
    const widget = new Widget(action, field);
    const { page, id } = widget;
    const { world, plan } = field;
    await page.beginCell(id);
    await pressTarget(action, { world, id }, { count: 2 });
    const { editor } = await widget.waitFor(
      "the cell's field to open",
      () => page.viewCell(id),
      (view) => view.editor !== undefined,
    );
    if (editor === undefined) throw incomplete('A double-click opened no field in this cell.', 'It may be read-only.');
    const isOpen = async (): Promise<boolean> => (await page.viewCell(id)).editor === editor;
    try {
      await enterValues(action, { world, id: editor }, plan.expected);
    } catch (error) {
      if (!action.visit.signal.aborted && (await isOpen())) await widget.key('Escape');
      throw error;
    }
    if (await isOpen()) await widget.enter(editor);
    if (await isOpen()) await page.leaveField(editor);
  },
  async read(action, field) {
    const view = await action.page(field.world).viewCell(field.plan.id).catch(unlessGone);
    if (view?.cell === undefined) return undefined;
    // What is still in its field has not been committed.
    const judge = ([held = '']: string[]): Match =>
      view.editor === undefined ? compare(field.plan.expected, held) : 'different';
    return readAndCompare(action, field, judge, [view.cell]);
  },
});
