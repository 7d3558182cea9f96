// Finds a value by its label on a PDF's pages. A PDF has no markup, so position and type tell a label from a value.
import { afterColon, unmarkedValue } from '../../contract/labels.js';
import { sameName } from '../../contract/names.js';
import { hasSameStyle, joinLines, overlaps, type Line, type Phrase } from './layout.js';

export interface FoundValue {
  value: string;
  /** Counted from 1. */
  page: number;
}

/** The ways in which a value goes by a label, the plainest first. */
const LAYOUTS = ['direct', 'column', 'unmarked'] as const;
type Sighting = { layout: (typeof LAYOUTS)[number]; value: string };

/** How far down, in font sizes, a value may stand below its label, and a wrapped line below the one before. */
const REACH = { below: 3, wrapped: 1.45 };

const hasDigit = (phrase: Phrase | undefined): boolean => /\p{Nd}/u.test(phrase?.text ?? '');
const hasOwnLabel = ({ text }: Phrase): boolean => /^[^\p{Nd}:：]+(：|:(\s|$))/u.test(text);
const endsInColon = ({ text }: Phrase): boolean => /[:：]$/.test(text);

class Page {
  private readonly rowOf = new Map<Phrase, number>();

  /** `labels`: all that were asked for. None of them is another's value. */
  constructor(
    private readonly lines: Line[],
    private readonly labels: string[],
  ) {
    for (const [row, line] of lines.entries()) for (const phrase of line) this.rowOf.set(phrase, row);
  }

  sightings(label: string): Sighting[] {
    return this.lines.flat().flatMap((phrase): Sighting[] => {
      const { text, opening } = phrase;
      if (sameName(text, label)) return this.around(phrase);
      const rest =
        afterColon(text, label) ?? (sameName(opening, label) ? text.slice(opening.length).trim() : undefined);
      if (rest === '') return this.around(phrase);
      // One space may be all that parts a number from the next label.
      if (rest) return [{ layout: 'direct', value: rest.replace(/(?<=\p{Nd})\s+[^\p{Nd}:：]+(：|: ).*/u, '') }];
      const value = unmarkedValue(text, label);
      return value === undefined ? [] : [{ layout: 'unmarked', value }];
    });
  }

  private lineOf(phrase: Phrase): Line {
    return this.lines[this.rowOf.get(phrase) ?? -1] ?? [];
  }

  private beside(phrase: Phrase | undefined): Phrase | undefined {
    const line = phrase ? this.lineOf(phrase) : [];
    return phrase && line[line.indexOf(phrase) + 1];
  }

  /** The nearest phrase straight below, or with a `step` of -1 above. Lines of another column may lie between. */
  private next(phrase: Phrase, step = 1, reach = REACH.below): Phrase | undefined {
    for (let row = (this.rowOf.get(phrase) ?? 0) + step; ; row += step) {
      const line = this.lines[row];
      const [first] = line ?? [];
      if (!first || Math.abs(first.baseline - phrase.baseline) > reach * Math.max(phrase.size, first.size))
        return undefined;
      const found = line?.find((other) => overlaps(other, phrase));
      if (found) return found;
    }
  }

  private isLabel(phrase: Phrase): boolean {
    return hasOwnLabel(phrase) || this.labels.some((label) => sameName(phrase.text, label));
  }

  /** The lines that a value wraps to, up or down, and whether they run into the value of another label. */
  private wrapped(value: Phrase, label: Phrase, step: 1 | -1): { lines: Phrase[]; meetsAnother: boolean } {
    const lines: Phrase[] = [];
    for (let line = this.next(value, step, REACH.wrapped); line; line = this.next(line, step, REACH.wrapped)) {
      const { left, right } = line;
      const isAligned = Math.min(Math.abs(left - value.left), Math.abs(right - value.right)) < 1;
      if (!isAligned || !hasSameStyle(line, value) || this.isLabel(line)) break;
      if (this.lineOf(line).some((other) => other.left < left && other.right > label.left))
        return { lines, meetsAnother: true };
      lines.push(line);
    }
    return { lines, meetsAnother: false };
  }

  /** Words may wrap, and a label then stands beside their first line or their middle. */
  private whole(value: Phrase, label: Phrase): string {
    if (!/\p{L}{3}|\p{Lo}/u.test(value.text)) return value.text;
    const above = this.wrapped(value, label, -1);
    const below = this.wrapped(value, label, 1);
    const isCentred = !above.meetsAnother && above.lines.length <= below.lines.length;
    const lines = [...(isCentred ? above.lines.toReversed() : []), value, ...below.lines];
    return lines.map(({ text }) => text).reduce(joinLines);
  }

  /** The upper of two lines between which the label is centred. */
  private halfAbove(label: Phrase): Phrase | undefined {
    const row = this.rowOf.get(label) ?? 0;
    const [upper, lower] = [row - 1, row + 1].map((other) =>
      this.lines[other]?.find(
        ({ left, baseline }) => left > label.right && Math.abs(baseline - label.baseline) < 0.8 * label.size,
      ),
    );
    const isBetween =
      upper && lower && Math.abs(upper.baseline + lower.baseline - 2 * label.baseline) < 0.2 * label.size;
    return isBetween && Math.abs(upper.left - lower.left) < 1 && !this.beside(upper) ? upper : undefined;
  }

  private around(label: Phrase): Sighting[] {
    const right = this.beside(label) ?? this.halfAbove(label);
    const under = this.next(label);
    const beside = right && !this.isLabel(right) ? right : undefined;
    const below = under && !this.isLabel(under) ? under : undefined;
    const sideways = (): Sighting[] => [{ layout: 'direct', value: beside ? this.whole(beside, label) : '' }];
    const downwards = (): Sighting[] => (below ? this.column(label, below) : [{ layout: 'column', value: '' }]);
    switch (this.directionOf(label, beside, below)) {
      case 'beside':
        return sideways();
      case 'below':
        return downwards();
      default:
        return [...sideways(), ...downwards().map(({ value }): Sighting => ({ layout: 'direct', value }))];
    }
  }

  /** Undefined where a person could read it either way too. */
  private directionOf(label: Phrase, beside?: Phrase, below?: Phrase): 'beside' | 'below' | undefined {
    const isLikeLabel = (phrase: Phrase): boolean => hasSameStyle(phrase, label) && !hasDigit(phrase);
    const hasOwnValue = (phrase: Phrase): boolean => {
      const next = this.beside(phrase);
      return isLikeLabel(phrase) && next !== undefined && !isLikeLabel(next) && !this.isLabel(next);
    };
    if (beside && endsInColon(label) && !hasOwnValue(beside)) return 'beside';
    // With nothing beside it, a label in a list of labels has an empty value.
    if (!beside)
      return below && !this.beside(label) && this.lineOf(label).length === 1 && hasOwnValue(below) ? 'beside' : 'below';
    if (hasDigit(beside)) return 'beside';
    if (!below) return hasOwnValue(beside) || this.isHeaderRow(label) ? 'below' : 'beside';
    if (isLikeLabel(beside) !== isLikeLabel(below)) {
      // Only its figures set `below` apart, and it may be the second line of something else.
      if (isLikeLabel(beside) && hasSameStyle(below, label) && !this.next(beside) && !hasOwnValue(beside))
        return undefined;
      return isLikeLabel(beside) ? 'below' : 'beside';
    }
    if (hasOwnValue(beside) || this.isHeaderRow(label)) return 'below';
    // In a list, labels and values go on side by side for more than two lines.
    const neighbours = [this.next(label, -1), this.next(below)];
    const isList = neighbours.some(
      (other) => other && !hasDigit(other) && overlaps(this.beside(other) ?? label, beside),
    );
    return isList ? 'beside' : undefined;
  }

  /** Three or more words in one style, with figures below some of them. */
  private isHeaderRow(label: Phrase): boolean {
    const line = this.lineOf(label);
    const isWords = line.length > 2 && line.every((phrase) => hasSameStyle(phrase, label) && !hasDigit(phrase));
    const figures = line.map((phrase) => hasDigit(this.next(phrase)));
    // Two lists side by side have their figures in every second place only.
    return isWords && figures.some((has, index) => has && (index % 2 === 0 || line.length % 2 === 1));
  }

  /** One value below a label, or one for each row of the table that it heads. */
  private column(label: Phrase, first: Phrase): Sighting[] {
    const width = this.lineOf(label).length;
    const isRow = (phrase: Phrase): boolean => {
      const line = this.lineOf(phrase);
      return line.length >= Math.max(2, width - 1) && line.some(hasDigit) && !line.some((one) => this.isLabel(one));
    };
    if (!this.isHeaderRow(label)) return [{ layout: 'direct', value: first.text }];
    const cells = [first];
    for (let cell = this.next(first); cell && isRow(cell); cell = this.next(cell)) cells.push(cell);
    return cells.map(({ text }) => ({ layout: 'column', value: text }));
  }
}

/** For each label, the different values that go by it in the plainest way that the document has. */
export function valuesByLabel(lines: Line[][], labels: string[]): FoundValue[][] {
  const pages = lines.map((page) => new Page(page, labels));
  return labels.map((label) => {
    const all = pages.flatMap((page, index) => page.sightings(label).map((seen) => ({ ...seen, page: index + 1 })));
    // A title such as "Invoice" has no value, which is no reason to doubt the one that has.
    const seen = all.some(({ value }) => value) ? all.filter(({ value }) => value) : all;
    const plainest = LAYOUTS.find((layout) => seen.some((one) => one.layout === layout));
    const distinct = new Map<string, FoundValue>();
    for (const { layout, value, page } of seen)
      if (layout === plainest && !distinct.has(value)) distinct.set(value, { value, page });
    return [...distinct.values()];
  });
}
