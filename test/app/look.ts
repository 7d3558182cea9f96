import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
/** A folder for a picture of each screen. */
export const PICTURES = process.env.SIDEHAND_TEST_PICTURES;

const LOOKS = [
  { colorScheme: 'light', width: 1280, height: 820 },
  { colorScheme: 'dark', width: 420, height: 820 },
] as const;

/** Holds the screen to axe-core and to the width of its window: wide and light, then narrow and dark. */
export async function look(page: Page, name: string) {
  const before = page.viewportSize()!;
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(AXE);
  for (const { colorScheme, ...size } of LOOKS) {
    await page.setViewportSize(size);
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor();
    const { language, findings, width } = await page.evaluate(async () => {
      const { violations } = await (window as any).axe.run({ resultTypes: ['violations'] });
      const findings = violations
        .filter(({ impact }) => impact === 'serious' || impact === 'critical')
        .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`));
      const { lang, scrollWidth } = document.documentElement;
      return { language: lang.slice(0, 2), findings, width: scrollWidth };
    });
    if (PICTURES)
      await page.screenshot({ path: path.join(PICTURES, `${name}-${language}-${colorScheme}.png`), fullPage: true });
    expect.soft(findings, `${name}, ${colorScheme}`).toEqual([]);
    expect.soft(width, `${name} fits its window`).toBeLessThanOrEqual(size.width);
  }
  await page.setViewportSize(before);
  await page.emulateMedia({ colorScheme: 'light' });
}
