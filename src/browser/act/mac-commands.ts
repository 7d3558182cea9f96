// On macOS, Cocoa turns these chords into editing commands. Key events sent over CDP bypass Cocoa, so they must name
// the command: https://chromedevtools.github.io/devtools-protocol/tot/Input/#method-dispatchKeyEvent
import type { Modifier } from './keys.js';

const COMMANDS: Record<string, string | undefined> = {
  'Meta+a': 'selectAll',
  'Meta+c': 'copy',
  'Meta+v': 'paste',
  'Meta+x': 'cut',
  'Meta+z': 'undo',
  'Meta+Z': 'redo',
  'Meta+Backspace': 'deleteToBeginningOfLine',
  'Alt+Backspace': 'deleteWordBackward',
  'Alt+Delete': 'deleteWordForward',
  'Meta+ArrowLeft': 'moveToLeftEndOfLine',
  'Meta+ArrowRight': 'moveToRightEndOfLine',
  'Meta+ArrowUp': 'moveToBeginningOfDocument',
  'Meta+ArrowDown': 'moveToEndOfDocument',
  'Meta+Home': 'moveToBeginningOfDocument',
  'Meta+End': 'moveToEndOfDocument',
  'Alt+ArrowLeft': 'moveWordLeft',
  'Alt+ArrowRight': 'moveWordRight',
};

export function macCommandOf(key: string, held: Modifier[]): string | undefined {
  const command = COMMANDS[[...held.filter((modifier) => modifier !== 'Shift'), key].join('+')];
  return command?.startsWith('move') && held.includes('Shift') ? `${command}AndModifySelection` : command;
}
