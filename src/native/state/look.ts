// Reads a window's accessibility tree (a "look"), and lists its elements for the caller.
import { hasCode, type SidehandError } from '../../contract/errors.js';
import { LIMITS } from '../../contract/limits.js';
import { cut, quote } from '../../contract/text.js';
import { boundBrowsers } from '../apps/windows.js';
import type { Caller } from '../caller.js';
import type { DesktopWindow, TreeOptions, UiNode } from '../desktop.js';
import { desktopOf } from '../platform/index.js';
import type { ElementInfo } from '../results.js';
import { activityOf, partsOf } from './activity.js';
import { planCapture, toPicture } from './coordinates.js';
import type { Snapshot } from './seen.js';
import { compact, isSameElement, type TreeEntry } from './tree.js';

const LABEL_CHARS = 200;
const VALUE_CHARS = 2_000;
const LINE_VALUE_CHARS = 300;
const SHOWN_STATES = ['focused', 'checked', 'selected', 'expanded'] as const;

/** For a look that is not about a list. Each item of one costs a millisecond or so. */
export const FEW_ITEMS = 200;

export interface Look {
  /** Absent where there is an obstacle. */
  root?: UiNode;
  entries: TreeEntry[];
  /** False where something in the window was not read. */
  complete: boolean;
  /** Whether a page was left to the page tools. */
  skippedPage: boolean;
  note?: string;
  /** Why there is no tree at all. */
  obstacle?: SidehandError;
}

async function read(
  { host, session, call }: Caller,
  window: DesktopWindow,
  { hidden = false, offscreen, maxItems, maxNodes = LIMITS.maxNodes }: Partial<TreeOptions>,
): Promise<Look> {
  const { accessibility } = await desktopOf(session);
  const webContent = ![...host.use(boundBrowsers)].some(({ pid }) => pid === window.pid);
  try {
    const { root, complete, note } = await call.deadline.log.during(
      `the app with pid ${window.pid} to respond`,
      accessibility.tree(window, { maxNodes, hidden, offscreen, maxItems, webContent }, call.deadline),
    );
    const entries = compact(root);
    const skippedPage = !webContent && entries.some(({ role }) => role === 'document');
    return { root, entries, complete, note, skippedPage };
  } catch (error) {
    if (!hasCode(error, 'tool_unsupported', 'ambiguous_window_target')) throw error;
    const note = `${error.message} ${error.hint}`;
    return { entries: [], complete: false, skippedPage: false, note, obstacle: error };
  }
}

/** Reads a window. A read of only what is showing also records which parts change by themselves. */
export async function look(caller: Caller, window: DesktopWindow, options: Partial<TreeOptions> = {}): Promise<Look> {
  const found = await read(caller, window, options);
  if (!options.hidden && !options.offscreen)
    activityOf(caller.session, window.id).note(partsOf(window.title, found.entries));
  return found;
}

/** An entry of an earlier look, as this one has it. */
export function entryIn(found: Look | undefined, { handle }: TreeEntry): TreeEntry | undefined {
  return found?.entries.find((entry) => entry.handle === handle);
}

export function nameOf({ role, label }: Pick<TreeEntry, 'role' | 'label'>): string {
  return label ? `${role} ${quote(cut(label, LABEL_CHARS))}` : role;
}

function lineOf(entry: TreeEntry, token: string, indent: number): string {
  const { value, states } = entry;
  const rest = value && value.length > LINE_VALUE_CHARS ? ` (${value.length} characters)` : '';
  const words = [
    `${'  '.repeat(indent)}- ${nameOf(entry)}`,
    value && `= ${quote(cut(value, LINE_VALUE_CHARS))}${rest}`,
    ...SHOWN_STATES.filter((state) => states[state]),
    !states.enabled && 'disabled',
    entry.role === 'textbox' && !states.editable && 'readonly',
    `[${token}]`,
  ];
  return words.filter(Boolean).join(' ');
}

/** Gives entries their tokens in a snapshot, as many as fit in `maxChars`. One that was listed before keeps its token. */
export function listElements(
  snapshot: Snapshot,
  window: DesktopWindow,
  entries: TreeEntry[],
  maxChars: number,
): { tree_markdown: string; elements: ElementInfo[] } {
  const picture = planCapture(window.id, window.bounds, { maxSide: snapshot.maxSide });
  const listed = new Map(snapshot.entries.map((entry, index) => [entry.handle, index]));
  const indents = new Map<TreeEntry | undefined, number>();
  const lines: string[] = [];
  const elements: ElementInfo[] = [];
  let chars = 0;
  for (const entry of entries) {
    const known = listed.get(entry.handle);
    const index =
      known !== undefined && isSameElement(snapshot.entries[known]!, entry) ? known : snapshot.entries.length;
    const token = `${snapshot.id}:${index}`;
    indents.set(entry, (indents.get(entry.parent) ?? -1) + 1);
    const line = lineOf(entry, token, indents.get(entry)!);
    chars += line.length + 1;
    if (chars > maxChars) break;
    snapshot.entries[index] = entry;
    lines.push(line);
    const { enabled, focused, checked, selected, expanded } = entry.states;
    elements.push({
      element_token: token,
      element_index: index,
      role: entry.role,
      label: cut(entry.label, LABEL_CHARS),
      value: entry.value === undefined ? null : cut(entry.value, VALUE_CHARS),
      frame: entry.frame ? toPicture(picture, entry.frame) : null,
      enabled,
      focused: focused || undefined,
      checked,
      selected,
      expanded,
    });
  }
  return { tree_markdown: lines.join('\n'), elements };
}
