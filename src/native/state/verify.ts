import { hasCode, invalidArguments, SidehandError } from '../../contract/errors.js';
import { containsName } from '../../contract/names.js';
import { readUntil } from '../../contract/poll.js';
import { cut, quote } from '../../contract/text.js';
import { findWindow, type WindowAddress } from '../apps/windows.js';
import type { Caller } from '../caller.js';
import type { DesktopWindow, Rect } from '../desktop.js';
import { describeRect, sameRect } from '../geometry.js';
import { look, nameOf, type Look } from './look.js';
import type { TreeEntry } from './tree.js';

interface ElementPredicate {
  selector: { role?: string; label_contains?: string };
  exists?: boolean;
  enabled?: boolean;
  selected?: boolean;
  value_equals?: string;
}

interface WindowPredicate {
  exists?: boolean;
  bounds?: Partial<Rect> & { tolerance_px?: number };
}

interface VerifyRequest extends WindowAddress {
  expect: { element?: ElementPredicate; window?: WindowPredicate }[];
  stable_samples?: number;
}

export interface Verdict {
  status: 'satisfied' | 'unsatisfied' | 'unknown';
  observed: string;
}

function verdict(holds: boolean, observed: string): Verdict {
  return { status: holds ? 'satisfied' : 'unsatisfied', observed };
}

function judgeWindow({ exists = true, bounds }: WindowPredicate, window: DesktopWindow | undefined): Verdict {
  if (!window) return verdict(!exists, 'no such window');
  const placed = sameRect({ ...window.bounds, ...bounds }, window.bounds, bounds?.tolerance_px);
  return verdict(exists && placed, describeRect(window.bounds));
}

function judgeElement(predicate: ElementPredicate, found: Look | undefined): Verdict {
  const { selector, exists = true, enabled, selected, value_equals: value } = predicate;
  if (!found) return verdict(!exists, 'no such window');
  const matches = found.entries.filter(
    ({ role, label }) =>
      (selector.role ?? role).toLowerCase() === role && containsName(label, selector.label_contains ?? ''),
  );
  const [first] = matches;
  if (!first) {
    if (found.complete) return verdict(!exists, 'no such element');
    return { status: 'unknown', observed: found.note ?? 'not in the part of the window that was read' };
  }
  const holds = ({ states, value: now, label }: TreeEntry): boolean =>
    (enabled ?? states.enabled) === states.enabled &&
    (selected === undefined || selected === (states.selected || states.checked || false)) &&
    (value === undefined || value === (now ?? label));
  const passing = matches.filter(holds).length;
  if (exists && passing > 0 && passing < matches.length) {
    const observed = `${matches.length} elements match, and only ${passing} of them passes: narrow the selector`;
    return { status: 'unknown', observed };
  }
  const shown = first.value === undefined ? '' : ` = ${quote(cut(first.value, 200))}`;
  return verdict(exists && passing > 0, nameOf(first) + shown);
}

function requireMeaningful({ element, window }: VerifyRequest['expect'][number]): void {
  if (!element === !window) throw invalidArguments('Each predicate has either element or window.');
  if (element && !element.selector.role && !element.selector.label_contains) {
    throw invalidArguments('A selector needs role or label_contains.');
  }
}

export async function verifyState(caller: Caller, request: VerifyRequest): Promise<{ expect: Verdict[] }> {
  const { call } = caller;
  request.expect.forEach(requireMeaningful);
  let verdicts: Verdict[] | undefined;
  let samples = 0;
  let streak = 0;
  const sample = async (): Promise<boolean> => {
    const window = await findWindow(caller, request).catch((error: unknown) => {
      if (!hasCode(error, 'window_target_not_found')) throw error;
    });
    const found = window && request.expect.some(({ element }) => element) ? await look(caller, window) : undefined;
    verdicts = request.expect.map((one) =>
      one.element ? judgeElement(one.element, found) : judgeWindow(one.window!, window ?? undefined),
    );
    call.report({ samples: ++samples });
    streak = verdicts.every(({ status }) => status === 'satisfied') ? streak + 1 : 0;
    return streak >= (request.stable_samples ?? 1);
  };
  try {
    await readUntil(sample, Boolean, Infinity, call.deadline);
    return { expect: verdicts! };
  } catch (error) {
    if (!verdicts || !hasCode(error, 'operation_timeout')) throw error;
    call.report({ expect: verdicts });
    const cause = streak > 0 ? 'The state did not hold for enough samples' : 'Not every predicate held';
    throw new SidehandError(
      'expectation_failed',
      `${cause} within ${call.deadline.timeoutMs} ms.`,
      'Call get_window_state.',
    );
  }
}
