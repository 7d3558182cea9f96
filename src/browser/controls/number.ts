// Numbers with a fraction in text inputs, whose decimal mark may be a comma.
import { ignore } from '../../contract/debug.js';
import { decimalMarkOf, type DecimalMark } from '../../language/locale.js';
import { numberReadings, shortest, type NumberReading } from '../../language/numbers.js';
import { unlessGone } from '../errors.js';
import type { NumberView } from '../page/controls/number.js';
import { compareText, isTakenOtherwise, type Match } from './compare.js';
import { controlOf, wantedText, type Reading, type Setter, type TypingMode } from './field.js';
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

class NumberField extends Widget implements Setter {
  private readonly wanted = wantedText(this.field);
  private before!: NumberView;
  private mark: DecimalMark = 'point';
  /** The field was seen to use that mark. */
  private isMarkKnown = false;
  private firstRead?: Promise<Reading | undefined>;

  async set(): Promise<void> {
    this.before = await this.page.viewNumber(this.id);
    const { text, now, placeholder, language } = this.before;
    const shown = markShownBy(text, now) ?? markShownBy(placeholder);
    const usual = language === undefined ? 'point' : decimalMarkOf(language);
    this.mark = shown ?? usual;
    this.isMarkKnown = shown !== undefined;
    if (LIKE_THOUSANDS.test(this.wanted) && !this.isMarkKnown) return this.tryEach();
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
    await this.settleValues();
    return (await this.page.viewNumber(this.id)).text;
  }

  /** An ambiguous 2.125 is typed as 2.1250: that is the same fraction, or ten times the integer, which shows how it was read. */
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

  /** Tries both marks, inserted and then by keys. If none works, it puts the old text back. */
  private async tryEach(skipsFirst = false): Promise<void> {
    const marks = [this.mark, otherThan(this.mark)];
    const attempts = (['insert_text', 'keystrokes'] as const).flatMap((mode) => marks.map((mark) => ({ mark, mode })));
    for (const { mark, mode } of attempts.slice(Number(skipsFirst))) if (await this.tryWith(mark, mode)) return;
    await this.commit(this.before.text, 'insert_text');
  }

  /** Only where the field refused the text or dropped its decimal mark. One that rounds or clamps would do so again. */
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

export const number = controlOf((action, field) => new NumberField(action, field));
