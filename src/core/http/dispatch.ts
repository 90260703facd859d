import { Readable } from 'node:stream';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { notFound } from '@shared/api/errors';
import { validate } from '@shared/api/validation';
import { requireAccess, type Auth } from '../auth/auth';
import { readJsonBody, uploadStream } from './request-body';
import { RawReply, type Route, type RouteRequest } from './route';
import type { Router } from './router';

/** Whatever an API route returns is data: opened in a browser tab, it runs nothing. */
const API_HEADERS = { 'cache-control': 'no-store', 'content-security-policy': "sandbox; default-src 'none'" };

/** An empty parameter counts as left out, but a flag that stands alone, as in `?download`, is set. */
function queryOf({ query, url }: FastifyRequest, route: Route) {
  const isSetFlag = (name: string) =>
    url.split(/[?&]/).includes(name) &&
    route.query instanceof z.ZodObject &&
    Object.hasOwn(route.query.shape, name) &&
    z.safeParse(route.query.shape[name], 'true').data === true;
  return Object.fromEntries(
    Object.entries(query as object).flatMap(([name, value]) =>
      value !== '' ? [[name, value]] : isSetFlag(name) ? [[name, 'true']] : [],
    ),
  );
}

export const tokenOf = ({ headers }: FastifyRequest) => /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];

/** Runs one API call: find the route, check the caller, and only then read the body. */
export async function dispatch(router: Router, auth: Auth, request: FastifyRequest, reply: FastifyReply) {
  reply.headers(API_HEADERS);
  const found = router.find(request.method, request.url);
  if (!found) throw notFound(`There is no route ${request.method} ${request.url.split('?')[0]}`);
  const { route, params } = found;

  const token = tokenOf(request);
  requireAccess(route.access, auth.userOf(token));
  const body = route.method === 'POST' && !route.upload ? await readJsonBody(request.raw, route.shortBody) : undefined;
  // A slow body must not outlast the caller's rights.
  const user = auth.userOf(token);
  requireAccess(route.access, user);

  const query = queryOf(request, route);
  const gone = new AbortController();
  reply.raw.once('close', () => reply.raw.writableFinished || gone.abort());
  const call: RouteRequest = {
    param: (name) => params[name] ?? '',
    query: route.query ? validate(route.query, query) : query,
    body: route.body ? validate(route.body, body ?? {}) : body,
    stream: route.upload ? uploadStream(request.raw) : NO_BODY,
    user,
    token,
    actor: { user: user?.username ?? 'anonymous', from: route.path.startsWith('/api/') ? 'api' : 'admin' },
    address: request.ip,
    signal: gone.signal,
  };

  const result = await route.handle(call);
  if (result instanceof RawReply) return reply.code(result.status).headers(result.headers).send(result.body);
  return reply.send({ data: result ?? null });
}

const NO_BODY = Readable.from([]);
