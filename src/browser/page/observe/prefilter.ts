// Rules out the records of a long list that cannot match a query, by their markup, before anything is measured or named.
import { bareName, textsOfWithin, wordsOfName, type Description } from '../../../contract/names.js';
import { memoized } from '../collections.js';
import { elementsOnTop } from '../dom/geometry.js';
import { isFrame, isLargePage, lineage, queryWithSelf, referenced, rootOf, shadowOf } from '../dom/tree.js';
import { Items } from '../locate/context.js';
import type { Within } from '../locate/within.js';
import { comparable, rowText } from './query.js';
import { CELL_ROLES, CONTROL_ROLES, CONTROLS, FIELDS, GROUP_ROLES, HEADINGS, internals, roleOf } from '../dom/roles.js';

/** Given a long list, returns a test for the children that need no look. */
export type Prefilter = (list: Element) => ((record: Element) => boolean) | undefined;

const OTHER_ROLES = new Set('generic iframe rowgroup separator caption application document clickable'.split(' '));
const PLAIN_TAGS = new Set(['div', 'span', 'td', 'tr', 'b', 'i', 'svg', 'path']);
const NAMED_ELSEWHERE = 'input,textarea,progress,meter,[aria-labelledby],[aria-owns],dialog,[aria-modal],slot';
const NAMED_BY_CONTENT = `:is(${CONTROLS},label,${HEADINGS})`;

const isRole = (word: string): boolean => CONTROL_ROLES.has(word) || GROUP_ROLES.has(word) || OTHER_ROLES.has(word);

/** Text can be split by tags, and names can stand in attributes. */
const markupOf = (element: Element): string => `${element.textContent} ${element.outerHTML}`;

/** Whether a style sheet may put one of these words on the page, through `content`. */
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

/** The labels and styles of one document or shadow root, which can put words into any of its records. */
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
    for (const element of queryWithSelf(record, '*')) {
      if (shadowOf(element) || internals.has(element) || isFrame(element)) return undefined;
      if (this.labels.size > 0) texts.push(this.labels.get(element.id) ?? '');
    }
    for (const element of queryWithSelf(record, NAMED_ELSEWHERE)) {
      if (element.matches('dialog,[aria-modal],slot')) return undefined;
      texts.push(String((element as HTMLInputElement).value ?? ''));
      for (const link of ['aria-labelledby', 'aria-owns']) texts.push(...referenced(element, link).map(markupOf));
    }
    for (const element of this.styled ? queryWithSelf(record, `${NAMED_BY_CONTENT},${NAMED_BY_CONTENT} *`) : [])
      for (const part of [undefined, '::before', '::after']) {
        const { content, backgroundImage, maskImage } = getComputedStyle(element, part);
        texts.push(content, backgroundImage, maskImage);
      }
    // A field with no label is named after the text beside it.
    if (record.localName !== 'tr' && queryWithSelf(record, FIELDS).length > 0) {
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
  const scopeOf = memoized((root: Document | ShadowRoot) => new Scope(root, pieces));

  return (list) => {
    const [first, second] = shadowOf(list) ? [] : list.children;
    if (!first) return undefined;
    // A query also matches a record by the text of the item around its list.
    const around = lineage(list)
      .filter((at) => items.isItem(at))
      .map(rowText)
      .join(' ');
    const needed = pieces.filter((piece) => !around.includes(piece));
    if (needed.length === 0) return undefined;
    const scope = scopeOf(rootOf(list));
    return (record) => {
      // The first two are always walked, or the list would be taken for an empty one or a mere wrapper.
      if (record === first || record === second || onTop.has(record)) return false;
      const text = scope.textsOf(record)?.join(' ').normalize('NFC').toLowerCase();
      return text !== undefined && !needed.every((piece) => text.includes(piece));
    };
  };
}

/** The letters and digits that the markup of a match must have. */
function wordsOf(name = ''): string {
  const written = name.toLowerCase();
  const words = wordsOfName(bareName(name));
  return words.filter((word) => written.includes(word)).join(' ');
}

/** Whether a record of a long list has no element of this role, as far as its markup says. */
function lacksRole(record: Element, role: string): boolean {
  return !queryWithSelf(record, '*').some((element) => {
    if (shadowOf(element) || isFrame(element)) return true;
    const isPlain = PLAIN_TAGS.has(element.localName) && !element.matches('[role],[contenteditable]');
    return !isPlain && roleOf(element) === role;
  });
}

/** Rules records out by the name and the texts of `within`, or failing those by the role. */
export function prefilterForSearch(wanted: Description, within: Within | undefined): Prefilter | undefined {
  const { name = wanted.name_contains } = wanted;
  const byName = prefilterFor(wordsOf(name));
  const byBoth = within ? prefilterFor([name, ...textsOfWithin(wanted.within)].map(wordsOf).join(' ')) : byName;
  if (byBoth) return (list) => (within?.surrounds(list) ? byName : byBoth)?.(list);
  const role = wanted.role?.toLowerCase() ?? '';
  // A table is also found by a header, and rows and cells are in every record.
  const isRare =
    (CONTROL_ROLES.has(role) || GROUP_ROLES.has(role)) && !CELL_ROLES.has(role) && !/row|table|grid|img/.test(role);
  return isRare && isLargePage() ? () => (record) => lacksRole(record, role) : undefined;
}
