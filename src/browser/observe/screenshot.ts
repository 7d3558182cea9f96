import { LIMITS } from '../../contract/limits.js';
import type { InlineImage } from '../../contract/result.js';
import { unavailable } from '../errors.js';
import type { Box } from '../page/dom/geometry.js';
import { capturePng, layoutOf } from '../protocol/capture.js';
import type { Target } from '../tab/refs.js';
import type { Visit } from '../tab/visit.js';
import { boxInTab, moved } from './positions.js';
import { findExposure, merged, paintOver, type Exposure } from './mask.js';

export interface ScreenshotRequest {
  /** One element, which is scrolled into view. It wins over `fullPage`. */
  target?: Target;
  fullPage?: boolean;
  /** A larger picture is scaled down. Default: the limit for an inline image. */
  maxSidePx?: number;
}

export interface Screenshot {
  image: InlineImage;
  screenshot: {
    width: number;
    height: number;
    viewport_css_width: number;
    viewport_css_height: number;
    pixel_to_css_scale_x: number;
    pixel_to_css_scale_y: number;
    /** Where the picture's top left corner is in the viewport, for an element or the full page. */
    origin?: { x: number; y: number };
    /** The page's own text shows a secret, so the picture must not be kept. */
    shows_secret?: boolean;
  };
}

/** The longest side that the browser draws in one piece. */
export const LARGEST_SIDE_PX = 16_384;

async function elementArea(visit: Visit, { world, id }: Target): Promise<Box> {
  const { top, bottom, left, right } = await boxInTab(visit, world, await visit.page(world).boxInView(id));
  if (bottom - top < 1 || right - left < 1)
    throw unavailable('The element takes no room on the page.', 'Open what holds it first, or use another element.');
  return { top: Math.floor(top), bottom: Math.ceil(bottom), left: Math.floor(left), right: Math.ceil(right) };
}

/** A picture of the viewport, an element or the full page, at one pixel to a CSS pixel where that fits. Secrets are masked. */
export async function takeScreenshot(visit: Visit, request: ScreenshotRequest = {}): Promise<Screenshot> {
  const { target, fullPage, maxSidePx = LIMITS.imageSidePx } = request;
  const { secrets } = visit.tab.browser.session.host;
  const element = target && (await elementArea(visit, target));
  const [view, { zoom, pageX, pageY, pageSize }] = await Promise.all([
    visit.inMain((world) => visit.page(world).viewport()),
    layoutOf(visit),
  ]);
  const viewport = { top: 0, left: 0, bottom: view.height, right: view.width };
  const page = { top: 0, left: 0, bottom: pageSize.height, right: pageSize.width };
  const area = element ?? (fullPage ? moved(page, { top: -pageY, left: -pageX }) : viewport);
  const cssWidth = area.right - area.left;
  const cssHeight = area.bottom - area.top;
  const isBeyondViewport = area.top < 0 || area.left < 0 || area.bottom > view.height || area.right > view.width;
  // A clip is measured before page zoom, and the picture in device pixels.
  const clip = {
    x: (pageX + area.left) * zoom,
    y: (pageY + area.top) * zoom,
    width: cssWidth * zoom,
    height: cssHeight * zoom,
    scale: Math.min(1, maxSidePx / Math.max(cssWidth, cssHeight)) / view.ratio,
  };

  const exposure = (): Promise<Exposure> | Exposure =>
    secrets.isEmpty ? merged() : visit.inMain((world) => findExposure(visit, world, secrets, area));
  const before = await exposure();
  const isPlain = area === viewport && clip.scale * zoom === 1;
  const data = await capturePng(visit, isPlain ? undefined : clip, isBeyondViewport);
  // The page may change while it is drawn.
  const { boxes, inText } = merged(before, await exposure());
  const png = await paintOver(Buffer.from(data, 'base64'), area, boxes);
  // https://www.w3.org/TR/png-3/#11IHDR
  const width = png.readUInt32BE(16);
  const height = png.readUInt32BE(20);
  return {
    image: { mime_type: 'image/png', data: png.toString('base64') },
    screenshot: {
      width,
      height,
      viewport_css_width: view.width,
      viewport_css_height: view.height,
      pixel_to_css_scale_x: cssWidth / width,
      pixel_to_css_scale_y: cssHeight / height,
      origin: area === viewport ? undefined : { x: area.left || 0, y: area.top || 0 },
      shows_secret: inText || undefined,
    },
  };
}
