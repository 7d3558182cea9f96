// Finds one exact phrase in a field, an editor or the page, and selects it.
import { invalidArguments, SidehandError } from '../../../contract/errors.js';
import { cut, foldSpace, quote } from '../../../contract/text.js';
import { isPassword } from '../dom/state.js';
import { hidesSubtree, isInline, shownChildren } from '../dom/tree.js';

const AROUND_CHARS = 20;
const SHOWN_MATCHES = 4;

function theOnly<Match extends { index: number }>(matches: Match[], text: string, phrase: string): Match {
  const [only] = matches;
  if (only && matches.length === 1) return only;
  const wanted = quote(cut(phrase, 80));
  const hint = 'Read it with browser_read, and give the phrase exactly.';
  if (!only) throw new SidehandError('target_not_found', `The text has no ${wanted}.`, hint);
  const around = ({ index }: Match): string =>
    text.slice(Math.max(0, index - AROUND_CHARS), index + Math.min(phrase.length, 80) + AROUND_CHARS);
  const places = matches.slice(0, SHOWN_MATCHES).map((match) => quote(foldSpace(around(match))));
  const message = `The text has ${wanted} ${matches.length} times: ${places.join(', ')}.`;
  throw new SidehandError('target_ambiguous', message, 'Give a longer phrase.');
}

/** Where the phrase starts. Refuses one that is missing, or there more than once. */
export function indexOfPhrase(text: string, phrase: string): number {
  const matches = [];
  for (let index = text.indexOf(phrase); index >= 0; index = text.indexOf(phrase, index + 1)) matches.push({ index });
  return theOnly(matches, text, phrase).index;
}

export function selectInInput(input: HTMLInputElement | HTMLTextAreaElement, from: number, to: number): void {
  if (input.selectionStart !== null) return input.setSelectionRange(from, to);
  // Email and number inputs have no selection API.
  const selection = getSelection();
  selection?.modify('move', 'backward', 'documentboundary');
  for (let at = 0; at < to; at++) selection?.modify(at < from ? 'move' : 'extend', 'forward', 'character');
}

export function refuseIfPassword(field: Element): void {
  if (isPassword(field))
    throw invalidArguments('A password is not searched for a phrase.', 'Type it anew with replace:true.');
}

/** The text nodes that show, joined, with a line break between blocks. */
function textNodesIn(root: Element): { text: string; nodes: { node: Text; start: number }[] } {
  const nodes: { node: Text; start: number }[] = [];
  let text = '';
  const visit = (element: Element): void => {
    const style = getComputedStyle(element);
    if (hidesSubtree(element, style)) return;
    const edge = isInline(style) && element.localName !== 'br' ? '' : '\n';
    text += edge;
    for (const child of shownChildren(element)) {
      if (child instanceof Element) visit(child);
      if (!(child instanceof Text) || style.visibility !== 'visible') continue;
      nodes.push({ node: child, start: text.length });
      text += child.data;
    }
    text += edge;
  };
  visit(root);
  return { text, nodes };
}

/** Selects a phrase that may run over several elements. Returns the element in which it ends. */
export function selectInPage(root: Element, phrase: string): Element | undefined {
  const { text, nodes } = textNodesIn(root);
  // The markup has white space that does not show, and editors put zero-width characters between others.
  const pattern = [...phrase.replace(/\s+/g, ' ')]
    .map((character) => (character === ' ' ? '\\s+' : character.replace(/[\\^$.*+?()[\]{}|/]/, '\\$&')))
    .join('[\\u200b\\ufeff]*');
  const { index, 0: found } = theOnly([...text.matchAll(new RegExp(pattern, 'g'))], text, phrase);
  const end = index + found.length;
  const first = nodes.find(({ node, start }) => start + node.length > index);
  const last = nodes.findLast(({ start }) => start < end);
  if (!first || !last) return undefined;
  const from = Math.max(0, index - first.start);
  const to = Math.min(last.node.length, end - last.start);
  getSelection()?.setBaseAndExtent(first.node, from, last.node, to);
  first.node.parentElement?.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  return last.node.parentElement ?? undefined;
}
