// Two lists, with buttons that move items from those on offer to those that are chosen.
import { hasWord } from '../../../language/words.js';
import { transferPartsOf, type TransferParts } from '../dom/drawn.js';
import { nameOf } from '../dom/names.js';
import { isDisabled, roleOf } from '../dom/roles.js';
import { looksDisabled } from '../dom/styled-state.js';
import { hasWords } from '../dom/text.js';
import { descendants, lineage } from '../dom/tree.js';
import { idOf } from '../locate/registry.js';
import type { Kind } from './kind.js';
import { asOption, markOf, optionsIn, rowsWithoutRole, togglesIn } from './list.js';
import { pickOption, planOptions, type Option } from './options.js';
import { nativeOptions } from './select.js';
import { widgetOf } from './widget.js';

const WRAPPER_LEVELS = 6;

/** The field may be the box that a form puts around it. */
function partsOf(field: Element): TransferParts | undefined {
  const inner = descendants(field, '*').filter((one) => lineage(one).indexOf(field) <= WRAPPER_LEVELS);
  return [field, ...inner].map(transferPartsOf).find(Boolean);
}

/** A panel's heading may have a checkbox too, which is for all of its items. */
function itemsOf(panel: Element): Option[] {
  const [select] = [panel, ...descendants(panel, 'select')].filter((one) => one instanceof HTMLSelectElement);
  if (select) return nativeOptions(select);
  const marked = optionsIn(panel);
  if (marked.length > 0 || panel.querySelector('[role=listbox]')) return marked.map(asOption);
  const body = [...panel.children].toSorted((one, other) => other.clientHeight - one.clientHeight)[0] ?? panel;
  const list = body.clientHeight > panel.clientHeight / 2 ? body : panel;
  const toggles = togglesIn(list).filter((one) => !one.closest('thead'));
  const asItem = (element: Element): Option => {
    const option = asOption(element);
    // The checkbox of a row may have no label of its own.
    const row = element.closest('li,tr');
    return row && toggles.length > 0 && row.textContent.trim() ? { ...option, label: asOption(row).label } : option;
  };
  return (toggles.length > 0 ? toggles : rowsWithoutRole(list)).map(asItem).filter(({ label }) => hasWords(label));
}

export const transfer: Kind = {
  recognizes: (field, { typing }) => !typing && partsOf(field) !== undefined,
  plan(field, values) {
    const { source, chosen } = partsOf(field) as TransferParts;
    return { ...planOptions([...itemsOf(source), ...itemsOf(chosen)], values.filter(Boolean)), parts: [] };
  },
  read(field) {
    const chosen = partsOf(field)?.chosen;
    return chosen ? itemsOf(chosen).map(({ label }) => label) : [];
  },
};

export interface Move {
  label: string;
  item: number;
  /** It is ticked or highlighted, ready to be moved. */
  marked: boolean;
  /** The native list that it is an option of. */
  select?: number;
  /** Those that can be pressed now, the likeliest to move it first. */
  buttons: number[];
}

/** The next item that is on the wrong side. */
export function nextMove(id: number, wanted: string[]): Move | undefined {
  const parts = partsOf(widgetOf(id));
  if (!parts) return undefined;
  const offered = itemsOf(parts.source);
  const chosen = itemsOf(parts.chosen);
  const missing = wanted.filter((label) => !chosen.some((one) => one.label === label));
  const [added] = missing.flatMap((label) => pickOption(offered, label) ?? []);
  const { element, label } = added ?? chosen.find((one) => !wanted.includes(one.label)) ?? {};
  if (!element || label === undefined) return undefined;
  const movesAll = (button: Element): boolean => {
    const name = `${nameOf(button, roleOf(button))} ${button.textContent}`;
    return hasWord('all', name) || /[«»≪≫⇇⇉]|>>|<</.test(name);
  };
  const usable = parts.buttons.filter((button) => !isDisabled(button) && !looksDisabled(button) && !movesAll(button));
  const select = element.closest('select');
  return {
    label,
    item: idOf(element),
    marked: markOf(element) !== undefined,
    select: select ? idOf(select) : undefined,
    buttons: (added ? usable : usable.toReversed()).map(idOf),
  };
}
