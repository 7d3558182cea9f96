import { once } from 'node:events';
import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright-core';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { findBrowser } from '../../src/browser/launch/find.js';
import { eventually } from '../support/site.js';

/** The person's own browser, for the tests of a file. */
export function usePersonsBrowser() {
  let browser: Browser;
  beforeAll(async () => void (browser = await chromium.launch({ executablePath: findBrowser() })));
  afterAll(() => browser.close());
  return async (url: string, options: BrowserContextOptions = {}) => {
    const page = await browser.newPage({ viewport: { width: 1440, height: 820 }, locale: 'en-GB', ...options });
    onTestFinished(() => page.close());
    await page.goto(url);
    return page;
  };
}

/** Clicks the live picture where it shows this point of the tab. */
export async function clickPicture(page: Page, x: number, y: number) {
  const canvas = page.locator('.yours .screen:not(.blank) canvas');
  await canvas.waitFor();
  const scale = await canvas.evaluate((shown: HTMLCanvasElement) => shown.clientWidth / shown.width);
  await canvas.click({ position: { x: x * scale, y: y * scale } });
}

/** The red, green and blue of the live picture at a point of the tab. */
export function colourAt(page: Page, x: number, y: number) {
  return page
    .locator('canvas')
    .evaluate(
      (canvas: HTMLCanvasElement, at) => [...canvas.getContext('2d')!.getImageData(at.x, at.y, 1, 1).data].slice(0, 3),
      { x, y },
    );
}

/** A program that holds a link, and sends what it likes. */
export async function connect(link: string, headers = {}) {
  const socket = new WebSocket(`${link.replace('http', 'ws')}live`, { headers });
  const seen = { state: undefined as any, frames: 0 };
  socket.on('message', (data, isBinary) => {
    if (isBinary) seen.frames++;
    else seen.state = JSON.parse(String(data)).state ?? seen.state;
  });
  await once(socket, 'open');
  onTestFinished(() => socket.terminate());
  await eventually(() => seen.state);
  /** Resolves once the server has read the message. */
  const send = async (message: object) => {
    socket.send(JSON.stringify(message));
    socket.ping();
    await once(socket, 'pong');
  };
  return { seen, send };
}
