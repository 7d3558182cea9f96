// Tests the words of a predicate against a part of the page.
import { foldSpace } from '../../../contract/text.js';
import { findWhole, linesOf, mayHold } from '../../../contract/whole-text.js';
import { visibleText } from '../dom/text.js';
import { descendants, isInline, isRendered } from '../dom/tree.js';
import type { ElementTest } from '../types.js';

const MESSAGES = '[role=alert],[role=status],[role$=dialog],dialog,output,[aria-live]';
/** A message's icon and its buttons, such as Undo or ×, share its line. */
const TRIMMINGS = 'button,a,[role=button],[aria-hidden=true],[role=img],i';
const MOST_MESSAGES = 300;

/** The message that a trimming begins or ends, without its trimmings. */
function untrimmed(trimming: Element): string[] {
  let block = trimming.parentElement;
  while (block?.parentElement && isInline(getComputedStyle(block))) block = block.parentElement;
  if (!block) return [];
  // A link or an italic word may as well be a part of the sentence.
  const isApart = (one: Element, text: string): boolean => !one.matches('a,i') || !/[\p{L}\p{N}]/u.test(text);
  let text = foldSpace(visibleText(block));
  const captions = [...block.querySelectorAll(TRIMMINGS)]
    .map((one) => [one, foldSpace(visibleText(one))] as const)
    .flatMap(([one, caption]) => (caption && isApart(one, caption) ? caption : []));
  for (const caption of captions) if (text.startsWith(caption)) text = text.slice(caption.length).trim();
  for (const caption of captions.reverse()) if (text.endsWith(caption)) text = text.slice(0, -caption.length).trim();
  return [text];
}

/** Whether a message in the element is this text as a whole, though it is not one line by itself. */
function hasWholeMessage(root: Element, pattern: string): boolean {
  const mayBe = (element: Element | null): boolean =>
    element !== null && isRendered(element) && mayHold(visibleText(element), pattern);
  const messages = descendants(root, MESSAGES).filter(mayBe).slice(0, MOST_MESSAGES);
  const trimmings = descendants(root, TRIMMINGS)
    .filter(
      ({ textContent, parentElement }) =>
        textContent && mayHold(parentElement?.textContent.slice(0, 2_000) ?? '', pattern),
    )
    .filter(isRendered)
    .slice(0, MOST_MESSAGES);
  return findWhole([...messages.map(visibleText), ...trimmings.flatMap(untrimmed)], pattern) !== undefined;
}

/** `shown` is the text of `elements`, as it is laid out. */
export function saysSo({ text, text_is: pattern }: ElementTest, shown: string, elements: Element[]): boolean {
  if (text !== undefined && !foldSpace(shown).includes(foldSpace(text))) return false;
  if (pattern === undefined || findWhole([shown, ...linesOf(shown)], pattern) !== undefined) return true;
  return mayHold(shown, pattern) && elements.some((element) => hasWholeMessage(element, pattern));
}
