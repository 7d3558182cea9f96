// Which kinds of element serve which purpose.
import type { Purpose } from '../../../contract/names.js';
import { isBareSelect } from '../dom/bare-select.js';
import { isEditorRoot, isFileInput, labelsOf, listeners, TOGGLE_ROLES } from '../dom/roles.js';
import type { Found } from './found.js';

export type Test = (found: Found) => boolean;
const hasRole =
  (...roles: string[]): Test =>
  ({ role }) =>
    roles.includes(role);
export const takesValue = hasRole('textbox', 'searchbox', 'combobox', 'listbox', 'spinbutton', 'slider');
export const isTable = hasRole('table', 'grid', 'treegrid');
export const isCell = hasRole('cell', 'gridcell');
export const isContainer = hasRole(
  ...'form dialog alertdialog group radiogroup region table grid treegrid'.split(' '),
  ...'list article navigation tabpanel toolbar menu search main'.split(' '),
);
const isField: Test = (found) => takesValue(found) || TOGGLE_ROLES.has(found.role) || isEditorRoot(found.element);
export const canClick: Test = ({ kind, clickable }) => kind === 'control' || clickable === true;
const isControl: Test = (found) => canClick(found) && !(found.element instanceof HTMLOptionElement);
const isButtonLike: Test = (found) => isControl(found) && !takesValue(found);
const isLabelledButton: Test = ({ kind, element }) =>
  kind === 'control' &&
  (element.matches('[aria-haspopup],[aria-pressed]') || labelsOf(element).length > 0 || isBareSelect(element));
const takesFiles: Test = ({ element }) => isFileInput(element) || listeners.get(element) === 'drop';
const showsValue: Test = (found) =>
  isField(found) || ['status', 'definition', 'meter', 'progressbar', 'timer', 'log'].includes(found.role);
const isLabelledText: Test = ({ kind, element }) =>
  kind === 'text' && element.matches('[aria-label],[aria-labelledby],[title]');
const anything: Test = () => true;

/** For each purpose, tests for the kinds of element that serve it, best first. */
export const SUITS: Record<Purpose, Test[]> = {
  any: [isControl, anything],
  click: [isButtonLike, canClick],
  fill: [isField, hasRole('group', 'radiogroup'), isLabelledButton, isCell],
  upload: [takesFiles, canClick],
  read: [showsValue, isLabelledText],
  // A named part of the page may hold a table, or cards.
  table: [isTable, isContainer],
  container: [isContainer],
  record: [],
  told: [anything],
  scope: [isContainer, isField, anything],
};
