// Tests the part of an `expect` predicate that is about an element.
import { containsName, descriptionIn, namesElement, sameName, textsOfWithin } from '../../../contract/names.js';
import { cut, foldSpace, quote } from '../../../contract/text.js';
import { isWindowed, keepsOwnText } from '../dom/code-editor.js';
import { TABLES } from '../dom/columns.js';
import { windowedIn } from '../dom/windowed.js';
import { contentOf } from '../observe/content.js';
import { pageRoot } from '../observe/list.js';
import { descendants, hidesSubtree, isFadedOut, isLargePage, isRendered, lineage } from '../dom/tree.js';
import { imageOf } from '../dom/image-map.js';
import { labelsOf, roleOf, TOGGLE_ROLES } from '../dom/roles.js';
import { checkedState, isPassword, MASK, statesOf, valuesOf } from '../dom/state.js';
import { nameOf } from '../dom/names.js';
import { visibleText } from '../dom/text.js';
import type { FrameToSearch } from '../locate/matches.js';
import { idOf, nodeOf, placed } from '../locate/registry.js';
import type { ElementTest } from '../types.js';
import type { Found } from '../observe/found.js';
import { FIRST_FINDS, Search } from '../observe/search.js';
import { saysSo } from './wording.js';

export interface Finding {
  /** Undefined where rows that are not drawn could decide it. */
  holds: boolean | undefined;
  /** What the nearest miss was like. */
  observed?: string;
  /** Frames that may hold a match. */
  frames: FrameToSearch[];
}

const MESSAGES = /^(alert|status|log|.*dialog)$/;

const OPPOSITES: Record<string, string> = {
  unchecked: 'checked',
  enabled: 'disabled',
  collapsed: 'expanded',
  valid: 'invalid',
  editable: 'readonly',
};

/** A styled control is often a transparent input, so its own opacity does not count. */
function canBeSeen(element: Element): boolean {
  const hides = (at: Element): boolean => {
    const style = getComputedStyle(at);
    return hidesSubtree(at, style) || (isFadedOut(at, style) && !at.matches('input,select,textarea'));
  };
  return isRendered(element) && !lineage(imageOf(element) ?? element).some(hides);
}

const isShown = (element: Element): boolean =>
  canBeSeen(element) || (element.matches('input,select') && labelsOf(element).some(canBeSeen));

function isInState(element: Element, state: string): boolean {
  if (state === 'visible' || state === 'hidden') return isShown(element) === (state === 'visible');
  const states = statesOf(element, roleOf(element), true);
  const opposite = OPPOSITES[state];
  if (opposite === 'checked' || opposite === 'expanded') return states[opposite] === false;
  return opposite ? !states[opposite] : states[state] === true;
}

const textOf = (element: Element): string =>
  visibleText(element) || (isPassword(element) ? '' : (valuesOf(element, roleOf(element))?.join(', ') ?? ''));

/** Undefined if the element passes, else what it is like instead. `whole`: its text, where it draws only a part. */
function objection(element: Element, test: ElementTest, whole?: string): string | undefined {
  const { text = test.text_is, value, state } = test;
  const role = roleOf(element);
  if (state !== undefined && !isInState(element, state)) return `it is not ${state}`;
  if (value !== undefined) {
    const values =
      whole !== undefined
        ? [whole]
        : TOGGLE_ROLES.has(role)
          ? [String(checkedState(element))]
          : (valuesOf(element, role) ?? [foldSpace(visibleText(element))]);
    const held = values.join(', ');
    if (held !== value && !(element instanceof HTMLSelectElement && element.value === value))
      return `its value is ${quote(isPassword(element) ? MASK : cut(held, 200))}`;
  }
  if (text === undefined) return undefined;
  const shown = whole ?? textOf(element);
  return saysSo(test, shown, [element]) ? undefined : `its text is ${quote(cut(foldSpace(shown), 200))}`;
}

async function wholeText(element: Element, sweepMs: number): Promise<string | undefined> {
  const { pieces, missing } = await contentOf(idOf(element), 'text', sweepMs);
  return missing ? undefined : pieces.filter((piece) => typeof piece === 'string').join('');
}

async function judge(element: Element, test: ElementTest, sweepMs: number): Promise<Finding> {
  const { text = test.text_is, value, state } = test;
  let observed = objection(element, test);
  const isSettled =
    observed === undefined
      ? value === undefined || !isWindowed(element)
      : (text ?? value) === undefined || objection(element, { state }) !== undefined;
  if (!isSettled && (keepsOwnText(element) || isWindowed(element))) {
    const whole = sweepMs > 0 ? await wholeText(element, sweepMs) : undefined;
    if (whole === undefined)
      return {
        holds: undefined,
        observed: `only a part of it is drawn${observed ? `, and ${observed}` : ''}`,
        frames: [],
      };
    observed = objection(element, test, whole);
  }
  return { holds: observed === undefined, observed, frames: [] };
}

/** Whether a row that is not drawn may hold such an element, as far as the rows that are drawn and its text can tell. */
async function mayBeUndrawn({ role, name, name_contains, within }: ElementTest, sweepMs: number): Promise<boolean> {
  // A `within` that is a text may name a section around the list.
  const texts = [
    name ?? name_contains ?? [],
    typeof within === 'object' || !(role ?? name ?? name_contains) ? textsOfWithin(within) : [],
  ].flat();
  for (const { list, scroller } of windowedIn(pageRoot())) {
    if (role !== undefined && !descendants(list, '*').some((one) => roleOf(one) === role)) continue;
    const whole =
      texts.length > 0 && sweepMs > 0 ? await wholeText(list.closest(TABLES) ?? scroller, sweepMs) : undefined;
    if (whole === undefined || texts.every((text) => containsName(whole, text))) return true;
  }
  return false;
}

function testRef(id: number, test: ElementTest, sweepMs: number): Finding | Promise<Finding> {
  const connected = nodeOf(id)?.isConnected === true;
  if (!connected) return { holds: test.state === 'hidden', observed: 'it has left the page', frames: [] };
  const element = placed(id);
  const role = roleOf(element);
  const name = (): string => nameOf(element, role) || visibleText(element);
  const observed =
    (test.state !== 'hidden' && !isShown(element) ? 'it is hidden' : undefined) ??
    (test.role !== undefined && role !== test.role ? `its role is ${role}` : undefined) ??
    ((test.name !== undefined && !sameName(name(), test.name)) ||
    (test.name_contains !== undefined && !containsName(name(), test.name_contains))
      ? 'it has another name'
      : undefined);
  return observed === undefined ? judge(element, test, sweepMs) : { holds: false, observed, frames: [] };
}

function matchesOf(search: Search, { role, name, name_contains, nth }: ElementTest): Found[] {
  // A column by itself means its cell, or the field in that cell.
  if ((role ?? name ?? name_contains) === undefined) return search.picked('read');
  if (nth !== undefined) return search.picked('any');
  // A message has no name but its text, of which a part will do.
  const says = (found: Found): boolean =>
    MESSAGES.test(found.role) &&
    [name, name_contains].every((part) => containsName(visibleText(found.element), part ?? ''));
  return search.found.filter(
    (found) => search.hasRole(found) && (search.hasName(found) || says(found)) && search.isInPlace(found),
  );
}

async function testAmong(search: Search, test: ElementTest, sweepMs: number): Promise<Finding> {
  let nearest: Finding | undefined;
  for (const found of matchesOf(search, test)) {
    const finding = await judge(found.element, test, sweepMs);
    if (finding.holds) return finding;
    if (!nearest || finding.holds === undefined) nearest = finding;
  }
  return { holds: false, ...nearest, frames: search.frames };
}

/** With `within` alone, the words are looked for in all that lies within it. */
function testPlace(search: Search, test: ElementTest): Finding {
  const inside = new Set(
    search.found.filter((found) => search.isInPlace(found) || search.within?.isContainer(found.element)),
  );
  const isOutermost = ({ parent }: Found): boolean => !parent || !inside.has(parent);
  const parts = [...inside].filter((found) => found.kind !== 'frame' && isOutermost(found));
  const shown = parts.map(({ kind, text, element }) => (kind === 'run' ? text : textOf(element))).join('\n');
  const elements = parts.flatMap(({ kind, element }) => (kind === 'run' ? [] : element));
  const holds = inside.size > 0 && saysSo(test, shown, elements);
  if (!holds && elements.some((element) => windowedIn(element).length > 0))
    return { holds: undefined, observed: 'only a part of it is drawn', frames: search.frames };
  const observed = inside.size > 0 ? `its text is ${quote(cut(foldSpace(shown), 200))}` : undefined;
  return { holds, observed, frames: search.frames };
}

/** With no element and no place: in a frame that lies within the place, or for a message anywhere. */
function testDocument(test: ElementTest): Finding {
  const root = pageRoot();
  const frames = descendants(root, 'iframe,frame').filter(isRendered);
  return {
    holds: saysSo(test, visibleText(root), [root]),
    frames: frames.map((frame) => ({ id: idOf(frame), covered: false, place: 0 })),
  };
}

/** With `sweepMs`, virtual lists and editors are read whole where that may decide it. */
export async function testElement(test: ElementTest, sweepMs = 0): Promise<Finding> {
  if (test.id !== undefined) return testRef(test.id, test, sweepMs);
  const wanted = descriptionIn(test);
  if (!namesElement(wanted) && wanted.within === undefined) return testDocument(test);
  const testIn = (search: Search): Finding | Promise<Finding> =>
    namesElement(wanted) ? testAmong(search, test, sweepMs) : testPlace(search, test);
  // One match settles it, and on a long page that is seldom far down.
  const start = new Search(wanted, { limit: isLargePage() && wanted.nth === undefined ? FIRST_FINDS : undefined });
  let finding = await testIn(start);
  if (!finding.holds && start.look.stopped) finding = await testIn(new Search(wanted));
  const isOpen = finding.holds === false && finding.observed === undefined && (await mayBeUndrawn(test, sweepMs));
  return isOpen ? { ...finding, holds: undefined, observed: 'it may be in a row that is not drawn' } : finding;
}
