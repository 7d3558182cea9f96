const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
/** A longer timer would fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Milliseconds from `90s`, `30m`, `8h` or a bare number of seconds. Undefined for anything else. */
export function parseDuration(text: string): number | undefined {
  const [, amount, unit = 's'] = /^(\d+(?:\.\d+)?) ?(ms|s|m|h|d)?$/.exec(text.trim()) ?? [];
  const ms = Math.ceil(Number(amount) * (UNIT_MS[unit] ?? NaN));
  return ms <= LONGEST_TIMER_MS ? ms : undefined;
}
