// Follows the field that the person is editing. Only its final value is recorded, and not the keys and clicks.
import { foldSpace } from '../../../contract/text.js';
import { leadingTexts } from '../dom/names.js';
import { visibleText } from '../dom/text.js';
import { descendants, flatClosest } from '../dom/tree.js';
import { fieldSubject, fieldsAround, entryIn, isChoice, isLocked, lineOf, type FieldEntry } from './fields.js';
import { hasOptions, isCalendar, newLayerOf, showingNow, type Showing } from './layers.js';
import type { FieldReading } from './reports.js';
import { newId, send } from './send.js';

const MOST_UNTOUCHED = 60;

const keyOf = ({ values }: Pick<FieldEntry, 'values'>): string => values.join('\n');

/** An option's text, without a description on a second line. */
function titleOf(option: Element): string | undefined {
  const text = visibleText(option);
  const [title, description] = leadingTexts(option, 2);
  return description && text.includes('\n') ? title : foldSpace(text);
}

/** Fields that the person has changed, each with its id and what the page had offered. */
const changed = new WeakMap<Element, { id: string; offered: string[] }>();

class FieldEdit {
  /** Gestures that may yet turn out to be part of setting it. */
  gestures: string[] = [];
  /** The person has done more than tab through it, so a change is theirs and not the page's. */
  isUsed = false;
  typed: string | undefined;
  isPasted = false;
  readonly showingBefore: Showing = showingNow();

  private readonly options = new Set<string>();
  private picker: Element | undefined;
  private picked: string | undefined;
  private last: string | undefined;
  private readonly offered: string[];
  private subject: ReturnType<typeof fieldSubject>;

  /** `isChanged`: it has been changed already, as by the browser's autofill. */
  constructor(
    readonly field: Element,
    isChanged: boolean,
  ) {
    this.last = isChanged ? undefined : keyOf(entryIn(field));
    this.offered = changed.get(field)?.offered ?? (isChanged ? [''] : entryIn(field).values);
    // Named now: once it is open, a field may have another name, and may hide others that share its name.
    this.subject = fieldSubject(field);
  }

  /** Whether the element is in the list or the calendar that this field has opened. */
  isInPicker(element: Element): boolean {
    const layer = newLayerOf(element, this.showingBefore, this.field);
    const isOption =
      isChoice(this.field) && !this.showingBefore.has(element) && element.closest('[role=option]') !== null;
    if (layer && (isCalendar(layer) || (isChoice(this.field) && hasOptions(layer)))) this.picker = layer;
    return isOption || (layer !== undefined && layer === this.picker);
  }

  /** A press in the picker. Even the choice that the field had already is then the person's. */
  pick(element: Element): void {
    this.isUsed = true;
    this.typed = undefined;
    const option = flatClosest(element, '[role=option]');
    this.picked = option && titleOf(option);
    const entry = entryIn(this.field);
    // The page may leave before the field shows it.
    if (this.picked && entry.kind === 'choice' && isChoice(this.field))
      this.report({ kind: 'choice', values: [this.picked] });
    this.last = this.picked ? keyOf(entry) : undefined;
  }

  flush(): void {
    if (!this.field.isConnected) return;
    const entry = entryIn(this.field);
    const key = keyOf(entry);
    const wasUnlisted = this.typed !== undefined && this.isUnlisted(this.typed);
    for (const option of wasUnlisted ? descendants(document.body, '[role=option]') : [])
      this.options.add(foldSpace(option.textContent).toLowerCase());
    if (key === this.last && wasUnlisted === (this.typed !== undefined && this.isUnlisted(this.typed))) return;
    this.last = key;
    if (!this.isUsed || (isLocked(this.field) && !this.picker)) return;
    const isAsOffered = key === keyOf({ values: this.offered });
    const isReset = key === '' || isAsOffered;
    // A button or Enter that empties the field has used its value.
    if (isReset && !this.picker && this.gestures.length > 0) this.gestures = [];
    else if (!(isReset && this.picked)) this.report(entry, isAsOffered && !this.picker);
  }

  /** A picker's text counts as an option once it has been offered as one. */
  private isUnlisted(text: string): boolean {
    return text !== '' && isChoice(this.field) && !this.options.has(foldSpace(text).toLowerCase());
  }

  private report(entry: FieldEntry, untouched?: boolean): void {
    const id = changed.get(this.field)?.id ?? newId();
    changed.set(this.field, { id, offered: this.offered });
    if (this.subject.isOption) this.subject = fieldSubject(this.field);
    const spellings = [...(entry.spellings ?? []), this.typed, this.picked].filter((one) => one !== undefined);
    const field = readingOf(this.subject, { ...entry, spellings });
    const freeText = (this.typed === keyOf(entry) && this.isUnlisted(this.typed)) || undefined;
    const facts = {
      untouched,
      offered: this.offered,
      pasted: this.isPasted || undefined,
      line: lineOf(this.field),
      freeText,
    };
    send({ report: 'field', id, field: { ...field, ...facts }, by: this.gestures.splice(0) });
    hasEntered = true;
  }
}

function readingOf({ isOption, ...subject }: ReturnType<typeof fieldSubject>, entry: FieldEntry): FieldReading {
  return { ...subject, ...entry, kind: isOption ? 'option' : entry.kind };
}

let current: FieldEdit | undefined;
/** A list may commit or drop its text after the person has moved on. */
let earlierChoices: FieldEdit[] = [];
let hasEntered = false;

export const currentEdit = (): FieldEdit | undefined => current;

export function flushFields(): void {
  for (const one of [...earlierChoices, current]) one?.flush();
}

export function startEdit(field: Element, isChanged = false): FieldEdit {
  if (current?.field === field) return current;
  flushFields();
  if (current && isChoice(current.field) && current.gestures.length === 0) earlierChoices.push(current);
  earlierChoices = earlierChoices.filter((one) => one.field !== field);
  current = new FieldEdit(field, isChanged);
  return current;
}

/** Stops following the fields, since what a button does to them is not the person's entry. */
export function endEdits(): void {
  current = undefined;
  earlierChoices = [];
}

/** The fields of a form that has been typed in, which were left as they were. A later row may have values for them. */
export function untouchedAround(element: Element): FieldReading[] {
  if (!hasEntered) return [];
  hasEntered = false;
  return fieldsAround(element)
    .filter((field) => !changed.has(field) && !isLocked(field))
    .slice(0, MOST_UNTOUCHED)
    .map((field) => ({ ...readingOf(fieldSubject(field, false), entryIn(field)), untouched: true }))
    .filter(({ unsure, kind }) => !unsure && kind !== 'secret');
}
