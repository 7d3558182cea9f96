// What a page's styles show only while the pointer is over something around it.

const SHOWING = ['display', 'visibility', 'opacity', 'pointer-events', 'left', 'position'];
const HIDING_VALUES = new Set(['', 'none', 'hidden', '0']);

let known: { rules: number; selector: string } | undefined;

function rulesOf(sheet: CSSStyleSheet | null): CSSRule[] {
  try {
    return [...(sheet?.cssRules ?? [])];
  } catch {
    // A sheet from another origin cannot be read.
    return [];
  }
}

function selectorsIn(rule: CSSRule): string[] {
  if (rule instanceof CSSImportRule) return rulesOf(rule.styleSheet).flatMap(selectorsIn);
  if (rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches) return [];
  if (!(rule instanceof CSSStyleRule))
    return rule instanceof CSSGroupingRule ? [...rule.cssRules].flatMap(selectorsIn) : [];
  if (!rule.selectorText.includes(':hover')) return [];
  if (SHOWING.every((name) => HIDING_VALUES.has(rule.style.getPropertyValue(name)))) return [];
  // Keeps the selectors that style a descendant of the hovered element, and makes them match without the hover.
  return rule.selectorText
    .split(/,(?![^(]*\))/)
    .filter((selector) => /[^\\]:hover\)?[^\s>]*[\s>]+[^\s+~]/.test(selector) && !/::|:not\(:hover/.test(selector))
    .map((selector) => selector.replace(/(?<!\\):hover/g, ':is(*)'));
}

/** A selector for all that some rule shows on hover. */
export function shownOnHover(): string {
  const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
  const rules = sheets.flatMap(rulesOf);
  if (known?.rules !== rules.length)
    known = { rules: rules.length, selector: `:is(${rules.flatMap(selectorsIn).join()})` };
  return known.selector;
}
