// What a widget has committed, judged from what it shows.
import type { Shown } from '../page/controls/choice.js';
import { sameLabel, stepsOf } from '../page/controls/labels.js';
import type { ShownChip } from '../page/controls/tags.js';

/** One choice, and the texts by which a widget may show it. */
export interface Pick {
  label: string;
  /** As the caller gave it: a value, a path, or the label in another letter case. */
  asked: string;
}

/** What a fill has learned of a widget, for reading it back. */
export interface ChoiceOutcome {
  picks: Pick[];
  /** The widget takes several choices. */
  asList: boolean;
  /** Search text in its input, which it is not known to have committed. */
  searched?: string;
  /** For a widget that does not show its choices' labels: its fingerprint when its list showed them as chosen. */
  looks?: string;
  /** Its input shows the label, but that may be only the text that was typed. */
  inDoubt?: boolean;
  /** It offered no such option, and has kept the text. */
  keptText?: boolean;
}

/** "+2", "3 selected", "and 4 more". */
const COUNT = /^\(?(?:\+|and )?\s*(\d+)\s*(?:\.{3}|…|\)|(?: \p{L}+){1,3}\)?)?$/u;

const namesOf = ({ label, asked }: Pick): string[] => [label, asked];
export const pickOf = (text: string): Pick => ({ label: text, asked: text });

export const isChipOf = ({ texts }: ShownChip, label: string): boolean =>
  [...texts, texts.join(' ')].some((text) => sameLabel(text, label));

export function isShownAs(text: string, pick: Pick): boolean {
  const leaf = / [/>›»→] /.test(text) ? stepsOf(text).at(-1) : undefined;
  const isPath = stepsOf(pick.asked).length > 1;
  return namesOf(pick).some((name) => sameLabel(text, name)) || (!isPath && !!leaf && sameLabel(leaf, pick.label));
}

/** Text that was typed to search for an option is not the widget's value. */
function piecesOf({ texts, typed, certain }: Shown, searched?: string): string[] {
  if (certain) return texts;
  const all = typed && typed !== searched ? [typed, ...texts] : texts;
  return [...all, texts.join(' ')];
}

const itemsOf = (text: string): string[] => text.split(/\s*[,;]\s+|,/).filter(Boolean);

export function shows(shown: Shown, pick: Pick, asList: boolean, searched?: string): boolean {
  const pieces = piecesOf(shown, searched);
  return [...pieces, ...(asList ? pieces.flatMap(itemsOf) : [])].some((text) => isShownAs(text, pick));
}

/** The number in a text such as "+2", which stands for the chips that do not fit. */
export function countIn({ texts, offered, certain }: Shown, picks: Pick[]): number | undefined {
  const others = texts.filter((text) => !offered.includes(text) && !picks.some((pick) => isShownAs(text, pick)));
  const count = certain ? undefined : others.map((text) => COUNT.exec(text)?.[1]).find(Boolean);
  return count === undefined ? undefined : Number(count);
}

export const isCount = ({ texts }: ShownChip): boolean => COUNT.test(texts.join(' '));

/** What looks like one chip may be a box that lists all the choices, with commas between them. */
export function isPicked(chip: ShownChip, picks: Pick[]): boolean {
  const isOne = (text: string): boolean => picks.some((pick) => isShownAs(text, pick));
  const whole = chip.texts.join(' ');
  const items = chip.remover === undefined ? itemsOf(whole) : [];
  return (
    picks.flatMap(namesOf).some((name) => isChipOf(chip, name)) ||
    isOne(whole) ||
    (items.length > 1 && items.every(isOne))
  );
}

/** The choices that it shows besides these. Other text in its box may be a caption or a hint. */
export function othersIn(shown: Shown, picks: Pick[], asList: boolean): string[] {
  const isOther = (text: string): boolean => !picks.some((pick) => isShownAs(text, pick));
  const isOnPath = (text: string): boolean =>
    !asList && picks.some(({ asked }) => stepsOf(asked).some((step) => sameLabel(text, step)));
  if (shown.certain) return shown.texts.filter(isOther);
  const chips = shown.chips.filter((chip) => (asList || chip.remover !== undefined) && !isCount(chip));
  const lists = asList ? [shown.typed, ...shown.texts].filter(isOther).map(itemsOf) : [];
  const listed = lists.filter((items) => !items.every(isOther)).flat();
  const others = [
    ...chips.filter((chip) => !isPicked(chip, picks)).map(({ texts }) => texts.join(' ')),
    ...shown.offered.filter((text) => isOther(text) && !isOnPath(text)),
    ...listed.filter((item) => isOther(item) && !COUNT.test(item)),
  ];
  return [...new Set(others)];
}

export const fingerprintOf = ({ texts, typed }: Shown): string => JSON.stringify([texts, typed]);
