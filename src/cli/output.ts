export const EXIT = { ok: 0, notOk: 1, usage: 2 } as const;

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, process.stdout.isTTY ? 2 : undefined));
}
