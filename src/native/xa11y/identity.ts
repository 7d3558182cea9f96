// xa11y's elements are snapshots with no public identity, so telling which is which is done here, and errs on refusing.
import type { Element } from '@crowecawcaw/xa11y';
import { SidehandError } from '../../contract/errors.js';
import { quote } from '../../contract/text.js';
import type { DesktopWindow } from '../desktop.js';
import { sameRect } from '../geometry.js';

export type Identity = Pick<Element, 'role' | 'name' | 'stableId'>;

/** `nativeId` is xa11y's stable id of the window, on the one platform that has it: `hwnd:0x…`. */
export type WindowTarget = Pick<DesktopWindow, 'pid' | 'title' | 'bounds'> & { nativeId?: string };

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
  throw new SidehandError(
    'tool_unsupported',
    `None of the app's ${windows.length} accessible windows is ${quote(target.title)}.`,
    'Try again if the window has just opened; else act by x and y on a screenshot.',
  );
}

/** Which of a parent's children `now` is the one that was at `index` among those `before`. */
export function matchSibling<T extends Identity>(before: Identity[], index: number, now: T[]): T | undefined {
  const old = before[index];
  if (!old) return undefined;
  const sameKind = (a: Identity, b?: Identity): boolean => a.role === b?.role && a.stableId === b.stableId;
  const same = (a: Identity, b?: Identity): boolean => sameKind(a, b) && a.name === b?.name;
  const soleBy = (test: typeof same): T | undefined =>
    only(before.filter((other) => test(other, old))) && only(now.filter((other) => test(other, old)));
  // It may be renamed and still be itself, as long as nothing around it has changed.
  const inPlace =
    now.length === before.length && now.every((other, at) => (at === index ? sameKind : same)(other, before[at]));
  if (inPlace) return now[index];
  return (old.stableId ? soleBy(sameKind) : undefined) ?? soleBy(same);
}
