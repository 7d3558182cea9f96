export const EXIT = { ok: 0, notOk: 1, usage: 2 } as const;

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, process.stdout.isTTY ? 2 : undefined));
}

/** Two aligned columns. */
export function printTable(rows: (readonly [string, string])[]): void {
  const width = Math.max(0, ...rows.map(([name]) => name.length));
  for (const [name, value] of rows) console.log(`  ${name.padEnd(width)}  ${value}`.trimEnd());
}
