// CF_HTML: UTF-8, after a header that gives the document's and the fragment's offsets in bytes.

const BEFORE = '<html><body>\r\n<!--StartFragment-->';
const AFTER = '<!--EndFragment-->\r\n</body></html>';

function header(offsets: number[]): string {
  const names = ['StartHTML', 'EndHTML', 'StartFragment', 'EndFragment'];
  const lines = names.map((name, index) => `${name}:${String(offsets[index] ?? 0).padStart(10, '0')}\r\n`);
  return `Version:0.9\r\n${lines.join('')}`;
}

export function toHtmlFormat(fragment: string): Buffer {
  const start = header([]).length;
  const fragmentStart = start + BEFORE.length;
  const fragmentEnd = fragmentStart + Buffer.byteLength(fragment);
  const offsets = [start, fragmentEnd + AFTER.length, fragmentStart, fragmentEnd];
  return Buffer.from(`${header(offsets)}${BEFORE}${fragment}${AFTER}\0`);
}

export function fromHtmlFormat(bytes: Buffer): string | undefined {
  const [description = ''] = bytes.toString('latin1').split('<', 1);
  const [start, end] = ['StartFragment', 'EndFragment'].map((name) =>
    Number(new RegExp(`${name}:\\s*(\\d+)`).exec(description)?.[1]),
  ) as [number, number];
  return start <= end && end <= bytes.length ? bytes.toString('utf8', start, end) : undefined;
}
