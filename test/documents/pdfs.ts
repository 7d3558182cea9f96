// PDFs from two programs: ReportLab, and Chromium's printing.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import type { Bench } from '../support/browser.js';

/** From the left, from the top, the text, and any of "bold", "right" and "field". */
export type Drawn = [x: number, y: number, text: string, ...style: string[]];

export function drawPdfs(documents: Record<string, { pages: Drawn[][]; password?: string }>) {
  // Debian's own Python sees the python3-reportlab package.
  execFileSync('/usr/bin/python3', [path.join(import.meta.dirname, 'draw.py')], { input: JSON.stringify(documents) });
}

/** Lines are 16 points apart, and their cells, between bars, 130. A cell that starts with ! is bold. */
export function grid(...lines: string[]): Drawn[] {
  return lines.flatMap((line, row) =>
    line.split('|').map((cell, column): Drawn => {
      const style = cell.startsWith('!') ? ['bold'] : [];
      return [40 + 130 * column, 60 + 16 * row, cell.replace(/^!/, ''), ...style];
    }),
  );
}

export async function printPdf(bench: Bench, html: string, file: string) {
  const page = await bench.open(
    `<style>body { font: 14px sans-serif } td, th { padding: 3px 10px; text-align: left }</style>${html}`,
  );
  const result = await page.call('browser_save', {
    format: 'pdf',
    destination_root: path.dirname(file),
    name: path.basename(file),
  });
  if (result.status !== 'ok') throw new Error(JSON.stringify(result));
  return file;
}
