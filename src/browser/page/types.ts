// What crosses between the page and Node. Ids are local to one document and never leave the engine.
import type { FieldKind } from '../../contract/field-kinds.js';
import type { Description } from '../../contract/names.js';
import type { Evidence } from '../../contract/result.js';

export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Point {
  width: number;
  height: number;
}

export type Visibility = 'in_viewport' | 'near_viewport' | 'offscreen' | 'page_occluded' | 'no_layout' | 'unknown';
export type Action = 'click' | 'type' | 'select' | 'upload' | 'pointer' | 'scroll';
export type States = Record<string, boolean | number | string>;

/** One line of an outline. */
export interface OutlineEntry {
  id: number;
  parent?: number;
  /** `run` is text with no element of its own, so it gets no ref. */
  kind: 'control' | 'group' | 'text' | 'run' | 'frame';
  role: string;
  name: string;
  value: string | null;
  states: States;
  actions: Action[];
  visibility: Visibility;
  /** The text that identifies its row, item or card. */
  context?: string;
  /** What the markup says of an icon with no name. */
  clue?: string;
  note?: string;
  /** Lower goes first into the budget. Absent on an entry that is listed only as the parent of others. */
  rank?: number;
}

export interface Budget {
  nodes: number;
  chars: number;
}

export interface ListRequest {
  budget: Budget;
  scope?: number;
  query?: string;
  /** Only what a new page is about: landmarks that repeat on every page go last. */
  brief?: boolean;
  /** Set where the listing is reported as a change: the time on Node's clock. */
  at?: number;
  /** Lists in document order, from an entry on, leaving out those already shown. */
  rest?: { from?: number; shown: number[] };
}

export interface Listing {
  /** In document order. */
  entries: OutlineEntry[];
  omitted: { offscreen: number; budget: number };
  /** A virtual list or an editor draws only a part of its content. */
  undrawn?: boolean;
  /** With `rest`: the first entry that did not fit. */
  next?: number;
}

export interface Validation {
  entry: OutlineEntry;
  message: string;
}

export interface PageChanges {
  entries: OutlineEntry[];
  more: number;
  gone: { role: string; name: string }[];
  validation: Validation[];
  /** Something came into view by styles alone, as it does under the pointer or the focus. */
  revealed: boolean;
}

/** What the page saw of the input that was sent to it. */
export interface InputReport {
  /** The target got the key, or the whole of the press. */
  received: boolean;
  /** Input was heading for another element, and was stopped. */
  missed: boolean;
  /** The target got the start of a press. */
  pressed?: boolean;
  /** The part of a missed press that did arrive has had an effect, so it must not be sent again. */
  acted?: boolean;
  evidence: Evidence[];
  doubts: string[];
  /** What its handlers threw. */
  errors?: string[];
  /** What it set off, and the page has not finished. */
  work?: Work[];
  /** Something happened that is not known to be the input's doing, nor known not to be. */
  unexplained: boolean;
  /** A file chooser was kept from opening. */
  chooser?: boolean;
  files?: FileFacts[];
  /** The page said that it would take a drop, and then that it had. */
  dropAccepted?: boolean;
  dropTaken?: boolean;
}

/**
 * Who is behind a request. `evidence`: an action, for its own work. `side_effect`: an action, on the way. `late`: one that
 * has ended. `own`: the page by itself.
 */
export type RequestRole = 'evidence' | 'side_effect' | 'late' | 'beacon' | 'own';

/** Something that a page has under way. `indicator`: a spinner or the like. `task`: other work that script awaits. */
export interface Work {
  kind: 'document' | 'frame' | 'download' | 'read' | 'write' | 'timer' | 'task' | 'transition' | 'indicator';
  /** Completes "waiting for …". */
  what: string;
}

export interface PageWork {
  work: Work[];
  /** How long ago the page last changed in a way that no action accounts for. */
  stillMs: number;
}

/** `dialog` and `leaving` say that a dialog, or another page, tab or download, that comes next is the action's. */
export type PageSignal =
  | { type: 'dialog' | 'leaving' }
  /** `opaque`: the page cannot read the answer. */
  | { type: 'request'; url: string; role: RequestRole; opaque?: boolean }
  | { type: 'answer_read'; url: string };

export interface FileFacts {
  name: string;
  size: number;
  type: string;
}

export type Aim =
  | { point: Point; scrolled?: boolean }
  | { obstacle: 'hidden' | 'out of reach' | 'switched off' }
  | { obstacle: 'moving'; endless: boolean }
  /** `byDialog`: one that awaits an answer, and so will not go by itself. */
  | { obstacle: 'covered'; cover: OutlineEntry; byDialog: boolean };

export type { FieldKind };

export interface FieldPlan {
  /** The element to act on, which may be inside the one that the ref named. */
  id: number;
  kind: FieldKind;
  origin: string;
  /** Why the field cannot take the value now, though an earlier field may change that. */
  notYet?: { code: 'browser_action_unavailable' | 'target_not_found'; message: string; hint: string };
  /** The parts to act on: the boxes of a code, the options or the radio that was named. */
  parts: number[];
  /** What the field should read back as. */
  expected: string[];
  /** It is read-only now, and the focus may change that. */
  mayUnlock?: boolean;
  /** A text input that may offer suggestions without saying so. */
  maySuggest?: boolean;
  /** An input of one line, whose mask may take keys and nothing else. */
  mayBeMasked?: boolean;
}

export interface FieldState {
  values: string[];
  masked: boolean;
  /** The most characters that it takes, if it has a limit. */
  maxLength?: number;
  /** The number that it says it holds. */
  now?: string;
  validation?: string;
}

export interface ElementTest extends Description {
  id?: number;
  text?: string;
  text_is?: string;
  value?: string;
  state?: string;
}

/** A document's content in pieces: text, and the ids of the frames that stand between. */
export type Pieces = (string | number)[];

export type PageCall = [method: string, args: unknown[]];
