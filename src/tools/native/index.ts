// These files only define the tools. Each loads its part of src/native when it is first called.
import { killApp, launchApp, listApps, listWindows } from './apps.js';
import { getAppState, openApp } from './flow-support.js';
import { hotkey, invokeMenu, pressKey, setValue, typeText } from './keyboard.js';
import { click, doubleClick, drag, moveCursor, rightClick, scroll } from './pointer.js';
import { getCursorPosition, getDesktopState, getScreenSize, listDisplays, zoom } from './screen.js';
import {
  bringToFront,
  closeWindow,
  getWindowState,
  maximizeWindow,
  minimizeWindow,
  restoreWindow,
  setWindowFrame,
  verifyState,
} from './windows.js';

export const nativeTools = [
  listWindows,
  listApps,
  launchApp,
  killApp,
  getWindowState,
  verifyState,
  click,
  doubleClick,
  rightClick,
  drag,
  scroll,
  moveCursor,
  typeText,
  setValue,
  pressKey,
  hotkey,
  invokeMenu,
  setWindowFrame,
  bringToFront,
  minimizeWindow,
  maximizeWindow,
  restoreWindow,
  closeWindow,
  getDesktopState,
  zoom,
  getScreenSize,
  listDisplays,
  getCursorPosition,
  openApp,
  getAppState,
] as const;
