import { SidehandError } from '../contract/errors.js';
import { cut, foldSpace, quote } from '../contract/text.js';
import type { ToolPayload } from '../tools/registry.js';

export type RefEntry = NonNullable<ToolPayload<'get_browser_state'>['refs']>[number];

/** An element as a person would point it out. */
export interface Description {
  role?: string;
  name?: string;
  /** The name of the form, dialog or group around it, or the text of a cell in its row. */
  within?: string;
}

/** What the element is wanted for. A heading and a button may share a name, but only one of them can be clicked. */
export type Purpose = 'any' | 'click' | 'fill' | 'upload' | 'read' | 'table' | 'container';

const oneOf = (roles: string): Set<string> => new Set(roles.split(' '));
const TOGGLES = oneOf('checkbox switch radio menuitemcheckbox');
const FIELDS = oneOf('textbox searchbox combobox listbox spinbutton slider');
const GROUPS = oneOf('group radiogroup');
const OUTPUTS = oneOf('status definition meter progressbar timer log');
const TABLES = oneOf('table grid treegrid');
const CONTAINERS = oneOf(
  'form dialog alertdialog group radiogroup region table grid list article navigation tabpanel toolbar menu search',
);

export const isToggle = ({ role }: RefEntry): boolean => TOGGLES.has(role);
export const isGroup = ({ role }: RefEntry): boolean => GROUPS.has(role);
const isField = (entry: RefEntry): boolean =>
  FIELDS.has(entry.role) || isToggle(entry) || entry.actions.some((action) => action === 'type' || action === 'select');
const canClick = ({ actions, states }: RefEntry): boolean => actions.includes('click') || Boolean(states.disabled);

/** For each purpose, the kinds of element that serve it, best first. */
const SUITS: Record<Purpose, ((entry: RefEntry) => boolean)[]> = {
  any: [canClick, () => true],
  click: [(entry) => canClick(entry) && !FIELDS.has(entry.role), canClick],
  fill: [isField, isGroup],
  upload: [({ actions }) => actions.includes('upload'), canClick],
  read: [(entry) => isField(entry) || OUTPUTS.has(entry.role), ({ value }) => value !== null],
  table: [({ role }) => TABLES.has(role)],
  container: [({ role }) => CONTAINERS.has(role)],
};

/** A name without what forms put around one: "E-mail *", "E-mail:" and "e-mail (required)" are all "e-mail". */
export function bareName(name: string): string {
  return foldSpace(name.normalize('NFKC').toLowerCase())
    .replace(/^\* ?|(?: ?(?:[:*]|\((?:required|optional)\)))+$/g, '')
    .replaceAll('’', "'");
}

function preferring(entries: RefEntry[], test: (entry: RefEntry) => boolean): RefEntry[] {
  const preferred = entries.filter(test);
  return preferred.length > 0 ? preferred : entries;
}

/** Part of a name is never a match, unless the snapshot has cut a long one short. */
export function sameName(shown: string, wanted: string): boolean {
  if (shown.length > 50 && shown.endsWith('…')) return bareName(wanted).startsWith(bareName(shown.slice(0, -1)));
  return bareName(shown) === bareName(wanted);
}

/** Those that fit best. */
function matching(entries: RefEntry[], { role, name }: Description, purpose: Purpose): RefEntry[] {
  const named = entries.filter(
    (entry) => (!role || entry.role === role.toLowerCase()) && (name === undefined || sameName(entry.name, name)),
  );
  const suited = role ? named : (SUITS[purpose].map((suits) => named.filter(suits)).find(({ length }) => length) ?? []);
  const reachable = preferring(suited, ({ visibility }) => visibility !== 'page_occluded');
  return preferring(reachable, (entry) => entry.name === name);
}

/** The one that fits best, if any does. Several are an error. */
export function only(entries: RefEntry[], wanted: Description, purpose: Purpose): RefEntry | undefined {
  const matches = matching(entries, wanted, purpose);
  if (matches.length > 1) throw ambiguous(wanted, matches);
  return matches[0];
}

export function described({ role, name, within }: Description): string {
  const parts = [role, name !== undefined && quote(name), within && `within ${quote(within)}`];
  return parts.filter(Boolean).join(' ');
}

const CANDIDATES_SHOWN = 12;

function listed(entries: RefEntry[]): string {
  const shown = entries
    .slice(0, CANDIDATES_SHOWN)
    .map(({ role, name, context }) => described({ role, name: cut(name, 60), within: context && cut(context, 60) }));
  return shown.join(', ') + (entries.length > shown.length ? ` and ${entries.length - shown.length} more` : '');
}

function detailOf(entries: RefEntry[]): Record<string, unknown> {
  return { candidates: entries.slice(0, CANDIDATES_SHOWN).map(({ role, name, context }) => ({ role, name, context })) };
}

function ambiguous(wanted: Description, candidates: RefEntry[]): SidehandError {
  return new SidehandError(
    'target_ambiguous',
    `${candidates.length} elements match ${described(wanted)}: ${listed(candidates)}.`,
    'Tell them apart with {role, name, within}.',
    detailOf(candidates),
  );
}

/** Lists what the page has for this purpose, with the most similar names first. */
export function notFound(wanted: Description, purpose: Purpose, onPage: RefEntry[]): SidehandError {
  const words = bareName(wanted.name ?? '').split(' ');
  const likeness = ({ name }: RefEntry): number => words.filter((word) => bareName(name).includes(word)).length;
  const candidates = [...new Map(onPage.map((entry) => [entry.ref, entry])).values()]
    .filter((entry) => entry.role === wanted.role || SUITS[purpose].some((suits) => suits(entry)))
    .sort((a, b) => likeness(b) - likeness(a));
  return new SidehandError(
    'target_not_found',
    `Nothing matches ${described(wanted)}.${candidates.length > 0 ? ` The page has: ${listed(candidates)}.` : ''}`,
    'Use the whole name, as the page shows it.',
    detailOf(candidates),
  );
}
