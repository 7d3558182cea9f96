// These files only define the tools. Each loads its part of src/native when it is first called.
import { killApp, launchApp, listApps, listWindows } from './apps.js';
import { hotkey, invokeMenu, pressKey, setValue, typeText } from './keyboard.js';
import { click, doubleClick, drag, moveCursor, rightClick, scroll } from './pointer.js';
import { getCursorPosition, getDesktopState, getScreenSize, zoom } from './screen.js';
import { bringToFront, getWindowState, setWindowFrame, verifyState } from './windows.js';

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
  getDesktopState,
  zoom,
  getScreenSize,
  getCursorPosition,
] as const;
