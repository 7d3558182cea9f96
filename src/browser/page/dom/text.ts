import { foldSpace } from '../../../contract/text.js';
import { hidesOwnText, hidesSubtree, isFadedOut, isOutOfSight, isFrame, isInline, shownChildren } from './tree.js';

export const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

/** The lines and table cells of a visible text, without the empty ones. */
export const linesOf = (text: string): string[] =>
  text
    .split(/[\n\t]/)
    .map(foldSpace)
    .filter(Boolean);

/** Collects text as it is laid out: folded white space, line breaks between blocks, tabs between cells. */
class TextWriter<Frame> {
  private readonly pieces: (string | Frame)[] = [];
  private gap = '';
  private breaks = 0;
  private atLineStart = true;

  constructor(
    private readonly frame?: (element: Element) => Frame,
    private readonly known?: Map<Element, string>,
    private readonly skip?: (element: Element) => boolean,
  ) {}

  read(root: Element): (string | Frame)[] {
    this.element(root, true);
    return this.pieces;
  }

  private write(piece: string | Frame): void {
    if (this.pieces.length > 0 && this.breaks > 0)
      this.pieces.push('\n'.repeat(this.breaks - (this.atLineStart ? 1 : 0)));
    else if (this.gap && !this.atLineStart) this.pieces.push(this.gap);
    this.pieces.push(piece);
    this.atLineStart = typeof piece === 'string' && piece.endsWith('\n');
    this.gap = '';
    this.breaks = 0;
  }

  private text(data: string, style: CSSStyleDeclaration): void {
    if (hidesOwnText(style)) return;
    const collapse = style.getPropertyValue('white-space-collapse');
    if (collapse === 'preserve' || collapse === 'break-spaces') return data ? this.write(data) : undefined;
    const folded =
      collapse === 'preserve-breaks'
        ? data.replace(/[ \t]+/g, ' ').replace(/ ?\n ?/g, '\n')
        : data.replace(/[ \t\r\n\f]+/g, ' ');
    const words = folded.replace(/^ | $/g, '');
    if (folded.startsWith(' ')) this.gap ||= ' ';
    if (words) this.write(words);
    if (folded.endsWith(' ')) this.gap ||= ' ';
  }

  private element(element: Element, isRoot: boolean, inCell = false): void {
    const style = getComputedStyle(element);
    if (hidesSubtree(element, style) || (!isRoot && (isFadedOut(element, style) || isOutOfSight(element, style))))
      return;
    if (!isRoot && this.skip?.(element)) return;
    const visible = style.visibility === 'visible';
    if (element.localName === 'br') {
      this.gap = '';
      return this.write('\n');
    }
    const isCell = style.display === 'table-cell';
    const blockBreaks = element.localName === 'p' && !inCell ? 2 : 1;
    const breaks = isCell || isInline(style) ? 0 : blockBreaks;
    const separate = (): void => {
      this.breaks = Math.max(this.breaks, isFrame(element) ? 1 : breaks);
    };
    if (isCell && !isRoot && element.previousElementSibling) {
      this.gap = '';
      this.write('\t');
    }
    separate();
    if (visible && isFrame(element) && this.frame) this.write(this.frame(element));
    if (visible && element instanceof HTMLInputElement && ['button', 'submit', 'reset'].includes(element.type))
      this.text(` ${element.value} `, style);
    const known = this.known?.get(element);
    if (known) this.write(known);
    for (const child of known ? [] : shownChildren(element)) {
      if (child instanceof Element) this.element(child, false, inCell || isCell);
      else if (child instanceof Text && visible) this.text(child.data, style);
    }
    separate();
  }
}

/** Like innerText, but through shadow roots, without transparent text, and in the letter case of the source. */
export function visibleText(root: Element): string {
  return new TextWriter<never>().read(root).join('');
}

/** `visibleText` without the elements that `skip` picks. */
export function visibleTextBut(root: Element, skip: (element: Element) => boolean): string {
  return new TextWriter<never>(undefined, undefined, skip).read(root).join('');
}

/**
 * `visibleText` in pieces, with `frame(element)` in place of each frame. `known` overrides the text of some elements.
 */
export function visibleTextAround<Frame>(
  root: Element,
  frame: (element: Element) => Frame,
  known?: Map<Element, string>,
): (string | Frame)[] {
  return new TextWriter(frame, known).read(root);
}

/** An editor's text: one line to a block, without the filler breaks and placeholders that editors keep in them. */
export function editorText(root: Element): string {
  const lines: string[] = [];
  let line: string | undefined;
  const endLine = (): void => {
    if (line !== undefined) lines.push(line);
    line = undefined;
  };
  const read = (element: Element, style: CSSStyleDeclaration): void => {
    for (const child of shownChildren(element)) {
      if (child instanceof Text) {
        const keepsSpace = style.getPropertyValue('white-space-collapse') !== 'collapse';
        const text = keepsSpace ? child.data : child.data.replace(/[ \t\r\n]+/g, ' ').replace(line ? /^$/ : /^ /, '');
        const parts = text.split('\n');
        parts.forEach((part, index) => {
          if (index > 0) lines.push(line ?? '');
          line = (index > 0 ? '' : (line ?? '')) + part || undefined;
        });
      }
      if (!(child instanceof Element)) continue;
      const childStyle = getComputedStyle(child);
      if (childStyle.display === 'none' || child.getAttribute('aria-hidden') === 'true') continue;
      if (child.localName === 'br') line ??= '';
      if (child.localName === 'br' || !isInline(childStyle)) endLine();
      read(child, childStyle);
      if (!isInline(childStyle)) endLine();
    }
  };
  read(root, getComputedStyle(root));
  endLine();
  return lines
    .join('\n')
    .replace(/\u00a0/g, ' ')
    .replace(/[\u200b\ufeff]/g, '');
}
