import { SidehandError } from '../../contract/errors.js';
import { combine } from '../../contract/evidence.js';
import { readUntil } from '../../contract/poll.js';
import { quote } from '../../contract/text.js';
import {
  act,
  backgroundUnavailable,
  unavailable,
  type Action,
  type ActionRequest,
  type Outcome,
} from '../action/action.js';
import type { Caller } from '../caller.js';
import { namedAs } from '../controls/locate.js';
import { FEW_ITEMS, look, nameOf } from '../state/look.js';
import { ancestorsOf, type TreeEntry } from '../state/tree.js';

const MENU_OPENING_MS = 1_500;
const NAMED_CHOICES = 30;

const labelsOf = (choices: TreeEntry[]): string =>
  choices
    .slice(0, NAMED_CHOICES)
    .map(({ label }) => quote(label))
    .join(', ');

export function chooseByLabel(choices: TreeEntry[], label: string, where: string): TreeEntry {
  const [choice, another] = namedAs(choices, label, (one) => one.label);
  if (another)
    throw new SidehandError(
      'target_ambiguous',
      `${quote(label)} is in ${where} twice.`,
      'Click the one that you mean.',
    );
  if (!choice) {
    const hint = choices.length > 0 ? `It has: ${labelsOf(choices)}.` : 'Click it open, and call get_window_state.';
    throw new SidehandError('target_not_found', `There is no ${quote(label)} in ${where}.`, hint, {
      options: choices.length,
    });
  }
  if (!choice.states.enabled) throw unavailable(`The ${nameOf(choice)} is disabled.`, 'Do first what enables it.');
  return choice;
}

function isItem({ role, label }: TreeEntry): boolean {
  return (role === 'menu' || role.startsWith('menuitem')) && label !== '';
}

/** The items directly in a menu or, without one, in the menu bar. Some toolkits wrap them in a second menu of that name. */
function itemsOf(entries: TreeEntry[], menu?: TreeEntry): TreeEntry[] {
  const isWrapper = (entry: TreeEntry): boolean => entry.role === 'menu' && entry.label === entry.parent?.label;
  const items = entries.filter((entry) => isItem(entry) && !isWrapper(entry));
  return items.filter((item) => {
    const enclosing = ancestorsOf(item).findLast((entry) => items.includes(entry));
    return menu ? enclosing?.handle === menu.handle : !enclosing && item.parent?.role === 'menubar';
  });
}

/** For a toolkit that makes a menu's items only as it opens, perhaps in a popup of their own. */
async function openMenu(action: Action, menu: TreeEntry, known: TreeEntry[]): Promise<TreeEntry[]> {
  await action.perform(menu, { kind: menu.actions.includes('expand') ? 'expand' : 'press' });
  const isNew = (entry: TreeEntry): boolean => isItem(entry) && !known.some(({ handle }) => handle === entry.handle);
  const appeared = async (): Promise<TreeEntry[]> => (await look(action.caller, action.window)).entries.filter(isNew);
  return readUntil(appeared, (items) => items.length > 0, MENU_OPENING_MS, action.caller.call.deadline);
}

/** Follows a path as far as the tree has its items. `rest` is in menus that have no items until they are opened. */
function followPath(entries: TreeEntry[], top: TreeEntry[], path: string[]): { item: TreeEntry; rest: string[] } {
  const rest = [...path];
  let item = chooseByLabel(top, rest.shift() ?? '', "the window's menus");
  for (let choices = itemsOf(entries, item); choices.length > 0; choices = itemsOf(entries, item)) {
    const label = rest.shift();
    if (label === undefined)
      throw unavailable(`The path ends at the ${nameOf(item)}, not at an item.`, `Add one of: ${labelsOf(choices)}.`);
    item = chooseByLabel(choices, label, `the ${nameOf(item)}`);
  }
  return { item, rest };
}

export function invokeMenu(caller: Caller, request: ActionRequest & { path: string[] }): Promise<Outcome> {
  return act(caller, request, async (action) => {
    const { entries, obstacle } = await look(caller, action.window, { hidden: true, maxItems: FEW_ITEMS });
    if (obstacle) throw obstacle;
    const bar = itemsOf(entries);
    if (bar.length === 0 && process.platform === 'darwin') {
      throw unavailable('On macOS only the menu bar of the app in front can be read.', 'Call bring_to_front first.');
    }
    // A window without a menu bar has its menu behind a button.
    const top = bar.length > 0 ? bar : action.before.look.entries.filter(({ role }) => role === 'button');
    const { item: reached, rest } = followPath(entries, top, request.path);
    if (action.mode === 'background' && reached.states.grabsKeyboard) {
      throw backgroundUnavailable("this menu must open, and would hold the person's keyboard");
    }
    return action.deliver(async () => {
      let item = reached;
      for (const label of rest) {
        const items = await openMenu(action, item, entries);
        entries.push(...items);
        item = chooseByLabel(items, label, `the ${nameOf(item)}, which is now open`);
      }
      await action.perform(item, { kind: 'press' });
      const reaction = await action.observe();
      const { checked } = item.states;
      const hasToggled = checked !== undefined && (await action.reread(item))?.states.checked === !checked;
      if (hasToggled) return { evidence: ['state_changed'] };
      return combine(reaction, { doubts: ['commands such as Copy and Save leave no mark on the window'] });
    });
  });
}
