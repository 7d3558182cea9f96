// The texts that stand beside or above a field, with no other field in between.
import { foldSpace } from '../../../contract/text.js';
import { isOrnament, spokenText } from './icons.js';
import { FIELDS, isFieldRendered, isNativeToggle } from './roles.js';
import { visibleTextBut } from './text.js';
import { isGroupsLabel } from './toggle-labels.js';
import { contains, descendants, hasArea, isInline, isRendered, lineage, precedes } from './tree.js';

export interface Caption {
  /** The ways to read it: whole, and without a hint that it holds. */
  readings: string[];
  /** The element that it is, or the one that holds its bare text. */
  holder: Element;
  /** What stands after it and holds the field. */
  branch: Element;
  /** Its markup or its colon says that it is a label. */
  isLabel: boolean;
}

export type FieldTest = (element: Element) => boolean;

const LABELS = 'label,legend,dt,th,h1,h2,h3,h4,h5,h6,[role=heading]';
const BUTTONS = 'button,[role=button],input[type=button]';
const NO_CAPTIONS = `${BUTTONS},[role=toolbar],[role=menubar],[role=alert],[role=tooltip],[aria-live]`;
const ENDS = 'form,body,dialog,[role$=dialog],[role=tabpanel]';
const MOST_LEVELS = 12;
const MOST_CAPTIONS = 4;
const CAPTION_CHARS = 400;
const TOOLBAR_BUTTONS = 3;

const isShownField = (field: Element): boolean => (isNativeToggle(field) ? isFieldRendered(field) : hasArea(field));

export const holdsField: FieldTest = (element) =>
  [...(element.matches(FIELDS) ? [element] : []), ...descendants(element, FIELDS)].some(isShownField);

/** An editor's toolbar may have selects of its own. */
const isToolbar = (element: Element): boolean =>
  (element.matches('[role=toolbar]') || element.querySelectorAll(BUTTONS).length >= TOOLBAR_BUTTONS) &&
  !element.querySelector('[contenteditable],iframe,label:not([role=toolbar] *)');

const textOf = (node: Node): string => (node instanceof Element ? spokenText(node) : (node.nodeValue ?? ''));

/** `nodes`: one block, or the inline nodes of one line. */
function captionOf(nodes: Node[], branch: Element): Caption | undefined {
  const whole = foldSpace(nodes.map((node) => (node instanceof Element ? ` ${textOf(node)} ` : textOf(node))).join(''));
  const worded = nodes.filter((node) => /[\p{L}\p{N}]/u.test(textOf(node)));
  const [first] = worded;
  if (!first) return undefined;
  const elements = worded.filter((node) => node instanceof Element);
  const labels = elements
    .flatMap((element) => [element, ...descendants(element, LABELS)])
    .filter((one) => one.matches(LABELS));
  const [firstLine = ''] = first instanceof Element ? (visibleTextBut(first, isOrnament).match(/.+/) ?? []) : [];
  const withoutHint = (label: Element): string =>
    visibleTextBut(label, (part) => isOrnament(part) || part.matches('small,p,div,a'));
  const beforeColon = /^[^:：]+[:：]/.exec(whole) ?? [];
  const parts = [...labels.map(spokenText), ...labels.map(withoutHint), firstLine, ...beforeColon];
  // An option's text may share the line with the next label.
  const marked = elements.map(spokenText).filter((text) => /[:：?？]$/.test(text));
  const joined = foldSpace(
    nodes.map((node) => (node instanceof Element ? visibleTextBut(node, isOrnament) : textOf(node))).join(''),
  );
  return {
    readings: [whole, joined, ...parts, ...marked]
      .map(foldSpace)
      .filter((text) => text && text.length <= CAPTION_CHARS),
    holder: first instanceof Element ? first : (first.parentElement ?? branch),
    branch,
    isLabel: labels.length > 0 || /[:：?？][\s*＊]*$/.test(whole),
  };
}

/** Nearest first, as far as the first that is a label. `isField` says whether an element is or holds another field. */
export function captionsBefore(field: Element, isField = holdsField): Caption[] {
  const captions: Caption[] = [];
  const isEditor = field.matches('[contenteditable],[role=textbox],textarea,iframe');
  for (const branch of lineage(field).slice(0, MOST_LEVELS)) {
    if (branch.matches(ENDS)) break;
    let line: Node[] = [];
    /** True once no more are wanted. */
    const endLine = (): boolean => {
      // The text of a label around a radio button is that button's own.
      const isOwn = isNativeToggle(field) && branch.parentElement?.matches('label:not(:has(input ~ input))');
      const caption = isOwn ? undefined : captionOf(line, branch);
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
