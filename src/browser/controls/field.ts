// A field that is being given a value, and what each kind of control provides for that.
import type { Value } from '../../language/value.js';
import type { Action } from '../act/action.js';
import { unlessGone } from '../errors.js';
import type { Caret } from '../page/controls/focus.js';
import type { Placement } from '../page/controls/placement.js';
import type { FieldPlan, FieldState } from '../page/types.js';
import type { World } from '../tab/world.js';
import type { Match } from './compare.js';

export type TypingMode = 'insert_text' | 'keystrokes';

export interface Field {
  world: World;
  plan: FieldPlan;
  /** The flow's cell that its value comes from. */
  meaning?: Value;
  /** Where typed text went. */
  caret?: Caret;
  /** A combobox offered no such option, and was left holding the text. */
  freeText?: boolean;
  /** Why no option was picked, for a look-up that then drops the text. */
  missing?: FieldPlan['notYet'];
  /** Its value was chosen from a list. */
  picked?: boolean;
  secret?: boolean;
  /** It was seen to be a password's. */
  masked?: boolean;
  /** What it held before, if its kind can be given that again. */
  held?: string[];
  /** It would lose its value if it were left before the next field is set. */
  staysFocused?: boolean;
  /** The values were given as a list, which replaces the old choices even if it has one item. */
  several?: boolean;
  /** What it held straight after its text went in, before the page had time to change its mind. */
  firstRead?: Promise<Reading | undefined>;
  /** A select that took the choice as a command, and so does not hold it. */
  actedAsMenu?: Promise<boolean>;
  /** It threw its text away as it lost the focus. */
  droppedOnLeaving?: Promise<boolean>;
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
  /** After a wrong read-back: another way, if that loses nothing, or the old value. True if it sent input. */
  repair?(action: Action, field: Field): Promise<boolean>;
}

const TYPED_KINDS = new Set<FieldPlan['kind']>(['text', 'number', 'boxes', 'editor']);

export const isTyped = ({ kind }: FieldPlan): boolean => TYPED_KINDS.has(kind);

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
