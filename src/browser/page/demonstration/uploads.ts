import { CONTROLS } from '../dom/roles.js';
import { lineage } from '../dom/tree.js';
import { lastGesture } from './gestures.js';
import { bestSubject, subjectOf } from './naming.js';
import type { Subject } from './reports.js';
import { send } from './send.js';

const ZONE_LEVELS = 4;

/** Node asks the browser where these are on the disk. */
export const chosenFiles: File[] = [];
const openers = new WeakMap<Element, Subject | undefined>();
const reported = new WeakSet<Event>();

function report(on: Subject, files: File[]): void {
  chosenFiles.splice(0, Infinity, ...files);
  if (files.length > 0) send({ report: 'upload', on, names: files.map(({ name }) => name) });
}

export function onFilesChosen(input: HTMLInputElement, event: Event): void {
  if (reported.has(event) || !event.isTrusted) return;
  reported.add(event);
  const own = input.isConnected ? subjectOf(input, 'upload') : undefined;
  const on = own?.target.name && !own.unsure ? own : (openers.get(input) ?? own);
  if (on) report(on, [...(input.files ?? [])]);
}

/**
 * Withdraws the click that opened a file chooser. The input may be outside the document, so it gets a listener of its
 * own.
 */
export function chooserOpened(input: HTMLInputElement): void {
  const opener = lastGesture();
  if (opener?.action === 'click') send({ report: 'forget', ids: [opener.id] });
  openers.set(input, opener?.on);
  input.addEventListener('change', (event) => onFilesChosen(input, event), { once: true, capture: true });
}

export function onDrop(element: Element, { dataTransfer }: DragEvent): void {
  const files = [...(dataTransfer?.files ?? [])];
  if (files.length === 0) return send({ report: 'unsupported', what: 'Something was dragged, and flows do not drag.' });
  const around = lineage(element).slice(0, ZONE_LEVELS);
  const inputs = around.flatMap((at) => at.querySelector('input[type=file]') ?? []);
  report(
    bestSubject([inputs[0] ?? element, ...around.filter((at) => at.matches(CONTROLS)), ...around], 'upload'),
    files,
  );
}
