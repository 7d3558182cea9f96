// Rules out the records of a long list that cannot match a query, by their markup, before anything is measured or named.
import { wordsOfName } from '../../../contract/names.js';
import { elementsOnTop } from '../dom/geometry.js';
import { isFrame, isLargePage, lineage, referenced, shadowOf } from '../dom/tree.js';
import { Items } from '../locate/context.js';
import { comparable, rowText } from './query.js';
import { CONTROL_ROLES, CONTROLS, FIELDS, GROUP_ROLES, internals } from '../dom/roles.js';

/** Given a long list, returns a test for the children that need no look. */
export type Prefilter = (list: Element) => ((record: Element) => boolean) | undefined;

const OTHER_ROLES = new Set([
  'generic',
  'iframe',
  'rowgroup',
  'separator',
  'caption',
  'application',
  'document',
  'clickable',
]);
const NAMED_ELSEWHERE = 'input,textarea,progress,meter,[aria-labelledby],[aria-owns],dialog,[aria-modal],slot';
const NAMED_BY_CONTENT = `:is(${CONTROLS},label,h1,h2,h3,h4,h5,h6,[role=heading])`;

const isRole = (word: string): boolean => CONTROL_ROLES.has(word) || GROUP_ROLES.has(word) || OTHER_ROLES.has(word);

/** Text can be split by tags, and names can stand in attributes. */
const markupOf = (element: Element): string => `${element.textContent} ${element.outerHTML}`;

function selfAndAll(record: Element, selector: string): Element[] {
  return [...(record.matches(selector) ? [record] : []), ...record.querySelectorAll(selector)];
}

function stylesMayWrite(root: Node, pieces: string[]): boolean {
  if (root !== document) return true;
  try {
    const rules = [...document.styleSheets, ...document.adoptedStyleSheets].flatMap((sheet) => [...sheet.cssRules]);
    const strings = comparable(rules.flatMap(({ cssText }) => cssText.match(/"[^"]*"|'[^']*'/g) ?? []).join());
    return rules.some((rule) => rule instanceof CSSImportRule) || pieces.some((piece) => strings.includes(piece));
  } catch {
    // A sheet from another origin cannot be read.
    return true;
  }
}

/** What holds for all the lists of one document or shadow root. */
class Scope {
  private readonly labels = new Map<string, string>();
  private readonly styled: boolean;

  constructor(root: Document | ShadowRoot, pieces: string[]) {
    this.styled = stylesMayWrite(root, pieces);
    for (const label of root.querySelectorAll<HTMLLabelElement>('label[for]'))
      this.labels.set(label.htmlFor, `${this.labels.get(label.htmlFor) ?? ''} ${markupOf(label)}`);
  }

  /** All that a name or value in the record could be made of, or undefined if only a walk can tell. */
  textsOf(record: Element): string[] | undefined {
    const texts = [markupOf(record)];
    for (const element of selfAndAll(record, '*')) {
      if (shadowOf(element) || internals.has(element) || isFrame(element)) return undefined;
      if (this.labels.size > 0) texts.push(this.labels.get(element.id) ?? '');
    }
    for (const element of selfAndAll(record, NAMED_ELSEWHERE)) {
      if (element.matches('dialog,[aria-modal],slot')) return undefined;
      texts.push(String((element as HTMLInputElement).value ?? ''));
      for (const link of ['aria-labelledby', 'aria-owns']) texts.push(...referenced(element, link).map(markupOf));
    }
    for (const element of this.styled ? selfAndAll(record, `${NAMED_BY_CONTENT},${NAMED_BY_CONTENT} *`) : [])
      for (const part of [undefined, '::before', '::after']) {
        const { content, backgroundImage, maskImage } = getComputedStyle(element, part);
        texts.push(content, backgroundImage, maskImage);
      }
    // A field with no label is named after the text beside it.
    if (record.localName !== 'tr' && selfAndAll(record, FIELDS).length > 0) {
      const { previousSibling, nextSibling, previousElementSibling, nextElementSibling } = record;
      for (const node of [previousSibling, nextSibling, previousElementSibling, nextElementSibling])
        texts.push(node?.textContent ?? '');
    }
    return texts;
  }
}

export function prefilterFor(query: string): Prefilter | undefined {
  const words = comparable(query).replace(/"/g, ' ').split(' ');
  // Markup escapes some punctuation, so only letters and digits are looked for.
  const pieces = words.filter((word) => !isRole(word)).flatMap(wordsOfName);
  if (pieces.length === 0 || !isLargePage()) return undefined;
  const onTop = elementsOnTop();
  const items = new Items();
  const scopes = new Map<Node, Scope>();

  return (list) => {
    const [first, second] = shadowOf(list) ? [] : list.children;
    if (!first) return undefined;
    // A record with no text of its own is found by that of the item around the list.
    const around = lineage(list)
      .filter((at) => items.isItem(at))
      .map(rowText)
      .join(' ');
    const needed = pieces.filter((piece) => !around.includes(piece));
    if (needed.length === 0) return undefined;
    const root = list.getRootNode() as Document | ShadowRoot;
    const scope = scopes.get(root) ?? new Scope(root, pieces);
    scopes.set(root, scope);
    return (record) => {
      // Without its first two, a list would be taken for an empty one or a mere wrapper.
      if (record === first || record === second || onTop.has(record)) return false;
      const text = scope.textsOf(record)?.join(' ').normalize('NFC').toLowerCase();
      return text !== undefined && !needed.every((piece) => text.includes(piece));
    };
  };
}
