// The steps that widgets with a popup have in common.
import { hasCode } from '../../contract/errors.js';
import { PARTS, type Moment } from '../../language/moment.js';
import type { Action } from '../act/action.js';
import { operate, pressTarget } from '../act/click.js';
import { insertAsTyped, pressKey, typeKeys } from '../act/keyboard.js';
import type { Patience } from '../page/act/settle.js';
import type { PopupState } from '../page/controls/popup.js';
import { timeLeft } from '../tab/loading.js';
import type { Page } from '../tab/visit.js';
import { RECHECK_MS, SUGGESTION_FETCH_MS, SUGGESTION_MS } from '../timing.js';
import type { Field, TypingMode } from './field.js';

/** Operates the parts of one widget, and lets the page catch up after each step. */
export class Widget {
  readonly page: Page;
  readonly id: number;
  private touched = false;

  constructor(
    readonly action: Action,
    readonly field: Field,
  ) {
    this.page = action.page(field.world);
    this.id = field.plan.id;
  }

  async settle(patience?: Patience): Promise<void> {
    await this.action.settle(this.field.world, patience);
  }

  /** Also waits for the page's debounced handling of a value. */
  async settleValues(): Promise<void> {
    await this.action.settleValues(this.field.world);
  }

  async focus(): Promise<void> {
    await this.page.focusForKeys(await this.page.partOf(this.id));
  }

  /** Undefined if the input has left the page. */
  async textIn(input: number): Promise<string | undefined> {
    return (await this.page.readField([input], 'text'))?.values[0];
  }

  async click(id: number): Promise<void> {
    const target = { world: this.field.world, id };
    this.touched = true;
    if (await this.page.turnWheelTo(id)) await this.settle();
    try {
      await pressTarget(this.action, target);
    } catch (error) {
      if (!hasCode(error, 'browser_action_unavailable')) throw error;
      // A list may keep scrolling back to the row that has the focus.
      await this.page.focusForKeys(id).catch(() => Promise.reject(error));
      await this.settle();
      await pressTarget(this.action, target);
    }
  }

  /** Presses a key wherever the widget has put the focus. */
  async key(key: string): Promise<void> {
    this.touched = true;
    await this.page.dropGuard();
    await pressKey(this.action.visit, key);
    await this.settle();
  }

  /** Enter in an input, without submitting its form. */
  async enter(input: number): Promise<void> {
    await Promise.all([this.page.focusForKeys(await this.page.partOf(input)), this.page.holdSubmit()]);
    await pressKey(this.action.visit, 'Enter');
    await this.settle();
  }

  /** Replaces an input's text. */
  async type(input: number, written: string, mode: TypingMode = 'insert_text'): Promise<void> {
    const { visit } = this.action;
    this.touched = true;
    const { selected, takesPoint } = await this.page.focusField(await this.page.partOf(input), true);
    const text = takesPoint ? written.replace(/^(-?\d+),(?=\d+$)/, '$1.') : written;
    if (selected && (text === '' || mode === 'keystrokes')) await pressKey(visit, 'Backspace');
    if (text !== '') await (mode === 'keystrokes' ? typeKeys : insertAsTyped)(visit, text);
  }

  async open(): Promise<void> {
    const state = await this.page.popupState(this.id);
    // Before its first input, the widget must still match its ref. After that, its name and row may change with its value.
    const opener = state.opener ?? (await (this.touched ? this.page.partOf(this.id) : this.page.follow(this.id)));
    this.touched = true;
    await operate(this.action, { world: this.field.world, id: opener }, 'ArrowDown');
    await this.page.awaitFadeIn(this.id);
  }

  /** Picks each part of a date or a time from a column of its popup. False if one has no such row. */
  async turnWheels(moment: Moment): Promise<boolean> {
    const parts = PARTS.filter((part) => moment[part] !== undefined);
    for (const [index, part] of parts.entries()) {
      const row = await this.page.rowOnWheel(this.id, parts.slice(0, index + 1), moment[part] ?? 0);
      if (row === undefined) return part === 'second' && moment.second === 0;
      await this.click(row);
    }
    return true;
  }

  /** Presses the popup's own OK, if it is open and has one. */
  async confirm(popup?: PopupState): Promise<void> {
    const { open, confirm } = popup ?? (await this.page.popupState(this.id));
    if (open && confirm !== undefined) await this.click(confirm);
  }

  async leave(): Promise<void> {
    await this.page.leaveWidget(this.id, this.field.plan.parts);
    await this.settle('input');
  }

  /** Leaves the widget as a click elsewhere does. False if that had no popup to close. */
  async clickAway(): Promise<boolean> {
    await this.leave();
    if (!(await this.page.popupState(this.id)).open) return false;
    await this.page.pressBeside(this.id);
    await this.settle();
    // Some close only on a full click, and swallow it. In a dialog, that click could close the dialog.
    const { open, inDialog } = await this.page.popupState(this.id);
    if (open && !inDialog && (await this.page.clickOnNothing(this.id))) await this.settle();
    return true;
  }

  /** Leaves the widget and closes its popup. Escape comes last, as it may undo a value or close a dialog. */
  async dismiss(): Promise<void> {
    if (!(await this.clickAway())) return;
    const { open, inDialog, expanded } = await this.page.popupState(this.id);
    if (open && (expanded || !inDialog)) await this.key('Escape');
  }

  /** Looks until it sees `enough`, or until the time from `since` is up. A page that is fetching gets longer. */
  async waitFor<Seen extends object | undefined>(
    what: string,
    look: () => Promise<Seen>,
    enough: (seen: Seen) => boolean,
    since = performance.now(),
  ): Promise<Seen> {
    const { visit, startedAt } = this.action;
    return visit.waitFor(what, async () => {
      for (;;) {
        const seen = await look();
        const isBusy = seen !== undefined && 'busy' in seen && seen.busy === true;
        const fetching = isBusy || visit.tab.traffic.pending(startedAt).some(({ role }) => role !== 'own');
        const left = timeLeft(visit, since + (fetching ? SUGGESTION_FETCH_MS : SUGGESTION_MS) - performance.now());
        if (enough(seen) || left <= 0) return seen;
        if (await this.page.nextMutation(Math.min(left, RECHECK_MS))) await this.page.settle();
      }
    });
  }
}
