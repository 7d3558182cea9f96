// What the text beside a list states of the position in it and of its length, as in "21–40 of 312".
import { foldSpace } from '../../../contract/text.js';
import { positionIn, type Position } from '../../../language/list-position.js';
import { hasWord } from '../../../language/words.js';
import { childrenOf, isRendered } from '../dom/tree.js';
import type { Control } from './pager-control.js';
import type { Part } from './surroundings.js';

export interface Statements extends Position {
  /** The numbers that stand alone in the pager. One may be the list's length. */
  figures: number[];
  /** Such as "and 35 more". */
  note?: string;
}

export const YEAR = /(?<!\d)(19|20)\d\d(?!\d)/;
const LINE_CHARS = 160;

const shownIn = (field: HTMLInputElement | HTMLSelectElement): string =>
  field instanceof HTMLSelectElement ? (field.selectedOptions[0]?.label.trim() ?? '') : field.value;

/** The text of a line with the values of its fields, and without its controls' own. */
function textOf(node: Node, skipped: Set<Node>): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || !isRendered(node) || node.matches('script,style,svg')) return '';
  if (node instanceof HTMLInputElement || node instanceof HTMLSelectElement)
    return ` ${/^\d+$/.exec(shownIn(node))?.[0] ?? ''} `;
  const inner = [...childrenOf(node)].map((child) => (skipped.has(child) ? ' | ' : textOf(child, skipped))).join('');
  return getComputedStyle(node).display === 'inline' ? inner : ` ${inner} `;
}

export function statementsIn(parts: Part[], controls: Control[], pageNumbers: Node[], shown: number): Statements {
  const position: Statements = { figures: [] };
  const skipped = new Set<Node>([...controls.map(({ element }) => element), ...pageNumbers]);
  const pagers = controls.filter(({ isNamed, isMarked }) => isNamed || isMarked);
  const inControls = (node: Node): boolean => [...skipped].some((control) => control.contains(node));
  for (const { node, isAdjacent, isMarked, isAfter, level } of parts) {
    const isNear = isAdjacent || isMarked || pagers.some((one) => one.level === level && one.isAfter === isAfter);
    if (!isNear || (node.textContent?.length ?? 0) > LINE_CHARS * 10) continue;
    const text = textOf(node, skipped).replace(/[ \t\n]+/g, ' ');
    if (text.length > LINE_CHARS || !/\p{Nd}/u.test(text)) continue;
    const { range, fraction, count } = positionIn(text, shown);
    // "1–10 March 2027" is no range of records.
    const isDate = YEAR.test(String(range?.total)) && YEAR.test(text) && pagers.length === 0;
    if (range && !isDate && position.range?.total === undefined) position.range = range;
    if (inControls(node) || (node instanceof Element && node.matches('input,select'))) continue;
    if (fraction && !position.fraction?.isPlain && (fraction.isPlain || !position.fraction))
      position.fraction = fraction;
    if (count && isMarked) position.figures.push(count.value);
    const isChoice = node instanceof Element && node.querySelector('select,input');
    if (count?.isPlain && !isChoice) position.count ??= count;
    if (count && isAfter && isAdjacent && hasWord('moreRecords', text) && text.length < 40)
      position.note = foldSpace(text);
  }
  return position;
}
