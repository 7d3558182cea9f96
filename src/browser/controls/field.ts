// A field that is being given a value, and the interface that each kind of control implements for that.
import type { Value } from '../../language/value.js';
import type { Action } from '../act/action.js';
import { unlessGone } from '../errors.js';
import type { Caret } from '../page/controls/focus.js';
import type { Placement } from '../page/controls/placement.js';
import type { Account } from '../page/dom/code-editor.js';
import type { FieldPlan, FieldState } from '../page/types.js';
import type { World } from '../tab/world.js';
import type { ChoiceOutcome } from './chosen.js';
import { compareChoices, type Match } from './compare.js';

export type TypingMode = 'insert_text' | 'keystrokes';

export interface Field {
  world: World;
  plan: FieldPlan;
  /** The parsed cell that its value comes from, in a flow. */
  meaning?: Value;
  /** Where typed text went. */
  caret?: Caret;
  /** A combobox offered no such option, and was left holding the text. */
  freeText?: boolean;
  /** Why no suggestion was picked. It is the error to report if the field then drops the text. */
  missing?: FieldPlan['notYet'];
  /** Its value was chosen from a list. */
  picked?: boolean;
  secret?: boolean;
  /** It is a password field, so results must not show its value. */
  masked?: boolean;
  /** What it held before, if that can be put back. */
  held?: string[];
  /** It would lose its value if it were left before the next field is set. */
  staysFocused?: boolean;
  /** The values were given as a list, which replaces the old choices even if it has one item. */
  several?: boolean;
  /** What it held straight after its text went in, before the page's scripts could change it. */
  firstRead?: Promise<Reading | undefined>;
  /** A select that took the choice as a command, and so does not hold it. */
  actedAsMenu?: Promise<boolean>;
  /** It cleared its text when it lost the focus. */
  droppedOnLeaving?: Promise<boolean>;
  /** For a date or a number: what set it, and learned its format on the way. */
  setter?: Setter;
  /** For a choice: what was picked. */
  choice?: ChoiceOutcome;
  /** For a code editor: its whole text as the editor gave it, which is valid while it shows `shown`. */
  editorText?: { shown: string; account?: Account };
}

export interface Technique {
  replace: boolean;
  mode?: TypingMode;
  placement?: Placement;
}

/** What a control has committed, and how that compares with what was asked. */
export interface Reading extends FieldState {
  match: Match;
}

/** One kind of control. The file of the same name in page/controls recognizes it. */
export interface Control {
  set(action: Action, field: Field, technique: Technique): Promise<void>;
  /** Undefined if the field cannot be read any more. */
  read(action: Action, field: Field): Promise<Reading | undefined>;
  /** After a wrong read-back: tries another way if that loses nothing, or puts the old value back. True if it sent input. */
  repair?(action: Action, field: Field): Promise<boolean>;
}

/** A `Control` for one field, which needs what it learned in `set` in order to read the field back. */
export interface Setter {
  set(): Promise<void>;
  read(): Promise<Reading | undefined>;
  repair(): Promise<boolean>;
}

export function controlOf(create: (action: Action, field: Field) => Setter): Control {
  return {
    set(action, field) {
      field.setter = create(action, field);
      return field.setter.set();
    },
    // A field that a reload has replaced is read without having been set.
    read: (action, field) => (field.setter ?? create(action, field)).read().catch(unlessGone),
    repair: async (_, field) => (await field.setter?.repair()) ?? false,
  };
}

const TYPED_KINDS = new Set<FieldPlan['kind']>(['text', 'number', 'boxes', 'editor']);

export const isTyped = ({ kind }: FieldPlan): boolean => TYPED_KINDS.has(kind);

/** The value to enter, for a kind that takes only one. */
export const wantedText = ({ plan }: Field): string => plan.expected[0] ?? '';

/** Reads the field, or `ids`, as its kind does in the page. */
export async function readAndCompare(
  action: Action,
  { world, plan }: Field,
  compare: (values: string[]) => Match,
  ids = [plan.id],
): Promise<Reading | undefined> {
  const state = await action.page(world).readField(ids, plan.kind).catch(unlessGone);
  return state && { ...state, match: compare(state.values) };
}

/** For a kind that must hold exactly the expected values, in any order. */
export function readChoices(action: Action, field: Field): Promise<Reading | undefined> {
  return readAndCompare(action, field, (held) => compareChoices(field.plan.expected, held));
}
