// Implements the browser engine's BrowserDesktop. Neither folder imports the other: tools/browser/desktop.ts joins them.
import { SidehandError } from '../contract/errors.js';
import type { DeliveryMode } from '../contract/result.js';
import type { Call } from '../session/call.js';
import type { Session } from '../session/session.js';
import { inBackground, inForeground } from './action/focus.js';
import { inTurn } from './action/turns.js';
import { boundBrowsers, findWindow, type WindowAddress } from './apps/windows.js';
import type { DesktopWindow, Release } from './desktop.js';
import { desktopOf } from './platform/index.js';

export class DesktopForBrowser {
  constructor(private readonly session: Session) {}

  async windows(): Promise<DesktopWindow[]> {
    return (await desktopOf(this.session)).windows.list();
  }

  async windowIds(): Promise<number[] | undefined> {
    return (await desktopOf(this.session)).windows.ids?.();
  }

  findWindow(call: Call, address: WindowAddress): Promise<DesktopWindow> {
    const { session } = this;
    return findWindow({ call, session, host: session.host }, address);
  }

  async commandLine(pid: number): Promise<string[] | undefined> {
    return (await desktopOf(this.session)).processes.commandLine(pid);
  }

  async listeningPorts(pid: number): Promise<number[]> {
    return (await desktopOf(this.session)).processes.listeningPorts(pid);
  }

  async deliver<T>(
    call: Call,
    mode: DeliveryMode,
    { pid, windowId, mayBeOurs }: { pid: number; windowId?: number; mayBeOurs?: () => Promise<boolean> },
    work: () => Promise<T>,
  ): Promise<T> {
    const { session } = this;
    const desktop = await desktopOf(session);
    const isOurs = (other: number): boolean | Promise<boolean> => other === pid && (mayBeOurs?.() ?? true);
    if (mode === 'background') return inBackground(desktop, call, { windowId, inPage: true, isOurs }, work);
    const window = (await this.windows()).find(({ id }) => id === windowId);
    if (!window) {
      throw new SidehandError(
        'window_target_not_found',
        "The tab's window cannot be told on the desktop.",
        'Leave delivery_mode out.',
      );
    }
    return inTurn({ call, session, host: session.host }, 'foreground', () => inForeground(desktop, call, window, work));
  }

  async bringToFront(windowId: number): Promise<void> {
    await (await desktopOf(this.session)).focus.activate(windowId);
  }

  async adopt(pid: number, { keepBehind }: { keepBehind: boolean }): Promise<Release> {
    const { session } = this;
    const { focus } = await desktopOf(session);
    const isOurs = (other: number): boolean => other === pid;
    const stopWatching = keepBehind ? await focus.guardNewWindows?.(isOurs, () => undefined, true) : undefined;
    const binding = { pid };
    const bound = session.host.use(boundBrowsers).add(binding);
    return async () => {
      bound.delete(binding);
      await stopWatching?.();
    };
  }
}
