// What each kind of step does in an app.
import { hasCode, invalidArguments, SidehandError } from '../../contract/errors.js';
import { descriptionIn, type Description } from '../../contract/names.js';
import { readUntil } from '../../contract/poll.js';
import { unredacted } from '../../contract/redacted.js';
import { parseValue } from '../../language/value.js';
import { wasRefused, type Answer } from '../../library/caller.js';
import { has, type Control } from '../../native/controls/controls.js';
import { isToggle, locate, type ControlPurpose } from '../../native/controls/locate.js';
import type { ToolArguments } from '../../tools/registry.js';
import type { Step, StepOf } from '../file/flow.js';
import type { FieldValue } from '../file/schema.js';
import { fieldsOf } from '../file/tree.js';
import { copied, keepCopy } from '../steps/clipboard.js';
import { withRowValues } from '../steps/targets.js';
import type { App } from './app.js';
import type { Aimed, AppCommits, Turn } from './commits.js';
import { searchFor, type AppFields, type FieldEntry } from './fields.js';
import { findControl, findValue, until, type Found, type Search } from './finding.js';

type InputTool = 'click' | 'double_click' | 'press_key' | 'invoke_menu' | 'type_text';

export interface AppTurn<Kind extends Step = Step> extends Turn<Kind> {
  /** How long its target may take to appear. */
  appearMs: number;
  keepsEmpty: boolean;
}

/** An app may redraw a control between the look at it and the input, which is then refused. */
const MOST_AIMS = 3;
const SELECTABLE = new Set(['tab', 'listitem', 'treeitem', 'cell', 'row']);

export class AppSteps {
  /** The field that was set last, which gets a key that names no target. */
  private lastField: Search | undefined;

  constructor(
    private readonly app: App,
    private readonly fields: AppFields,
    private readonly commits: AppCommits,
    /** The flow has a paste step. Without one, a copy is meant for the system's clipboard. */
    private readonly pastes: boolean,
  ) {}

  async take(turn: AppTurn): Promise<void> {
    const { step, scope, appearMs } = turn;
    switch (step.action) {
      case 'fill':
      case 'type': {
        const list = fieldsOf(step);
        for (const [index, { value, ...where }] of list.entries())
          await this.fill(turn, where, value, step.commit === true && index === list.length - 1);
        return;
      }
      case 'click':
      case 'double_click':
        return this.click({ ...turn, step });
      case 'press':
        return this.press({ ...turn, step });
      case 'menu':
        return this.menu({ ...turn, step });
      case 'paste':
        return this.paste({ ...turn, step });
      case 'read': {
        const { from, text = '', as } = step.argument;
        const wanted = from ? targetOf(turn, from) : withRowValues({ text_is: text }, scope).text_is;
        scope.read[as] = unredacted(await findValue(this.app, wanted, appearMs));
        return;
      }
      case 'copy': {
        const text = unredacted(await findValue(this.app, targetOf(turn, step.argument.from), appearMs));
        if (this.pastes) keepCopy(scope, text);
        else await this.app.tools.call('clipboard_write', { text, clipboard: 'system' });
        return;
      }
      default:
        throw invalidArguments(`${step.action} is not for an app.`);
    }
  }

  private async fill(turn: AppTurn, where: Description, written: FieldValue, isGuarded: boolean): Promise<void> {
    if (typeof written !== 'string') throw invalidArguments('A field in an app takes one text.');
    if (turn.keepsEmpty && turn.scope.isBlank(written)) return;
    const value = turn.scope.value(written);
    await this.set(turn, { step: turn.step, wanted: targetOf(turn, where), value }, isGuarded);
  }

  private async set(turn: AppTurn, entry: FieldEntry, isGuarded: boolean): Promise<void> {
    const search = searchFor(entry);
    await this.input(turn, isGuarded, async () => {
      const found = await findControl(this.app, search, turn.appearMs, isGuarded);
      return { view: found.view, send: this.fields.plan(entry, found) };
    });
    this.lastField = search;
  }

  private click(turn: AppTurn<StepOf<'click'> | StepOf<'double_click'>>): Promise<void> {
    const { step, appearMs } = turn;
    const search = plainSearch(targetOf(turn, step.argument), 'click');
    const isGuarded = this.commits.mayEnter(step);
    this.lastField = undefined;
    return this.input(turn, isGuarded, async () => {
      const { view, control } = await findControl(this.app, search, appearMs, isGuarded);
      const onlyShows =
        step.action === 'click' && (SELECTABLE.has(control.role) || has(control, 'editable')) && !isToggle(control);
      return { view, onlyShows, send: () => this.send(step.action, { element_token: control.id }) };
    });
  }

  private press(turn: AppTurn<StepOf<'press'>>): Promise<void> {
    const { step, scope, appearMs } = turn;
    const on = 'on' in step.argument ? step.argument.on : undefined;
    const search = on ? plainSearch(targetOf(turn, on), 'click') : this.lastField;
    const isGuarded = this.commits.mayEnter(step);
    const key = scope.text(step.argument.key);
    this.lastField = undefined;
    return this.input(turn, isGuarded, async () => {
      const found = search && (await findControl(this.app, search, appearMs, isGuarded));
      const view = found?.view ?? (await this.app.view(isGuarded ? 'all' : 'none'));
      const where = found
        ? { element_token: found.control.id }
        : { window_id: view.find(({ blocked }) => !blocked)?.window_id };
      return { view, onlyShows: key === 'Tab', send: () => this.send('press_key', { key, ...where }) };
    });
  }

  private menu(turn: AppTurn<StepOf<'menu'>>): Promise<void> {
    const { step, scope, appearMs } = turn;
    const path = step.argument.map((name) => scope.text(name));
    const isGuarded = this.commits.mayEnter(step);
    this.lastField = undefined;
    const menuWindow = (view: Found['view']): Found['window'] | undefined => {
      const usable = view.filter(({ blocked, complete }) => !blocked && complete);
      const hasMenus = ({ controls }: Found['window']): boolean => controls.some(({ role }) => role === 'menubar');
      return usable.find(hasMenus) ?? usable.find(({ is_dialog }) => !is_dialog);
    };
    return this.input(turn, isGuarded, async () => {
      const view = await until(
        this.app,
        (now) => menuWindow(now) !== undefined,
        appearMs,
        isGuarded ? undefined : 'unblocked',
      );
      const { window_id } = menuWindow(view) ?? view.at(-1) ?? {};
      return { view, send: () => this.send('invoke_menu', { window_id, path }) };
    });
  }

  /** A line replaces what a field holds, as a fill does. In a text of many lines or a grid, it goes in at the cursor. */
  private async paste(turn: AppTurn<StepOf<'paste'>>): Promise<void> {
    const { step, scope, appearMs } = turn;
    const { app } = this;
    const text = copied(scope);
    const wanted = targetOf(turn, step.argument);
    const pick = (controls: Control[]): Control | undefined =>
      locate(controls, wanted, 'fill') ?? locate(controls, wanted, 'click');
    const search: Search = { wanted, purpose: 'fill', pick };
    const { control: first } = await findControl(app, search, appearMs);
    const isField = has(first, 'editable') || first.role === 'combobox';
    if (isField && !(has(first, 'multiline') && first.value))
      return this.set(turn, { step, wanted, value: { ...parseValue(text), verbatim: true } }, step.commit === true);
    if (!isField && !app.isPrivate) {
      const cause =
        "Only a real paste can go into this control, and that would replace what is on the person's clipboard.";
      throw new SidehandError(
        'background_unavailable',
        cause,
        'Paste into a field, or run with no DISPLAY, on a private desktop.',
      );
    }
    // Pasting twice would put it in twice, so it is guarded whether or not it is the commit.
    await this.input(turn, step.commit !== false, async () => {
      const { view, control } = await findControl(app, search, appearMs, true);
      const element_token = control.id;
      const paste = async (): Promise<void> => {
        await app.tools.call('clipboard_write', { text, clipboard: 'system' });
        const { effect } = await this.send('press_key', { key: 'Mod+V', element_token });
        if (effect !== 'confirmed')
          throw new SidehandError('input_incomplete', 'The app shows nothing of the paste.', 'Look at the app.');
      };
      return { view, send: isField ? () => this.send('type_text', { text, element_token }) : paste };
    });
  }

  private async input(turn: AppTurn, isGuarded: boolean, aim: () => Promise<Aimed>): Promise<void> {
    let aims = 0;
    let refusal: unknown;
    const attempt = async (): Promise<boolean> => {
      try {
        await (isGuarded ? this.commits.guard(turn, aim) : (await aim()).send());
        return true;
      } catch (error) {
        if (!wasRefused(error)) throw error;
        const isStale = error.code === 'stale_element_token' && ++aims < MOST_AIMS;
        // A menu's item cannot be looked at before, and an app that is still starting has not enabled it.
        const isEarly = turn.step.action === 'menu' && hasCode(error, 'target_not_found', 'element_action_unavailable');
        if (!isStale && !isEarly) throw error;
        refusal = error;
        return false;
      }
    };
    if (!(await readUntil(attempt, Boolean, Math.max(turn.appearMs, 1)))) throw refusal;
  }

  /** On a private desktop nobody is disturbed, so what the background cannot do is done in front. */
  private async send(tool: InputTool, args: ToolArguments<InputTool>): Promise<Answer<InputTool>> {
    const { tools, isPrivate } = this.app;
    try {
      return await tools.call(tool, args);
    } catch (error) {
      if (!wasRefused(error) || error.code !== 'background_unavailable') throw error;
      if (isPrivate) return tools.call(tool, { ...args, delivery_mode: 'foreground' });
      throw error.reworded({
        hint: 'Use a button, a menu or fill instead, or run with no DISPLAY, on a private desktop.',
      });
    }
  }
}

function targetOf({ step, scope }: Turn, written: Description): Description {
  return withRowValues(descriptionIn({ ...written, within: written.within ?? step.within }), scope);
}

function plainSearch(wanted: Description, purpose: ControlPurpose): Search {
  return { wanted, purpose, pick: (controls) => locate(controls, wanted, purpose) };
}
