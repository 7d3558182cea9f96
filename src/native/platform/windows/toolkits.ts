import type { Gesture } from '../../desktop.js';
import { classOf, UWP_FRAME } from './hwnd.js';
import type { Hwnd } from './win32.js';

export interface Toolkit {
  name: string;
  windowClass: RegExp;
  /** What it reads from the real devices alone: a posted message is accepted and has no effect. */
  ignoresPosted: ('keys' | 'pointer')[];
  /** Whether a UI Automation action makes it front itself, unless its window is disabled. */
  frontsItself?: boolean;
}

const BOTH: Toolkit['ignoresPosted'] = ['keys', 'pointer'];

const TOOLKITS: Toolkit[] = [
  { name: 'Chromium', windowClass: /^Chrome_(WidgetWin|RenderWidget)/, ignoresPosted: BOTH, frontsItself: true },
  { name: 'UWP', windowClass: new RegExp(`^${UWP_FRAME}|^Windows\\.UI\\.`), ignoresPosted: BOTH, frontsItself: true },
  { name: 'WinUI', windowClass: /^(WinUIDesktop|Microsoft\.UI\.|CASCADIA_)/, ignoresPosted: BOTH, frontsItself: true },
  { name: 'WPF', windowClass: /^HwndWrapper\[/, ignoresPosted: BOTH },
  { name: 'GTK', windowClass: /^gdk(Window|Surface)/, ignoresPosted: ['pointer'] },
  { name: 'Tk', windowClass: /^Tk(TopLevel|Child)/, ignoresPosted: BOTH },
  { name: 'The console', windowClass: /^ConsoleWindowClass$/, ignoresPosted: ['pointer'] },
];

/** Undefined for classic controls, and for any toolkit that is not known to differ from them. */
export function toolkitOf(hwnd: Hwnd): Toolkit | undefined {
  const name = classOf(hwnd);
  return TOOLKITS.find((toolkit) => toolkit.windowClass.test(name));
}

export function deviceOf(gesture: Gesture): 'keys' | 'pointer' {
  return gesture.kind === 'key' || gesture.kind === 'text' ? 'keys' : 'pointer';
}
