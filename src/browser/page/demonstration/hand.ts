// The field that the person is working on. What they meant is what it comes to hold, however they got there.
import { foldSpace } from '../../../contract/text.js';
import { leadingTexts } from '../dom/names.js';
import { visibleText } from '../dom/text.js';
import { descendants, lineage } from '../dom/tree.js';
import { fieldSubject, fieldsAround, holdingOf, isChoice, isLocked, lineOf, type Holding } from './fields.js';
import { hasOptions, isCalendar, newLayerOf, showingNow, type Showing } from './layers.js';
import type { FieldReading } from './reports.js';
import { newId, send } from './send.js';

const MOST_UNTOUCHED = 60;

const keyOf = ({ values }: Pick<Holding, 'values'>): string => values.join('\n');

/** Fields that the person has changed, each with its id and what the page had offered. */
const changed = new WeakMap<Element, { id: string; offered: string[] }>();

class Hand {
  /** Gestures that may yet turn out to be part of setting it. */
  gestures: string[] = [];
  /** The person has done more than pass through, so a change is theirs and not the page's. */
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
    this.last = isChanged ? undefined : keyOf(holdingOf(field));
    this.offered = changed.get(field)?.offered ?? (isChanged ? [''] : holdingOf(field).values);
    // Now, as a field that is open may have another name, and hide the fields that share its own.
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
    const option = lineage(element).find((at) => at.matches('[role=option]'));
    this.picked =
      option &&
      (leadingTexts(option, 2).length > 1 && /\n/.test(visibleText(option))
        ? leadingTexts(option, 1)[0]
        : foldSpace(visibleText(option)));
    const holding = holdingOf(this.field);
    // The page may leave before the field shows it.
    if (this.picked && holding.kind === 'choice' && isChoice(this.field))
      this.report({ kind: 'choice', values: [this.picked] });
    this.last = this.picked ? keyOf(holding) : undefined;
  }

  flush(): void {
    if (!this.field.isConnected) return;
    const holding = holdingOf(this.field);
    const key = keyOf(holding);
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
    else if (!(isReset && this.picked)) this.report(holding, isAsOffered && !this.picker);
  }

  /** A picker's text counts as an option once it has been offered as one. */
  private isUnlisted(text: string): boolean {
    return text !== '' && isChoice(this.field) && !this.options.has(foldSpace(text).toLowerCase());
  }

  private report(holding: Holding, untouched?: boolean): void {
    const id = changed.get(this.field)?.id ?? newId();
    changed.set(this.field, { id, offered: this.offered });
    if (this.subject.isOption) this.subject = fieldSubject(this.field);
    const spellings = [...(holding.spellings ?? []), this.typed, this.picked].filter((one) => one !== undefined);
    const field = readingOf(this.subject, { ...holding, spellings });
    const freeText = (this.typed === keyOf(holding) && this.isUnlisted(this.typed)) || undefined;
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

function readingOf({ isOption, ...subject }: ReturnType<typeof fieldSubject>, holding: Holding): FieldReading {
  return { ...subject, ...holding, kind: isOption ? 'option' : holding.kind };
}

let hand: Hand | undefined;
/** A list may commit or drop its text after the person has moved on. */
let earlierChoices: Hand[] = [];
let hasEntered = false;

export const inHand = (): Hand | undefined => hand;

export function flushFields(): void {
  for (const one of [...earlierChoices, hand]) one?.flush();
}

export function takeInHand(field: Element, isChanged = false): Hand {
  if (hand?.field === field) return hand;
  flushFields();
  if (hand && isChoice(hand.field) && hand.gestures.length === 0) earlierChoices.push(hand);
  earlierChoices = earlierChoices.filter((one) => one.field !== field);
  return (hand = new Hand(field, isChanged));
}

/** What a button does to the fields is not the person's entry. */
export function letGo(): void {
  [hand, earlierChoices] = [undefined, []];
}

/** The fields of a form that has been typed in, which were left as they were. A later row may have values for them. */
export function untouchedAround(element: Element): FieldReading[] {
  if (!hasEntered) return [];
  hasEntered = false;
  return fieldsAround(element)
    .filter((field) => !changed.has(field) && !isLocked(field))
    .slice(0, MOST_UNTOUCHED)
    .map((field) => ({ ...readingOf(fieldSubject(field, false), holdingOf(field)), untouched: true }))
    .filter(({ unsure, kind }) => !unsure && kind !== 'secret');
}
