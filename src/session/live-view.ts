// Something with a live picture, which the live view can show and a person can work in: a tab, or a desktop.
import type { Resource, Scope } from './scope.js';

export interface LiveFrame {
  /** A JPEG or a PNG, of any size. */
  picture: Uint8Array;
  /** The size of what it shows, in the units of `x` and `y` in input and in marks. */
  width: number;
  height: number;
}

export type ModifierKey = 'Alt' | 'Control' | 'Meta' | 'Shift';

/** What a person does in the live view. It must never be logged or recorded. */
export type PersonInput =
  | {
      kind: 'pointer';
      phase: 'down' | 'move' | 'up';
      x: number;
      y: number;
      /** As in a DOM MouseEvent. */
      button: number;
      buttons: number;
      clicks: number;
      modifiers: ModifierKey[];
    }
  | { kind: 'wheel'; x: number; y: number; deltaX: number; deltaY: number }
  /** As in a DOM KeyboardEvent. Control stands for a Mac's Command key too. */
  | { kind: 'key'; phase: 'down' | 'up'; key: string; code: string; keyCode: number; modifiers: ModifierKey[] }
  /** Pasted, or composed with an input method. */
  | { kind: 'text'; text: string }
  | { kind: 'dialog'; accept: boolean; text?: string; username?: string }
  /** From a popup: the index of an option, or a field's value. */
  | { kind: 'choice'; choice: number | string }
  | { kind: 'history'; to: 'back' | 'reload' };

/** What a field opens in a window of the browser's own, which the picture does not show: a list, or a calendar. */
export type PopupContent =
  | { options: { label: string; selected: boolean; disabled: boolean }[] }
  /** Those of an `<input>`. */
  | { type: string; value: string; min: string; max: string };

/** `x` and `y` are the lower left corner of its field. */
export type Popup = PopupContent & { x: number; y: number };

export interface LiveStream {
  /** Called in order. Without it, the view can only be watched. */
  input?(input: PersonInput): Promise<Popup | void>;
  close(): void;
}

export interface ViewFacts {
  title: string;
  url?: string;
  /** One that the picture does not show. */
  dialog?: { kind: string; message: string };
}

/** What a person changed. Fields are named, and what was typed into them is left out. */
export interface PersonChanges {
  url?: string;
  fields_changed?: string[];
  text_appeared?: string[];
  text_gone?: string[];
}

export interface LiveView {
  readonly id: string;
  describe(): Promise<ViewFacts>;
  /** Opened only while somebody looks. It gives a frame at once, and then one for each change. */
  open(onFrame: (frame: LiveFrame) => void): Promise<LiveStream>;
  /** Notes how things stand before a person's first input. The function that it returns says what has changed since. */
  remember?(): Promise<() => Promise<PersonChanges>>;
}

/** What a session shows beside its tabs. Add a view, and delete it when it has gone. */
export const LIVE_VIEWS: Resource<Set<LiveView>, Scope> = { create: () => new Set() };
