import type { Deadline } from '../../../contract/deadline.js';
import type { DesktopWindow, TreeOptions, UiAction, UiTree } from '../../desktop.js';
import { Xa11yAccessibility } from '../xa11y/accessibility.js';
import { requireResponse, requireWindow } from './checks.js';
import type { WindowsFocus } from './focus.js';
import { pidOf } from './hwnd.js';
import { toolkitOf } from './toolkits.js';
import { drawingTrap, integrityTrap, thinTreeNote } from './traps.js';
import { user32 } from './win32.js';

/** A classic edit control does not break the line at a lone line feed. */
function withWindowsLineEnds(action: UiAction): UiAction {
  return 'text' in action ? { ...action, text: action.text.replace(/\r?\n/g, '\r\n') } : action;
}

/** UI Automation, with an error or a note for each known case in which it silently returns nothing. */
export class UiAutomation extends Xa11yAccessibility {
  constructor(private readonly focus: WindowsFocus) {
    // The pid is the frame's, which for a UWP app is not the app's.
    super((window) => ({ ...window, pid: pidOf(window.id), nativeId: `hwnd:0x${window.id.toString(16)}` }));
  }

  override async tree(window: DesktopWindow, options: TreeOptions, deadline: Deadline): Promise<UiTree> {
    requireWindow(window.id, integrityTrap, drawingTrap);
    await requireResponse(window.id, deadline.remaining);
    const look = async (): Promise<UiTree> => {
      const tree = await super.tree(window, options, deadline);
      const note = tree.complete ? thinTreeNote(toolkitOf(window.id)?.name, tree.root, options.webContent) : undefined;
      return { ...tree, note };
    };
    // The first look is what makes Chromium build its tree.
    const first = await look();
    return first.note ? look() : first;
  }

  override async perform(window: DesktopWindow, handle: string, action: UiAction, deadline: Deadline): Promise<void> {
    requireWindow(window.id, integrityTrap);
    await requireResponse(window.id, deadline.remaining);
    const inBackground = user32.GetForegroundWindow() !== window.id;
    const wouldFront = inBackground && action.kind !== 'focus' && toolkitOf(window.id)?.frontsItself;
    // Disabling a window closes its menus, and with them the item that was to be pressed.
    const isInMenu = wouldFront && (await this.read(window, handle, deadline))?.role.startsWith('menu');
    const release = wouldFront && !isInMenu ? await this.focus.restrain(window.id, 'disabled') : undefined;
    try {
      await super.perform(window, handle, withWindowsLineEnds(action), deadline);
    } finally {
      await release?.();
    }
  }
}
