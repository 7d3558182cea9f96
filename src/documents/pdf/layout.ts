// From the pieces of text that a PDF places on a page, to the phrases and lines that a person sees.

/** In points from the page's top left corner. */
export interface TextRun {
  text: string;
  left: number;
  right: number;
  baseline: number;
  size: number;
  font: string;
}

/** Text with no gap in it that is wider than a space. Its font and size are those that it starts in. */
export interface Phrase extends TextRun {
  /** Its start, as far as that is in one font. */
  opening: string;
}

export type Line = Phrase[];

/** In font sizes. Justified text stretches a space to about this, and the cells of a table are further apart. */
const GAP = { space: 0.15, phrase: 0.7 };
const LEADERS = /^[\s._·…]{3,}|[\s._·…]{4,}$/g;
const SPACED_OUT = /^\p{Script=Han}([:：]|$)/u;
const CURRENCY_SIGN = /^\p{Sc}$/u;

export function overlaps(one: Pick<TextRun, 'left' | 'right'>, other: Pick<TextRun, 'left' | 'right'>): boolean {
  return one.left < other.right && other.left < one.right;
}

export function hasSameStyle(one: TextRun, other: TextRun): boolean {
  return one.font === other.font && Math.abs(one.size - other.size) < 0.3;
}

/** Two lines of one text. Scripts without spaces break anywhere. */
export function joinLines(first: string, second: string): string {
  return /\p{Script=Han}$/u.test(first) && /^\p{Script=Han}/u.test(second) ? first + second : `${first} ${second}`;
}

function phrasesOf(runs: TextRun[]): Line {
  const phrases: Line = [];
  let last: TextRun | undefined;
  for (const run of runs.toSorted((one, other) => one.left - other.left)) {
    const phrase = phrases.at(-1);
    // Some programs make bold by printing twice.
    if (last?.text === run.text && run.left - last.left < (last.right - last.left) / 4) continue;
    const gap = phrase ? (run.left - phrase.right) / Math.min(run.size, last?.size ?? run.size) : Infinity;
    const isSpacedOut = last && SPACED_OUT.test(run.text) && /^\p{Script=Han}$/u.test(last.text) && gap < 4;
    last = run;
    if (!phrase || !(gap < GAP.phrase || isSpacedOut || CURRENCY_SIGN.test(phrase.text))) {
      phrases.push({ ...run, opening: run.text });
      continue;
    }
    const isOpening = phrase.opening === phrase.text && hasSameStyle(phrase, run);
    phrase.text += (gap > GAP.space && !isSpacedOut ? ' ' : '') + run.text;
    phrase.right = Math.max(phrase.right, run.right);
    if (isOpening) phrase.opening = phrase.text;
  }
  return phrases.flatMap((phrase) => {
    const text = phrase.text
      .replace(LEADERS, '')
      .replace(/\s*[.·…_][\s.·…_]{3,}(?=\S)/, ': ')
      .trim();
    return text ? { ...phrase, text } : [];
  });
}

export function linesOf(runs: TextRun[]): Line[] {
  const rows: TextRun[][] = [];
  for (const run of runs.toSorted((one, other) => one.baseline - other.baseline)) {
    const row = rows.at(-1);
    const first = row?.[0];
    if (first && run.baseline - first.baseline < 0.4 * Math.max(run.size, first.size)) row.push(run);
    else rows.push([run]);
  }
  return rows.map(phrasesOf).filter((line) => line.length > 0);
}

/** As a page's text is given: a line for each line, with tabs between its phrases, and a blank line between pages. */
export function textOf(pages: Line[][]): string {
  return pages.map((lines) => lines.map((line) => line.map(({ text }) => text).join('\t')).join('\n')).join('\n\n');
}
