// The bundle that runs in each document while a person shows a job. It listens, and changes nothing in the page.
import '../aliases.js';
import { DEMONSTRATION_REST_MS, DEMONSTRATION_TEXT_MS } from '../../timing.js';
import { isFileInput, isTextInput } from '../dom/roles.js';
import { fieldAt } from './fields.js';
import {
  flushBannerAnswer,
  lastGesture,
  noteAtRest,
  noteLoaded,
  onDoubleClick,
  onHover,
  onKey,
  onKeyboardClick,
  onPress,
  onRelease,
} from './gestures.js';
import { currentEdit, flushFields, startEdit } from './field-edit.js';
import { cookieBannerOf } from './layers.js';
import { reportNewText } from './messages.js';
import { listenForPointing, point, pointByKey, pointed } from './pointing.js';
import type { DemonstrationApi, Gesture } from './reports.js';
import { chooserOpened, chosenFiles, onDrop, onFilesChosen } from './uploads.js';
import { onCopy } from './values.js';
import { noteChange, reportView } from './view.js';

let flushing: ReturnType<typeof setTimeout> | undefined;
let resting: ReturnType<typeof setTimeout> | undefined;
let beforePress: Gesture | undefined;
let isTabbing = false;

function flush(): void {
  flushing = undefined;
  flushFields();
  flushBannerAnswer();
  reportNewText();
}

function flushSoon(): void {
  noteChange();
  flushing ??= setTimeout(flush, DEMONSTRATION_TEXT_MS);
}

/** Before the page's own listeners, and only for what a person did. */
function on<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (element: Element, event: WindowEventMap[Type]) => void,
): void {
  const heard = (event: WindowEventMap[Type]): void => {
    const [element] = event.composedPath();
    if (!event.isTrusted || !(element instanceof Element)) return;
    listener(element, event);
    if (type === 'pointerover') return;
    flushSoon();
    clearTimeout(resting);
    resting = setTimeout(() => {
      flush();
      noteAtRest();
    }, DEMONSTRATION_REST_MS);
  };
  addEventListener(type, heard, { capture: true, passive: true });
}

function onInput(element: Element): void {
  const field = currentEdit()?.isInPicker(element) || cookieBannerOf(element) ? undefined : fieldAt(element);
  if (!field) return;
  const edit = startEdit(field, true);
  edit.isUsed = true;
  edit.typed = field === element && isTextInput(field) ? field.value : undefined;
  edit.flush();
}

// First, as it keeps events from every later listener.
listenForPointing();
on('pointerover', onHover);
on('pointerdown', (element, { button }) => {
  reportView();
  beforePress = lastGesture();
  isTabbing = false;
  onPress(element, button === 2 ? 'right_click' : 'click');
});
on('pointerup', (element) => onRelease(element, beforePress));
on('click', (element, { detail }) => detail === 0 && onKeyboardClick(element));
on('dblclick', onDoubleClick);
on('keydown', (element, event) => {
  isTabbing = event.key === 'Tab';
  if (!event.isComposing) onKey(element, event);
});
// A calendar may open as its field gets the focus.
on('focusin', (element) => {
  const field = isTabbing && !currentEdit()?.isInPicker(element) && fieldAt(element);
  if (field) startEdit(field);
});
on('input', onInput);
on('paste', (element) => {
  const field = currentEdit()?.isInPicker(element) ? undefined : fieldAt(element);
  if (field) startEdit(field).isPasted = true;
});
on('copy', onCopy);
on('change', (element, event) => isFileInput(element) && onFilesChosen(element, event));
on('drop', onDrop);

new MutationObserver(flushSoon).observe(document, {
  subtree: true,
  childList: true,
  characterData: true,
  attributes: true,
});
// A message that fades in, and a page that Back restores, become visible with no change to the document.
for (const type of ['animationend', 'transitionend', 'pageshow']) addEventListener(type, flushSoon, true);
// A style sheet's load event does not reach the window: https://dom.spec.whatwg.org/#interface-document
document.addEventListener('load', flushSoon, true);
// The window may be closed before the timers fire, and the check is drafted from the last page that was seen.
addEventListener('beforeunload', () => {
  flushFields();
  if (document.readyState !== 'complete') reportNewText();
  reportView();
});
addEventListener('load', () => {
  noteLoaded();
  reportNewText();
  reportView();
});
if (document.readyState === 'complete') noteLoaded();

const demonstration: DemonstrationApi = {
  chosenFiles,
  chooserOpened,
  flush: () => {
    flush();
    reportView();
  },
  point,
  pointByKey,
  pointed,
};
Object.assign(globalThis, { demonstration });
