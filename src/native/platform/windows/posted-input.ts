// Background input: messages posted to one control, which leave the foreground and the pointer alone.
import type { Deadline } from '../../../contract/deadline.js';
import { SidehandError } from '../../../contract/errors.js';
import { readUntil } from '../../../contract/poll.js';
import type { Button, Gesture, Point } from '../../desktop.js';
import { contains, dragPath, pointOf } from '../../geometry.js';
import { paced } from '../../pacing.js';
import { C } from './constants.js';
import { classOf, descendantsOf } from './hwnd.js';
import { isCharacter, namedKey, unitsOf } from './keys.js';
import { wheelOf } from './pointer.js';
import { deviceOf, toolkitOf } from './toolkits.js';
import { inDpiContext, kernel32, koffi, user32, win32Error, type Hwnd } from './win32.js';

type Message = [message: number, wParam: number, lParam: number];

const BUTTONS: Record<Button, { held: number; down: number; up: number; again: number }> = {
  left: { held: C.MK_LBUTTON, down: C.WM_LBUTTONDOWN, up: C.WM_LBUTTONUP, again: C.WM_LBUTTONDBLCLK },
  middle: { held: C.MK_MBUTTON, down: C.WM_MBUTTONDOWN, up: C.WM_MBUTTONUP, again: C.WM_MBUTTONDBLCLK },
  right: { held: C.MK_RBUTTON, down: C.WM_RBUTTONDOWN, up: C.WM_RBUTTONUP, again: C.WM_RBUTTONDBLCLK },
};

const EDITOR_CLASS = /edit|scintilla|memo/i;

function words(low: number, high: number): number {
  return ((high << 16) | (low & 0xffff)) >>> 0;
}

/** A physical point of the desktop, as a window that may be unaware of DPI counts it. */
function logicalPoint(hwnd: Hwnd, at: Point): Point {
  const point = { ...at };
  user32.PhysicalToLogicalPointForPerMonitorDPI(user32.GetAncestor(hwnd, C.GA_ROOT), point);
  return point;
}

function asSeenBy<T>(hwnd: Hwnd, work: () => T): T {
  return inDpiContext(work, user32.GetWindowDpiAwarenessContext(hwnd));
}

function clientPoint(hwnd: Hwnd, at: Point): Point {
  const point = logicalPoint(hwnd, at);
  asSeenBy(hwnd, () => user32.ScreenToClient(hwnd, point));
  return point;
}

function inClientArea(hwnd: Hwnd, at: Point): boolean {
  const client = { right: 0, bottom: 0 };
  asSeenBy(hwnd, () => user32.GetClientRect(hwnd, client));
  return contains({ x: 0, y: 0, width: client.right, height: client.bottom }, clientPoint(hwnd, at));
}

function controlAt(parent: Hwnd, at: Point): Hwnd {
  const skipped = C.CWP_SKIPINVISIBLE | C.CWP_SKIPTRANSPARENT;
  const child = asSeenBy(parent, () => user32.ChildWindowFromPointEx(parent, clientPoint(parent, at), skipped));
  return child && child !== parent ? controlAt(child, at) : parent;
}

function focusedControl(window: Hwnd): Hwnd | undefined {
  const info = { cbSize: koffi().sizeof('GUITHREADINFO'), hwndFocus: 0 };
  user32.GetGUIThreadInfo(user32.GetWindowThreadProcessId(window, null), info);
  return user32.GetAncestor(info.hwndFocus, C.GA_ROOT) === window ? info.hwndFocus : undefined;
}

function keyMessages(key: string): Message[] {
  if (isCharacter(key)) return textMessages(key);
  const { code, scan, extended } = namedKey(key);
  const flags = scan | (extended ? C.KF_EXTENDED : 0);
  return [
    [C.WM_KEYDOWN, code, words(1, flags)],
    [C.WM_KEYUP, code, words(1, flags | C.KF_REPEAT | C.KF_UP)],
  ];
}

/** WM_CHAR only. The WM_CHAR that an app derives from a posted Enter key would queue behind the rest of the text. */
function textMessages(text: string): Message[] {
  return unitsOf(text).map((unit) => [C.WM_CHAR, unit, 1]);
}

function messagesOf(control: Hwnd, gesture: Gesture): Message[] {
  if (gesture.kind === 'text') return textMessages(gesture.text);
  if (gesture.kind === 'key') return keyMessages(gesture.key);
  const at = (message: number, held: number, point = gesture.at): Message => {
    const { x, y } = clientPoint(control, point);
    return [message, held, words(x, y)];
  };
  if (gesture.kind === 'move') return [at(C.WM_MOUSEMOVE, 0)];
  if (gesture.kind === 'scroll') {
    const { horizontal, delta } = wheelOf(gesture.direction);
    const { x, y } = logicalPoint(control, gesture.at);
    const notch: Message = [horizontal ? C.WM_MOUSEHWHEEL : C.WM_MOUSEWHEEL, words(0, delta), words(x, y)];
    return Array.from({ length: gesture.notches }, () => notch);
  }
  const { held, down, up, again } = BUTTONS[gesture.button];
  if (gesture.kind === 'hold') {
    return [{ down: at(down, held), move: at(C.WM_MOUSEMOVE, held), up: at(up, 0) }[gesture.phase]];
  }
  if (gesture.kind === 'drag') {
    const moves = dragPath(gesture).map((point) => at(C.WM_MOUSEMOVE, held, point));
    return [at(down, held), ...moves, at(up, 0, gesture.to)];
  }
  return Array.from({ length: gesture.count }, (_, index) => [at(index % 2 ? again : down, held), at(up, 0)]).flat();
}

/** False while the app's queue is full. */
function post(control: Hwnd, message: Message): boolean {
  return asSeenBy(control, () => {
    if (user32.PostMessageW(control, ...message)) return true;
    const code = kernel32.GetLastError();
    if (code === C.ERROR_NOT_ENOUGH_QUOTA) return false;
    throw win32Error('post input to the window', code);
  });
}

export class PostedInput {
  /** The control that was last clicked in each window: an inactive window does not say which has its focus. */
  private readonly clicked = new Map<Hwnd, Hwnd>();

  /** The control that takes the gesture, or why there is none. */
  route(window: Hwnd, gesture: Gesture): Hwnd | string {
    if ('modifiers' in gesture && gesture.modifiers.length > 0) {
      return 'Windows apps read Ctrl, Shift and Alt from the real keyboard';
    }
    if (!user32.IsWindowEnabled(window)) return 'the window is waiting for one of its dialogs';
    // While a button is down, all goes to the control in which it was pressed.
    const start = gesture.kind === 'hold' ? gesture.from : pointOf(gesture);
    const control = start ? controlAt(window, start) : this.keyboardControl(window);
    const ignoring = [window, control ?? window]
      .map(toolkitOf)
      .find((toolkit) => toolkit?.ignoresPosted.includes(deviceOf(gesture)));
    if (ignoring) return `${ignoring.name} ignores posted input`;
    if (!control) return 'the inactive window does not say which field has its focus, so click the field first';
    if (!user32.IsWindowEnabled(control)) return 'the control is disabled';
    if (start && !inClientArea(control, start)) {
      return 'title bars, menu bars and scroll bars follow the real pointer';
    }
    return control;
  }

  async send(window: Hwnd, gesture: Gesture, deadline: Deadline): Promise<void> {
    const control = this.route(window, gesture);
    if (typeof control === 'string') {
      throw new SidehandError('background_unavailable', `Not sent: ${control}.`, 'Use delivery_mode "foreground".');
    }
    if ('button' in gesture) this.clicked.set(window, control);
    const durationMs = gesture.kind === 'drag' ? gesture.durationMs : undefined;
    for await (const message of paced(messagesOf(control, gesture), durationMs, deadline)) {
      await readUntil(() => Promise.resolve(post(control, message)), Boolean, Infinity, deadline);
    }
  }

  private keyboardControl(window: Hwnd): Hwnd | undefined {
    const usable = descendantsOf(window).filter((hwnd) => user32.IsWindowVisible(hwnd) && user32.IsWindowEnabled(hwnd));
    const editors = usable.filter((hwnd) => EDITOR_CLASS.test(classOf(hwnd)));
    const known = focusedControl(window) ?? usable.find((hwnd) => hwnd === this.clicked.get(window));
    return known ?? (editors.length > 1 ? undefined : (editors[0] ?? window));
  }
}
