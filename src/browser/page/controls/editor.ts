// Rich-text and code editors.
import { escapeHtml } from '../../../contract/text.js';
import { inputSent } from '../act/watch.js';
import { borrowAccount, keepsOwnText, type Account } from '../dom/code-editor.js';
import { isEditorsProxy } from '../dom/proxy.js';
import { isTextInput, roleOf } from '../dom/roles.js';
import { isReadOnly } from '../dom/state.js';
import { focusedElement } from '../dom/tree.js';
import { elementOf, placed } from '../locate/registry.js';
import { onlyValue, type Kind } from './kind.js';
import { shownText } from './placement.js';

export const editor: Kind = {
  recognizes: (field) =>
    isEditorsProxy(field) ||
    (field instanceof HTMLElement &&
      !(field instanceof HTMLInputElement) &&
      !isTextInput(field) &&
      (field.isContentEditable ||
        ('editContext' in field && Boolean(field.editContext)) ||
        roleOf(field) === 'textbox')),
  plan: (_, values) => ({ expected: [onlyValue(values)] }),
  read: (field) => [shownText(field)],
  isLocked: (field) => isReadOnly(field) || field.getAttribute('contenteditable') === 'false',
};

/** The whole text of a code editor that renders only part of it. Undefined for an editor whose DOM holds it all. */
export async function accountOfEditor(id: number): Promise<Account | undefined> {
  const field = elementOf(id);
  return keepsOwnText(field) ? borrowAccount(field) : undefined;
}

function offerPaste(element: Element, forms: Record<string, string>): boolean {
  const clipboardData = new DataTransfer();
  for (const [type, data] of Object.entries(forms)) clipboardData.setData(type, data);
  inputSent();
  return !element.dispatchEvent(
    new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}

/** Dispatches a paste of the text, which editors insert unchanged. False if the page did not handle it. */
export function pasteInto(id: number, text: string): boolean {
  return offerPaste(placed(id), { 'text/plain': text });
}

/** The same for a table. A grid that has been clicked keeps the focus in a hidden field, which gets its pastes. */
export function pasteTable(id: number, text: string, html: string): boolean {
  const focused = focusedElement();
  const receiver = focused && focused !== document.body ? focused : placed(id);
  return offerPaste(receiver, { 'text/plain': text, 'text/html': html });
}

/** Inserts many lines as the browser would paste them. Typed, each would have the whole text laid out again. */
export function insertBlocks(id: number, text: string): boolean {
  const field = placed(id);
  if (!(field instanceof HTMLElement) || !field.isContentEditable) return false;
  const init = { bubbles: true, composed: true, cancelable: true, inputType: 'insertFromPaste', data: text };
  inputSent();
  if (!field.dispatchEvent(new InputEvent('beforeinput', init))) return true;
  const keepsSpace = getComputedStyle(field).getPropertyValue('white-space-collapse') !== 'collapse';
  const block = document.queryCommandValue('defaultParagraphSeparator') || 'div';
  const spaced = (line: string): string =>
    keepsSpace
      ? line
      : line.replace(/^ | $|(?<= ) /g, '\u00a0').replace(/\t+/g, '<span style="white-space:pre">$&</span>');
  const lines = text.split('\n').map((line) => `<${block}>${spaced(escapeHtml(line)) || '<br>'}</${block}>`);
  try {
    return document.execCommand('insertHTML', false, lines.join(''));
  } catch {
    // With Trusted Types enforced, `insertHTML` throws for a plain string.
    return false;
  }
}
