// A person's mouse, keys and text, sent on to a tab.
import { modifierMask } from '../browser/act/keys.js';
import type { Point } from '../browser/page/types.js';
import type { CdpSession } from '../browser/protocol/connection.js';
import { describeNode } from '../browser/protocol/dom.js';
import { sendKey, sendMouse, sendText, type KeyInput, type MouseInput } from '../browser/protocol/input.js';
import { historyEntry, loadHistoryEntry, reload } from '../browser/protocol/navigation.js';
import type { Frame } from '../browser/tab/frames.js';
import type { Tab } from '../browser/tab/tab.js';
import type { World } from '../browser/tab/world.js';
import { within } from '../contract/deadline.js';
import { ignore } from '../contract/debug.js';
import type { PersonInput, Popup } from '../session/live-view.js';

type Of<Kind> = Extract<PersonInput, { kind: Kind }>;

const BUTTONS = ['left', 'middle', 'right'] as const;
const POINTER_TYPES = { down: 'mousePressed', move: 'mouseMoved', up: 'mouseReleased' } as const;
/** On macOS the application menu handles these shortcuts. CDP's key events don't reach it, so each names its command. */
const MAC_COMMANDS: Record<string, string> = { a: 'selectAll', c: 'copy', x: 'cut', z: 'undo', Z: 'redo' };
/** How long a press waits to hear whether it opens a popup. */
const LOOK_MS = 1_000;

function mouseInput({ phase, x, y, button, buttons, clicks, modifiers }: Of<'pointer'>): MouseInput {
  const held = buttons & 1 ? 'left' : 'none';
  const pressed = phase === 'move' ? held : (BUTTONS[button] ?? 'none');
  return {
    type: POINTER_TYPES[phase],
    x,
    y,
    button: pressed,
    buttons,
    clickCount: clicks,
    modifiers: modifierMask(modifiers),
  };
}

function keyInput({ phase, key, code, keyCode, modifiers }: Of<'key'>, isMac: boolean): KeyInput {
  const isShortcut = modifiers.includes('Control') || modifiers.includes('Meta');
  const character = key === 'Enter' ? '\r' : key;
  const text = phase === 'down' && !isShortcut && [...character].length === 1 ? character : undefined;
  const downType = text ? 'keyDown' : 'rawKeyDown';
  const command = isMac && isShortcut && phase === 'down' ? MAC_COMMANDS[key] : undefined;
  return {
    type: phase === 'up' ? 'keyUp' : downType,
    modifiers: modifierMask(modifiers.map((held) => (isMac && held === 'Control' ? 'Meta' : held))),
    windowsVirtualKeyCode: keyCode,
    key,
    code,
    text,
    commands: command ? [command] : undefined,
  };
}

/** As the browser's own Reload button would. */
function askToResubmit(tab: Tab): void {
  const dialog = tab.addDialog({
    kind: 'confirm',
    message: 'Reloading this page sends its form to the site again. Send it again?',
    url: tab.url,
    answer: async ({ accept }) => {
      tab.removeDialogs((one) => one === dialog);
      if (accept) await reload(tab.cdp);
    },
  });
}

/** The keys with which a browser opens a field's list or calendar. */
function opensPopup({ key, modifiers }: Of<'key'>): boolean {
  return key === ' ' || key === 'F4' || (modifiers.includes('Alt') && (key === 'ArrowDown' || key === 'ArrowUp'));
}

export class TabInput {
  private opened: { id: number; popup: Popup; world: World } | undefined;

  constructor(
    private readonly tab: Tab,
    private readonly cdp: CdpSession,
  ) {}

  /** Does not wait for the browser's reply, which comes only after any dialog that the input opens has been closed. */
  async send(input: PersonInput): Promise<Popup | void> {
    const mayOpen = input.kind === 'pointer' || (input.kind === 'key' && opensPopup(input));
    if (mayOpen && input.phase === 'down' && !this.tab.dialog) {
      const point = input.kind === 'pointer' ? { x: input.x, y: input.y } : undefined;
      this.opened = await within(LOOK_MS, this.popupAt(this.tab.frames.main, point)).catch(
        ignore('looking for a popup'),
      );
      if (this.opened) return this.opened.popup;
    }
    this.deliver(input).catch(ignore("sending a person's input"));
  }

  private async deliver(input: PersonInput): Promise<unknown> {
    const { tab, cdp, opened } = this;
    switch (input.kind) {
      case 'pointer':
        return sendMouse(cdp, mouseInput(input));
      case 'wheel': {
        const { kind, ...wheel } = input;
        return sendMouse(cdp, { type: 'mouseWheel', ...wheel });
      }
      case 'key':
        return sendKey(cdp, keyInput(input, process.platform === 'darwin' && !tab.browser.facts.remote));
      case 'text':
        return sendText(cdp, input.text);
      case 'dialog':
        return tab.dialog?.answer(input);
      case 'choice':
        return opened?.world.call('chooseInPopup', opened.id, input.choice);
      case 'history': {
        if (input.to === 'reload') return tab.traffic.isPosted ? askToResubmit(tab) : reload(cdp);
        const entry = await historyEntry(cdp, -1);
        return entry === undefined ? undefined : loadHistoryEntry(cdp, entry.id);
      }
    }
  }

  private async popupAt(frame: Frame, point: Point | undefined): Promise<TabInput['opened']> {
    const world = await frame.world();
    const found = await world.call('popupAt', point);
    if (!found || 'popup' in found) return found && { ...found, world };
    const { frameId } = await describeNode(world, await world.handleOf(found.frame));
    const inner = this.tab.frames.all.find(({ id }) => id === frameId);
    const { x, y } = found.corner;
    const opened = inner && (await this.popupAt(inner, point && { x: point.x - x, y: point.y - y }));
    return opened && { ...opened, popup: { ...opened.popup, x: opened.popup.x + x, y: opened.popup.y + y } };
  }
}
