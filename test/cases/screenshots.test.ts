import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { findBrowser } from '../../src/browser/launch/find.js';
import { ok, useBrowser } from '../support/browser.js';

const folder = mkdtempSync(path.join(os.tmpdir(), 'sidehand-scaled-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** The browser as a person with a dense screen and a default zoom has it. */
function scaledBrowser(scale: number, zoom: number) {
  const preferences = JSON.stringify({ partition: { default_zoom_level: { x: Math.log(zoom) / Math.log(1.2) } } });
  const script = `#!/bin/sh
for flag; do case $flag in --user-data-dir=*) profile=\${flag#*=}/Default;; esac; done
mkdir -p "$profile" && echo '${preferences}' > "$profile/Preferences"
exec "${findBrowser()}" --force-device-scale-factor=${scale} "$@"`;
  const file = path.join(folder, `browser-${scale}`);
  writeFileSync(file, script, { mode: 0o755 });
  return file;
}

/** For the page to run: the picture's size, and the middle of its red pixels. */
const findRed = ({ mime_type, data }) => `(async () => {
  const picture = await createImageBitmap(await (await fetch('data:${mime_type};base64,${data}')).blob());
  const { width, height } = picture;
  const context = new OffscreenCanvas(width, height).getContext('2d');
  context.drawImage(picture, 0, 0);
  const pixels = context.getImageData(0, 0, width, height).data;
  const red = [];
  for (let at = 0; at < pixels.length; at += 4) if (pixels[at] > 200 && pixels[at + 1] < 60) red.push(at / 4);
  const mean = (of) => red.reduce((sum, pixel) => sum + of(pixel), 0) / red.length;
  return { width, height, x: mean((pixel) => pixel % width), y: mean((pixel) => Math.floor(pixel / width)) };
})()`;

describe.skipIf(process.platform === 'win32').each([
  [1, 1],
  [2, 1.5],
])('at device scale %s and zoom %s', (scale, zoom) => {
  const bench = useBrowser({ settings: { browser: scaledBrowser(scale, zoom) } });

  test('a point in the screenshot, mapped as it says, is the point clicked', async () => {
    const page = await bench.open('clicks/marker.html');
    expect(await page.evaluate('devicePixelRatio')).toBeCloseTo(scale * zoom);
    const { image, screenshot } = await page.look({ include_screenshot: true });
    const red = await page.evaluate(findRed(image));
    expect(Math.max(red.width, red.height)).toBeLessThanOrEqual(2000);
    expect(Math.abs(red.width * screenshot.pixel_to_css_scale_x - screenshot.viewport_css_width)).toBeLessThan(1);
    const point = { x: red.x * screenshot.pixel_to_css_scale_x, y: red.y * screenshot.pixel_to_css_scale_y };
    expect(Math.hypot(point.x - 316, point.y - 226)).toBeLessThan(2);
    ok(await page.call('browser_click', point));
    expect(bench.site.events('hit')).toEqual(['marker']);
  });

  test('a ref in a cross-site frame is hit', async () => {
    const page = await bench.openUnseen('frames/nested.html?0');
    await page.until('End of level 3');
    ok(await page.click('Send 1'));
    expect(bench.site.events('sent')).toEqual([[1, '', true]]);
  });
});
