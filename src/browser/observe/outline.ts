// Gives lines their refs, and writes them as an outline.
import { quote } from '../../contract/text.js';
import type { Action, OutlineEntry, Rect, States, Visibility } from '../page/types.js';
import type { Refs } from '../tab/refs.js';
import type { Line } from './lines.js';

export interface RefEntry {
  ref: string;
  role: string;
  name: string;
  value: string | null;
  states: States;
  actions: Action[];
  frame: 'main' | 'iframe' | 'oopif';
  visibility: Visibility;
  context?: string;
  clue?: string;
  box?: Rect;
}

export interface View {
  outline: string;
  refs: RefEntry[];
  content_refs: RefEntry[];
}

const OPPOSITES: Record<string, string> = { checked: 'unchecked', expanded: 'collapsed', pressed: 'unpressed' };

function stateWords({ states }: OutlineEntry): (string | undefined)[] {
  return Object.entries(states).map(([name, state]) => {
    if (typeof state === 'boolean') return state ? name.replace('_', ' ') : OPPOSITES[name];
    return name === 'level' ? undefined : `${name.replace('input_', '')}=${state}`;
  });
}

/** Plain text is listed without a role. */
function roleWord({ kind, role, actions, states }: OutlineEntry): string | undefined {
  if (['generic', 'paragraph'].includes(role) && (kind === 'text' || kind === 'run')) return undefined;
  if (role === 'generic' && actions.includes('click')) return 'clickable';
  return states.level ? `h${states.level}` : role;
}

/** `role "name" ref`, followed by its value and states. */
export function lineText(entry: OutlineEntry, ref: string | undefined, withContext: boolean): string {
  const { kind, name, value, clue, note, context, actions, visibility, states } = entry;
  return [
    roleWord(entry),
    name && quote(name),
    ref,
    value && `${kind === 'text' ? 'text' : 'value'}=${quote(value)}`,
    ...stateWords(entry),
    clue && `clue=${quote(clue)}`,
    note,
    actions.includes('upload') && !states.input_type && 'takes drops',
    visibility === 'page_occluded' && 'covered',
    withContext && context && `in ${quote(context)}`,
  ]
    .filter(Boolean)
    .join(' ');
}

function frameKind({ world }: Line): RefEntry['frame'] {
  let top = world.frame;
  while (top.parent) top = top.parent;
  if (top === world.frame) return 'main';
  return top.cdp === world.cdp ? 'iframe' : 'oopif';
}

function isSaidAbove({ entry, parent }: Line): boolean {
  for (let above = parent; above; above = above.parent) if (above.entry.context === entry.context) return true;
  return false;
}

/** `sparse`: the lines were picked out of the page, so each says which row or card it is in. */
export function viewOf(lines: Line[], refs: Refs, sparse = false): View {
  const view: View = { outline: '', refs: [], content_refs: [] };
  const depths = new Map<Line | undefined, number>();
  const texts: string[] = [];
  let lastContext: string | undefined;
  for (const line of lines) {
    const { entry, world, box } = line;
    const { kind, role, name, value, states, actions, visibility, context, clue } = entry;
    const ref = kind === 'run' ? undefined : refs.refFor(world, entry);
    const depth = (depths.get(line.parent) ?? -1) + 1;
    depths.set(line, depth);
    const text = lineText(entry, ref, sparse && context !== lastContext && !isSaidAbove(line));
    const place = box ? ` at ${box.x},${box.y} ${box.width}x${box.height}` : '';
    texts.push(' '.repeat(depth) + text + place);
    lastContext = context;
    if (!ref) continue;
    const list = actions.length > 0 ? view.refs : view.content_refs;
    list.push({ ref, role, name, value, states, actions, frame: frameKind(line), visibility, context, clue, box });
  }
  return { ...view, outline: texts.join('\n') };
}
