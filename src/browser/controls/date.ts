// Dates and times in text inputs, and in inputs and buttons that open a calendar.
import { invalidArguments } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import { orderOf, writeMoment, type Format } from '../../language/date-format.js';
import type { DateReading } from '../../language/dates.js';
import { momentsIn, monthIndex, type Moment } from '../../language/moment.js';
import type { Value } from '../../language/value.js';
import { doubtAsText } from '../../language/written.js';
import { incomplete, unavailable } from '../errors.js';
import type { Side } from '../page/controls/calendar.js';
import type { DateView } from '../page/controls/date.js';
import { timeLeft } from '../tab/loading.js';
import { choice } from './choice.js';
import { compareText, type Match } from './compare.js';
import { BETWEEN_DATES, formatOfLanguage, formatShownBy } from './date-clues.js';
import { isSame, readingsOf, safeFormats } from './date-format.js';
import { controlOf, readAndCompare, wantedText, type Reading, type Setter, type TypingMode } from './field.js';
import { enterSegments } from './segments.js';
import { Widget } from './widget.js';

/** If the calendar needs more turns than this, the date is typed instead, where the field allows that. */
const FEW_TURNS = 30;
const MOST_TURNS = 2_000;
/** A day that cannot be mistaken for a month or a recent year. */
const TELLING_DAY = 13;

class DatePicker extends Widget implements Setter {
  /** The dates to enter. Empty for a value that is not ISO, which is typed as it was given. */
  private moments = momentsIn(this.field.plan.expected) ?? momentsIn(this.given.split(BETWEEN_DATES)) ?? [];
  /** The field as it was before the fill. */
  private first!: DateView;
  private format?: Format;
  private picked = false;
  /** The validation message from before the fill, which may stay until the form is sent. */
  private oldValidation?: string;
  /** The page has rejected text in a format that was only a guess. */
  private rejected = false;
  private mode: TypingMode = 'insert_text';
  /** Its calendar stayed on another month, so the picker has not accepted the text in its input. */
  private ignored = false;

  private get given(): string {
    return wantedText(this.field);
  }

  private get inputs(): number[] {
    const { parts } = this.field.plan;
    return this.moments.length > 1 && parts.length > 1 ? parts : [this.id];
  }

  /** The value is a month with no day, so the calendar shows a year and its cells are months. */
  private get byMonth(): boolean {
    return this.moments.some(({ month, day }) => month !== undefined && day === undefined);
  }

  private view(): Promise<DateView> {
    return this.page.viewDate(this.id, this.byMonth);
  }

  private readings(text: string): DateReading[] {
    const all = readingsOf(text, this.first.language);
    const order = this.format && orderOf(this.format);
    // A field may show another format than it is typed in.
    return all.length > 1 && order ? all.filter(({ format }) => orderOf(format) === order) : all;
  }

  private learn(view: DateView, shown?: Moment): void {
    this.format ??= formatShownBy(view, this.moments[0], shown);
  }

  async set(): Promise<void> {
    const [first, before] = await Promise.all([
      this.page.viewDate(this.id, this.byMonth, true),
      this.page.readField([this.id], 'date'),
    ]);
    let view = (this.first = first);
    if (this.moments.length === 0) {
      this.learn(view);
      if (view.writable) return this.typeAsGiven();
      const [reading, other] = this.readings(this.given);
      if (!reading || other)
        throw unavailable('The field is read-only, and its calendar needs an ISO date.', 'Write it like 2027-03-04.');
      this.moments = [reading.moment];
    }
    this.oldValidation = before?.validation;
    if (this.readings(view.text).length === 1 && (await this.holds())) return;
    view = await this.openCalendar(view);
    this.picked = view.hasWheels && !view.writable && (await this.turnWheels(this.moments[0] ?? {}));
    if (this.picked) return this.finish();
    // A list whose options happen to be dates.
    if (view.months.length === 0 && view.isCombobox && !view.pattern) {
      const { plan, meaning } = this.field;
      Object.assign(plan, { kind: 'choice' }, meaning && { expected: [meaning.text] });
      return choice.set(this.action, this.field, { replace: true });
    }
    this.learn(view);
    if (this.field.meaning && view.writable && !this.format && !view.picker && !this.isForDates)
      return this.typeAsWritten(this.field.meaning);
    return this.pickOrType(view);
  }

  /** Tries the calendar first where it is near or the format is unknown, then typing, and then the calendar again. */
  private async pickOrType(view: DateView): Promise<void> {
    const { writable } = view;
    const hasCalendar = view.months.length > 0;
    if (this.byMonth && !writable && hasCalendar && (await this.pickDays(MOST_TURNS))) return;
    if (hasCalendar && this.wantsDays && this.prefersCalendar(view)) {
      const isPicked = await this.pickDays(writable && !view.bySegment ? FEW_TURNS : MOST_TURNS);
      if (isPicked && (this.moments.length < 2 || (await this.holds()) || (await this.pickEndsApart()))) return;
      if (writable && !this.format) await this.learnByPicking();
    }
    if (writable && (await this.typeMoments())) return;
    if (writable && this.wantsDays && (hasCalendar || view.button !== undefined || this.rejected)) {
      await this.openCalendar(await this.view(), true);
      await this.pickDays(MOST_TURNS);
    }
    if (this.picked) return;
    await this.dismiss();
    if (this.rejected) {
      this.format = formatOfLanguage(view, this.moments[0]);
      if (this.format) await this.typeMoments();
    }
    if (writable) return;
    if (hasCalendar) throw incomplete(`The calendar does not go to ${quote(this.given)}.`);
    throw incomplete('The field takes no typing, and opened no calendar.');
  }

  private get isForDates(): boolean {
    return this.first.button !== undefined || this.readings(this.first.text).length > 0;
  }

  private get wantsDays(): boolean {
    return this.moments.every(({ day }) => day !== undefined);
  }

  private prefersCalendar({ writable, bySegment, months }: DateView): boolean {
    const [moment = {}] = this.moments;
    return !writable || bySegment || !this.format || this.moments.length > 1 || months.includes(monthIndex(moment));
  }

  private async openCalendar(before: DateView, insist = !before.writable): Promise<DateView> {
    if (before.months.length > 0 && !before.pair) return before;
    await this.open();
    const view = await this.view();
    if (view.months.length > 0 || view.hasWheels || !insist || (view.writable && !before.writable)) return view;
    if (view.button !== undefined && !view.picker) await this.click(view.button);
    else if (this.rejected && !view.picker) await this.key('Alt+ArrowDown');
    const isOpen = ({ months, isCombobox, hasWheels }: DateView): boolean =>
      months.length > 0 || isCombobox || hasWheels;
    return this.waitFor('the calendar to open', () => this.view(), isOpen);
  }

  /** False if the calendar cannot be turned that far. */
  private async pickDays(mostTurns: number, apart = false): Promise<boolean> {
    const { visit } = this.action;
    for (const [index, moment] of this.moments.entries()) {
      const side = apart ? (index as Side) : undefined;
      const month = monthIndex(this.byMonth ? { year: moment.year } : moment);
      const turning = this.page.turnCalendar(this.id, this.byMonth, month, mostTurns, timeLeft(visit) * 0.7, side);
      if (!(await visit.waitFor('the calendar to turn', turning))) return false;
      await this.settle();
      const day = await this.page.dayInCalendar(this.id, this.byMonth, moment.day ?? moment.month ?? 1, month, side);
      if (!day) return false;
      if (day.disabled) {
        await this.dismiss();
        const wanted = quote(this.field.plan.expected.join('/'));
        throw unavailable(`The calendar does not offer ${wanted}.`, 'Choose another date.');
      }
      await this.click(day.id);
    }
    this.picked = true;
    this.ignored = false;
    const [{ year, month, day, ...time } = {}] = this.moments;
    if (time.hour !== undefined) {
      const view = await this.view();
      this.learn(view, { year, month, day });
      const segments = view.writable && this.format ? [] : await this.page.segmentsOf(this.id, true);
      if (segments.length > 0) await enterSegments(this, segments, time);
      else if (view.writable) {
        await this.typeMoments();
        return true;
      } else await this.turnWheels(time);
    }
    await this.finish();
    return true;
  }

  /** Some ranges take their start from the first of two calendars, and their end from the second. */
  private async pickEndsApart(): Promise<boolean> {
    const { months } = await this.openCalendar(await this.view(), true);
    return months.length === 2 && (await this.pickDays(MOST_TURNS, true)) && this.holds();
  }

  /** Picks a known day, because the text that the field then writes shows its format. */
  private async learnByPicking(): Promise<void> {
    const day = await this.page.dayInCalendar(this.id, false, TELLING_DAY);
    if (!day || day.disabled) return;
    await this.click(day.id);
    this.learn(await this.view(), { year: Math.floor(day.month / 12), month: (day.month % 12) + 1, day: TELLING_DAY });
  }

  /** Types again key by key if the text did not go in, as a mask may build its value from key events. */
  private async typeInto(input: number, text: string): Promise<void> {
    await this.type(input, text, this.mode);
    await this.settle('input');
    const held = (await this.textIn(input)) ?? text;
    if (compareText(text, held) !== 'different') return;
    if (this.readings(held).some((one) => this.readings(text).some(({ moment }) => isSame(moment, one)))) return;
    await this.type(input, text, 'keystrokes');
    await this.settle();
  }

  /** Types and commits. A calendar that has understood the text goes to one of `months`. */
  private async commit(texts: string[], months: number[]): Promise<void> {
    const follows = (view: DateView): boolean =>
      view.months.length === 0 || months.some((month) => view.months.includes(month));
    let followed = true;
    for (const [index, input] of this.inputs.entries()) {
      await this.typeInto(input, texts[index] ?? '');
      const view = await this.view();
      followed = months.length === 0 || follows(view);
      // A picker or a range may show typed text and not accept it until Enter.
      if ((view.picker || view.pair) && !this.awaitsOtherEnd(view)) await this.enter(input);
    }
    await this.finish();
    if (followed || !(await this.holds())) return;
    this.ignored = !follows(await this.openCalendar(await this.view()));
    await this.dismiss();
  }

  private async typeAsGiven(): Promise<void> {
    const months = this.readings(this.given).map(({ moment }) => monthIndex(moment));
    await this.commit([this.given], months);
  }

  /** Nothing shows that the field is for dates, so it gets the cell's own text, unless that could be read as another day. */
  private async typeAsWritten(cell: Value): Promise<void> {
    const { language, statesLanguage } = this.first;
    const doubt = doubtAsText(cell, statesLanguage ? language : undefined);
    if (doubt) throw invalidArguments(doubt.message, doubt.hint);
    this.field.plan.expected = [cell.text];
    if (!momentsIn([cell.text])) this.moments = [];
    await (this.moments.length > 0 ? this.typeMoments() : this.typeAsGiven());
  }

  /** Types the dates in the field's format, or in each safe one until that is known. True if the field then holds them. */
  private async typeMoments(): Promise<boolean> {
    const [moment = {}] = this.moments;
    const tried = new Set<string>();
    const safe = this.format ? [] : safeFormats(moment);
    for (let format = this.format ?? safe.shift(); format; format = this.format ?? safe.shift()) {
      const known: Format = format;
      const texts = this.moments.map((one) => writeMoment(known, one));
      const between = BETWEEN_DATES.exec(this.first.text)?.[0] ?? ' - ';
      const isFirstGuess =
        !this.format && tried.size === 0 && this.inputs.length === 1 && this.field.plan.expected.length === 1;
      const joined = this.inputs.length > 1 ? texts : [texts.join(between)];
      const typed = isFirstGuess && !this.first.picker ? [this.given] : joined;
      // A picker may ignore text that comes without key events, so the same text gets one more try by keys.
      if (tried.has(typed.join()) && (this.mode === 'keystrokes' || !this.picked)) break;
      if (tried.has(typed.join())) this.mode = 'keystrokes';
      tried.add(typed.join());
      await this.commit(typed, this.wantsDays ? this.moments.map(monthIndex) : []);
      if (this.field.staysFocused || (await this.holds())) return true;
      if (this.ignored || (this.rejected && safe.length === 0)) break;
      if (this.rejected) continue;
      // The way that a mask or the field rewrote the text may show its format.
      const { year, month, day } = moment;
      this.learn({ ...(await this.view()), months: [] }, day === undefined ? undefined : { year, month, day });
    }
    return false;
  }

  /** A range drops its start if it loses the focus while its end is empty, and the next field to fill may be that end. */
  private awaitsOtherEnd({ pair }: DateView): boolean {
    return this.moments.length < 2 && pair?.index === 0 && pair.other === '';
  }

  private async finish(): Promise<void> {
    const [view, popup] = await Promise.all([this.view(), this.page.popupState(this.id)]);
    this.field.staysFocused = this.awaitsOtherEnd(view);
    if (this.field.staysFocused) return;
    await this.confirm(popup);
    await this.dismiss();
  }

  private compare(texts: string[]): Match {
    const [text = ''] = texts;
    if (this.ignored) return 'different';
    if (this.moments.length < 2 && text === this.given) return 'exact';
    if (this.moments.length === 0) {
      const typed = readingsOf(this.given, this.first.language);
      const isAlike = (held: DateReading, _: number, all: DateReading[]): boolean =>
        typed.some(
          ({ moment, format }) =>
            isSame(moment, held) && (all.length === 1 || orderOf(format) === orderOf(held.format)),
        );
      return this.readings(text).some(isAlike) ? 'reformatted' : 'different';
    }
    const ends =
      this.moments.length > texts.length
        ? text.split(text === this.given && !BETWEEN_DATES.test(text) ? '/' : BETWEEN_DATES)
        : texts;
    const isHeld = (moment: Moment, index: number): boolean =>
      this.readings(ends[index] ?? '').some((reading) => isSame(moment, reading, this.picked));
    return this.moments.every(isHeld) ? 'reformatted' : 'different';
  }

  private async look(): Promise<Reading | undefined> {
    const reading = await readAndCompare(this.action, this.field, (texts) => this.compare(texts), this.inputs);
    const isGuess =
      this.field.setter === this && !this.picked && (this.rejected || !this.format) && this.moments.length > 0;
    const hasNewError = reading?.validation && reading.validation !== this.oldValidation;
    if (!isGuess || !hasNewError || reading.match === 'different') return reading;
    this.rejected = true;
    return { ...reading, match: 'different' };
  }

  private async holds(): Promise<boolean> {
    return (await this.look())?.match !== 'different';
  }

  async read(): Promise<Reading | undefined> {
    if (this.field.setter !== this) {
      this.first = await this.view();
      this.learn(this.first);
    }
    if (this.field.staysFocused) {
      this.field.staysFocused = false;
      await this.dismiss();
    }
    return this.look();
  }

  /** Puts the old text back, so that a wrong date is not left in the field. */
  async repair(): Promise<boolean> {
    const { text, writable } = await this.view();
    if (!writable || this.inputs.length > 1 || text === this.first.text) return false;
    await this.commit([this.first.text], []);
    return true;
  }
}

export const date = controlOf((action, field) => new DatePicker(action, field));
