// Numbers with a fraction in text inputs, whose decimal mark may be a comma.
import { ignore } from '../../contract/debug.js';
import { decimalMarkOf, type DecimalMark } from '../../language/locale.js';
import { numberReadings, shortest, type NumberReading } from '../../language/numbers.js';
import { unlessGone } from '../errors.js';
import type { NumberView } from '../page/controls/number.js';
import { compareText, isTakenOtherwise, type Match } from './compare.js';
import { type Control, type Field, type Reading, type TypingMode } from './field.js';
import { Widget } from './widget.js';

/** Such as 2.125, which is a whole number where the point groups thousands. */
const LIKE_THOUSANDS = /^-?[1-9]\d{0,2}\.\d{3}$/;

const otherThan = (mark: DecimalMark): DecimalMark => (mark === 'point' ? 'comma' : 'point');
const withMark = (digits: string, mark: DecimalMark): string => (mark === 'point' ? digits : digits.replace('.', ','));
const digitsOf = (text: string): string => text.replace(/\D/g, '').replace(/^0+|0+$/g, '');

/** The decimal mark that a written number shows, if it can be read in only one way. */
function markShownBy(text: string, now?: string): DecimalMark | undefined {
  const readings = numberReadings(text).filter(({ digits }) => now === undefined || Number(digits) === Number(now));
  return readings.length === 1 ? readings[0]?.mark : undefined;
}

const fields = new WeakMap<Field, NumberField>();

class NumberField extends Widget {
  private readonly wanted = this.field.plan.expected[0] ?? '';
  private before!: NumberView;
  private mark: DecimalMark = 'point';
  /** The field was seen to use that mark. */
  private isMarkKnown = false;
  private firstRead?: Promise<Reading | undefined>;

  async run(): Promise<void> {
    const { text, now, placeholder, language } = (this.before = await this.page.viewNumber(this.id));
    const shown = markShownBy(text, now) ?? markShownBy(placeholder);
    const usual = language === undefined ? 'point' : decimalMarkOf(language);
    this.mark = shown ?? usual;
    this.isMarkKnown = shown !== undefined;
    if (LIKE_THOUSANDS.test(this.wanted) && !this.isMarkKnown) return void (await this.tryEach());
    await this.type(this.id, withMark(this.wanted, this.mark));
    this.firstRead = this.read().catch(ignore('reading a number early'));
  }

  private compare(text: string, now: string): Match {
    if (isTakenOtherwise(this.wanted, text, now)) return 'different';
    const all = numberReadings(text);
    const readings = all.filter(({ mark }) => !this.isMarkKnown || mark === this.mark || all.length === 1);
    const isWanted = ({ digits }: NumberReading): boolean => shortest(digits) === shortest(this.wanted);
    const isSure =
      Number(now || NaN) === Number(this.wanted) ||
      (text === this.wanted && !this.isMarkKnown) ||
      readings.every(isWanted);
    if (!isSure || !readings.some(isWanted)) return all.length > 0 ? 'different' : compareText(this.wanted, text);
    return text === this.wanted ? 'exact' : 'reformatted';
  }

  async read(): Promise<Reading | undefined> {
    const state = await this.page.readField([this.id], 'number').catch(unlessGone);
    return state && { ...state, match: this.compare(state.values[0] ?? '', state.now ?? '') };
  }

  /** Returns what the field makes of a text once it is left. */
  private async commit(text: string, mode: TypingMode): Promise<string> {
    await this.type(this.id, text, mode);
    await this.page.leaveField(this.id);
    await this.action.settleValues(this.field.world);
    return (await this.page.viewNumber(this.id)).text;
  }

  /** Another zero leaves a fraction as it is, and makes a whole number ten times as large: that shows which it became. */
  private async tryWith(mark: DecimalMark, mode: TypingMode): Promise<boolean> {
    const text = withMark(this.wanted, mark);
    const probes = LIKE_THOUSANDS.test(this.wanted) && this.before.maxLength !== text.length;
    const held = await this.commit(probes ? `${text}0` : text, mode);
    this.mark = mark;
    this.isMarkKnown = true;
    // A field may show the other mark than it is given.
    if (probes && held.replace(/\D/g, '') === text.replace(/\D/g, ''))
      this.mark = held.includes(',') ? 'comma' : 'point';
    if (probes && held === `${text}0`) await this.commit(text, mode);
    return (await this.read())?.match !== 'different';
  }

  private async tryEach(skipsFirst = false): Promise<boolean> {
    const marks = [this.mark, otherThan(this.mark)];
    const attempts = (['insert_text', 'keystrokes'] as const).flatMap((mode) => marks.map((mark) => ({ mark, mode })));
    for (const { mark, mode } of attempts.slice(Number(skipsFirst))) if (await this.tryWith(mark, mode)) return true;
    await this.commit(this.before.text, 'insert_text');
    return false;
  }

  /** Only where the field did not take the text, or lost its mark. One that rounds or limits would do so again. */
  async repair(): Promise<boolean> {
    if (!this.firstRead) return false;
    const { text } = await this.page.viewNumber(this.id);
    const lostMark =
      digitsOf(text) === digitsOf(this.wanted) || digitsOf(text) === digitsOf(this.wanted.split('.')[0] ?? '');
    const wasRefused = text === this.before.text || digitsOf(text) === '';
    if (!lostMark && !wasRefused && (await this.firstRead)?.match !== 'different') return false;
    await this.action.direct(this.field.world);
    await this.tryEach(true);
    return true;
  }
}

export const number: Control = {
  set(action, field) {
    const input = new NumberField(action, field);
    fields.set(field, input);
    return input.run();
  },
  read: (action, field) => (fields.get(field) ?? new NumberField(action, field)).read(),
  repair: async (_, field) => (await fields.get(field)?.repair()) ?? false,
};
