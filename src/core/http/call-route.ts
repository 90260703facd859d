import { Readable } from 'node:stream';
import { notFound } from '@shared/api/errors';
import { validate } from '@shared/api/validation';
import type { Actor } from '../store/record-source';
import type { Router } from './router';

/** Calls a route from inside the core, with an admin's rights, and answers with its `data`. The path has no query. */
export async function callRoute(
  router: Router,
  method: 'GET' | 'POST',
  path: string,
  actor: Actor,
  body?: unknown,
): Promise<unknown> {
  const found = router.find(method, path);
  if (!found) throw notFound(`There is no route ${method} ${path}`);
  const { route, params } = found;
  return route.handle({
    param: (name) => params[name] ?? '',
    query: route.query ? validate(route.query, {}) : {},
    body: route.body ? validate(route.body, body ?? {}) : body,
    stream: Readable.from([]),
    actor,
    address: '',
    signal: new AbortController().signal,
  });
}
