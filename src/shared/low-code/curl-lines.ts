import type { ApiItem } from './code-items';
import type { Key, Keys } from './keys';

function exampleOf(key: Key): unknown {
  const { type, min, max, of, keys = {}, options = [] } = key;
  if (key.default !== undefined) return key.default;
  const within = (wish: number) => Math.min(Math.max(wish, min ?? -Infinity), max ?? Infinity);
  switch (type) {
    case 'string':
      return key.email ? `${'a'.repeat(Math.max(1, within(16) - 12))}@example.com` : ''.padEnd(within(7), 'example');
    case 'number':
      return within(1);
    case 'boolean':
      return true;
    case 'date':
      return '2027-02-28';
    case 'link':
      return `an id from ${key.to}`;
    case 'array':
      return Array.from({ length: within(0) }, () => (of ? exampleOf(of) : 1));
    case 'record':
      return {};
    case 'object':
      return exampleRecord(keys);
    case 'union':
      return typeof options[0] === 'object' ? exampleOf(options[0]) : options[0];
  }
}

/** A record that the keys accept. */
export const exampleRecord = (keys: Keys) =>
  Object.fromEntries(
    // No example of a link is sure to exist, so one that may be left out is.
    Object.entries(keys).flatMap(([name, key]) => (key.to && key.optional ? [] : [[name, exampleOf(key)]])),
  );

const shellQuoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

/** A command for each route of an API, for a POSIX shell with `TOKEN` and `ID` set. */
export function curlLines({ routes = [], access, object = '' }: ApiItem, keys: Keys, origin: string) {
  const record = exampleRecord(keys);
  const changes = Object.fromEntries(Object.entries(record).filter(([name]) => !keys[name]!.id && !keys[name]!.static));
  const bodies = new Map([
    [`/api/v1/${object}`, record],
    [`/api/v1/${object}/:id`, changes],
  ]);
  return routes.map(({ method, path }) => {
    const body = method === 'POST' ? bodies.get(path) : undefined;
    const address = path.replace(/["$`\\]/g, '\\$&').replace(/:(\w+)/g, (_, name: string) => `$${name.toUpperCase()}`);
    const words = [
      'curl',
      method === 'POST' && !body && '-X POST',
      `"${origin}${address}"`,
      access !== 'public' && '-H "Authorization: Bearer $TOKEN"',
      body && `-H "Content-Type: application/json" -d ${shellQuoted(JSON.stringify(body))}`,
    ];
    return { method, path, command: words.filter(Boolean).join(' ') };
  });
}
