// Inputs that turn typed text into chips.
import { quote } from '../../contract/text.js';
import { typeKeys } from '../act/keyboard.js';
import { incomplete, unlessGone } from '../errors.js';
import type { ShownChip as Chip } from '../page/controls/tags.js';
import { isChipOf } from './chosen.js';
import type { Control } from './field.js';
import { Widget } from './widget.js';

const MOST_CHIPS = 100;

/** Presses the remove button of each chip that `isUnwanted` picks, for as long as that works. */
export async function removeChips(
  widget: Widget,
  look: () => Promise<Chip[]>,
  isUnwanted: (chip: Chip) => boolean,
): Promise<void> {
  const textOf = (chips: Chip[]): string => chips.map(({ texts }) => texts).join();
  for (let chips = await look(), presses = 0; presses < MOST_CHIPS; presses++) {
    const remover = chips.find((chip) => chip.remover !== undefined && isUnwanted(chip))?.remover;
    if (remover === undefined) return;
    const before = textOf(chips);
    await widget.click(remover);
    chips = await look();
    if (textOf(chips) === before) return;
  }
}

/** Backspace in the empty input takes away the last chip. Some widgets first select it, or put its text there. */
export async function backspaceAll(widget: Widget, input: number, look: () => Promise<string[]>): Promise<void> {
  for (let shown = await look(), presses = 0, idle = 0; idle < 2 && presses < MOST_CHIPS * 2; presses++) {
    if (shown.length === 0) return;
    await widget.page.focusField(input, true);
    await widget.key('Backspace');
    const before = shown;
    shown = await look();
    idle = shown.join() === before.join() ? idle + 1 : 0;
  }
}

async function add(widget: Widget, tag: string): Promise<void> {
  const { page, id } = widget;
  const isPending = async (): Promise<boolean> => (await page.shownTags(id, tag)).typed !== '';
  await widget.type(id, tag);
  await widget.settleValues();
  // A select that takes several choices looks the same, and makes a tag only of an option.
  const { match } = (await isPending()) ? await page.suggestionsFor(id, tag) : {};
  if (match) {
    await widget.click(match.id);
    if (await isPending()) await widget.type(id, '');
    return;
  }
  if (await isPending()) await widget.enter(id);
  if (!(await isPending())) return;
  await typeKeys(widget.action.visit, ',');
  await widget.settle();
  if (!(await isPending())) return;
  await widget.type(id, '');
  throw incomplete(`The field made no tag of ${quote(tag)}.`, 'If it takes plain text, give one `value`.');
}

export const tags: Control = {
  async set(action, field) {
    const widget = new Widget(action, field);
    const { page, id } = widget;
    const wanted = field.plan.expected;
    const chips = async (): Promise<Chip[]> => (await page.shownTags(id)).chips;
    const isUnwanted = (chip: Chip): boolean => !wanted.some((tag) => isChipOf(chip, tag));
    await page.beginPopups(id);
    await removeChips(widget, chips, isUnwanted);
    if ((await chips()).some(isUnwanted))
      await backspaceAll(widget, id, async () => {
        const shown = await page.shownTags(id);
        return [...shown.chips.flatMap(({ texts }) => texts), shown.typed].filter(Boolean);
      });
    try {
      for (const tag of wanted) if (!(await chips()).some((chip) => isChipOf(chip, tag))) await add(widget, tag);
      // Tags that are drawn outside the field are known only now.
      await removeChips(widget, chips, isUnwanted);
    } finally {
      // An open list would cover the fields after it.
      if (!action.visit.signal.aborted) await widget.clickAway();
    }
  },
  async read(action, { world, plan }) {
    const page = action.page(world);
    const reading = Promise.all([page.readField([plan.id], 'tags'), page.shownTags(plan.id)]);
    const [state, shown] = (await reading.catch(unlessGone)) ?? [];
    if (!state || !shown) return undefined;
    const isWhole =
      shown.chips.length === new Set(plan.expected).size &&
      plan.expected.every((tag) => shown.chips.some((chip) => isChipOf(chip, tag)));
    return { ...state, match: isWhole ? 'exact' : 'different' };
  },
};
