import { head } from '../../contract/text.js';

/** Whether `after` is `before` with `text` put in at one place, perhaps over a selection. */
export function holdsInsertion(before: string, after: string, text: string): boolean {
  const outside = after.length - text.length;
  if (outside < 0 || outside > before.length) return false;
  const earliest = Math.max(0, outside - commonEnd(before, after));
  const at = after.indexOf(text, earliest);
  return at >= 0 && at <= commonStart(before, after);
}

/** How many characters of `text`, from its start, were added to the field. */
export function arrivedCount(before: string, after: string, text: string): number {
  if (after === before) return 0;
  const start = commonStart(before, after);
  const end = Math.min(commonEnd(before, after), Math.min(before.length, after.length) - start);
  const grown = after.length - before.length;
  // Where the old text runs on like the new, the edit may have been made earlier than it seems.
  if (grown > 0 && holdsInsertion(before, after, head(text, grown))) return [...head(text, grown)].length;
  return [...head(text, commonStart(after.slice(start, after.length - end), text))].length;
}

function commonStart(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

function commonEnd(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a.at(-1 - length) === b.at(-1 - length)) length++;
  return length;
}
