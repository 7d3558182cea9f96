// Setting an app's fields, and knowing whether they still hold what the row gave them.
import { hasCode, invalidArguments, SidehandError } from '../../contract/errors.js';
import { described, sameName, type Description } from '../../contract/names.js';
import { cut, foldSpace, quote } from '../../contract/text.js';
import { sameValue } from '../../language/compare.js';
import type { Value } from '../../language/value.js';
import { doubtAsText, isClearlyDate, writtenAs, type Doubt } from '../../language/written.js';
import { CallError } from '../../library/caller.js';
import { has, inside, textOf, type Control } from '../../native/controls/controls.js';
import { isToggle, locate, namedAs } from '../../native/controls/locate.js';
import type { Step } from '../file/flow.js';
import type { App, View } from './app.js';
import { findControl, type Found, type Search } from './finding.js';
import { linesOfView } from './reading.js';

export interface FieldEntry {
  step: Step;
  wanted: Description;
  value: Value;
}

/** A field that a row has set. */
export interface HeldField extends FieldEntry {
  windowId: number;
  /** What it showed before. */
  original: string;
}

/** A shorter text could be in a window by chance. */
const DISTINCTIVE_CHARS = 3;
const FREE_TEXT = 'If any text will do, add "free_text: true" to the step.';
const NUMERIC = new Set(['spinbutton', 'slider']);

/** The radio buttons that a label or a section names as one choice. */
function choiceNamed(controls: Control[], { name }: Description, found: Control | undefined): Control[] {
  if (name === undefined || (found && (found.role !== 'radio' || sameName(found.name, name)))) return [];
  const isMember = ({ group, within }: Control): boolean =>
    found ? group === found.group : sameName(within.at(-1) ?? '', name);
  return controls.filter((control) => control.role === 'radio' && isMember(control));
}

function noOption(wanted: Description, text: string, hint: string): SidehandError {
  return new SidehandError('input_incomplete', `${described(wanted)} has no option ${quote(cut(text, 80))}.`, hint);
}

export function searchFor({ wanted, value, step }: FieldEntry): Search {
  const pick = (controls: Control[]): Control | undefined => {
    const found = locate(controls, wanted, 'fill');
    const radios = choiceNamed(controls, wanted, found);
    if (radios.length > 0) {
      const [option, other] = namedAs(radios, value.text, ({ name }) => name);
      if (option && !other) return option;
      throw noOption(wanted, value.text, `It has: ${radios.map(({ name }) => quote(name)).join(', ')}.`);
    }
    // A combo box that takes text has a field inside it. That is set only where any text will do.
    const box = [found, controls[found?.parent ?? -1]].find((one) => one?.role === 'combobox');
    const takesText = step.action !== 'fill' || step.free_text === true || value.text === '';
    return (box && takesText && inside(controls, box).find((one) => has(one, 'editable'))) || box || found;
  };
  return { wanted, purpose: 'fill', pick };
}

const isOption = (control: Control, { wanted }: FieldEntry): boolean =>
  control.role === 'radio' && wanted.name !== undefined && !sameName(control.name, wanted.name);

/** The value in the form that this control takes. */
function textFor(control: Control, entry: FieldEntry): string {
  const { value, step } = entry;
  let written: string | Doubt;
  if (isOption(control, entry)) written = 'true';
  else if (isToggle(control)) written = writtenAs('answer', value);
  else if (NUMERIC.has(control.role) && step.action === 'fill' && !isClearlyDate(value))
    written = writtenAs('number', value);
  else written = (has(control, 'editable') && doubtAsText(value)) || value.text;
  if (typeof written === 'string') return written.replace(/\r\n?/g, '\n');
  throw invalidArguments(written.message.replace('The site', 'The app'), written.hint.replace("site's", "app's"));
}

/** An app may write a value in its own way, as 12.50 for 12.5. */
function means(shown: string, control: Control, entry: FieldEntry): boolean {
  const text = textFor(control, entry);
  if (has(control, 'password')) return [...shown].length === [...text].length;
  if (shown === text || isToggle(control) || shown === '') return shown === text;
  if (NUMERIC.has(control.role) && Number.isFinite(Number(shown))) return Number(shown) === Number(text);
  return control.role === 'combobox'
    ? namedAs([shown], text, String).length > 0
    : sameValue(entry.value, shown) === 'yes';
}

/** What a field shows now, and whether that is the row's value. Undefined if it is no longer shown. */
export function stateOf(
  field: HeldField,
  view: View,
): { control: Control; shown: string; isSame: boolean } | undefined {
  const { controls = [] } = view.find(({ window_id }) => window_id === field.windowId) ?? {};
  const control = searchFor(field).pick(controls);
  if (!control) return undefined;
  const shown = valueOf(controls, control);
  return { control, shown, isSame: means(shown, control, field) };
}

function valueOf(controls: Control[], control: Control): string {
  const isList = control.role === 'list' || control.role === 'listbox';
  return isList
    ? (inside(controls, control).find((item) => has(item, 'selected'))?.name ?? '')
    : textOf(controls, control);
}

export class AppFields {
  /** Every field that the row has set. */
  readonly all: HeldField[] = [];
  /** Those that have not been submitted yet. */
  held: HeldField[] = [];

  constructor(private readonly app: App) {}

  /** Refuses a value that the control cannot take. Otherwise returns the step that sets it. */
  plan(entry: FieldEntry, { window, control }: Found): () => Promise<void> {
    const value = textFor(control, entry);
    const original = valueOf(window.controls, control);
    const takesText = inside(window.controls, control).some((one) => has(one, 'editable'));
    const mode = entry.step.action === 'type' ? 'keystrokes' : 'leave';
    return async () => {
      await this.app.tools.call('set_value', { element_token: control.id, value, mode }).catch((error: unknown) => {
        if (hasCode(error, 'target_not_found'))
          throw noOption(
            entry.wanted,
            value,
            [error.detail?.options ? error.hint : '', takesText ? FREE_TEXT : ''].join(' ').trim(),
          );
        const shown =
          error instanceof CallError && error.code === 'input_incomplete' && (error.result as { value?: string }).value;
        if (typeof shown !== 'string') throw error;
        if (!means(shown, control, entry)) throw rewritten(entry, value, shown);
      });
      const field = { ...entry, windowId: window.window_id, original };
      const isOther = ({ wanted }: HeldField): boolean => described(wanted) !== described(entry.wanted);
      this.held = [...this.held.filter(isOther), field];
      this.all.push(field);
    };
  }

  changedIn(view: View): HeldField[] {
    return this.held.filter((field) => stateOf(field, view)?.isSame === false);
  }

  async setAgain(field: HeldField, ms: number): Promise<void> {
    await this.plan(field, await findControl(this.app, searchFor(field), ms))();
  }

  /**
   * After a click or key that is no commit. Lets go of the fields that it has led on from, completed, or moved into a
   * list. Any other change is undone before the next click. Returns whether any field was touched.
   */
  follow(view: View): boolean {
    const touched = this.held.filter((field) => !stateOf(field, view)?.isSame);
    const shown = foldSpace(linesOfView(view).join(' '));
    const wereMoved = touched.some(
      ({ value: { text } }) => text.length >= DISTINCTIVE_CHARS && shown.includes(foldSpace(text)),
    );
    const isOver = (field: HeldField): boolean => wereMoved || field.step.action === 'type' || !stateOf(field, view);
    this.held = this.held.filter((field) => !(touched.includes(field) && isOver(field)));
    return touched.length > 0;
  }
}

function rewritten({ wanted, value }: FieldEntry, text: string, shown: string): SidehandError {
  return new SidehandError(
    'input_incomplete',
    `${described(wanted)} was given ${quote(cut(text, 80))}, and holds ${quote(cut(shown, 80))}.`,
    isClearlyDate(value) ? "Write the app's format in the flow, as in {{column | dd/mm/yyyy}}." : 'Correct the row.',
  );
}
