// Finds a value by the label beside it, in a page's text: lines, with tabs between the cells of a row.
import { bareName, sameName } from './names.js';

export interface Sighting {
  value: string;
  /** The label stood alone on its line. If its value is empty, this is whatever comes next. */
  below?: boolean;
  /** It follows "label:" in one piece of text. */
  inline?: boolean;
}

/** What pages put between two labelled values on one line. */
const BETWEEN = /\s+[|·•]\s+/;
const ENDS_IN_COLON = /[:：]$/;

/** The text after "label:", where the label starts the cell or a sentence in it. */
export function afterColon(cell: string, label: string): string | undefined {
  for (const { index } of cell.matchAll(/[:：]/g)) {
    const sentences = cell.slice(0, index).split(/(?<=[.,;!?–—-])\s+/);
    const isLabel = sentences.some((_, start) => sameName(sentences.slice(start).join(' '), label));
    if (isLabel) return cell.slice(index + 1).trim();
  }
  return undefined;
}

/** With no colon, "Order 1042" is a label and a value, and "Order history" is not. */
function afterSpace(cell: string, label: string): string | undefined {
  const words = cell.split(' ');
  const length = bareName(label).split(' ').length;
  const isLabel = sameName(words.slice(0, length).join(' '), label) && /\d/.test(words[length] ?? '');
  return isLabel ? words.slice(length).join(' ') : undefined;
}

/** "Your order is 1042." */
function inSentence(cell: string, label: string): string | undefined {
  const [, subject = '', value] =
    /(?:^|[.,!] )(?:your|the) ([^.,!]+) is (\S*\d\S*?)(?=[.,!]?(?: |$))/i.exec(cell) ?? [];
  return sameName(subject, label) ? value : undefined;
}

/** A value that follows its label with no colon. */
export function unmarkedValue(cell: string, label: string): string | undefined {
  return afterSpace(cell, label) ?? inSentence(cell, label);
}

/** The values of this label: those beside it, or else those below it, or else those that follow it with no colon. */
export function sightings(text: string, label: string, { headsColumn = false, isControl = false } = {}): Sighting[] {
  const lines = text
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => line.split('\t').flatMap((cell) => cell.split(BETWEEN).map((part) => part.trim())));
  const beside: Sighting[] = [];
  const below: Sighting[] = [];
  const unmarked: Sighting[] = [];
  for (const [row, cells] of lines.entries()) {
    for (const [column, cell] of cells.entries()) {
      if (!sameName(cell, label)) {
        const marked = afterColon(cell, label);
        const bare = unmarkedValue(cell, label);
        if (marked !== undefined) beside.push({ value: marked, inline: true });
        else if (bare !== undefined) unmarked.push({ value: bare });
      } else if (ENDS_IN_COLON.test(cell) || !(isControl || (headsColumn && cells.length > 1))) {
        const next = cells[column + 1];
        const under = lines[row + 1]?.[0] ?? '';
        if (next !== undefined) beside.push({ value: ENDS_IN_COLON.test(next) ? '' : next });
        else if (cells.length === 1) below.push({ value: /^\D+[:：](\s|$)/.test(under) ? '' : under, below: true });
      }
    }
  }
  return [beside, below, unmarked].find(({ length }) => length > 0) ?? [];
}
