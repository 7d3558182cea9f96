// A part of the page as exact text, as table cells, or as plain HTML.
import { escapeHtml, foldSpace } from '../../../contract/text.js';
import { SidehandError } from '../../../contract/errors.js';
import { borrowAccount, isWindowed, keepsOwnText } from '../dom/code-editor.js';
import { drawnText, editorAround, editorBoxOf, isTerminal, proxyIn } from '../dom/proxy.js';
import { bodyOf, ROWS, TABLES } from '../dom/columns.js';
import { rowsOf, windowedIn, type Windowed } from '../dom/windowed.js';
import { sweep } from './sweep.js';
import { fieldText, gridOf, tableWithHeaders, VALUE_FIELDS, wholeTable, type WholeTable } from './table.js';
import {
  contains,
  descendants,
  flatClosest,
  hasArea,
  hidesOwnText,
  hidesSubtree,
  isFadedOut,
  isFrame,
  isInline,
  isOutOfSight,
  isRendered,
  lineage,
  shownChildren,
} from '../dom/tree.js';
import { pageRoot, scopeRoot } from './list.js';
import { nameOf } from '../dom/names.js';
import { isNativeToggle } from '../dom/roles.js';
import { isPassword } from '../dom/state.js';
import { visibleText, visibleTextAround } from '../dom/text.js';
import { elementOf, exact, idOf } from '../locate/registry.js';
import type { Pieces } from '../types.js';

const INLINE_TAGS = new Set(['strong', 'b', 'em', 'i', 'code', 'sub', 'sup']);
const OTHER_TAGS = new Set('h1 h2 h3 h4 h5 h6 p ul ol li blockquote br hr dl dt dd'.split(' '));
const MOST_PARTS = 20;
const UNDRAWN = 'A list, grid or editor draws only what is in view, and the rest was not read.';

export type Form = 'text' | 'html';

/** The whole content of elements that draw only a part of it. */
type Known = Map<Element, string>;

function textOf(root: Element, known?: Known): Pieces {
  const pieces: Pieces = [];
  for (const piece of visibleTextAround(root, idOf, known)) {
    if (typeof piece === 'string' && typeof pieces.at(-1) === 'string') pieces[pieces.length - 1] += piece;
    else pieces.push(piece);
  }
  return pieces;
}

const rowsHtml = (rows: string[][]): string =>
  `<table>${rows.map((row) => `<tr>${row.map((cell) => `<td>${escapeHtml(cell)}</td>`).join('')}</tr>`).join('')}</table>`;

const codeHtml = (text: string): string => `<pre><code>${escapeHtml(text)}</code></pre>`;

/** Scrolls through a windowed list, and puts its content in `known`. If that fails, returns why. */
async function readWindowed(
  known: Known,
  windowed: Windowed,
  root: Element,
  form: Form,
  until: number,
): Promise<string | undefined> {
  const { list } = windowed;
  const editor = editorAround(list);
  const account = editor && (await borrowAccount(editor));
  if (account) {
    known.set(editorBoxOf(editor) ?? editor, form === 'html' ? codeHtml(account.text) : account.text);
    return undefined;
  }
  const table = list.closest(TABLES);
  if (table && contains(root, table)) {
    const { rows, missing } = await wholeTable(table, until - performance.now());
    if (!missing) known.set(table, form === 'html' ? rowsHtml(rows) : rows.map((row) => row.join('\t')).join('\n'));
    return missing;
  }
  const written = (row: Element): string =>
    form === 'text'
      ? visibleText(row).replace(/\n$/, '')
      : plainHtmlOf(row)
          .filter((piece) => typeof piece === 'string')
          .join('');
  const read = (row: Element[]): string => row.map(written).join('\n');
  const { rows, complete } = await sweep({ ...windowed, drawn: () => rowsOf(list), read, until });
  if (!complete || !list.isConnected) return UNDRAWN;
  known.set(list, rows.join('\n'));
  return undefined;
}

/** The text of a code editor or a terminal, if the element is one. */
async function codeIn(root: Element, mayAsk: boolean): Promise<{ text: string; missing?: string } | undefined> {
  const proxy = proxyIn(root);
  if (proxy && isTerminal(proxy))
    return {
      text: drawnText(proxy).trimEnd(),
      missing: 'A terminal gives only what is on its screen, and none of that if it paints it.',
    };
  const account = mayAsk && keepsOwnText(proxy ?? root) ? await borrowAccount(proxy ?? root) : undefined;
  if (account) return { text: account.text };
  return proxy && { text: drawnText(proxy), missing: isWindowed(proxy) ? UNDRAWN : undefined };
}

/** The content of a document or an element. Virtual lists are scrolled through, if `sweepMs` gives time for that. */
export async function contentOf(
  id: number | undefined,
  form: Form,
  sweepMs: number,
): Promise<{ pieces: Pieces; missing?: string }> {
  const root = scopeRoot(id);
  const isPage = root === pageRoot();
  const code = isPage ? undefined : await codeIn(root, sweepMs > 0);
  if (code) return { pieces: [form === 'html' ? codeHtml(code.text) : code.text], missing: code.missing };
  const value = isPage || form === 'html' ? undefined : fieldText(root);
  const until = performance.now() + sweepMs;
  const known: Known = new Map();
  let missing: string | undefined;
  for (const windowed of windowedIn(root)) {
    if (lineage(windowed.list).some((at) => known.has(at))) continue;
    missing = (sweepMs > 0 ? await readWindowed(known, windowed, root, form, until) : UNDRAWN) ?? missing;
  }
  if (value !== undefined) return { pieces: [known.get(root) ?? value], missing };
  return { pieces: form === 'text' ? textOf(root, known) : plainHtmlOf(root, known), missing };
}

function isForLayout(table: Element): boolean {
  const hasHeaders = table.querySelector(
    ':scope > caption, :scope > thead, :scope > tbody > tr:not(:only-child) > th + th',
  );
  // Such as a pager, in a cell that runs across the table that it pages.
  const isInWideCell =
    !hasHeaders &&
    table.parentElement?.matches('tr > [colspan]:only-child') === true &&
    table.querySelectorAll('tr').length === 1;
  return isInWideCell || (!hasHeaders && table.querySelector(TABLES) !== null);
}

/** A grid may be made of several tables: one for its headers, and copies of its first columns that lie over it. */
function withoutParts(tables: Element[]): Element[] {
  if (tables.length > MOST_PARTS) return tables;
  const isCopy = (table: Element, index: number): boolean => {
    const { left, top } = table.getBoundingClientRect();
    return tables.slice(0, index).some((under) => {
      const box = under.getBoundingClientRect();
      return !contains(under, table) && Math.abs(box.left - left) < 2 && Math.abs(box.top - top) < 2;
    });
  };
  const whole = tables.filter((table, index) => bodyOf(table) === table && hasArea(table) && !isCopy(table, index));
  return whole.length > 0 ? whole : tables;
}

/** The tables at, around or inside an element, and the frames that may hold more. */
export function tablesIn(id?: number): { tables: number[]; frames: number[] } {
  const root = scopeRoot(id);
  const inner = root.matches(`${TABLES},${ROWS}`)
    ? [root]
    : withoutParts(descendants(root, TABLES).filter((table) => isRendered(table) && !isForLayout(table)));
  const around = inner.length === 0 && flatClosest(root, TABLES);
  const tables = around ? [around] : inner;
  const frames = (isFrame(root) ? [root] : descendants(root, 'iframe,frame,object').filter(isFrame))
    .filter(isRendered)
    .map(idOf);
  return { tables: tables.map((table) => idOf(bodyOf(table))), frames };
}

export async function readTable(id: number, sweepMs: number): Promise<WholeTable> {
  const element = elementOf(id);
  return element.matches(ROWS) ? wholeTable(element, sweepMs) : tableWithHeaders(bodyOf(element), sweepMs);
}

/** Whether a ref goes on the clipboard as cells. */
export function copiesAsTable(id: number): boolean {
  const element = exact(id);
  if (isPassword(element))
    throw new SidehandError('policy_denied', 'A password is never copied.', 'Copy something else.');
  return element.matches(`${TABLES},${ROWS}`);
}

function tagOf({ localName }: Element, style: CSSStyleDeclaration): string {
  if (OTHER_TAGS.has(localName) || INLINE_TAGS.has(localName)) return localName;
  return isInline(style) ? 'span' : 'div';
}

const imageHtml = ({ alt, src }: HTMLImageElement): string =>
  `<img alt="${escapeHtml(alt)}" src="${escapeHtml(src.startsWith('data:') ? 'data:' : src)}">`;

/** What is visible, as HTML with nothing but structure, links and images. */
function plainHtmlOf(root: Element, known?: Known): Pieces {
  const pieces: Pieces = [''];
  const write = (html: string): void => void (pieces[pieces.length - 1] += html);
  const visit = (element: Element, inLink = false): void => {
    const style = getComputedStyle(element);
    if (
      hidesSubtree(element, style) ||
      isFadedOut(element, style) ||
      (element !== root && isOutOfSight(element, style) && !isNativeToggle(element))
    )
      return;
    const visible = style.visibility === 'visible';
    if (isFrame(element)) {
      if (visible) pieces.push(idOf(element), '');
      return;
    }
    if (element.matches(TABLES) && !element.querySelector(`${TABLES},h1,h2,form`)) {
      const caption = element.querySelector('caption');
      if (caption) visit(caption);
      return write(known?.get(element) ?? rowsHtml(gridOf(element)));
    }
    if (known?.has(element)) return write(`<div>${known.get(element)}</div>`);
    if (element.localName === 'pre') return write(codeHtml(visibleText(element)));
    if (element instanceof HTMLImageElement) return write(visible && element.alt ? imageHtml(element) : '');
    if (isNativeToggle(element)) return write(visible ? `<kbd>${element.checked ? '[x]' : '[ ]'}</kbd> ` : '');
    if (element.matches(VALUE_FIELDS)) return write(visible ? ` ${escapeHtml(fieldText(element) ?? '')} ` : '');
    const href =
      element instanceof HTMLAnchorElement && /^(https?|mailto):/.test(element.href)
        ? ` href="${escapeHtml(element.href)}"`
        : '';
    const start = element instanceof HTMLOListElement ? ` start="${element.start}"` : '';
    const tag = href ? 'a' : tagOf(element, style);
    // A Markdown link holds no blocks.
    const flat = inLink && tag !== 'span' && !INLINE_TAGS.has(tag);
    const apart = href && !isInline(style) ? ' ' : '';
    write(flat ? ' ' : `${apart}<${tag}${href}${start}>`);
    if (href && visible && !visibleText(element).trim() && !element.querySelector('img[alt]:not([alt=""])'))
      write(escapeHtml(nameOf(element, 'link')));
    for (const child of shownChildren(element)) {
      if (child instanceof Element) visit(child, inLink || href !== '');
      else if (child instanceof Text && visible && !hidesOwnText(style)) write(escapeHtml(child.data));
    }
    if (flat) write(' ');
    else if (tag !== 'br' && tag !== 'hr') write(`</${tag}>${apart}`);
  };
  visit(root);
  return pieces;
}

/** Whether the page shows this text, with `text-transform` applied. */
export function drawsText(text: string): boolean {
  return foldSpace(document.body?.innerText ?? '').includes(text);
}
