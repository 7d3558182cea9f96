// How far the live view lags: from a change in the tab until a second browser has it in the live picture.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { CHROMIUM } from '../drivers/common.js';
import { sidehand, SIDEHAND_CLI } from '../drivers/sidehand.js';
import { formPage } from '../pages.js';

/** Runs in the live view: the time of the first animation frame in which the picture's corner is this dark or light. */
function whenCornerIs(dark) {
  const context = document.querySelector('canvas').getContext('2d');
  return new Promise(function look(resolve) {
    const [red, , , alpha] = context.getImageData(2, 2, 1, 1).data;
    if (alpha > 0 && red < 128 === dark) resolve(Date.now());
    else requestAnimationFrame(() => look(resolve));
  });
}

export async function watch(bench) {
  const env = { ...(await bench.desktopOf(sidehand)), SIDEHAND_BROWSER: CHROMIUM };
  const run = async (...args) => (await promisify(execFile)(process.execPath, [SIDEHAND_CLI, ...args], { env })).stdout;
  const tab = bench.site.probedPage(`${formPage()}<div id=corner style="position:fixed;inset:0 75% 75% 0"></div>`);
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  try {
    await run('call', 'browser_prepare', JSON.stringify({ url: tab.url, headless: true }));
    const page = await browser.newPage();
    await page.goto(JSON.parse(await run('watch', '--json')).url);
    await page.locator('.screen:not(.blank) canvas').waitFor();
    await bench.interleave([sidehand], 30, async (_, round) => {
      await bench.rest();
      const dark = round % 2 === 0;
      const [seenAt, changedAt] = await Promise.all([
        page.evaluate(whenCornerIs, dark),
        tab.evaluate(`corner.style.background = '${dark ? '#000' : '#fff'}', Date.now()`),
      ]);
      if (round > 0) bench.record('watch-lag', sidehand, seenAt - changedAt);
    });
  } finally {
    await browser.close();
    await run('stop');
  }
}
