// Dates and times in text inputs, and in inputs and buttons that open a calendar.
import { invalidArguments } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import { orderOf, writeMoment, type Format } from '../../language/date-format.js';
import type { DateReading } from '../../language/dates.js';
import { momentsIn, monthIndex, type Moment } from '../../language/moment.js';
import type { Value } from '../../language/value.js';
import { doubtAsText } from '../../language/written.js';
import type { Action } from '../act/action.js';
import { incomplete, unavailable, unlessGone } from '../errors.js';
import type { Side } from '../page/controls/calendar.js';
import type { DateView } from '../page/controls/date.js';
import { timeLeft } from '../tab/loading.js';
import { choice } from './choice.js';
import { compareText, type Match } from './compare.js';
import { BETWEEN_DATES, formatOfLanguage, formatShownBy } from './date-clues.js';
import { isSame, readingsOf, safeFormats } from './date-format.js';
import { readAndCompare, type Control, type Field, type Reading, type TypingMode } from './field.js';
import { enterSegments } from './segments.js';
import { Widget } from './widget.js';

/** Further than this, a field that takes typing gets it. */
const FEW_TURNS = 30;
const MOST_TURNS = 2_000;
/** A day that cannot be a month, nor a recent year. */
const TELLING_DAY = 13;

const pickers = new WeakMap<Field, DatePicker>();

class DatePicker extends Widget {
  /** Empty for a value that is written as the field shows it. */
  private moments = momentsIn(this.field.plan.expected) ?? momentsIn(this.given.split(BETWEEN_DATES)) ?? [];
  private first!: DateView;
  private format?: Format;
  private picked = false;
  /** The page's objection before the fill, which may stay until the form is sent. */
  private objection?: string;
  /** The page has objected to text in a format that was only a guess. */
  private rejected = false;
  private mode: TypingMode = 'insert_text';
  /** Its calendar stayed on another month, so it has not taken the text that its input shows. */
  private ignored = false;

  private get given(): string {
    return this.field.plan.expected[0] ?? '';
  }

  private get inputs(): number[] {
    const { parts } = this.field.plan;
    return this.moments.length > 1 && parts.length > 1 ? parts : [this.id];
  }

  /** A month was asked for, which is picked from a year as a day is from a month. */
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

  async run(): Promise<void> {
    let view = (this.first = await this.page.viewDate(this.id, this.byMonth, true));
    if (this.moments.length === 0) {
      this.learn(view);
      if (view.writable) return this.typeAsGiven();
      const [reading, other] = this.readings(this.given);
      if (!reading || other)
        throw unavailable('The field is read-only, and its calendar needs an ISO date.', 'Write it like 2027-03-04.');
      this.moments = [reading.moment];
    }
    this.objection = (await this.page.readField([this.id], 'date'))?.validation;
    if (this.readings(view.text).length === 1 && (await this.holds())) return;
    view = await this.openCalendar(view);
    this.picked = view.hasWheels && !view.writable && (await this.turnWheels(this.moments[0] ?? {}));
    if (this.picked) return this.finish();
    if (view.months.length === 0 && view.isCombobox && !view.pattern) {
      const { plan, meaning } = this.field;
      Object.assign(plan, { kind: 'choice' }, meaning && { expected: [meaning.text] });
      return choice.set(this.action, this.field, { replace: true });
    }
    this.learn(view);
    if (this.field.meaning && view.writable && !this.format && !view.picker && !this.isForDates)
      return this.typeAsWritten(this.field.meaning);
    if (this.byMonth && !view.writable && view.months.length > 0 && (await this.pickDays(MOST_TURNS))) return;
    if (view.months.length > 0 && this.wantsDays && this.prefersCalendar(view)) {
      const isPicked = await this.pickDays(view.writable && !view.bySegment ? FEW_TURNS : MOST_TURNS);
      if (isPicked && (this.moments.length < 2 || (await this.holds()) || (await this.pickEndsApart()))) return;
      if (view.writable && !this.format) await this.learnByPicking();
    }
    if (view.writable && (await this.typeMoments())) return;
    if (this.wantsDays && (view.months.length > 0 || view.button !== undefined || this.rejected) && view.writable) {
      await this.openCalendar(await this.view(), true);
      await this.pickDays(MOST_TURNS);
    }
    if (!this.picked) await this.dismiss();
    if (!this.picked && this.rejected && (this.format = formatOfLanguage(view, this.moments[0])))
      await this.typeMoments();
    if (!this.picked && !view.writable)
      throw incomplete(
        view.months.length > 0
          ? `The calendar does not go to ${quote(this.given)}.`
          : 'The field takes no typing, and opened no calendar.',
      );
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
    return this.waitFor(
      'the calendar to open',
      () => this.view(),
      ({ months, isCombobox, hasWheels }) => months.length > 0 || isCombobox || hasWheels,
    );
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
        throw unavailable(
          `The calendar does not offer ${quote(this.field.plan.expected.join('/'))}.`,
          'Choose another date.',
        );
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

  /** The text that the field writes for a known day shows its format. */
  private async learnByPicking(): Promise<void> {
    const day = await this.page.dayInCalendar(this.id, false, TELLING_DAY);
    if (!day || day.disabled) return;
    await this.click(day.id);
    this.learn(await this.view(), { year: Math.floor(day.month / 12), month: (day.month % 12) + 1, day: TELLING_DAY });
  }

  /** A mask may build its value from key events. */
  private async typeInto(input: number, text: string): Promise<void> {
    await this.type(input, text, this.mode);
    await this.settle();
    const held = (await this.page.readField([input], 'text'))?.values[0] ?? text;
    if (
      compareText(text, held) !== 'different' ||
      this.readings(held).some((one) => this.readings(text).some(({ moment }) => isSame(moment, one)))
    )
      return;
    await this.type(input, text, 'keystrokes');
    await this.settle();
  }

  /** Types, and commits as the picker needs. `months` are those that its calendar may go to if it has understood. */
  private async commit(texts: string[], months: number[]): Promise<void> {
    const follows = (view: DateView): boolean =>
      view.months.length === 0 || months.some((month) => view.months.includes(month));
    let followed = true;
    for (const [index, input] of this.inputs.entries()) {
      await this.typeInto(input, texts[index] ?? '');
      const view = await this.view();
      followed = months.length === 0 || follows(view);
      // The ends of a range show what is typed long before they take it.
      if ((view.picker || view.pair) && !this.awaitsOtherEnd(view)) await this.enter(input);
    }
    await this.finish();
    if (followed || !(await this.holds())) return;
    this.ignored = !follows(await this.openCalendar(await this.view()));
    await this.dismiss();
  }

  private async typeAsGiven(): Promise<void> {
    await this.commit(
      [this.given],
      this.readings(this.given).map(({ moment }) => monthIndex(moment)),
    );
  }

  /** Nothing shows that the field is for dates, so it gets a cell's own text, unless that could become another day. */
  private async typeAsWritten(cell: Value): Promise<void> {
    const { language, statesLanguage } = this.first;
    const doubt = doubtAsText(cell, statesLanguage ? language : undefined);
    if (doubt) throw invalidArguments(doubt.message, doubt.hint);
    this.field.plan.expected = [cell.text];
    if (!momentsIn([cell.text])) this.moments = [];
    await (this.moments.length > 0 ? this.typeMoments() : this.typeAsGiven());
  }

  /** True if the field then holds them. */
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
      const typed =
        isFirstGuess && !this.first.picker ? [this.given] : this.inputs.length > 1 ? texts : [texts.join(between)];
      // A picker may heed only text that follows a key.
      if (tried.has(typed.join()) && (this.mode === 'keystrokes' || !this.picked)) break;
      if (tried.has(typed.join())) this.mode = 'keystrokes';
      tried.add(typed.join());
      await this.commit(typed, this.wantsDays ? this.moments.map(monthIndex) : []);
      if (this.field.staysFocused || (await this.holds())) return true;
      if (this.ignored || (this.rejected && safe.length === 0)) break;
      if (this.rejected) continue;
      // What a mask made of the text may show its format.
      // So does the way that it rewrote a date which could be read in only one way.
      const { year, month, day } = moment;
      this.learn({ ...(await this.view()), months: [] }, day === undefined ? undefined : { year, month, day });
    }
    return false;
  }

  /** A range drops its start if it is left while its end is empty, and the next field may be that end. */
  private awaitsOtherEnd({ pair }: DateView): boolean {
    return this.moments.length < 2 && pair?.index === 0 && pair.other === '';
  }

  private async finish(): Promise<void> {
    this.field.staysFocused = this.awaitsOtherEnd(await this.view());
    if (this.field.staysFocused) return;
    await this.confirm();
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
      pickers.has(this.field) && !this.picked && (this.rejected || !this.format) && this.moments.length > 0;
    if (!isGuess || !reading?.validation || reading.validation === this.objection || reading.match === 'different')
      return reading;
    this.rejected = true;
    return { ...reading, match: 'different' };
  }

  private async holds(): Promise<boolean> {
    return (await this.look())?.match !== 'different';
  }

  async read(): Promise<Reading | undefined> {
    // A field that a reload has replaced is read without having been set.
    if (!pickers.has(this.field)) this.learn((this.first = await this.view()));
    if (this.field.staysFocused) {
      this.field.staysFocused = false;
      await this.dismiss();
    }
    return this.look();
  }

  /** Text that is no date, or the wrong one, is not left in the field. */
  async putBack(): Promise<boolean> {
    const { text, writable } = await this.view();
    if (!writable || this.inputs.length > 1 || text === this.first.text) return false;
    await this.commit([this.first.text], []);
    return true;
  }
}

export const date: Control = {
  set(action: Action, field: Field) {
    const picker = new DatePicker(action, field);
    pickers.set(field, picker);
    return picker.run();
  },
  read: (action, field) => (pickers.get(field) ?? new DatePicker(action, field)).read().catch(unlessGone),
  repair: async (_, field) => (await pickers.get(field)?.putBack()) ?? false,
};
