/** Remembers up to `size` results, and then starts afresh. */
export function memoize<Key, Value>(size: number, compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (known.has(key)) return known.get(key) as Value;
    if (known.size >= size) known.clear();
    const value = compute(key);
    known.set(key, value);
    return value;
  };
}
