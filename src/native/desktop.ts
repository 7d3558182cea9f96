// What a platform provides. Tokens, the compact tree, coordinates, read-back and risky chords sit above this and are
// shared. All positions are physical pixels of the whole desktop, and may be negative. A back end throws a
// SidehandError that names what is missing (`tool_unsupported`), and waits no longer than the deadline it is given.
import type { Clipboard } from '../contract/clipboard.js';
import type { Deadline } from '../contract/deadline.js';
import type { DeliveryMode } from '../contract/result.js';

export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Point {
  width: number;
  height: number;
}

export type WindowState = 'minimized' | 'maximized' | 'normal';

export interface DesktopWindow {
  id: number;
  pid: number;
  appName: string;
  title: string;
  /** The area that `capture` shows and `setFrame` sets. */
  bounds: Rect;
  /** Higher is nearer; null is unknown. */
  zIndex: number | null;
  onScreen: boolean;
  /** Absent where the platform does not tell. */
  state?: WindowState;
  /** The window that this one is a dialog of, which may belong to another process. */
  ownerId?: number;
  /** Whether it blocks its owner while it is open. */
  modal?: boolean;
}

export interface Windows {
  /** Top-level windows. Never waits for an app, which may be frozen. */
  list(): Promise<DesktopWindow[]>;
  /** Their ids alone, where that costs much less. */
  ids?(): Promise<number[]>;
  /** Asks for the frame without activating the window. The caller reads it back. */
  setFrame(window: DesktopWindow, frame: Rect): Promise<void>;
  /** Asks for the state. The caller reads it back, and sees to the focus. */
  setState(window: DesktopWindow, state: WindowState): Promise<void>;
  /** Asks as the window's close button does, so the app may ask about unsaved work. */
  close(window: DesktopWindow): Promise<void>;
  /** Puts the window directly beneath another, without activating either. */
  placeBelow?(windowId: number, siblingId: number): Promise<void>;
}

export type Release = () => Promise<void>;

export interface Focus {
  /** The window that the person's keys go to. */
  active(): Promise<number | undefined>;
  /** Asks for the window to be restored, raised and focused. The caller reads it back. */
  activate(windowId: number): Promise<void>;
  /** Keeps the window from activating or raising itself until released, or until this process dies. */
  blockActivation(windowId: number): Promise<Release>;
  /** The same for an action in a page, where that can be cheaper. The block may outlast its release by a moment. */
  blockForPage?(windowId: number): Promise<Release>;
  /**
   * While the person works elsewhere, keeps an app's new windows and dialogs from taking the focus, or hands it back at
   * once and calls `onTaken`. `isOurs` picks the app by pid. A watch that is `betweenCalls` leaves the app alone while
   * the person works in it, as what opens then is their doing.
   */
  guardNewWindows?(
    isOurs: (pid: number) => boolean | Promise<boolean>,
    onTaken: () => void,
    betweenCalls?: boolean,
  ): Promise<Release>;
  /** Makes the app believe that this window has the keyboard, so that the focus can move between its controls. */
  emulate?(window: DesktopWindow, deadline: Deadline): Promise<Release>;
}

export interface InstalledApp {
  /** The name that a person knows it by. */
  name: string;
  /** Other names that it answers to: its id, its program's name. */
  aliases: string[];
  /** What `launch` needs to start it: a desktop entry's file, a shortcut, a bundle. */
  location: string;
}

export type LaunchTarget =
  | { kind: 'installed'; app: InstalledApp }
  | { kind: 'path'; path: string }
  | { kind: 'aumid' | 'bundle_id'; id: string }
  /** Whatever opens `urls` by default. */
  | { kind: 'default' };

export interface LaunchRequest {
  target: LaunchTarget;
  args: string[];
  /** URLs and absolute paths to open. */
  urls: string[];
}

export interface Processes {
  installed(): Promise<InstalledApp[]>;
  /** Starts it without activation, to outlive this process. Returns its pid, where the platform tells. */
  launch(request: LaunchRequest): Promise<number | undefined>;
  parentOf(pid: number): Promise<number | undefined>;
  /** The program and its arguments; undefined if there is no such process or it cannot be read. */
  commandLine(pid: number): Promise<string[] | undefined>;
  /** The TCP ports that this very process listens on. */
  listeningPorts(pid: number): Promise<number[]>;
}

/** Rows of RGBA, top first, with no padding. */
export interface Bitmap {
  width: number;
  height: number;
  data: Uint8Array;
}

export interface Display {
  bounds: Rect;
  primary: boolean;
}

/** A drawn pointer above all windows. It takes no input and no focus, and no capture shows it. */
export interface Overlay {
  /** Shows it with its tip at the point. */
  moveTo(point: Point): Promise<void>;
  remove(): Promise<void>;
}

export interface Screen {
  /** All the monitors together. */
  bounds(): Promise<Rect>;
  displays(): Promise<Display[]>;
  cursor(): Promise<Point>;
  createOverlay?(): Promise<Overlay>;
  /** The window's `bounds`, also where it is covered; without a window, the whole desktop. */
  capture(window: DesktopWindow | undefined, deadline: Deadline): Promise<Bitmap>;
}

export type Modifier = 'ctrl' | 'shift' | 'alt' | 'meta';
export type Button = 'left' | 'middle' | 'right';
export type Direction = 'up' | 'down' | 'left' | 'right';

export type Gesture =
  | { kind: 'move'; at: Point }
  | { kind: 'click'; at: Point; button: Button; count: number; modifiers: Modifier[] }
  | { kind: 'drag'; at: Point; to: Point; button: Button; modifiers: Modifier[]; steps?: number; durationMs?: number }
  /** One part of a drag that spans several calls. Only X11 takes it in the foreground. It began at `from`. */
  | { kind: 'hold'; phase: 'down' | 'move' | 'up'; at: Point; from: Point; button: Button }
  | { kind: 'scroll'; at: Point; direction: Direction; notches: number }
  /** `key` is one character (a letter in lower case), or a DOM name: Enter, Tab, ArrowLeft, PageUp, F5. */
  | { kind: 'key'; key: string; modifiers: Modifier[] }
  /** A short run of any Unicode text; the caller splits long text, so as to count what was sent. */
  | { kind: 'text'; text: string };

export interface Input {
  /** Why this window would ignore such a gesture in the background, or undefined if it takes it. Sends nothing. */
  backgroundObstacle(window: DesktopWindow, gesture: Gesture): Promise<string | undefined>;
  /**
   * In the background: to the window alone, leaving focus and pointer be. In the foreground: as the real keyboard and
   * mouse would; the caller has fronted the window, and puts focus and pointer back.
   */
  send(window: DesktopWindow | undefined, gesture: Gesture, mode: DeliveryMode, deadline: Deadline): Promise<void>;
}

export interface UiStates {
  enabled: boolean;
  /** False for what is not drawn now, such as the items of a closed menu. */
  showing: boolean;
  focused?: boolean;
  editable?: boolean;
  password?: boolean;
  /** False for a field in which Enter submits. */
  multiline?: boolean;
  /** A value that is set through accessibility reads back, even if the app never took it. */
  echoesValue?: boolean;
  /** Pressing it opens a popup that holds the person's keyboard for as long as it is open. */
  grabsKeyboard?: boolean;
  /** These three are absent where the control has no such state. */
  checked?: boolean;
  selected?: boolean;
  expanded?: boolean;
}

export interface UiElement {
  /** The back end's own name for this very element. It never leaves the runtime. */
  handle: string;
  /**
   * ARIA's where there is one (button, textbox, checkbox, radio, combobox, tab, menubar, menu, menuitem, dialog, alert,
   * slider, ...), `window`, `text` for a label, `document` for web content, `filechooser` for GTK's (its `press` shows
   * a field for a path) and `group` for any plain container.
   */
  role: string;
  label: string;
  /** A field's whole text, or a number as text. */
  value?: string;
  states: UiStates;
  frame?: Rect;
  /** The kinds of `UiAction` that it takes. */
  actions: UiAction['kind'][];
}

export interface UiNode extends UiElement {
  children: UiNode[];
  /** For a cell, from 0. Absent where its row has all of its cells, in order. */
  column?: number;
}

export type UiAction =
  /** `press` is what a click would do: invoke, toggle or open. */
  | { kind: 'press' | 'select' | 'expand' | 'show_menu' | 'focus' | 'scroll_into_view' }
  /** `set_value` replaces the text or the number; `insert_text` adds at the caret, over any selection. */
  | { kind: 'set_value' | 'insert_text'; text: string };

export interface TreeOptions {
  /** The walk stops after this many nodes, and says so. */
  maxNodes: number;
  /** Also what is not showing. */
  hidden: boolean;
  /** Also the rows of a list that are scrolled out of view. */
  offscreen?: boolean;
  /** Only so many of a long list's cells or items need be read. */
  maxItems?: number;
  /** Whether to go below a `document`. */
  webContent: boolean;
}

export interface UiTree {
  root: UiNode;
  complete: boolean;
  /** Why the tree may be thinner than the window, with the remedy. */
  note?: string;
}

export interface Accessibility {
  /** The tree of exactly this window, or an error that says why there is none. */
  tree(window: DesktopWindow, options: TreeOptions, deadline: Deadline): Promise<UiTree>;
  /** The element as it is now, or undefined if it is gone. */
  read(window: DesktopWindow, handle: string, deadline: Deadline): Promise<UiElement | undefined>;
  perform(window: DesktopWindow, handle: string, action: UiAction, deadline: Deadline): Promise<void>;
}

export interface Capability {
  name: 'display' | 'accessibility' | 'input' | 'capture' | 'clipboard';
  available: boolean;
  /** What was found, or what is missing. */
  detail: string;
  remedy?: string;
}

/** Making one connects to nothing: each part connects when first used, and fails alone. */
export interface Desktop {
  readonly windows: Windows;
  readonly focus: Focus;
  readonly processes: Processes;
  readonly screen: Screen;
  readonly input: Input;
  readonly accessibility: Accessibility;
  /** What is written can still be pasted after this process has exited. */
  readonly clipboard: Clipboard;
  /** What works here, for `doctor`. Never throws. */
  probe(deadline: Deadline): Promise<Capability[]>;
  close(): Promise<void>;
}
