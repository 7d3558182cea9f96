import { ignore } from '../../../contract/debug.js';
import { briefly } from '../../../contract/deadline.js';
import type { Focus, Release } from '../../desktop.js';
import { Child } from '../child/child.js';
import { requireDesktop } from './checks.js';
import { C } from './constants.js';
import { responds } from './hwnd.js';
import { claimLastInput } from './real-input.js';
import type { Restraint, RestraintWorker } from './restraint-worker.js';
import { user32, type Hwnd } from './win32.js';
import { raise } from './window-list.js';

const RESPONSE_MS = 1_000;

export class WindowsFocus implements Focus {
  private readonly restraints = new Child<RestraintWorker>('windows/restraint-worker', true);

  active(): Promise<number | undefined> {
    return Promise.resolve().then(() => user32.GetForegroundWindow() || undefined);
  }

  async activate(hwnd: Hwnd): Promise<void> {
    requireDesktop();
    if (user32.IsIconic(hwnd)) user32.ShowWindowAsync(hwnd, C.SW_RESTORE);
    if (user32.SetForegroundWindow(hwnd) === 0) {
      claimLastInput();
      user32.SetForegroundWindow(hwnd);
    }
    raise(hwnd);
    // The window's own thread completes the activation, before it answers this.
    await responds(hwnd, RESPONSE_MS);
  }

  blockActivation(hwnd: Hwnd): Promise<Release> {
    return this.restrain(hwnd, 'noActivate');
  }

  async restrain(hwnd: Hwnd, restraint: Restraint): Promise<Release> {
    // A frozen window fronts nothing, and changing it would tie up one of the worker's threads.
    if (!(await responds(hwnd, RESPONSE_MS))) return () => Promise.resolve();
    const count = (change: 1 | -1): Promise<void> =>
      briefly((deadline) => this.restraints.call('count', [hwnd, restraint, change], deadline));
    let released: Promise<void> | undefined;
    // If the app has frozen since, the worker undoes the change when it wakes.
    const release = (): Promise<void> => (released ??= count(-1).catch(ignore('releasing a window')));
    await count(1).catch((error: unknown) => {
      void release();
      throw error;
    });
    return release;
  }

  close(): void {
    this.restraints.close();
  }
}
