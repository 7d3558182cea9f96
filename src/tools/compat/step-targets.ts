// How a step of run_steps names its window and its control, and what it checks of them.
import { z } from 'zod';
import { hasCode, SidehandError } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { readUntil } from '../../contract/poll.js';
import { cut, foldSpace, quote } from '../../contract/text.js';
import type { ElementInfo, WindowInfo } from '../../native/results.js';
import { windowArguments } from '../native/shapes.js';
import type { ToolContext } from '../tool.js';
import { passOn } from './extension.js';
import { ariaRole } from './windows.js';

const text = z.string().optional();
const flag = z.boolean().optional();

export const timeoutSchema = z.number().min(0).max(LIMITS.callMs).optional();
export const placeSchema = z.object({ ...windowArguments, app: text, window: text });
export const namingSchema = z.object({ role: text, name: text, nth: z.number().int().min(0).optional() });
export const checkSchema = z
  .strictObject({
    ...placeSchema.shape,
    ...namingSchema.shape,
    text,
    gone: flag,
    value: text,
    value_contains: text,
    enabled: flag,
    selected: flag,
    timeout_ms: timeoutSchema,
  })
  .refine(
    (check) => Boolean(check.role || check.name || check.text || check.app || check.window),
    'a check needs a role, a name or a text',
  );

export type Place = z.output<typeof placeSchema>;
export type Check = z.output<typeof checkSchema>;
type Naming = z.output<typeof namingSchema> & { text?: string };

const plain = (some: string | null): string => foldSpace(some ?? '').toLowerCase();
const has = (whole: string | null, part: string): boolean => plain(whole).includes(plain(part));
const titleOf = ({ role, label, value }: ElementInfo): string =>
  `${role} ${quote(cut(label, 60))}${value ? ` = ${quote(cut(value, 60))}` : ''}`;
const jsonOf = (given: object): string => cut(JSON.stringify(given), 200);

export const namesWindow = (place: Place): boolean =>
  Boolean(place.pid || place.window_id || place.app || place.window);
const namesControl = ({ role, name, text }: Naming): boolean => Boolean(role || name || text);

/** One app's frontmost window that fits. Several apps are never chosen among. */
async function windowAt(
  context: ToolContext,
  { pid, window_id: id, app, window: title = '' }: Place,
): Promise<WindowInfo | undefined> {
  const { windows } = (await passOn(context, 'list_windows', { pid, app })) as { windows: WindowInfo[] };
  const fitting = windows.filter((one) => (id ? one.window_id === id : one.is_on_screen) && has(one.title, title));
  const named = fitting.filter((one) => plain(one.app_name) === plain(app ?? ''));
  const found = named.length > 0 ? named : fitting;
  if (new Set(found.map((one) => one.app_name)).size < 2) return found[0];
  const titles = found.slice(0, 10).map((one) => quote(cut(one.title, 60)));
  throw new SidehandError(
    'ambiguous_window_target',
    `Several apps fit: ${titles.join(', ')}.`,
    'Give pid and window_id.',
  );
}

/** A whole name wins over a part of one. */
function matching(elements: ElementInfo[], { role, name, text: shown, nth }: Naming): ElementInfo[] {
  const fitting = elements.filter(
    (one) =>
      (!role || one.role === ariaRole(role)) &&
      has(one.label, name ?? '') &&
      (!shown || has(one.label, shown) || has(one.value, shown)),
  );
  const exact = fitting.filter((one) => name && plain(one.label) === plain(name));
  const found = exact.length > 0 ? exact : fitting;
  return nth === undefined ? found : found.slice(nth, nth + 1);
}

interface Search {
  window?: WindowInfo;
  elements: ElementInfo[];
  complete: boolean;
}

async function searchIn(context: ToolContext, place: Place, naming: Naming): Promise<Search> {
  const window = await windowAt(context, place);
  if (!window || !namesControl(naming)) return { window, elements: [], complete: true };
  const { pid, window_id } = window;
  const request = { pid, window_id, include_screenshot: false, max_elements: LIMITS.maxNodes };
  try {
    const { elements, complete } = (await passOn(context, 'get_window_state', request)) as unknown as Search;
    // An empty tree means that the app exposes nothing, so it cannot prove that a control is gone.
    return { window, elements: matching(elements, naming), complete: complete && elements.length > 0 };
  } catch (error) {
    if (!hasCode(error, 'window_target_not_found')) throw error;
    return { elements: [], complete: false };
  }
}

interface Found {
  /** The arguments that aim a tool at it. */
  aim: Place & { element_token?: string };
  shown: { element?: string; window: object };
}

/** Waits up to `ms` for the window, and for the control if one is named. */
export async function findTarget(context: ToolContext, place: Place, naming: Naming, ms: number): Promise<Found> {
  const wantsElement = Boolean(naming.role || naming.name);
  const isFound = (search: Search): boolean =>
    wantsElement ? search.elements.length > 0 : search.window !== undefined;
  const read = (): Promise<Search> => searchIn(context, place, naming);
  const { window, elements } = await readUntil(read, isFound, ms, context.call.deadline);
  if (!window)
    throw new SidehandError('window_target_not_found', `No window fits ${jsonOf(place)}.`, 'Call list_windows.');
  const [element, another] = elements;
  if (wantsElement && !element)
    throw new SidehandError(
      'target_not_found',
      `Nothing in ${quote(window.title)} fits ${jsonOf(naming)}.`,
      'Call get_window_state.',
    );
  if (another) {
    const message = `${elements.length} controls fit: ${elements.slice(0, 10).map(titleOf).join(', ')}.`;
    throw new SidehandError('target_ambiguous', message, 'Give nth, a role or a fuller name.');
  }
  const { pid, window_id, app_name: app, title } = window;
  return {
    aim: { pid, window_id, element_token: element?.element_token },
    shown: { element: element && titleOf(element), window: { pid, window_id, app, title } },
  };
}

function holds(check: Check, { window, elements, complete }: Search): boolean {
  if (!namesControl(check)) return (window === undefined) === Boolean(check.gone);
  if (check.gone) return complete && elements.length === 0;
  return elements.some(
    (one) =>
      (check.value === undefined || (one.value ?? '') === check.value) &&
      has(one.value, check.value_contains ?? '') &&
      (check.enabled ?? one.enabled) === one.enabled &&
      (check.selected === undefined || Boolean(one.checked ?? one.selected) === check.selected),
  );
}

export interface Held {
  ok: true;
  check: string;
  observed: string;
  waited_ms: number;
}

/** Throws unless the check comes to hold in its time. */
export async function requireCheck(
  context: ToolContext,
  check: Check,
  inherited: Place,
  defaultMs: number,
): Promise<Held> {
  const start = performance.now();
  const read = (): Promise<Search> => searchIn(context, namesWindow(check) ? check : inherited, check);
  const search = await readUntil(
    read,
    (one) => holds(check, one),
    check.timeout_ms ?? defaultMs,
    context.call.deadline,
  );
  const nothing = search.window
    ? `nothing${search.complete ? '' : ', in a tree that was not read whole'}`
    : 'no such window';
  const observed = search.elements.slice(0, 5).map(titleOf).join(', ') || nothing;
  if (holds(check, search))
    return { ok: true, check: jsonOf(check), observed, waited_ms: Math.round(performance.now() - start) };
  throw new SidehandError(
    'expectation_failed',
    `${jsonOf(check)} does not hold. Found: ${observed}.`,
    'Call get_window_state.',
  );
}
