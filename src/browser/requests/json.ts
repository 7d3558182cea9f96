// Bodies are a site's own, so nothing about their shape is taken for granted.

export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** What servers put ahead of JSON so that it cannot run as a script. */
const JSON_GUARD = /^\uFEFF?\s*(\)\]\}',?|for ?\(;;\);|while ?\(1\);)?/;

/** Undefined for any other text. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.replace(JSON_GUARD, ''));
  } catch {
    return undefined;
  }
}

/** With keys in lower case and without separators, so that `errorCode` is `error_code`. */
export function withPlainKeys(fields: Fields): Fields {
  return Object.fromEntries(
    Object.entries(fields).map(([key, value]) => [key.toLowerCase().replace(/[_-]/g, ''), value]),
  );
}

/** Every string and number in it, at any depth. */
export function leavesOf(value: unknown, depth = 12): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value)];
  if (typeof value !== 'object' || value === null || depth === 0) return [];
  return Object.values(value).flatMap((inner) => leavesOf(inner, depth - 1));
}
