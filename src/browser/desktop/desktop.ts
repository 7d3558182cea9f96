// What the browser needs of the desktop that its windows are on. The tools hand it in.
import type { DeliveryMode } from '../../contract/result.js';
import type { Call } from '../../session/call.js';

export interface NativeWindow {
  id: number;
  pid: number;
  appName: string;
  title: string;
  /** In physical pixels. */
  bounds: { x: number; y: number; width: number; height: number };
  /** The window that this one is a dialog of. */
  ownerId?: number;
}

export type Release = () => Promise<void>;

export interface BrowserSubject {
  pid: number;
  windowId?: number;
  /** Where the person has windows in the same browser: whether a window that comes forward now may be ours. */
  mayBeOurs?: () => Promise<boolean>;
}

export interface BrowserDesktop {
  windows(): Promise<NativeWindow[]>;
  /** Undefined on platforms where the ids cost as much as `windows()`. */
  windowIds(): Promise<number[] | undefined>;
  /** The one window that the arguments name, if the caller may use it. */
  findWindow(call: Call, address: { pid?: number; window_id?: number }): Promise<NativeWindow>;
  commandLine(pid: number): Promise<string[] | undefined>;
  listeningPorts(pid: number): Promise<number[]>;
  /** Runs `work` with the browser kept from the person's focus, or with the window fronted and then put back. */
  deliver<T>(call: Call, mode: DeliveryMode, subject: BrowserSubject, work: () => Promise<T>): Promise<T>;
  bringToFront(windowId: number): Promise<void>;
  /** Until released, native trees stop at this browser's pages. With `keepBehind`, it cannot come forward by itself. */
  adopt(pid: number, options: { keepBehind: boolean }): Promise<Release>;
}
