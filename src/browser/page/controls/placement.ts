// Puts the caret or the selection where the caller asks, in an input, an editor or the page's own text.
import { foldSpace } from '../../../contract/text.js';
import { unavailable } from '../../errors.js';
import { guardKeys, inputSent } from '../act/watch.js';
import { refuseIfShutOut } from '../act/aim.js';
import { accountOf, isWindowed, keepsOwnText, moveToEdge, selectInEditor } from '../dom/code-editor.js';
import { drawnText, isEditorsProxy, isTerminal, proxyIn } from '../dom/proxy.js';
import { isEditorRoot, isTextInput } from '../dom/roles.js';
import { isPassword } from '../dom/state.js';
import { editorText } from '../dom/text.js';
import { focusedElement, isFrame, lineage, nextFrame } from '../dom/tree.js';
import { windowedIn } from '../dom/windowed.js';
import { elementOf, idOf, placed } from '../locate/registry.js';
import { pageRoot } from '../observe/list.js';
import { hasFocus, takeFocus, type Caret } from './focus.js';
import { indexOfPhrase, refuseIfPassword, selectInInput, selectInPage } from './phrase.js';

/** With neither, text goes in at the caret of a field that has the focus, and else at the end. */
export interface Placement {
  at?: 'start' | 'end';
  instead_of?: string;
}

const FAR_LINES = 300;

export const shownText = (editor: Element): string => (isEditorsProxy(editor) ? drawnText(editor) : editorText(editor));

function stretchOf(text: string, { at, instead_of }: Placement): [number, number] {
  if (instead_of === undefined) return at === 'start' ? [0, 0] : [text.length, text.length];
  const from = indexOfPhrase(text, instead_of);
  return [from, from + instead_of.length];
}

const caretAt = (text: string, [from, to]: [number, number]): Caret => ({
  before: text.slice(0, from),
  after: text.slice(to),
  selected: to > from,
});

/** True if it had the focus already. Until the action ends, keys reach it or nothing. */
async function focusAndWait(field: Element): Promise<boolean> {
  const hadFocus = hasFocus(field) && document.hasFocus();
  takeFocus(field);
  guardKeys([field]);
  // Editors put their own selection into the page, and some inputs select their text, a moment after they get the focus.
  if (!hadFocus) await nextFrame();
  return hadFocus;
}

export async function placeInField(id: number, placement: Placement): Promise<Caret> {
  const input = placed(id) as HTMLInputElement;
  if (placement.instead_of !== undefined) refuseIfPassword(input);
  await focusAndWait(input);
  const stretch = stretchOf(input.value, placement);
  selectInInput(input, ...stretch);
  return caretAt(input.value, stretch);
}

async function collapseTo(editor: Element, edge: 'start' | 'end'): Promise<void> {
  for (const { scroller } of windowedIn(editor)) {
    scroller.scrollTo({ top: edge === 'end' ? scroller.scrollHeight : 0, behavior: 'instant' });
    await nextFrame();
    await nextFrame();
  }
  const selection = getSelection();
  selection?.selectAllChildren(editor);
  selection?.[edge === 'end' ? 'collapseToEnd' : 'collapseToStart']();
  selection?.modify('move', edge === 'end' ? 'forward' : 'backward', 'documentboundary');
}

async function placeByText(editor: Element, placement: Placement, isTyping: boolean): Promise<Caret> {
  const { at = 'end', instead_of } = placement;
  const ownsText = keepsOwnText(editor);
  const isProxy = isEditorsProxy(editor);
  const account = ownsText ? await accountOf(editor) : undefined;
  if (instead_of !== undefined && !account && (isProxy || isWindowed(editor)))
    throw unavailable(
      'The editor does not give its whole text, so no phrase can be found in it.',
      'Give all of the text with replace:true.',
    );
  const text = account?.text ?? shownText(editor);
  const stretch = stretchOf(text, placement);
  // Reaching a far line by keys is slow. A code editor holds plain text, so all of it can be replaced instead.
  const isFar = isTyping && instead_of !== undefined && text.slice(0, stretch[0]).split('\n').length > FAR_LINES;
  if (account && isFar && moveToEdge(editor, 'start') && moveToEdge(editor, 'end', true))
    return { ...caretAt(text, stretch), rewrites: true };
  if (instead_of === undefined) {
    if (!(ownsText && moveToEdge(editor, at)) && !isProxy) await collapseTo(editor, at);
  } else if (!(account ? await selectInEditor(editor, text, ...stretch) : selectInPage(editor, instead_of))) {
    moveToEdge(editor, 'end');
    throw unavailable('The editor did not select the phrase.', 'Give all of the text with replace:true.');
  }
  // Editors learn of the browser's selection a moment later.
  await nextFrame();
  return caretAt(text, stretch);
}

/** Focuses an editor and sets its caret. With `replace`, the caller selects all, by the editor's own command. */
export async function placeInEditor(id: number, replace: boolean, placement: Placement): Promise<Caret> {
  const editor = placed(id);
  const hadFocus = await focusAndWait(editor);
  if (replace) return { before: '', after: '', selected: isEditorsProxy(editor) || editorText(editor) !== '' };
  if (!hadFocus || (placement.at ?? placement.instead_of) !== undefined) return placeByText(editor, placement, true);
  const selected = isEditorsProxy(editor) || getSelection()?.isCollapsed === false;
  return { before: shownText(editor), after: '', somewhere: true, selected };
}

async function selectAllOf(editor: Element): Promise<string> {
  await focusAndWait(editor);
  const account = await accountOf(editor);
  if (account && moveToEdge(editor, 'start') && moveToEdge(editor, 'end', true)) return account.text;
  throw unavailable('The editor did not select its text.', 'Press Mod+A in it.');
}

/** Selects a phrase of an element, or all of its text. Returns what is selected. */
export async function selectText(id: number | undefined, phrase?: string): Promise<string> {
  const element = id === undefined ? pageRoot() : placed(id);
  refuseIfShutOut(element);
  const field = proxyIn(element) ?? element;
  if (isTerminal(field)) throw unavailable('A terminal draws its own selection.', 'Drag over the text.');
  if (isTextInput(field) && !isEditorsProxy(field)) {
    refuseIfPassword(field);
    const { before, after } = await placeInField(idOf(field), { instead_of: phrase ?? field.value });
    return field.value.slice(before.length, field.value.length - after.length);
  }
  if (keepsOwnText(field)) {
    if (phrase === undefined) return selectAllOf(field);
    await focusAndWait(field);
    await placeByText(field, { instead_of: phrase }, false);
    return phrase;
  }
  const editor = lineage(field).find(isEditorRoot);
  if (editor) await focusAndWait(editor);
  inputSent();
  if (phrase === undefined) getSelection()?.selectAllChildren(field);
  const end = phrase === undefined ? field : selectInPage(field, phrase);
  const selected = getSelection()?.toString() ?? '';
  if (!end || !foldSpace(selected))
    throw unavailable('The page does not let this text be selected.', 'Read it with browser_read.');
  // Pages offer to quote or annotate a selection when the button that made it is released.
  const { right: clientX, bottom: clientY } = getSelection()?.getRangeAt(0).getBoundingClientRect() ?? {};
  if (!editor) end.dispatchEvent(new MouseEvent('mouseup', { bubbles: true, composed: true, clientX, clientY }));
  await nextFrame();
  return selected;
}

/** The field that has the focus, if it is one that takes text. */
export function focusedField(): number | undefined {
  const focused = focusedElement();
  if (!focused || isFrame(focused)) return undefined;
  const takesText = isTextInput(focused) || isEditorsProxy(focused) || (focused as HTMLElement).isContentEditable;
  return takesText ? idOf(focused) : undefined;
}

/** Undefined for a password or a terminal. */
export function readTypedField(id: number): string | undefined {
  const field = elementOf(id);
  if (isPassword(field) || isTerminal(field)) return undefined;
  return isTextInput(field) && !isEditorsProxy(field) ? field.value : shownText(field);
}

export function focusTerminal(id: number): void {
  const terminal = elementOf(id);
  takeFocus(terminal);
  guardKeys([terminal]);
}
