// Turns the pages' reports of a person's work into steps.
import type { FieldReading, Gesture, KeptValue, PageView, Report } from '../../browser/page/demonstration/reports.js';
import type { TrackedRequest } from '../../browser/requests/request.js';
import { mapStrings } from '../../contract/text.js';
import { complaintIn } from '../draft/proof.js';
import { secretNameFor } from '../draft/sign-in.js';
import {
  entriesOf,
  fieldsOf,
  subjectOf,
  submits,
  type Circumstances,
  type Deed,
  type DraftStep,
  type EnteredField,
  type ShownText,
} from '../draft/step.js';
import { targetTitle, titleOf } from '../draft/title.js';
import type { Secrets } from '../../session/secrets.js';

export type Whereabouts = Pick<Circumstances, 'tab' | 'url' | 'frameUrl'>;

export interface Note {
  id?: string;
  step: DraftStep;
  writes: TrackedRequest[];
  /** It counts as a step only if it has an effect, as a click on the background seldom does. */
  idle?: boolean;
  /** It may still change, or turn out to be part of setting a field. */
  open?: boolean;
  listed?: string;
}

/** A shorter secret could be any word of the page. */
const SHORTEST_SCRUBBED = 4;
const URL_KEYS = new Set(['url', 'ledTo', 'to', 'href']);
const TEXT_KEYS = new Set(['text', 'textBefore', 'whole', 'value', 'rows', 'headings']);
const MOST_SHOWN = 1_000;

const isEntry = ({ step }: Note): boolean => step.action === 'fill' || step.action === 'upload';

const isUntouched = ({ step }: Note): boolean => fieldsOf(step).some(({ untouched }) => untouched);
/** Input to the page, as opposed to pointing something out or copying it. */
const isInput = ({ step }: Note): boolean => step.action !== 'read' && step.action !== 'raw';

export class Notes {
  readonly doubts: string[] = [];
  private notes: Note[] = [];
  /** The field that was changed last, if nothing has been pressed since. */
  private typing: Note | undefined;
  /** Endpoints that the page posts to by itself. */
  private readonly routine = new Set<string>();
  /** The last value of each password field, which is scrubbed from all other text. */
  private readonly secretValues = new Map<string, string>();
  /** The same values, keyed by the origin, a space and the secret's name. */
  readonly typedSecrets: Record<string, string> = {};
  /** For each tab, what each of its frames shows. */
  private readonly views = new Map<string, Map<string, PageView>>();

  constructor(
    private readonly secrets: Secrets,
    private readonly list: (line: string) => void,
  ) {}

  /** The latest input, to which the page's next changes are attributed. */
  latest(tab?: string): Note | undefined {
    return this.notes.findLast((note) => isInput(note) && (tab === undefined || note.step.tab === tab));
  }

  add(deed: Deed & Partial<Circumstances>, where: Whereabouts, details: Partial<Note> = {}): Note {
    const note = { step: { ...deed, ...where }, writes: [], ...details };
    this.notes.push(note);
    if (!details.idle && !(details.open && deed.action === 'fill')) this.typing = undefined;
    this.listSettled();
    return note;
  }

  noteRoutine({ shape }: TrackedRequest): void {
    this.routine.add(shape);
  }

  take(report: Exclude<Report, { report: 'upload' }>, where: Whereabouts): void {
    switch (report.report) {
      case 'gesture':
        return this.gesture(report, where);
      case 'field':
        return this.field(report, where);
      case 'forget':
        return this.remove(({ id = '' }) => report.ids.includes(id));
      case 'needed':
      case 'remembered': {
        const note = this.notes.find(({ id }) => id === report.id);
        if (note && report.report === 'needed') note.idle = false;
        else if (note) note.step.isRemembered = true;
        return;
      }
      case 'unsupported':
        return void this.doubts.push(report.what);
      case 'shown':
        return this.shown(report.lines, where.tab);
      case 'view':
        return this.view(report.frame, report.view, where);
      case 'copied':
        return this.keep(report.value, where, true);
    }
  }

  shown(lines: ShownText[], tab: string): void {
    for (const { step } of this.answered(tab)) {
      const before = new Set(step.textBefore?.split('\n'));
      // A message that was there before the step counts only if a new page shows it again.
      const news = lines.flatMap((line) => {
        if (!before.has(line.text)) return line;
        return line.notice && step.ledTo ? { ...line, again: true } : [];
      });
      if (step.tab === tab) step.shown = [...(step.shown ?? []), ...news].slice(0, MOST_SHOWN);
    }
  }

  /** The tab has a new document. */
  forgetViews(tab: string): void {
    this.views.delete(tab);
    delete this.latest(tab)?.step.view;
  }

  keep({ value, label, on, pattern }: KeptValue, where: Whereabouts, copied?: true): void {
    const part = pattern === undefined ? undefined : { text: pattern };
    this.add({ action: 'read', on, part, as: label, value, copied }, where);
  }

  /** What the person has done so far, with no secret in it. */
  get listed(): DraftStep[] {
    const done = this.notes.filter((note) => this.counts(note) && !isUntouched(note));
    return this.scrubbed(
      done.map(({ step }) => ({ ...step, view: undefined, shown: undefined, textBefore: undefined })),
    );
  }

  get steps(): DraftStep[] {
    return this.notes.filter((note) => this.counts(note)).map((note) => this.stepOf(note));
  }

  /** Takes back the last step, with the untouched fields noted for it. The first step opened the site, and stays. */
  undo(): DraftStep | undefined {
    const last = this.notes.findLast((note) => this.counts(note) && !isUntouched(note) && !note.step.copied);
    if (!last || last === this.notes[0]) return undefined;
    const from = this.notes.findLastIndex((note, at) => at < this.notes.indexOf(last) && !isUntouched(note)) + 1;
    const undone = this.notes.slice(from);
    this.remove((note) => undone.includes(note));
    this.typing = undefined;
    return this.stepOf(last);
  }

  /** All the steps, with no secret in them. */
  finish(): DraftStep[] {
    this.listSettled(true);
    const { steps } = this;
    const unsure = steps
      .flatMap((step) => [...fieldsOf(step).filter(({ line }) => !line), subjectOf(step)])
      .filter((one) => one?.unsure);
    for (const title of new Set(unsure.map((one) => targetTitle(one?.target ?? {})))) {
      this.doubts.push(`No name tells ${title} apart from the rest of its page, so it goes by its place.`);
    }
    return this.scrubbed(steps);
  }

  private remove(which: (note: Note) => boolean): void {
    this.notes = this.notes.filter((note) => !which(note));
  }

  /** The notes that a tab's changes are attributed to: its last real input, and the idle gestures since. */
  private answered(tab: string): Note[] {
    const notes = this.notes.filter(({ step }) => step.tab === tab || step.openedTabs?.includes(tab));
    const last = notes.findLastIndex((note) => !note.idle && isInput(note));
    return notes.slice(Math.max(0, last));
  }

  private view(frame: string, view: PageView, { tab, url }: Whereabouts): void {
    const frames = (this.views.get(tab) ?? new Map<string, PageView>()).set(frame, view);
    this.views.set(tab, frames);
    const all = [...frames.values()];
    const whole = {
      url,
      text: all.map(({ text }) => text).join('\n'),
      headings: all.flatMap(({ headings }) => headings),
      values: all.flatMap(({ values }) => values),
      tables: all.flatMap(({ tables }) => tables),
      isFile: frames.get('')?.isFile,
      asksPassword: all.some(({ asksPassword }) => asksPassword) || undefined,
    };
    const notes = this.answered(tab);
    const last = notes.findLastIndex((note) => isInput(note) && this.counts(note));
    for (const { step } of notes.slice(Math.max(0, last))) step.view = whole;
  }

  private gesture(
    { id, action, key = '', on, idle, nearField, banner, untouched = [], textBefore, language }: Gesture,
    where: Whereabouts,
  ): void {
    if (untouched.length > 0) this.add({ action: 'fill', fields: untouched }, where);
    const deed: Deed | undefined = action === 'press' ? { action, key, on } : on && { action, on };
    const circumstances = { textBefore, language, inCookieBanner: Boolean(banner), comesLate: banner === 'late' };
    if (deed) this.add({ ...deed, ...circumstances }, where, { id, idle, open: nearField });
  }

  private field({ id, field, by }: Extract<Report, { report: 'field' }>, where: Whereabouts): void {
    const isPart = (note: Note): boolean => by.includes(note.id ?? '');
    // If a button sent a write, the site changed the field and not the person.
    const isButton = ({ step }: Note): boolean => step.action === 'click' && step.on.role === 'button';
    if (this.notes.some((note) => isPart(note) && !note.idle && isButton(note) && this.writesOf(note).length > 0))
      return;
    this.remove(isPart);
    const fields = [this.withoutSecret(id, field, where)];
    const run = this.notes.slice(this.notes.findLastIndex((note) => !isEntry(note) && this.counts(note)) + 1);
    const earlier = run.find((note) => note.id === id);
    if (earlier) earlier.step = { ...earlier.step, action: 'fill', fields };
    this.typing = earlier ?? this.add({ action: 'fill', fields }, where, { id, open: true });
    this.listSettled();
  }

  private withoutSecret(id: string, field: FieldReading, { url, frameUrl = url }: Whereabouts): EnteredField {
    const [value = ''] = field.values;
    const known = /^\[secret:(.+)\]$/.exec(this.secrets.redact(value))?.[1];
    if (field.kind !== 'secret' && !known && !this.isCodeAfterPassword(id, field)) return field;
    this.secretValues.set(id, value);
    const secret = known ?? secretNameFor(field.target.name);
    if (URL.canParse(frameUrl)) this.typedSecrets[`${new URL(frameUrl).origin} ${secret}`] = value;
    return { ...field, kind: 'text', values: [], spellings: [], offered: undefined, secret };
  }

  /** A few digits in a field called "Code", as the first entry after a password was sent. */
  private isCodeAfterPassword(id: string, { target, values: [value = ''] }: FieldReading): boolean {
    const previous = this.notes.findLast((note) => note.id !== id && entriesOf(note.step).length > 0);
    const isAlone =
      this.notes.slice(this.notes.indexOf(previous as Note)).filter(({ step }) => step.action !== 'fill').length === 1;
    const followsPassword = previous !== undefined && isAlone && fieldsOf(previous.step).some(({ secret }) => secret);
    return followsPassword && /^(code|token)$/i.test(target.name ?? '') && /^\d{6,8}$/.test(value);
  }

  private writesOf({ writes }: Note): TrackedRequest[] {
    return writes.filter(({ kind, shape }) => kind === 'write' && !this.routine.has(shape));
  }

  private counts(note: Note): boolean {
    const { ledTo, dialog, openedTabs, action } = note.step;
    return (
      !note.idle || this.writesOf(note).length > 0 || Boolean(ledTo ?? dialog ?? openedTabs) || action === 'download'
    );
  }

  private stepOf(note: Note): DraftStep {
    const writes = this.writesOf(note);
    // Look for a complaint only if something was sent: a picker's "No results" is no refusal.
    const isSent = writes.length > 0 || submits(note.step);
    const isRejected =
      (writes.length > 0 && writes.every(({ refusal }) => refusal)) ||
      (isSent && complaintIn(note.step.shown) !== undefined);
    const sent = writes.length > 0 && { wrote: true, writes: writes.map((write) => write.toWrite()) };
    return { ...note.step, ...sent, rejected: isRejected || undefined };
  }

  /** A page may repeat a password, as a form that is sent by GET does in its URL. */
  private scrubbed<T>(data: T): T {
    const spellings = [...this.secretValues.values()]
      .filter(({ length }) => length >= SHORTEST_SCRUBBED)
      .flatMap((value) => [value, encodeURIComponent(value), new URLSearchParams({ v: value }).toString().slice(2)]);
    const without = (text: string, from: (value: string) => string, to: string): string =>
      spellings.reduce((rest, value) => rest.replaceAll(from(value), to), text);
    return mapStrings(data, (text, key) => {
      if (URL_KEYS.has(key)) return without(text, (value) => `=${value}`, '=');
      return TEXT_KEYS.has(key) ? without(text, String, '"…"') : text;
    });
  }

  /** Lists each step once the person has gone on to something else. */
  private listSettled(all = false): void {
    const lastSure = this.notes.findLastIndex((note) => isEntry(note) || (!note.open && !note.idle));
    for (const [index, note] of this.notes.entries()) {
      const isSettled = all || (note !== this.typing && (index < lastSure || (index === lastSure && !note.open)));
      if (!isSettled || !this.counts(note) || isUntouched(note)) continue;
      const line = this.scrubbed({ to: titleOf(note.step) }).to;
      if (note.listed !== line) this.list(line);
      note.listed = line;
    }
  }
}
