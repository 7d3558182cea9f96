// Two lists, with buttons that move items from those on offer to those that are chosen.
import { quote } from '../../contract/text.js';
import { incomplete } from '../errors.js';
import type { Move } from '../page/controls/transfer.js';
import { readChoices, type Control } from './field.js';
import { Widget } from './widget.js';

const MOST_MOVES = 200;

class Transfer extends Widget {
  /** Buttons that were seen to move more than the item. */
  private readonly avoided = new Set<number>();

  private next(): Promise<Move | undefined> {
    return this.page.nextMove(this.id, this.field.plan.expected);
  }

  private async count(): Promise<number> {
    return (await this.page.readField([this.id], 'transfer'))?.values.length ?? 0;
  }

  private async mark({ item, select }: Move): Promise<void> {
    if (select === undefined) return this.click(item);
    this.action.visit.call.sending('dom');
    await this.page.selectOptions(select, [item]);
    await this.settle();
  }

  /** A click may move the item at once. Otherwise the buttons are tried, first those that marking the item has enabled. */
  private async move(move: Move): Promise<boolean> {
    const before = await this.count();
    if (!move.marked) await this.mark(move);
    const now = await this.next();
    if (now?.label !== move.label) return true;
    const isFresh = (button: number): number => Number(!move.buttons.includes(button));
    for (const button of now.buttons.toSorted((one, other) => isFresh(other) - isFresh(one))) {
      if (this.avoided.has(button)) continue;
      await this.click(button);
      const moved = Math.abs((await this.count()) - before);
      if (moved > 1 && !isFresh(button)) this.avoided.add(button);
      if (moved > 0) return true;
    }
    return false;
  }

  async run(): Promise<void> {
    for (let moves = 0; moves < MOST_MOVES; moves++) {
      const move = await this.next();
      if (!move) return;
      if (!(await this.move(move))) throw incomplete(`No button moved ${quote(move.label)} to the other list.`);
    }
  }
}

export const transfer: Control = {
  set: (action, field) => new Transfer(action, field).run(),
  read: readChoices,
};
