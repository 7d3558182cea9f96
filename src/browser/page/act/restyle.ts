// Whether a class or another attribute makes any difference to what is drawn. The old and the new state are tried on a
// copy in a document of its own, which the page cannot notice.
import { lineage } from '../dom/tree.js';

/** These change how an element takes input or animates, or mark the focus. */
export const DRAWS_NOTHING =
  /^(--|outline|cursor|pointer-events|touch-action|will-change|transition|animation|z-index|(-webkit-)?user-|caret|box-shadow|overflow|scroll)/;

function* styleRules(rules: CSSRuleList): Generator<CSSStyleRule> {
  for (const rule of rules) {
    if (rule instanceof CSSStyleRule) yield rule;
    else if (rule instanceof CSSImportRule && rule.styleSheet) yield* styleRules(rule.styleSheet.cssRules);
    else if (rule instanceof CSSMediaRule && !matchMedia(rule.media.mediaText).matches) continue;
    else if (rule instanceof CSSGroupingRule) yield* styleRules(rule.cssRules);
  }
}

/** The element with all that a selector which starts at it can reach, inside bare copies of its ancestors. */
function inertCopyOf(element: Element): { root: DocumentFragment; copy: Element } {
  const inert = document.implementation.createHTMLDocument();
  const root = inert.createDocumentFragment();
  const ancestors = lineage(element).filter((at) => at !== element && at.contains(element));
  const parent = ancestors.reduceRight<Node>((outer, at) => outer.appendChild(inert.importNode(at)), root);
  const copy = parent.appendChild(inert.importNode(element, true));
  if (element.nextElementSibling) parent.appendChild(inert.importNode(element.nextElementSibling, true));
  return { root, copy };
}

/**
 * Whether the page would be drawn differently after `undo`. Only rules whose selector has one of `marks` are tried.
 * Undefined where that cannot be told, as with a style sheet from another origin.
 */
export function restyles(element: Element, marks: string[], undo: (copy: Element) => void): boolean | undefined {
  const scope = element.getRootNode() as Document | ShadowRoot;
  const selectors: string[] = [];
  let sawAll = element.shadowRoot === null;
  for (const sheet of [...scope.styleSheets, ...scope.adoptedStyleSheets]) {
    try {
      for (const { selectorText, style, cssRules } of styleRules(sheet.cssRules)) {
        if (!marks.some((mark) => selectorText.includes(mark))) continue;
        // A theme is a set of variables, and nested rules may draw anything.
        const draws = [...style].some((name) => !DRAWS_NOTHING.test(name) || element.matches('html,body'));
        if (draws || cssRules.length > 0) selectors.push(selectorText.replace(/::?(before|after)\b|::[\w-]+/g, ''));
      }
    } catch {
      // The rules of another origin's style sheet cannot be read.
      sawAll = false;
    }
  }
  if (selectors.length === 0) return sawAll ? false : undefined;
  const { root, copy } = inertCopyOf(element);
  // `:is` forgives a selector that is not valid by itself.
  const counts = (): string => selectors.map((selector) => root.querySelectorAll(`:is(${selector})`).length).join();
  const now = counts();
  undo(copy);
  return counts() !== now || (sawAll ? false : undefined);
}
