// A code editor keeps its text and selection in a model, and draws only a part. We reach the rest through its own
// commands: the keys that move the caret, and Copy. The events are synthetic, so only the editor acts on them.
import { editorBoxOf } from './proxy.js';
import { focusedElement, lineage, nextFrame } from './tree.js';
import { windowedIn } from './windowed.js';

/** An editor's text as its model has it, which may be more than it draws. */
export interface Account {
  text: string;
  /** Where its caret is, if it could tell. */
  caret?: number;
}

const KEY_CODES = {
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  a: 65,
};
type Key = keyof typeof KEY_CODES;

const LINES_BY_PAGE = 150;
const CHARS_BY_LINE = 200;
const MOST_ROUNDS = 40;
const BUBBLING = { bubbles: true, cancelable: true, composed: true };

const isMac = (): boolean => navigator.platform.startsWith('Mac');

/** True if the editor took the key. */
function press(editor: Element, key: Key, { mod = false, shift = false } = {}): boolean {
  const init = {
    key,
    code: key === 'a' ? 'KeyA' : key,
    keyCode: KEY_CODES[key],
    shiftKey: shift,
    [isMac() ? 'metaKey' : 'ctrlKey']: mod,
    ...BUBBLING,
  };
  const taken = !editor.dispatchEvent(new KeyboardEvent('keydown', init));
  editor.dispatchEvent(new KeyboardEvent('keyup', init));
  return taken;
}

export function moveToEdge(editor: Element, edge: 'start' | 'end', shift = false): boolean {
  const keys = isMac() ? ({ start: 'ArrowUp', end: 'ArrowDown' } as const) : ({ start: 'Home', end: 'End' } as const);
  return press(editor, keys[edge], { mod: true, shift });
}

/** With nothing selected, most editors copy the caret's line. The clipboard itself is not touched. */
function copied(editor: Element): string | undefined {
  const clipboardData = new DataTransfer();
  const taken = !editor.dispatchEvent(new ClipboardEvent('copy', { clipboardData, ...BUBBLING }));
  if (taken) return clipboardData.getData('text/plain').replaceAll('\r\n', '\n');
  // Others put the text into their text area, for the browser to copy.
  return editor instanceof HTMLTextAreaElement && editor.value
    ? editor.value.slice(editor.selectionStart, editor.selectionEnd)
    : undefined;
}

export const isWindowed = (editor: Element): boolean => windowedIn(editorBoxOf(editor) ?? editor).length > 0;

/** Whether the text in the page may be other than the editor's: not all there, folded, or only a picture of it. */
export function keepsOwnText(editor: Element): boolean {
  if (editorBoxOf(editor)) return true;
  if (!(editor instanceof HTMLElement) || !editor.hasAttribute('contenteditable')) return false;
  const hasWidgets = editor.querySelector('[contenteditable=false]') !== null;
  return (hasWidgets && /mono/i.test(getComputedStyle(editor).fontFamily)) || isWindowed(editor);
}

const linesIn = (text: string): number => text.split('\n').length - 1;
const stretchOf = (text: string, one: number, other: number): string =>
  text.slice(Math.min(one, other), Math.max(one, other));

/** The key that crosses a stretch of text fastest, and how often to press it. */
function strideOver(between: string, isForward: boolean, pageLines: number): [key: Key, times: number] {
  const lines = linesIn(between);
  if (lines > LINES_BY_PAGE && lines > pageLines * 2 && pageLines >= 0)
    return [isForward ? 'PageDown' : 'PageUp', pageLines ? Math.floor((lines * 0.9) / pageLines) : 1];
  if (lines > 0 && between.length > CHARS_BY_LINE) return [isForward ? 'ArrowDown' : 'ArrowUp', lines];
  return [isForward ? 'ArrowRight' : 'ArrowLeft', [...new Intl.Segmenter().segment(between)].length];
}

/** Extends an empty selection at `from`, and checks by the editor's copy how far each round of keys got. */
async function extend(editor: Element, text: string, from: number, to: number): Promise<boolean> {
  let at = from;
  // How many lines a page key moves: 0 until it is measured, and -1 if the key does not work.
  let pageLines = 0;
  for (let round = 0; at !== to && round < MOST_ROUNDS; round++) {
    const [key, times] = strideOver(stretchOf(text, at, to), at < to, pageLines);
    for (let count = 0; count < times; count++) if (!press(editor, key, { shift: true })) break;
    await nextFrame();
    const selected = copied(editor);
    if (selected === undefined || !text.startsWith(selected, from)) return false;
    const reached = from + selected.length;
    if (key.startsWith('Page')) pageLines = linesIn(stretchOf(text, at, reached)) / times || -1;
    else if (reached === at) return false;
    at = reached;
  }
  return at === to;
}

/** Selects a stretch of the editor's `text`, or with none puts the caret there. False if the editor would not. */
export async function selectInEditor(editor: Element, text: string, from: number, to = from): Promise<boolean> {
  if (from === text.length) return moveToEdge(editor, 'end');
  if (!moveToEdge(editor, 'start') || !(await extend(editor, text, 0, from))) return false;
  if (from > 0) press(editor, 'ArrowRight');
  return extend(editor, text, from, to);
}

function selectAll(editor: Element): string | undefined {
  // Mod+A means something else in the key maps of Vim and Emacs.
  if (!moveToEdge(editor, 'start') || !moveToEdge(editor, 'end', true)) press(editor, 'a', { mod: true });
  const text = copied(editor);
  press(editor, 'ArrowRight');
  // An empty editor copies one line break.
  return text === '\n' ? '' : text;
}

const unbroken = (line: string): string => line.replace(/\n$/, '');

/** The whole text of an editor that has the focus. Its caret and selection are put back. */
export async function accountOf(editor: Element): Promise<Account | undefined> {
  const selected = copied(editor);
  if (selected === undefined && !isWindowed(editor)) return undefined;
  const head = moveToEdge(editor, 'start', true) ? copied(editor) : undefined;
  const tail = head !== undefined && moveToEdge(editor, 'end', true) ? copied(editor) : undefined;
  if (head === undefined || tail === undefined) {
    const text = selectAll(editor);
    return text === undefined ? undefined : { text };
  }
  let text = head + tail;
  let caret = head.length;
  // With the caret at either end of the text, one selection was empty, and the editor copied the caret's line instead.
  if (tail.startsWith(unbroken(head)) || head.endsWith(unbroken(tail))) {
    text = selectAll(editor) ?? '';
    if (head + tail !== text) caret = head === text ? text.length : 0;
    await selectInEditor(editor, text, caret);
  } else press(editor, 'ArrowLeft');
  const line = text.slice(text.lastIndexOf('\n', caret - 1) + 1).split('\n', 1)[0];
  if (selected && unbroken(selected) !== line) {
    if (text.startsWith(selected, caret)) await extend(editor, text, caret, caret + selected.length);
    else if (text.endsWith(selected, caret)) await selectInEditor(editor, text, caret - selected.length, caret);
  }
  return { text, caret };
}

/** Like `accountOf`, for an editor that may lack the focus. The focus and the scroll positions are put back. */
export async function borrowAccount(editor: Element): Promise<Account | undefined> {
  const focused = focusedElement();
  const offsets = lineage(editor).map((at) => ({ at, top: at.scrollTop, left: at.scrollLeft }));
  (editor as HTMLElement).focus({ preventScroll: true });
  if (focusedElement() !== editor) return undefined;
  // An editor reacts to the focus, and restores its own selection, a frame later.
  if (focused !== editor) await nextFrame();
  const account = await accountOf(editor);
  if (focused === editor) return account;
  await nextFrame();
  (editor as HTMLElement).blur();
  (focused as HTMLElement | undefined)?.focus({ preventScroll: true });
  for (const { at, top, left } of offsets) at.scrollTo({ top, left, behavior: 'instant' });
  return account;
}
