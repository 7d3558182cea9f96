// AT-SPI has no window ids. An X window's accessible top-level is found by its process, title and place.
import { SidehandError, unsupported } from '../../../../contract/errors.js';
import type { DesktopWindow, Rect } from '../../../desktop.js';
import { sameRect } from '../../../geometry.js';
import type { Toolkit } from '../toolkit.js';
import type { XConnection } from '../x11/connection.js';
import { boundsOf, frameOf, listWindows } from '../x11/windows.js';
import { ROOT_PATH, type Address, type AtspiBus } from './bus.js';
import { extentsOf } from './element.js';

const SCALES = [1, 2, 3];
const ROUNDING = 3;

export interface TopLevel {
  address: Address;
  name: string;
  extents: Rect | undefined;
}

export interface PlacedTopLevel extends TopLevel {
  place: (extents: Rect) => Rect;
}

export async function topLevelsOf(bus: AtspiBus, app: string, toolkit: Toolkit): Promise<TopLevel[]> {
  const children = (await bus.optional<Address[]>([app, ROOT_PATH], 'Accessible', 'GetChildren')) ?? [];
  return Promise.all(
    children.map(async (address) => {
      const [name = '', extents] = await Promise.all([
        bus.property<string>(address, 'Accessible', 'Name'),
        extentsOf(bus, toolkit, address),
      ]);
      return { address, name, extents };
    }),
  );
}

function scaled({ x, y, width, height }: Rect, scale: number): Rect {
  return { x: x * scale, y: y * scale, width: width * scale, height: height * scale };
}

function grown(rect: Rect, [left = 0, right = 0, top = 0, bottom = 0]: number[], sign: 1 | -1): Rect {
  return {
    x: rect.x - sign * left,
    y: rect.y - sign * top,
    width: rect.width + sign * (left + right),
    height: rect.height + sign * (top + bottom),
  };
}

/** How to map a top-level's extents to the desktop, if it lies where the window does. Toolkits count logical pixels. */
function placement(extents: Rect, outlines: Rect[], toolkit: Toolkit): PlacedTopLevel['place'] | undefined {
  for (const outline of outlines) {
    for (const scale of SCALES) {
      const own = scaled(extents, scale);
      if (toolkit !== 'gtk4' && sameRect(own, outline, ROUNDING * scale)) return (rect) => scaled(rect, scale);
      // GTK 4 tells no position, and leaves out a border that is equally wide all round.
      const border = (outline.width - own.width) / 2;
      if (toolkit !== 'gtk4' || border < 0 || Math.abs(outline.height - own.height - 2 * border) > ROUNDING) continue;
      return (rect) => {
        const { x, y, ...size } = scaled(rect, scale);
        return { x: Math.round(x + outline.x + border), y: Math.round(y + outline.y + border), ...size };
      };
    }
  }
  return undefined;
}

export function noTree(toolkit: Toolkit): SidehandError {
  const remedies: Partial<Record<Toolkit, string>> = {
    chromium: 'Start it with launch_app, or with ACCESSIBILITY_ENABLED=1.',
    qt: 'Start it with launch_app, or with QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1.',
  };
  const remedy = remedies[toolkit] ?? 'If it has only just opened, look again.';
  return unsupported(
    'The app does not publish an accessibility tree for this window.',
    `${remedy} Or use a screenshot.`,
  );
}

export async function matchTopLevel(
  x: XConnection,
  window: DesktopWindow,
  candidates: TopLevel[],
  toolkit: Toolkit,
): Promise<PlacedTopLevel> {
  const [decoration, shadow, frame] = await Promise.all([
    x.numbers(window.id, '_NET_FRAME_EXTENTS'),
    x.numbers(window.id, '_GTK_FRAME_EXTENTS'),
    // Not every window manager says how wide its frames are.
    frameOf(x, window.id).then((id) => boundsOf(x, id)),
  ]);
  const outlines = [grown(window.bounds, shadow, -1), window.bounds, grown(window.bounds, decoration, 1), frame];
  const placed = candidates.flatMap((candidate) => {
    const place = candidate.extents && placement(candidate.extents, outlines, toolkit);
    return place ? [{ ...candidate, place }] : [];
  });
  const titled = placed.filter(({ name }) => name === window.title);
  // Chromium adds the profile's name, or a note on sound, to the title.
  const alike = placed.filter(({ name }) => name.startsWith(window.title));
  const likeliest = [titled, alike, placed].find((matches) => matches.length > 0) ?? [];
  if (likeliest.length === 0 && toolkit === 'chromium' && window.ownerId) {
    throw unsupported(
      'Without xdg-desktop-portal, Chromium shows GTK dialogs that have no accessibility tree.',
      'In a file chooser, type_text the full path, then press alt+o to open or alt+s to save. Enter may cancel.',
    );
  }
  if (likeliest.length === 0) throw noTree(toolkit);
  if (likeliest.length === 1) return likeliest[0]!;
  // A top-level may be named after its dialog. Rule out those whose name matches the title of another window.
  const others = (await listWindows(x)).filter(({ id, pid, title }) => pid === window.pid && id !== window.id && title);
  const [match, another] = likeliest.filter(({ name }) => !others.some(({ title }) => name.startsWith(title)));
  if (match && !another) return match;
  throw new SidehandError(
    'ambiguous_window_target',
    'The app has several windows with this title and frame, and accessibility cannot tell them apart.',
    'Give this one another size with set_window_frame.',
  );
}
