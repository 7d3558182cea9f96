// Small helpers for arrays and caches that the page code shares.

/** Computes the result for each key once. The page may change, so keep such a cache for one call only. */
export function memoized<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const cache = new Map<Key, Value>();
  return (key) => {
    if (!cache.has(key)) cache.set(key, compute(key));
    return cache.get(key) as Value;
  };
}

/** How often each value occurs. */
export function countsOf<Value>(values: Value[]): Map<Value, number> {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/** The item, if there is exactly one. */
export const sole = <Item>(items: Item[]): Item | undefined => (items.length === 1 ? items[0] : undefined);
