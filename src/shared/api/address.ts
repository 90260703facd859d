import type { Method } from './route-spec';

export type QueryValues = Record<string, string | number | boolean | undefined>;

/** A path without a leading slash is under `/adminapi/v1/`. */
export function apiUrl(path: string, query: QueryValues = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value === undefined || value === '' ? [] : [[name, String(value)]],
  );
  const search = given.length > 0 ? `${path.includes('?') ? '&' : '?'}${new URLSearchParams(given)}` : '';
  return `${path.startsWith('/') ? '' : '/adminapi/v1/'}${path}${search}`;
}

export interface AddressParts {
  params?: Record<string, string | number | undefined>;
  query?: object;
}

/** A route's path with its `:name` parts and its `*` tail filled in, and its query. */
export function addressOf(path: string, { params = {}, query }: AddressParts = {}): string {
  const filled = path.replace(/:(\w+)|\*$/g, (tail, name?: string) =>
    name ? encodeURIComponent(params[name] ?? '') : String(params[tail]).split('/').map(encodeURIComponent).join('/'),
  );
  return apiUrl(filled, query as QueryValues);
}

export function splitKey(key: string): { method: Method; path: string } {
  const [method, path] = key.split(' ') as [Method, string];
  return { method, path };
}

/** What to fetch for a call of a route. A body that is not a file goes as JSON. */
export function requestOf(key: string, call: object = {}) {
  const { body, ...parts } = call as AddressParts & { body?: unknown };
  const { method, path } = splitKey(key);
  return { method, address: addressOf(path, parts), body: encodeBody(body) };
}

export const encodeBody = (body: unknown): BodyInit | undefined =>
  body instanceof Blob || body instanceof Uint8Array ? (body as BodyInit) : JSON.stringify(body);
