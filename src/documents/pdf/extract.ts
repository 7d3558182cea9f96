// Runs in a thread of its own, which is ended if a file takes too long.
import { createRequire } from 'node:module';
import path from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { getDocument, Util, VerbosityLevel, type PDFPageProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { messageOf } from '../../contract/errors.js';
import { linesOf, type Line, type TextRun } from './layout.js';

export type Extraction = { pages: Line[][] } | { fault: 'encrypted' | 'damaged' | 'long'; detail: string };

interface Widget {
  fieldType?: string;
  fieldValue?: string | string[] | null;
  /** What `fieldValue` is while this box or radio button is on. */
  exportValue?: string;
  buttonValue?: string;
  pushButton?: boolean;
  hidden?: boolean;
  rect: number[];
}

const { mostPages } = workerData as { mostPages: number };
const FIELD_SIZE = 10;
const library = path.dirname(createRequire(import.meta.url).resolve('pdfjs-dist/package.json'));

const RADICALS = /[\u2e80-\u2fdf]/g;
const ideographs = new Map<string, string>();

/** A font may draw a character and its radical alike, and a PDF then names the radical. The two sort as equal. */
function ideographFor(radical: string): string {
  let found = ideographs.get(radical) ?? radical.normalize('NFKC');
  if (found === radical) {
    const collator = new Intl.Collator('en', { sensitivity: 'base' });
    const all = Array.from({ length: 0xa000 - 0x4e00 }, (_, index) => String.fromCharCode(0x4e00 + index));
    found = all.find((ideograph) => collator.compare(ideograph, radical) === 0) ?? radical;
  }
  ideographs.set(radical, found);
  return found;
}

async function printedText(page: PDFPageProxy, toPage: number[]): Promise<TextRun[]> {
  const { items } = await page.getTextContent();
  return items.flatMap((item) => {
    if (!('str' in item) || !item.str.trim()) return [];
    const [across = 0, down = 0, , height = 0, left = 0, baseline = 0] = Util.transform(
      toPage,
      item.transform,
    ) as number[];
    // Stamps and watermarks stand at an angle.
    if (Math.abs(down) > Math.abs(across) / 10) return [];
    const text = item.str.trim().replace(RADICALS, ideographFor);
    return { text, left, right: left + item.width, baseline, size: Math.abs(height), font: item.fontName };
  });
}

function shownIn({ fieldType, fieldValue, exportValue, buttonValue, pushButton, hidden }: Widget): string {
  if (hidden || pushButton) return '';
  if (fieldType === 'Btn') return fieldValue === (exportValue ?? buttonValue) ? '☑' : '☐';
  return [fieldValue ?? []].flat().join(', ').trim();
}

/** What was typed into a form is not part of its page. */
async function filledFields(page: PDFPageProxy, toPage: number[]): Promise<TextRun[]> {
  return ((await page.getAnnotations()) as Widget[]).flatMap((widget) => {
    const text = shownIn(widget);
    if (!text) return [];
    const box = [Infinity, Infinity, -Infinity, -Infinity];
    Util.axialAlignedBoundingBox(widget.rect, toPage, box);
    const [left = 0, top = 0, right = 0, bottom = 0] = box;
    const baseline = top + Math.min(bottom - top, 2.4 * FIELD_SIZE) / 2 + FIELD_SIZE / 3;
    return {
      text,
      left,
      right: Math.min(right, left + (text.length * FIELD_SIZE) / 2),
      baseline,
      size: FIELD_SIZE,
      font: '',
    };
  });
}

async function extract(data: Uint8Array): Promise<Extraction> {
  const task = getDocument({
    data,
    // Chinese and Japanese files often name a standard encoding in place of holding one.
    cMapUrl: `${path.join(library, 'cmaps')}/`,
    standardFontDataUrl: `${path.join(library, 'standard_fonts')}/`,
    isEvalSupported: false,
    // Otherwise half a page would pass for the whole.
    stopAtErrors: true,
    verbosity: VerbosityLevel.ERRORS,
  });
  try {
    const document = await task.promise;
    if (document.numPages > mostPages) return { fault: 'long', detail: String(document.numPages) };
    const pages: Line[][] = [];
    for (let number = 1; number <= document.numPages; number++) {
      const page = await document.getPage(number);
      const { transform } = page.getViewport({ scale: 1 });
      pages.push(linesOf([...(await printedText(page, transform)), ...(await filledFields(page, transform))]));
    }
    return { pages };
  } catch (error) {
    return { fault: (error as Error).name === 'PasswordException' ? 'encrypted' : 'damaged', detail: messageOf(error) };
  } finally {
    await task.destroy();
  }
}

parentPort?.on('message', (data: Uint8Array) => void extract(data).then((done) => parentPort?.postMessage(done)));
