// Code editors and terminals draw their text themselves. They take keys through a "proxy": a hidden text area, or an
// element with an EditContext.
import { hasWord } from '../../../language/words.js';
import { hasEditContext } from './roles.js';
import { ancestors, hasArea, isRendered, lineage } from './tree.js';

const PROXIES = 'textarea,[role=textbox]';
const BOX_LEVELS = 5;
const LOOKED_AT = 800;
const LINE_NUMBERS = /^[\d\s]*$/;

function isHidden(area: HTMLTextAreaElement): boolean {
  const { right, bottom } = area.getBoundingClientRect();
  const wrapper = area.parentElement;
  return (
    !hasArea(area) ||
    getComputedStyle(area).opacity === '0' ||
    right + scrollX < 0 ||
    bottom + scrollY < -innerHeight * 5 ||
    (wrapper !== null && !hasArea(wrapper) && getComputedStyle(wrapper).overflow === 'hidden')
  );
}

function areaOf(element: Element): number {
  const { width, height } = element.getBoundingClientRect();
  return width * height;
}

function fills(inner: Element, box: Element, share = 0.4): boolean {
  return areaOf(inner) > areaOf(box) * share;
}

const isPainted = (box: Element): boolean =>
  [box, ...box.querySelectorAll('canvas')].some((one) => one instanceof HTMLCanvasElement && fills(one, box));

function invitesTyping(box: Element): boolean {
  const parts = [box, ...box.querySelectorAll('div,pre')].slice(0, LOOKED_AT);
  return isPainted(box) || parts.some((part) => getComputedStyle(part).cursor === 'text');
}

/** The box in which the text is drawn, if this element takes the keys for one. */
export function editorBoxOf(element: Element): Element | undefined {
  const isArea = element instanceof HTMLTextAreaElement;
  const hasContext = hasEditContext(element) && element.childNodes.length === 0;
  if ((!isArea && !hasContext) || element.ariaHidden === 'true' || !isRendered(element)) return undefined;
  if (element instanceof HTMLCanvasElement) return element;
  if (isArea && !isHidden(element)) return undefined;
  const box = ancestors(element, BOX_LEVELS).find((at) => at.clientWidth >= 40 && at.clientHeight >= 12);
  if (!box || box.matches('body,form')) return undefined;
  // A text area as large as the box holds the text itself, under or over a styled copy.
  return hasContext || (!(hasArea(element) && fills(element, box)) && invitesTyping(box)) ? box : undefined;
}

export const isEditorsProxy = (element: Element): boolean => editorBoxOf(element) !== undefined;

/** A terminal passes each key on to a program, so it has no text that could be selected or copied out. */
export function isTerminal(element: Element): boolean {
  const box = editorBoxOf(element);
  if (!box) return false;
  const isOneLine = element instanceof HTMLTextAreaElement && element.ariaMultiLine === 'false';
  return isOneLine || hasWord('terminal', element.ariaLabel ?? '') || (isPainted(box) && drawnText(element) === '');
}

/** The element that takes the keys for an editor at or inside this one. */
export function proxyIn(element: Element): Element | undefined {
  if (isEditorsProxy(element)) return element;
  return [...element.querySelectorAll(PROXIES)].find((inner) => {
    const box = editorBoxOf(inner);
    return box !== undefined && fills(box, element, 0.9);
  });
}

/** What takes the keys for the editor that draws these lines. */
export function editorAround(lines: Element): Element | undefined {
  if (lines instanceof HTMLElement && lines.isContentEditable) return lines.closest('[contenteditable]') ?? undefined;
  const near = lineage(lines).slice(0, 8).at(-1);
  return [...(near?.querySelectorAll(PROXIES) ?? [])].find((one) => editorBoxOf(one)?.contains(lines));
}

function isInGutter(text: Text, box: Element): boolean {
  if (!LINE_NUMBERS.test(text.data) || !text.parentElement) return false;
  const line = lineage(text.parentElement);
  return line.slice(0, line.indexOf(box)).some((at) => {
    const isApart = /absolute|sticky/.test(getComputedStyle(at).position);
    return isApart && LINE_NUMBERS.test(at.textContent) && at.clientWidth < box.clientWidth / 4;
  });
}

/** The lines that an editor has drawn, as a person reads them: a tab may come as spaces, and a wrapped line as two. */
export function drawnText(proxy: Element): string {
  const box = editorBoxOf(proxy);
  if (!box) return '';
  const lines = new Map<number, { text: string; top: number; bottom: number; height: number }>();
  const range = document.createRange();
  const texts = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
  for (let node; (node = texts.nextNode() as Text | null);) {
    const parent = node.parentElement;
    if (!parent?.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;
    if (parent.closest('textarea,button,[role=listbox],[aria-live]')?.contains(box) === false || isInGutter(node, box))
      continue;
    range.selectNodeContents(node);
    const { top, bottom, height } = range.getBoundingClientRect();
    if (height === 0) continue;
    // Texts whose tops are within a few pixels are on one line.
    const band = Math.round(top / 4);
    const key = [band, band - 1, band + 1].find((near) => lines.has(near)) ?? band;
    const line = lines.get(key) ?? {
      text: '',
      top,
      bottom,
      height: parseFloat(getComputedStyle(parent).lineHeight) || height,
    };
    lines.set(key, { ...line, text: line.text + node.data, bottom: Math.max(bottom, line.bottom) });
  }
  return [...lines.values()]
    .sort((a, b) => a.top - b.top)
    .map((line, index, all) => {
      const blank = Math.floor((line.top - (all[index - 1]?.bottom ?? line.top)) / line.height + 0.1);
      return '\n'.repeat(Math.max(0, Math.min(blank, 20))) + line.text;
    })
    .join('\n')
    .replace(/\u00a0/g, ' ')
    .replace(/[\u200b\u200c\ufeff]/g, '');
}
