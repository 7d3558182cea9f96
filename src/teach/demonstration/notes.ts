// What the pages report of a person's work, as steps.
import type { FieldReading, Gesture, Report } from '../../browser/page/demonstration/reports.js';
import type { TrackedRequest } from '../../browser/requests/request.js';
import { mapStrings } from '../../contract/text.js';
import { complaintIn } from '../draft/proof.js';
import { secretNameFor } from '../draft/sign-in.js';
import {
  fieldsOf,
  subjectOf,
  type Circumstances,
  type Deed,
  type DraftStep,
  type EnteredField,
} from '../draft/step.js';
import { targetTitle, titleOf } from '../draft/title.js';
import type { Secrets } from '../../session/secrets.js';

export type Place = Pick<Circumstances, 'tab' | 'url' | 'frameUrl'>;

export interface Note {
  id?: string;
  step: DraftStep;
  writes: TrackedRequest[];
  /** It is a step only if something comes of it. */
  idle?: boolean;
  /** It may yet change, or turn out to be part of another. */
  open?: boolean;
  listed?: string;
}

/** A shorter secret could be any word of the page. */
const SHORTEST_SCRUBBED = 4;

const isEntry = ({ step }: Note): boolean => step.action === 'fill' || step.action === 'upload';

export class Notes {
  readonly doubts: string[] = [];
  private notes: Note[] = [];
  /** The field that was changed last, if nothing has been pressed since. */
  private typing: Note | undefined;
  /** Endpoints that the page posts to by itself. */
  private readonly routine = new Set<string>();
  /** What each password field held last. It is kept only to be taken out of everything else. */
  private readonly secretValues = new Map<string, string>();

  constructor(
    private readonly secrets: Secrets,
    private readonly list: (line: string) => void,
  ) {}

  /** The latest in a tab, which is what the page is then taken to answer. */
  latest(tab?: string): Note | undefined {
    return this.notes.findLast(({ step }) => tab === undefined || step.tab === tab);
  }

  add(deed: Deed & Partial<Circumstances>, place: Place, details: Partial<Note> = {}): Note {
    const note = { step: { ...deed, ...place }, writes: [], ...details };
    this.notes.push(note);
    if (!details.idle && !(details.open && deed.action === 'fill')) this.typing = undefined;
    this.listSettled();
    return note;
  }

  noteRoutine({ shape }: TrackedRequest): void {
    this.routine.add(shape);
  }

  take(report: Exclude<Report, { report: 'upload' }>, place: Place): void {
    if (report.report === 'gesture') this.gesture(report, place);
    else if (report.report === 'field') this.field(report, place);
    else if (report.report === 'forget') this.notes = this.notes.filter(({ id = '' }) => !report.ids.includes(id));
    else if (report.report === 'needed')
      Object.assign(this.notes.find(({ id }) => id === report.id) ?? {}, { idle: false });
    else if (report.report === 'remembered')
      Object.assign(this.notes.find(({ id }) => id === report.id)?.step ?? {}, { isRemembered: true });
    else if (report.report === 'unsupported') this.doubts.push(report.what);
    else {
      // What a click on the background does not cause is the late answer to the step before it.
      const notes = this.notes.filter(({ step }) => step.tab === place.tab || step.openedTabs?.includes(place.tab));
      for (const { step } of notes.slice(
        Math.max(
          0,
          notes.findLastIndex(({ idle }) => !idle),
        ),
      )) {
        const before = new Set(step.textBefore?.split('\n'));
        if (step.tab === place.tab)
          step.shown = [...(step.shown ?? []), ...report.lines.filter(({ text }) => !before.has(text))].slice(0, 1_000);
      }
    }
  }

  /** All the steps, with no secret in them. */
  finish(): DraftStep[] {
    this.listSettled(true);
    const steps = this.notes.filter((note) => this.counts(note)).map((note) => this.stepOf(note));
    const unsure = steps.flatMap((step) => [...fieldsOf(step), subjectOf(step)]).filter((one) => one?.unsure);
    for (const title of new Set(unsure.map((one) => targetTitle(one?.target ?? {})))) {
      this.doubts.push(`No name tells ${title} apart from the rest of its page. Give it a "within".`);
    }
    return this.scrubbed(steps);
  }

  private gesture(
    { id, action, key = '', on, idle, nearField, banner, untouched = [], textBefore }: Gesture,
    place: Place,
  ): void {
    if (untouched.length > 0) this.add({ action: 'fill', fields: untouched }, place);
    const deed: Deed | undefined = action === 'press' ? { action, key, on } : on && { action, on };
    const circumstances = { textBefore, inCookieBanner: Boolean(banner), comesLate: banner === 'late' };
    if (deed) this.add({ ...deed, ...circumstances }, place, { id, idle, open: nearField });
  }

  private field({ id, field, by }: Extract<Report, { report: 'field' }>, place: Place): void {
    const isPart = (note: Note): boolean => by.includes(note.id ?? '');
    // A button that sent something has changed the field itself.
    if (
      this.notes.some(
        (note) =>
          isPart(note) &&
          !note.idle &&
          note.step.action === 'click' &&
          note.step.on.role === 'button' &&
          this.writesOf(note).length > 0,
      )
    )
      return;
    this.notes = this.notes.filter((note) => !isPart(note));
    const fields = [this.withoutSecret(id, field)];
    const run = this.notes.slice(this.notes.findLastIndex((note) => !isEntry(note) && this.counts(note)) + 1);
    const earlier = run.find((note) => note.id === id);
    if (earlier) earlier.step = { ...earlier.step, action: 'fill', fields };
    this.typing = earlier ?? this.add({ action: 'fill', fields }, place, { id, open: true });
    this.listSettled();
  }

  private withoutSecret(id: string, field: FieldReading): EnteredField {
    const [value = ''] = field.values;
    const known = /^\[secret:(.+)\]$/.exec(this.secrets.redact(value))?.[1];
    if (field.kind !== 'secret' && !known && !this.isCodeAfterPassword(id, field)) return field;
    this.secretValues.set(id, value);
    return { ...field, kind: 'text', values: [], spellings: [], secret: known ?? secretNameFor(field.target.name) };
  }

  /** A few digits in a field called "Code", as the first entry after a password was sent. */
  private isCodeAfterPassword(id: string, { target, values: [value = ''] }: FieldReading): boolean {
    const previous = this.notes.findLast(
      (note) => note.id !== id && fieldsOf(note.step).some(({ untouched }) => !untouched),
    );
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
    const isRejected =
      (writes.length > 0 && writes.every(({ refusal }) => refusal)) || complaintIn(note.step.shown) !== undefined;
    return { ...note.step, wrote: writes.length > 0 || undefined, rejected: isRejected || undefined };
  }

  /** A page may repeat a password, as a form that is sent by GET does in its URL. */
  private scrubbed<T>(data: T): T {
    const spellings = [...this.secretValues.values()]
      .filter(({ length }) => length >= SHORTEST_SCRUBBED)
      .flatMap((value) => [value, encodeURIComponent(value), new URLSearchParams({ v: value }).toString().slice(2)]);
    return mapStrings(data, (text, key) =>
      /^(url|ledTo|to|text|textBefore)$/.test(key)
        ? spellings.reduce(
            (rest, value) =>
              rest.replaceAll(key.startsWith('text') ? value : `=${value}`, key.startsWith('text') ? '"…"' : '='),
            text,
          )
        : text,
    );
  }

  /** Lists each step once the person has gone on to something else. */
  private listSettled(all = false): void {
    const lastSure = this.notes.findLastIndex((note) => isEntry(note) || (!note.open && !note.idle));
    for (const [index, note] of this.notes.entries()) {
      const isSettled = all || (note !== this.typing && (index < lastSure || (index === lastSure && !note.open)));
      if (!isSettled || !this.counts(note) || fieldsOf(note.step).some(({ untouched }) => untouched)) continue;
      const line = this.scrubbed({ to: titleOf(note.step) }).to;
      if (note.listed !== line) this.list((note.listed = line));
    }
  }
}
