// Comboboxes, listboxes, cascaders, tree selects, and buttons that open a list or a dialog of choices.
import { SidehandError } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import { momentsIn } from '../../language/moment.js';
import { DocumentGone, incomplete, unlessGone } from '../errors.js';
import type { Offer, Offered, Shown } from '../page/controls/choice.js';
import type { ShownChip } from '../page/controls/tags.js';
import {
  countIn,
  fingerprintOf,
  isCount,
  isPicked,
  isShownAs,
  othersIn,
  pickOf,
  shows,
  type ChoiceOutcome,
} from './chosen.js';
import { compareText } from './compare.js';
import { isSame, readingsOf } from './date-format.js';
import type { Control, Field, Reading } from './field.js';
import { OptionFinder } from './option-finder.js';
import { backspaceAll, removeChips } from './tags.js';

/** A list of times also accepts a typed one, and may show it in another format, such as 1:30 PM for 13:30. */
function isSameTime(wanted: string, shown: string): boolean {
  const [time] = momentsIn([wanted]) ?? [];
  return time !== undefined && time.year === undefined && readingsOf(shown, 'en').some((one) => isSame(time, one));
}

class Chooser extends OptionFinder {
  private readonly outcome: ChoiceOutcome = { picks: [], asList: this.field.several === true };
  private readonly asked = this.field.plan.expected.filter(Boolean).map(pickOf);
  /** The wanted values whose option the list marked, or whose click changed what the widget shows. */
  private readonly taken = new Set<string>();

  async run(): Promise<void> {
    this.field.choice = this.outcome;
    this.field.picked = true;
    await this.page.beginChoosing(this.id);
    const before = await this.shown();
    // Text that is not a chip may be a placeholder, which must not be put back as a value.
    const isChip = (text: string): boolean => before.chips.some(({ texts }) => texts.includes(text));
    if (before.certain || (before.texts.length > 0 && before.texts.every(isChip))) this.field.held = before.texts;
    try {
      await this.choose(before);
    } catch (error) {
      if (error instanceof SidehandError && !this.action.visit.signal.aborted) await this.putBack(before);
      throw error;
    }
  }

  private async choose(before: Shown): Promise<void> {
    const { outcome, asked } = this;
    for (const pick of asked) pick.label = await this.page.labelToSearch(this.id, pick.asked);
    if (outcome.asList || asked.length === 0 || (await this.openList()).multiple) await this.removeOthers();
    for (const { asked: text } of asked) outcome.picks.push({ asked: text, label: await this.pick(text) });
    if (outcome.keptText) return;
    await this.confirm();
    if (!(await this.page.shownChoices(this.id))) return;
    await this.removeChips((chip) => !isCount(chip) && !isPicked(chip, outcome.picks));
    await this.close();
    // A widget may replace its chips with a count once it loses the focus.
    if (outcome.asList) await this.leave();
    const shown = await this.shown();
    if (outcome.picks.every((pick) => shows(shown, pick, outcome.asList, outcome.searched))) return;
    if (outcome.searched !== undefined && shown.typed === outcome.searched)
      throw incomplete(`A click on the option ${quote(outcome.picks[0]?.label ?? '')} did not choose it.`);
    if (!shown.certain && (await this.holdsUnshown(before, shown))) outcome.looks = fingerprintOf(await this.shown());
  }

  private async shown(): Promise<Shown> {
    const shown = await this.page.shownChoices(this.id);
    if (!shown) throw new DocumentGone();
    return shown;
  }

  private removeChips(isUnwanted: (chip: ShownChip) => boolean): Promise<void> {
    return removeChips(this, async () => (await this.shown()).chips, isUnwanted);
  }

  /** A lone `aria-selected` may be only the highlight, unless the list takes several or the widget shows that option too. */
  private isChosen({ label, mark }: Offered, offer: Offer, shown: Shown): boolean {
    const pick = pickOf(label);
    const { asList } = this.outcome;
    if (shown.certain || shows({ ...shown, typed: '' }, pick, asList)) return shows(shown, pick, asList);
    if (!mark) return false;
    if (shows(shown, pick, asList, this.searched)) return true;
    return asList && (mark === 'checked' || offer.multiple || offer.marked.length > 1);
  }

  private async removeOthers(): Promise<void> {
    const { asked } = this;
    this.outcome.asList = true;
    await this.removeChips((chip) => !isPicked(chip, asked));
    const texts = async (): Promise<string[]> => {
      const shown = await this.shown();
      return [shown.typed, ...shown.texts].filter(Boolean);
    };
    const isWanted = (label: string): boolean => asked.some((pick) => isShownAs(label, pick));
    const tried = new Set<string>();
    for (;;) {
      const offer = await this.openList();
      const shown = await this.shown();
      const other = offer.marked.find(
        (option) => !tried.has(option.label) && !isWanted(option.label) && this.isChosen(option, offer, shown),
      );
      if (other) {
        tried.add(other.label);
        await this.click(other.id);
        continue;
      }
      const others = othersIn(shown, asked, true);
      if (asked.length > 0 && others.length === 0 && countIn(shown, asked) === undefined) return;
      if (offer.editable && offer.search !== undefined) await backspaceAll(this, offer.search, texts);
      else await this.unpick(others.filter((label) => !tried.has(label)));
      return;
    }
  }

  /** For choices that are further down a list that renders only the rows in view. */
  private async unpick(labels: string[]): Promise<void> {
    for (const label of labels) {
      const { match } = await this.find(label, await this.openList(label), false);
      if (match?.mark) await this.click(match.id);
    }
  }

  private take(wanted: string, label: string): string {
    this.taken.add(wanted);
    return label;
  }

  /** Returns the label that the widget should now show. */
  private async pick(wanted: string): Promise<string> {
    const { outcome } = this;
    const first = await this.shown();
    // A list may leave out the options that are chosen already.
    const chip = first.chips.find((one) => outcome.asList && isPicked(one, [pickOf(wanted)]));
    if (chip) return this.take(wanted, wanted);
    const opened = await this.openList(wanted);
    if (opened.match && !opened.fetched && this.isChosen(opened.match, opened, first))
      return this.take(wanted, opened.match.label);
    const showsSearch = opened.editable && !outcome.asList && !first.certain;
    const offer = await this.find(wanted, opened, showsSearch);
    const { match } = offer;
    if (!match) return this.withoutOption(wanted, offer.count > 0 ? offer : opened, offer);
    const before = await this.shown();
    if (!this.isChosen(match, offer, before) || !(outcome.asList || match.mark)) {
      await this.click(match.id);
      if (showsSearch) await this.judgeSearch(match, wanted);
      const now = await this.page.shownChoices(this.id);
      if (now?.texts.join() === before.texts.join() && !(outcome.asList && (await this.offer(wanted)).match?.mark))
        return match.label;
    }
    return this.take(wanted, match.label);
  }

  /** If the whole label had to be typed, the input shows it either way. Only the list's reaction shows that it was chosen. */
  private async judgeSearch({ label }: Offered, wanted: string): Promise<void> {
    const { outcome, searched } = this;
    outcome.searched = searched;
    if (searched === undefined || !isShownAs(searched, { label, asked: wanted })) return;
    const after = await this.offer(wanted);
    if (after.match && !after.match.mark) return;
    outcome.searched = undefined;
    outcome.inDoubt = !after.focused && (await this.shown()).texts.every((text) => text !== label);
  }

  /** No option matches. Some widgets make a tag of the text or keep it as it is. Any other refuses the value. */
  private async withoutOption(wanted: string, { missing }: Offer, offer: Offer): Promise<string> {
    const { search, editable, enterPicksAnother } = offer;
    const pick = pickOf(wanted);
    if (editable && search !== undefined && this.searched === wanted) {
      const { certain, chips } = await this.shown();
      if (this.outcome.asList || (!certain && chips.length > 0)) {
        if (!enterPicksAnother) await this.enter(search);
        await this.page.shownTags(this.id, wanted);
        this.makesTags = shows({ ...(await this.shown()), typed: '' }, pick, false);
        if (this.makesTags) return this.take(wanted, wanted);
      } else if (!certain) {
        await this.clickAway();
        await this.settleValues();
        const shown = await this.shown();
        const isTime = isSameTime(wanted, shown.typed);
        this.outcome.keptText = !shown.certain && (shown.typed === wanted.trim() || isTime);
        // A list of times offers only round ones, so any other time is a real value and not free text.
        this.field.freeText = this.outcome.keptText && !isTime;
        if (this.outcome.keptText || shows({ ...shown, typed: '' }, pick, false)) return wanted;
      }
    }
    throw SidehandError.from(missing);
  }

  /** Whether a widget holds the picks although it shows only a count, or other words than the options' labels. */
  private async holdsUnshown(before: Shown, shown: Shown): Promise<boolean> {
    const { picks, asList } = this.outcome;
    const count = asList ? countIn(shown, picks) : undefined;
    if (count !== undefined) {
      const unshown = picks.filter((pick) => !shows(shown, pick, true)).length;
      return (count === picks.length || count === unshown) && picks.every(({ asked }) => this.taken.has(asked));
    }
    if (!asList && fingerprintOf(before) === fingerprintOf(shown)) return false;
    const { marked } = await this.openList();
    await this.close();
    const isMarked = picks.every((pick) => marked.some(({ label }) => isShownAs(label, pick)));
    return picks.length > 0 && marked.length === picks.length && isMarked;
  }

  private async close(): Promise<void> {
    const { open, expanded } = await this.page.popupState(this.id);
    if (expanded) await this.key('Escape');
    if (open && (await this.page.popupState(this.id)).open) await this.dismiss();
  }

  /** Most widgets clear a search when they lose the focus. One that keeps it has its old text typed again. */
  private async putBack(before: Shown): Promise<void> {
    const { search, editable } = await this.offer();
    // A select takes no free text, but may take the first option that a search has left.
    if (before.certain && search !== undefined) await this.clearSearch(search);
    await this.close();
    await this.leave();
    const [held] = before.certain && !this.outcome.asList ? before.texts : [];
    // Some take the highlighted option whenever they lose the focus.
    if (held !== undefined && (await this.shown()).texts[0] !== held) {
      await this.pick(held);
      return;
    }
    if (!editable || search === undefined || !this.searched || (await this.shown()).typed !== this.searched.trim())
      return;
    await this.type(search, before.typed);
    await this.settleValues();
    await this.dismiss();
  }
}

export function judgeChoice(field: Field, shown: Shown): Reading | undefined {
  const { masked, validation } = shown;
  const wanted = field.plan.expected.filter(Boolean);
  const outcome: ChoiceOutcome = field.choice ?? { picks: wanted.map(pickOf), asList: field.several === true };
  const { picks, asList, searched, looks, inDoubt, keptText } = outcome;
  if (keptText) {
    const text = wanted[0]?.trim() ?? '';
    const { typed } = shown;
    const match = text !== typed && isSameTime(text, typed) ? 'reformatted' : compareText(text, typed);
    return { masked, validation, values: [typed], match };
  }
  const isHeld =
    picks.length === wanted.length &&
    (looks === fingerprintOf(shown) || picks.every((pick) => shows(shown, pick, asList, searched)));
  const others = [...othersIn(shown, picks, asList), ...(wanted.length === 0 && shown.typed ? [shown.typed] : [])];
  const count = asList && looks === undefined ? countIn(shown, picks) : undefined;
  const isWhole = isHeld && others.length === 0 && (count === undefined || count === picks.length);
  if (isWhole)
    return inDoubt ? undefined : { masked, validation, values: picks.map(({ label }) => label), match: 'exact' };
  const values = [...new Set([shown.typed, ...shown.texts])].filter(Boolean).slice(0, 12);
  return { masked, validation, values, match: 'different' };
}

export const choice: Control = {
  set: (action, field) => new Chooser(action, field).run(),
  async read(action, field) {
    const shown = await action.page(field.world).shownChoices(field.plan.id).catch(unlessGone);
    return shown && judgeChoice(field, shown);
  },
};
