export const EXIT = { ok: 0, notOk: 1, usage: 2 } as const;

/** Blanks control and bidi characters, so that text from a page or a model cannot garble the terminal. */
export function printable(text: string): string {
  return text.replace(/(?!\n)[\p{Cc}\p{Bidi_Control}]/gu, ' ');
}

export const print = (...lines: string[]): void => console.log(printable(lines.join('\n')));
export const warn = (message: string): void => console.error(printable(`sidehand: ${message}`));

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, process.stdout.isTTY ? 2 : undefined));
}

/** Two aligned columns. */
export function printTable(rows: (readonly [string, string])[]): void {
  const width = Math.max(0, ...rows.map(([name]) => name.length));
  for (const [name, value] of rows) console.log(`  ${name.padEnd(width)}  ${value}`.trimEnd());
}
