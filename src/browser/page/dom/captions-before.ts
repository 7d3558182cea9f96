// The texts that stand beside or above a field, with no other field in between.
import { foldSpace } from '../../../contract/text.js';
import { isOrnament, spokenText } from './icons.js';
import { FIELDS, HEADINGS, isFieldRendered, isNativeToggle } from './roles.js';
import { hasWords, visibleTextBut } from './text.js';
import { isGroupsLabel, sideOfText } from './toggle-labels.js';
import { contains, descendants, hasArea, isInline, isRendered, lineage, precedes } from './tree.js';

export interface Caption {
  /** The ways to read it: whole, and without a hint that it holds. */
  readings: string[];
  /** The element that it is, or the one that holds its bare text. */
  holder: Element;
  /** The ancestor of the field (or the field itself) that follows the caption. */
  branch: Element;
  /** Its markup or its colon says that it is a label. */
  isLabel: boolean;
}

const LABELS = `label,legend,dt,th,${HEADINGS}`;
const HINTS = 'small,p,div,a';
const BUTTONS = 'button,[role=button],input[type=button]';
const NO_CAPTIONS = `${BUTTONS},[role=toolbar],[role=menubar],[role=alert],[role=tooltip],[aria-live]`;
const ENDS = 'form,body,dialog,[role$=dialog],[role=tabpanel]';
const MOST_LEVELS = 12;
const MOST_CAPTIONS = 4;
const CAPTION_CHARS = 400;
const TOOLBAR_BUTTONS = 3;

const isShownField = (field: Element): boolean => (isNativeToggle(field) ? isFieldRendered(field) : hasArea(field));

const holdsField = (element: Element): boolean =>
  [...(element.matches(FIELDS) ? [element] : []), ...descendants(element, FIELDS)].some(isShownField);

/** An editor's toolbar may have selects of its own. */
const isToolbar = (element: Element): boolean =>
  (element.matches('[role=toolbar]') || element.querySelectorAll(BUTTONS).length >= TOOLBAR_BUTTONS) &&
  !element.querySelector('[contenteditable],iframe,label:not([role=toolbar] *)');

const textOf = (node: Node): string => (node instanceof Element ? spokenText(node) : (node.nodeValue ?? ''));
const shownText = (node: Node): string => (node instanceof Element ? visibleTextBut(node, isOrnament) : textOf(node));
const isWorded = (node: Node): boolean => hasWords(textOf(node));
const sizeOf = (element: Element): number => parseFloat(getComputedStyle(element).fontSize);

/** Whether a label is followed by its own value, as in "Total 12". A hint is smaller, or on a line below. */
function hasOwnValue(label: Element, nodes: Node[]): boolean {
  if (nodes.some((node) => node instanceof Element && node.querySelector('dd,td + td,th + td'))) return true;
  const { bottom } = label.getBoundingClientRect();
  const range = document.createRange();
  const isValue = (node: Node): boolean => {
    if (label.contains(node) || !isWorded(node) || (node instanceof Element && isOrnament(node))) return false;
    if (node instanceof Element) return [...node.childNodes].some(isValue);
    range.selectNode(node);
    const isAsLarge = sizeOf(node.parentElement ?? label) >= sizeOf(label);
    return precedes(label, node) && isAsLarge && range.getBoundingClientRect().top < bottom - 1;
  };
  return nodes.some(isValue);
}

/** The title whole, its first line, and without its hints. */
function readingsOfTitle(title: Element): (string | undefined)[] {
  const text = shownText(title);
  return [text, text.match(/\S.*/)?.[0], visibleTextBut(title, (one) => isOrnament(one) || one.matches(HINTS))];
}

/** `nodes`: one block, or the inline nodes of one line. `endsInOption`: the line ends with the field's own text. */
function captionOf(nodes: Node[], branch: Element, endsInOption: boolean): Caption | undefined {
  const worded = nodes.filter(isWorded);
  const [first] = worded;
  if (!first) return undefined;
  const whole = foldSpace(nodes.map(shownText).join(''));
  const elements = worded.filter((node) => node instanceof Element);
  const labels = elements.flatMap((one) => [one, ...descendants(one, LABELS)]).filter((one) => one.matches(LABELS));
  const title = labels.at(-1) ?? (first instanceof Element ? first : undefined);
  const parts = title && (endsInOption || !hasOwnValue(title, nodes)) ? readingsOfTitle(title) : [];
  const question = endsInOption ? /^[^:：?？]+[:：?？]/.exec(whole)?.[0] : undefined;
  return {
    readings: [whole, ...parts, question]
      .map((text = '') => foldSpace(text))
      .filter((text) => text && text.length <= CAPTION_CHARS),
    holder: first instanceof Element ? first : (first.parentElement ?? branch),
    branch,
    isLabel: labels.length > 0 || /[:：?？][\s*＊]*$/.test(whole),
  };
}

/**
 * The captions before a field, nearest first, up to the first that is a label. `isField` says whether an element is or
 * holds another field.
 */
export function captionsBefore(field: Element, isField = holdsField): Caption[] {
  const captions: Caption[] = [];
  const hasTextFirst = isNativeToggle(field) && sideOfText(field) === 'previousSibling';
  const isEditor = field.matches('[contenteditable],[role=textbox],textarea,iframe');
  for (const branch of lineage(field).slice(0, MOST_LEVELS)) {
    if (branch.matches(ENDS)) break;
    let line: Node[] = [];
    /** Adds the gathered line as a caption. Returns true once no more are wanted. */
    const endLine = (): boolean => {
      // The text of a label around a radio button is that button's own.
      const isOwn = isNativeToggle(field) && branch.parentElement?.matches('label:not(:has(input ~ input))');
      const caption = isOwn ? undefined : captionOf(line, branch, hasTextFirst && captions.length === 0);
      line = [];
      if (caption) captions.push(caption);
      return caption?.isLabel === true || captions.length >= MOST_CAPTIONS;
    };
    for (let node = branch.previousSibling; node; node = node.previousSibling) {
      if (node instanceof Text) line.unshift(node);
      if (!(node instanceof Element)) continue;
      const control = node instanceof HTMLLabelElement && !node.contains(node.control) ? node.control : null;
      if (control === field && isNativeToggle(field) && !isGroupsLabel(node as HTMLLabelElement, field)) continue;
      const isTaken =
        control !== null && isShownField(control) && !contains(branch, control) && precedes(control, field);
      if (isEditor && isToolbar(node)) continue;
      if (isTaken || isField(node)) {
        // What follows a radio button or a checkbox on its line is its text.
        if (isNativeToggle(node)) line.splice(0, line.findIndex((one) => /\S/.test(textOf(one))) + 1);
        endLine();
        return captions;
      }
      if (!isRendered(node) || node.matches(NO_CAPTIONS) || isOrnament(node)) continue;
      const isBlock = node.localName === 'br' || !isInline(getComputedStyle(node));
      if (isBlock && endLine()) return captions;
      line.unshift(node);
      if (isBlock && endLine()) return captions;
    }
    if (endLine()) break;
  }
  return captions;
}
