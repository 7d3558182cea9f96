// xa11y's elements are snapshots with no public identity, so they are matched here. In doubt there is no match.
import type { Element } from '@crowecawcaw/xa11y';
import { SidehandError, unsupported } from '../../../contract/errors.js';
import { quote } from '../../../contract/text.js';
import type { DesktopWindow } from '../../desktop.js';
import { sameRect } from '../../geometry.js';

export type Identity = Pick<Element, 'role' | 'name' | 'stableId'>;

/** `nativeId` is xa11y's stable id of the window, on the one platform that has it: `hwnd:0x…`. */
export type WindowTarget = Pick<DesktopWindow, 'pid' | 'title' | 'bounds' | 'ownerId'> & { nativeId?: string };

function only<T>(items: T[]): T | undefined {
  return items.length === 1 ? items[0] : undefined;
}

/** The one accessible window that is `target`: by its native id where there is one, else by title and bounds. */
export function matchWindow<T extends Identity & Pick<Element, 'bounds'>>(windows: T[], target: WindowTarget): T {
  const titled = windows.filter((window) => (window.name ?? '') === target.title);
  const placed = (among: T[]): T[] => among.filter(({ bounds }) => bounds && sameRect(bounds, target.bounds, 1));
  // A window server's title can differ from the accessible one, as a browser's does.
  const alike = titled.length > 0 ? titled : placed(windows);
  const candidates = target.nativeId ? windows.filter((window) => window.stableId === target.nativeId) : alike;
  const match = only(candidates) ?? only(placed(candidates));
  if (match) return match;
  if (candidates.length > 1) {
    throw new SidehandError(
      'ambiguous_window_target',
      `${candidates.length} accessible windows could be ${quote(target.title)}, and nothing tells them apart.`,
      'Move or resize the window with set_window_frame, or act by x and y.',
    );
  }
  throw unsupported(
    `None of the app's ${windows.length} accessible windows is ${quote(target.title)}.`,
    'Try again if the window has just opened; else act by x and y on a screenshot.',
  );
}

const kindOf = ({ role, stableId }: Identity): string => JSON.stringify([role, stableId]);
const kindAndNameOf = ({ role, stableId, name }: Identity): string => JSON.stringify([role, stableId, name]);

/** Returns, for one of `now`, the one of `before` with its key, provided that neither has a twin. */
function soleBy<T extends Identity>(keyOf: (one: Identity) => string, before: T[], now: Identity[]) {
  const index = <Item extends Identity>(items: Item[]): Map<string, Item | undefined> => {
    const byKey = new Map<string, Item | undefined>();
    for (const item of items) byKey.set(keyOf(item), byKey.has(keyOf(item)) ? undefined : item);
    return byKey;
  };
  const old = index(before);
  const fresh = index(now);
  return (one: Identity): T | undefined => fresh.get(keyOf(one)) && old.get(keyOf(one));
}

/** For each of a parent's children `now`, the one of those `before` that it is. */
export function matchSiblings<T extends Identity>(before: T[], now: Identity[]): (T | undefined)[] {
  const sameKinds = now.length === before.length && now.every((one, at) => kindOf(one) === kindOf(before[at]!));
  // One may be renamed and still be itself, as long as nothing around it has changed.
  if (sameKinds && now.filter((one, at) => one.name !== before[at]!.name).length <= 1) return before;
  const byId = soleBy(kindOf, before, now);
  const byName = soleBy(kindAndNameOf, before, now);
  const identified = now.map((one) => (one.stableId ? byId(one) : undefined));
  return now.map((one, at) => identified[at] ?? byName(one));
}
