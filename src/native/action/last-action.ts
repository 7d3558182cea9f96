// What a session's latest action in a window was aimed at, in the words of a flow.
import type { Description } from '../../contract/names.js';
import type { Resource } from '../../session/scope.js';
import type { Session } from '../../session/session.js';
import { controlsOf, has, linesIn } from '../controls/controls.js';
import { describeControl } from '../controls/locate.js';
import type { DesktopWindow, UiNode } from '../desktop.js';

export interface ActionInWindow {
  window: DesktopWindow;
  before?: UiNode;
  after?: UiNode;
  /** Of the element that it was aimed at. */
  handle?: string;
}

export interface DescribedAction {
  app_name: string;
  pid: number;
  /** Absent if it was aimed at the window, or at a point. */
  control?: { target: Description; role: string; value?: string; password?: boolean };
  /** The window's text. */
  before: string[];
  after: string[];
}

const MOST_LINES = 200;

const lastAction: Resource<{ action?: ActionInWindow }, Session> = { create: () => ({}) };

export function noteAction(session: Session, action: ActionInWindow | undefined): void {
  if (!session.ended.aborted) session.use(lastAction).action = action;
}

/** Keeps the first and last lines: messages are at a window's top or bottom, with any long list between. */
function ends(lines: string[]): string[] {
  return lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES / 2), ...lines.slice(-MOST_LINES / 2)] : lines;
}

export function describeLastAction(session: Session, tool: string): DescribedAction | undefined {
  const { window, before, after, handle } = session.peek(lastAction)?.action ?? {};
  if (!window) return undefined;
  const [controls = [], later = []] = [before, after].map((root) => (root ? controlsOf(root, String) : []));
  const isTyping = tool === 'set_value' || tool === 'type_text';
  const editable = controls.filter((one) => has(one, 'editable'));
  const focused = editable.find((one) => has(one, 'focused')) ?? (editable.length === 1 ? editable[0] : undefined);
  const implied = tool === 'type_text' ? focused : undefined;
  const found = handle === undefined ? implied : controls.find(({ id }) => id === handle);
  const control = found && {
    target: describeControl(controls, found, isTyping ? 'fill' : 'click'),
    role: found.role,
    value: later.find(({ id }) => id === found.id)?.value,
    password: has(found, 'password') || undefined,
  };
  return {
    app_name: window.appName,
    pid: window.pid,
    control,
    before: ends(linesIn(controls)),
    after: ends(linesIn(later)),
  };
}
