import { refuseIfDisabled, refuseIfShutOut } from './aim.js';
import { descendants, elementAt, lineage } from '../dom/tree.js';
import { CONTROLS, FIELDS, isFileInput, listeners } from '../dom/roles.js';
import { elementOf, exact, idOf } from '../locate/registry.js';
import type { FileFacts } from '../types.js';
import { factsOf } from './watch.js';
import { SidehandError } from '../../../contract/errors.js';

const LEVELS_TO_INPUT = 2;

export interface UploadPlan {
  /** The file input that the ref plainly stands for. */
  input?: number;
  /** Otherwise what to try first. */
  first: 'click' | 'drop';
}

/** Pages style a file input by laying it, transparent, over a button beside it. */
function inputOver(element: Element): Element | undefined {
  const around = lineage(element)
    .slice(1, LEVELS_TO_INPUT + 1)
    .findLast((at) => !at.matches('body,html'));
  const near = around ? descendants(around, 'input[type=file]') : [];
  if (near.length === 0) return undefined;
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const { left, top, width, height } = element.getBoundingClientRect();
  const hit = elementAt(left + width / 2, top + height / 2);
  return near.find((input) => input === hit && getComputedStyle(input).opacity === '0');
}

export function planUpload(id: number): UploadPlan {
  const element = exact(id);
  refuseIfDisabled(element);
  const label = lineage(element).find((at) => at instanceof HTMLLabelElement);
  const inner = descendants(element, 'input[type=file]');
  const input = [element, label?.control, inner.length === 1 ? inner[0] : inputOver(element)].find(
    (one) => one && isFileInput(one),
  );
  if (input) {
    refuseIfDisabled(input);
    return { input: idOf(input), first: 'click' };
  }
  refuseIfShutOut(element);
  const isEditor = (element as HTMLElement).isContentEditable || element.localName === 'textarea';
  if (inner.length > 1)
    throw new SidehandError(
      'target_ambiguous',
      `The element holds ${inner.length} file inputs.`,
      'Give the ref of one of them.',
    );
  // Clicking these to see whether they open a chooser would do something else.
  const wouldAct = element.matches(`${FIELDS},a[href]:not([href^="#"],[href^="javascript:"])`) && !isEditor;
  if (wouldAct)
    throw new SidehandError(
      'browser_action_unavailable',
      'This element takes no files.',
      'Give the ref of a file input, of the button that opens its chooser, or of a drop zone.',
    );
  return { first: isEditor || listeners.get(element) === 'drop' || !element.matches(CONTROLS) ? 'drop' : 'click' };
}

export function filesIn(id: number): FileFacts[] {
  return factsOf((elementOf(id) as HTMLInputElement).files);
}

/** Whether the next choice of files for an input is made, or cancelled. */
export function filesGiven(id: number): Promise<boolean> {
  const input = elementOf(id);
  return new Promise((resolve) => {
    input.addEventListener('input', () => resolve(true), { once: true, capture: true });
    input.addEventListener('cancel', () => resolve(false), { once: true, capture: true });
  });
}

export function inputRules(id: number): { multiple: boolean; accept: string; folder: boolean } {
  const { multiple, accept, webkitdirectory } = elementOf(id) as HTMLInputElement;
  return { multiple, accept, folder: webkitdirectory };
}
