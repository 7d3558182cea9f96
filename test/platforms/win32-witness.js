// A second opinion on Windows: its own few bindings, which share nothing with the back end's.
import { createRequire } from 'node:module';

const call = (library, prototype, ...args) =>
  createRequire(import.meta.url)(`@koromix/koffi-win32-${process.arch}`)
    .load(library)
    .func(prototype)(...args);
const user32 = (...args) => call('user32.dll', ...args);

const editOf = (hwnd) => user32('intptr_t FindWindowExW(intptr_t, intptr_t, str16, str16)', hwnd, 0, 'Edit', null);
const ask = (hwnd, message) => user32('intptr_t SendMessageW(intptr_t, uint, intptr_t, intptr_t)', hwnd, message, 0, 0);

export const witness = {
  focusedTitle() {
    const title = ['\0'.repeat(256)];
    user32('int GetWindowTextW(intptr_t, _Out_ char16_t *, int)', user32('intptr_t GetForegroundWindow()'), title, 256);
    return title[0];
  },
  hasNoActivateStyle: (hwnd) => (user32('int GetWindowLongW(intptr_t, int)', hwnd, -20) & 0x08000000) !== 0,
  minimize: (hwnd) => user32('int ShowWindow(intptr_t, int)', hwnd, 6),
  maximize: (hwnd) => user32('int ShowWindow(intptr_t, int)', hwnd, 3),
  textLength: (notepad) => ask(editOf(notepad), 0x0e),
  firstVisibleLine: (notepad) => ask(editOf(notepad), 0xce),
  selection(notepad) {
    const range = ask(editOf(notepad), 0xb0);
    return [range & 0xffff, range >>> 16];
  },
  /** Suspends the thread that runs the window, or with `false` resumes it. */
  freeze(hwnd, frozen) {
    const id = user32('uint GetWindowThreadProcessId(intptr_t, void *)', hwnd, null);
    const thread = call('kernel32.dll', 'intptr_t OpenThread(uint, int, uint)', 2, 0, id);
    call('kernel32.dll', `uint ${frozen ? 'Suspend' : 'Resume'}Thread(intptr_t)`, thread);
  },
};
