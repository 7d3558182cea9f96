// Finds where a page shows a secret, and paints over those places in a picture of it. The page itself is not touched.
import type { Secrets } from '../../session/secrets.js';
import { discoverHosts } from '../locate/discover.js';
import type { Box } from '../page/dom/geometry.js';
import type { Shown } from '../page/observe/picture.js';
import type { Visit } from '../tab/visit.js';
import type { World } from '../tab/world.js';
import { moved } from './positions.js';

export interface Exposure {
  /** In the tab's viewport. */
  boxes: Box[];
  /** A secret is in the page's own text, where its place is not always known. */
  inText: boolean;
}

type Piece = Exclude<Shown, { kind: 'frame' }>;

const MASK_RGBA = Buffer.from([0x5b, 0x66, 0x75, 0xff]);

/** A one-time code may be spread over boxes of one character each, where a search for the whole code finds nothing. */
function isCodeBox(fields: Piece[], index: number): boolean {
  const isSingle = (at: number): boolean => fields[at]?.text.length === 1;
  return isSingle(index) && (isSingle(index - 1) || isSingle(index + 1));
}

function exposureOf(pieces: Piece[], secrets: Secrets): Exposure {
  const fields = pieces.filter(({ kind }) => kind !== 'text');
  const runs = pieces.filter(({ kind }) => kind === 'text');
  const hiddenFields = fields.filter(
    ({ kind, text }, index) => kind === 'password' || isCodeBox(fields, index) || secrets.occurIn(text, true),
  );
  const hiddenRuns = runs.filter(({ text }) => secrets.occurIn(text));
  const inText =
    hiddenRuns.length > 0 || ['', ' '].some((gap) => secrets.occurIn(runs.map(({ text }) => text).join(gap)));
  return { boxes: [...hiddenFields, ...hiddenRuns].map(({ box }) => box), inText };
}

export function merged(...parts: Exposure[]): Exposure {
  return { boxes: parts.flatMap(({ boxes }) => boxes), inText: parts.some(({ inText }) => inText) };
}

/** The page's text is searched here in Node, so no document is sent a secret. An unreadable frame is covered whole. */
export async function findExposure(visit: Visit, world: World, secrets: Secrets, area?: Box): Promise<Exposure> {
  await visit.wait(discoverHosts(world));
  const shown = await visit.page(world).shownIn(area);
  const inFrames = shown
    .filter((piece) => piece.kind === 'frame')
    .map(async ({ id, box }): Promise<Exposure> => {
      const frame = await visit.frameIn(world, id);
      const inner = frame && (await visit.inFrame(frame, (framed) => findExposure(visit, framed, secrets)));
      if (!inner) return { boxes: [box], inText: false };
      return { ...inner, boxes: inner.boxes.map((one) => moved(one, box)) };
    });
  const own = shown.filter((piece) => piece.kind !== 'frame');
  return merged(exposureOf(own, secrets), ...(await Promise.all(inFrames)));
}

/** `area` is what the picture shows, in the same coordinates as the boxes. */
export async function paintOver(png: Buffer, area: Box, boxes: Box[]): Promise<Buffer> {
  if (boxes.length === 0) return png;
  const { PNG } = await import('pngjs');
  const picture = PNG.sync.read(png);
  const { width, height, data } = picture;
  const scale = width / (area.right - area.left);
  const pixel = (offset: number, most: number): number => Math.max(0, Math.min(most, Math.round(offset * scale)));
  for (const { top, bottom, left, right } of boxes) {
    const from = pixel(left - area.left, width);
    const to = pixel(right - area.left, width);
    for (let y = pixel(top - area.top, height); y < pixel(bottom - area.top, height); y++)
      data.fill(MASK_RGBA, (y * width + from) * 4, (y * width + to) * 4);
  }
  return PNG.sync.write(picture, { filterType: 2 });
}
