// What each kind of control provides in the page. The file of the same name in browser/controls sends its input.
import { invalidArguments } from '../../../contract/errors.js';
import type { Value } from '../../../language/value.js';
import type { Form } from '../../../language/written.js';
import type { FieldPlan } from '../types.js';

/** What the caller wants of a field. */
export interface Asked {
  /** Undefined for a secret, which is not sent to the page until the frame's origin is known. */
  values?: string[];
  /** browser_type: text goes in as text, even where the field would offer choices. */
  typing: boolean;
  /** The values were given as a list, which replaces the old choices even if it has one item. */
  several?: boolean;
  /** The parsed cell that the one value comes from, in a flow. */
  meaning?: Value;
  /** The one value is clearly a date. Node decides that, as each document would have to load the names of the months. */
  isDate?: boolean;
}

export type Parts = Partial<Pick<FieldPlan, 'parts' | 'expected' | 'notYet'>>;

export interface Kind {
  /** The form, such as a number or a date, in which a flow's cell is written for it. With none, it gets the cell's text. */
  takes?(field: Element, cell: Value): Form | undefined;
  recognizes(field: Element, asked: Asked): boolean;
  /** Refuses values that the field cannot take. By default it is expected to read back as them. */
  plan(field: Element, values: string[], asked: Asked): Parts;
  /** What it has committed. `parts` has the field, or the parts of its plan. */
  read(field: Element, parts: Element[]): string[];
  /** Overrides the usual test for a read-only field. */
  isLocked?(field: Element): boolean;
}

export function onlyValue(values: string[]): string {
  if (values.length > 1) throw invalidArguments('This field takes one value, not several.');
  return values[0] ?? '';
}
