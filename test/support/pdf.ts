import { execFileSync, spawnSync } from 'node:child_process';

const hasPoppler = spawnSync('pdftotext', ['-v']).error === undefined;
const WITH_PDFJS = `const { getDocument } = await import('pdfjs-dist/legacy/build/pdf.mjs');
  const pdf = await getDocument({ url: process.argv[1], verbosity: 0 }).promise;
  for (let number = 1; number <= pdf.numPages; number++) {
    const { items } = await (await pdf.getPage(number)).getTextContent();
    console.log(items.map(({ str, hasEOL }) => str + (hasEOL ? ' ' : '')).join(''));
  }`;

/** As Poppler reads it, or PDF.js where there is none, with white space folded. */
export function pdfText(file: string) {
  const text = hasPoppler
    ? execFileSync('pdftotext', [file, '-'])
    : execFileSync(process.execPath, ['--input-type=module', '-e', WITH_PDFJS, file]);
  return text.toString().replace(/\s+/g, ' ').trim();
}
