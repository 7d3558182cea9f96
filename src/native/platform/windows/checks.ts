import { SidehandError } from '../../../contract/errors.js';
import { C } from './constants.js';
import { classOf, isCloaked, pidOf, responds, UWP_FRAME, uwpContentOf } from './hwnd.js';
import { integrityOf, programOf, sessionOf } from './process-info.js';
import { desktopTrap, type DesktopFacts, type WindowFacts } from './traps.js';
import { user32, wideText, type Hwnd } from './win32.js';

/** Windows itself calls an app "not responding" after five seconds. */
const RESPONSE_MS = 5_000;

function inputDesktopName(): string | undefined {
  const desktop = user32.OpenInputDesktop(0, 0, C.DESKTOP_READOBJECTS);
  if (!desktop) return undefined;
  const name = wideText(256, (buffer) =>
    user32.GetUserObjectInformationW(desktop, C.UOI_NAME, buffer, buffer.length, null),
  );
  user32.CloseDesktop(desktop);
  return name;
}

export function desktopFacts(): DesktopFacts {
  return {
    session: sessionOf(process.pid),
    inputDesktop: inputDesktopName(),
    foregroundProgram: programOf(pidOf(user32.GetForegroundWindow())),
  };
}

function windowFacts(hwnd: Hwnd): WindowFacts {
  return {
    ownIntegrity: integrityOf(process.pid),
    integrity: integrityOf(pidOf(hwnd)),
    minimized: user32.IsIconic(hwnd) !== 0,
    cloaked: isCloaked(hwnd),
    emptyUwpFrame: classOf(hwnd) === UWP_FRAME && !uwpContentOf(hwnd),
  };
}

export function requireDesktop(): void {
  const trap = desktopTrap(desktopFacts());
  if (trap) throw trap;
}

/** Throws the first of `traps` that holds for the window. */
export function requireWindow(hwnd: Hwnd, ...traps: ((facts: WindowFacts) => SidehandError | undefined)[]): void {
  requireDesktop();
  if (!user32.IsWindow(hwnd)) {
    throw new SidehandError('window_target_not_found', 'The window has closed.', 'Call list_windows.');
  }
  const facts = windowFacts(hwnd);
  const trap = traps.map((find) => find(facts)).find(Boolean);
  if (trap) throw trap;
}

/** Goes before anything that would wait for the app, or sit in its queue and land long after the call. */
export async function requireResponse(hwnd: Hwnd, withinMs = RESPONSE_MS): Promise<void> {
  if (await responds(hwnd, Math.ceil(Math.min(withinMs, RESPONSE_MS)))) return;
  throw new SidehandError('operation_timeout', 'The app is not responding.', 'Try again once it has recovered.');
}
