/** What a `Map` and a `WeakMap` have in common. */
interface Keyed<K, V> {
  has(key: K): boolean;
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

/** The key's value, which is made if it has none yet. Node 20 lacks `getOrInsertComputed`. */
export function getOrInsert<K, V>(map: Keyed<K, V>, key: NoInfer<K>, make: () => NoInfer<V>): V {
  if (!map.has(key)) map.set(key, make());
  return map.get(key)!;
}
