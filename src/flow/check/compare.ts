// Compares what a site shows with what a row should have left there.
import { sameName } from '../../contract/names.js';
import { cut, foldSpace, quote } from '../../contract/text.js';
import { sameValue, type Sameness } from '../../language/compare.js';
import { notationShownBy, type Notation, type Value } from '../../language/value.js';
import { textOf, type Wanted } from './expected.js';

export interface Shown {
  value: string;
  values?: string[];
  block?: string;
  input_type?: string;
}

/** What comparing found, in sentences. A doubt is a value that could not be seen or understood. */
export interface Comparison {
  differences: string[];
  doubts: string[];
  /** The fields that the site need not show, and does not. */
  uncompared?: string[];
  /** The page has none of the fields, so it may not be the record's. */
  isBlank?: boolean;
}

const MOST_SAMPLES = 300;
/** Only a text with a mark between digits tells how dates and numbers are written. */
const TELLS_NOTATION = /\d[.,/ -]\d|^.$/u;
/** A remark after a date or a number, such as "(due in 3 days)". */
const REMARK = /(?<=\S)\s*[(（][^()（）]*\p{L}[^()（）]*[)）]$/u;
const SEPARATORS = /[,;\n，；、]/;

const shortly = (text: string): string => (text ? quote(cut(text, 120)) : 'nothing');
const best = (answers: Sameness[]): Sameness =>
  (['yes', 'unknown'] as const).find((one) => answers.includes(one)) ?? 'no';
const worst = (answers: Sameness[]): Sameness =>
  (['no', 'unknown'] as const).find((one) => answers.includes(one)) ?? 'yes';

export const joined = (parts: Comparison[]): Comparison => ({
  differences: parts.flatMap(({ differences }) => differences),
  doubts: parts.flatMap(({ doubts }) => doubts),
  uncompared: parts.flatMap(({ uncompared = [] }) => uncompared),
});

/** A header may have a second line, such as a filter or the rank of its sorting. */
export function columnOf(columns: string[], name: string): number {
  const whole = columns.findIndex((header) => sameName(header, name));
  return whole >= 0 ? whole : columns.findIndex((header) => header.split('\n').some((line) => sameName(line, name)));
}

/** Learns how one site writes each of its columns, from all that it has shown. */
export class Comparer {
  language: string | undefined;
  private readonly samples = new Map<string, { texts: Set<string>; notation?: Notation }>();

  note(name: string, text: string): void {
    const sample = this.samples.get(name) ?? { texts: new Set<string>() };
    this.samples.set(name, sample);
    if (sample.texts.size >= MOST_SAMPLES || sample.texts.has(text) || !TELLS_NOTATION.test(text)) return;
    sample.texts.add(text);
    sample.notation = undefined;
  }

  same({ name, value }: Wanted, shown: Shown): Sameness {
    const one = (wanted: Value, text: string): Sameness => {
      if (shown.input_type === 'number' || shown.input_type === 'range')
        return sameValue(wanted, text, { decimal: 'point' });
      const plain = sameValue(wanted, text);
      return plain === 'unknown' ? sameValue(wanted, text, this.notationOf(name)) : plain;
    };
    if (!Array.isArray(value)) {
      const whole = [shown.value, ...(shown.block === undefined ? [] : [shown.block])];
      // A cell may have more lines than its value, such as links that edit the record.
      const lines = value.text && shown.value.includes('\n') ? shown.value.split('\n').filter(Boolean) : [];
      const isQuantity = value.numbers.length + value.moments.length > 0;
      const bare = isQuantity && REMARK.test(shown.value) ? [shown.value.replace(REMARK, '')] : [];
      return best([...whole, ...lines, ...bare].map((text) => one(value, text)));
    }
    const all = shown.block ?? shown.value;
    const items = shown.values ?? (value.length === 1 && !value[0]?.text.match(SEPARATORS) ? undefined : [all]);
    const parts = all
      .split(SEPARATORS)
      .map(foldSpace)
      .filter((part) => !/^[-–—]*$/.test(part));
    const asSet = (texts: string[]): Sameness =>
      texts.length === value.length ? worst(value.map((wanted) => best(texts.map((text) => one(wanted, text))))) : 'no';
    return value.length === 0 && shown.value === '' ? 'yes' : best([asSet(parts), asSet(items ?? parts)]);
  }

  /** Whether a text shows the value. An empty cell passes for "no", but may hold an icon that says either. */
  shows(wanted: Wanted, text: string): boolean {
    return (text !== '' || textOf(wanted) === '') && this.same(wanted, { value: text }) === 'yes';
  }

  /** `shownAs` gives what the site has by a field's name, or a sentence that says why it has nothing. */
  fields(fields: Wanted[], shownAs: (field: Wanted) => Shown | string): Comparison {
    const comparison: Comparison = { differences: [], doubts: [] };
    for (const field of fields) {
      const shown = shownAs(field);
      if (typeof shown === 'string') {
        if (!field.mayBeHidden) comparison.doubts.push(shown);
        else if (!field.isCovered) (comparison.uncompared ??= []).push(field.name);
        continue;
      }
      this.note(field.name, shown.value);
      const isIcon = field.mayBeIcon && shown.value === '' && [field.value].flat()[0]?.answer !== undefined;
      const sameness = isIcon ? 'unknown' : this.same(field, shown);
      const both = `${field.name}: the row has ${shortly(textOf(field))}, the site ${shortly(shown.value)}`;
      if (sameness === 'no') comparison.differences.push(`${both}.`);
      if (sameness === 'unknown') comparison.doubts.push(`${both}, which may or may not be the same.`);
    }
    return comparison;
  }

  /** Each line needs a row of its own, in any order. `isWhole`: the record should have no others. */
  lines(lines: Wanted[][], rows: ((name: string) => Shown | string)[], isWhole: boolean): Comparison {
    const compared = (line: Wanted[], row: (typeof rows)[number]): Comparison =>
      this.fields(line, ({ name }) => row(name));
    const distance = ({ differences, doubts }: Comparison): number => differences.length + doubts.length / 100;
    const free = new Set(rows);
    const lacking = lines.filter((line) => {
      const own = [...free].find((row) => distance(compared(line, row)) === 0);
      return !own || !free.delete(own);
    });
    const parts = lacking.map((line): Comparison => {
      const title = `Line ${lines.indexOf(line) + 1}`;
      const [nearest] = [...free]
        .map((row) => ({ row, comparison: compared(line, row) }))
        .filter(({ comparison }) => comparison.differences.length < line.length)
        .sort((a, b) => distance(a.comparison) - distance(b.comparison));
      if (!nearest)
        return { differences: [`${title}, ${shortly(line.map(textOf).join(', '))}, is missing.`], doubts: [] };
      free.delete(nearest.row);
      const named = (sentences: string[]): string[] => sentences.map((sentence) => `${title}, ${sentence}`);
      return { differences: named(nearest.comparison.differences), doubts: named(nearest.comparison.doubts) };
    });
    const names = (lines[0] ?? []).map(({ name }) => name);
    const alwaysSet = names.filter((name) =>
      lines.every((line) => line.some((one) => one.name === name && textOf(one))),
    );
    for (const row of free) {
      const texts = alwaysSet.map(row).map((shown) => (typeof shown === 'string' ? '' : shown.value));
      // An empty line lacks some of these, and a total or a caption has one text over several columns.
      const isLine = texts.every((text, at) => text && (text !== texts[at + 1] || !/\p{L}/u.test(text)));
      const isRepeat = lines.some((line) => distance(compared(line, row)) === 0);
      if (texts.length > 0 && isLine && (isWhole || isRepeat))
        parts.push({ differences: [`The site has a line too many: ${shortly(texts.join(', '))}.`], doubts: [] });
    }
    return joined(parts);
  }

  private notationOf(name: string): Notation {
    const sample = this.samples.get(name) ?? { texts: new Set<string>() };
    return (sample.notation ??= notationShownBy(sample.texts, this.language));
  }
}
