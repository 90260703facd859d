import { Readable } from 'node:stream';
import { addressOf, splitKey, type AddressParts } from '@shared/api/address';
import { notFound } from '@shared/api/errors';
import type { AnswerOf, CallOf, RouteKey } from '@shared/api/route-types';
import { validate } from '@shared/api/validation';
import { requireAccess, type Auth } from '../auth/auth';
import type { Actor } from '../store/record-source';
import type { Router } from './router';

/** Calls a route from inside the core, with the rights that the actor has now, and answers with its `data`. */
export async function callRoute<K extends RouteKey>(
  { router, auth }: { router: Router; auth: Auth },
  key: K,
  actor: Actor,
  call: CallOf<K>,
): Promise<AnswerOf<K>> {
  const { method, path } = splitKey(key);
  const { params: given, query = {}, body } = call as AddressParts & { body?: unknown };
  const address = addressOf(path, { params: given });
  const found = router.find(method, address);
  if (!found) throw notFound(`There is no route ${method} ${address}`);
  const { route, params } = found;
  const user = auth.userBehind(actor);
  requireAccess(route.access, user);
  return route.handle({
    param: (name) => params[name] ?? '',
    query: route.query ? validate(route.query, query) : {},
    body: route.body ? validate(route.body, body ?? {}) : body,
    stream: Readable.from([]),
    user,
    actor,
    address: '',
    signal: new AbortController().signal,
  }) as AnswerOf<K>;
}
