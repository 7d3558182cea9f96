// The script of the bar's own page. It draws what Node tells it, and has no imports, as it is loaded by itself.
import type { BarMessage, BarState } from './state.js';

declare const tellSidehand: (json: string) => void;
declare const documentPictureInPicture: { requestWindow(options: object): Promise<Window> };

const bar = document.querySelector('main') as HTMLElement;
const part = (id: string): HTMLElement => bar.querySelector(`#${id}`) as HTMLElement;
const buttons = [...bar.querySelectorAll('button')];
const tell = (message: BarMessage): void => tellSidehand(JSON.stringify(message));
const STEPS: Record<string, number> = { ArrowRight: 1, ArrowLeft: -1 };
let isPointing = false;

/** A live region is read out again whenever it is written to. */
function write(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

function show(state: BarState): void {
  const { language, title, labels, pointing, canUndo, hint, tone, last, row } = state;
  isPointing = pointing !== undefined;
  bar.lang = language;
  bar.ariaLabel = document.title = bar.ownerDocument.title = title;
  for (const button of buttons) {
    const command = button.id as keyof typeof labels;
    write(button.querySelector('span') as Element, labels[command]);
    button.title = `${labels[command]} (Ctrl+Shift+${buttons.indexOf(button) + 1})`;
    if (button.hasAttribute('aria-pressed')) button.ariaPressed = String(command === pointing);
  }
  part('undo').ariaDisabled = String(!canUndo);
  part('hint').className = tone;
  write(part('hint'), hint);
  write(part('last'), last);
  if (part('cells').childElementCount > 0) return;
  for (const text of row.flat()) {
    const isHeader = part('cells').childElementCount % 2 === 0;
    part('cells').append(Object.assign(document.createElement(isHeader ? 'dt' : 'dd'), { textContent: text }));
  }
  part('cells').hidden = row.length === 0;
}

function onKey(event: KeyboardEvent): void {
  const { key, code, ctrlKey, shiftKey, target } = event;
  const byShortcut = ctrlKey && shiftKey ? buttons.find((_, index) => code === `Digit${index + 1}`) : undefined;
  const at = buttons.indexOf(target as HTMLButtonElement);
  const step = STEPS[key];
  if (byShortcut) byShortcut.click();
  else if (isPointing && (key.startsWith('Arrow') || key === 'Enter' || key === 'Escape')) tell({ key });
  else if (step && at >= 0) buttons.at((at + step) % buttons.length)?.focus();
  else return;
  event.preventDefault();
}

/** Moves the bar into a window that stays on top. https://wicg.github.io/document-picture-in-picture/ */
async function float(width: number, height: number): Promise<void> {
  const floating = await documentPictureInPicture.requestWindow({ width, height, disallowReturnToOpener: true });
  floating.document.head.append((document.querySelector('style') as Element).cloneNode(true));
  floating.document.title = document.title;
  floating.document.body.append(bar);
  floating.addEventListener('keydown', onKey);
  floating.addEventListener('pagehide', () => {
    document.body.append(bar);
    tell({ landed: true });
  });
}

for (const [index, button] of buttons.entries()) {
  button.ariaKeyShortcuts = `Control+Shift+${index + 1}`;
  button.addEventListener('click', () => tell({ command: button.id as keyof BarState['labels'] }));
}
addEventListener('keydown', onKey);
Object.assign(globalThis, { bar: { show, float } });
