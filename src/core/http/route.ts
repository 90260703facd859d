import type { Readable } from 'node:stream';
import { apiUrl, splitKey } from '@shared/api/address';
import type { Method, Raw, RouteSpec } from '@shared/api/route-spec';
import type { ParamName, ResultOf, RouteKey, Validated } from '@shared/api/route-types';
import type { SignedInUser } from '@shared/accounts/session';
import type { Actor } from '../store/record-source';

export interface RouteRequest<Body = unknown, Query = unknown, Param extends string = string> {
  /** One of the path's `:name` parts, or `*` for its tail, decoded. */
  param: (name: Param) => string;
  query: Query;
  body: Body;
  /** The raw body of an `upload` route. It fails with a 413 past the upload limit. */
  stream: Readable;
  /** Absent only on public routes. */
  user?: SignedInUser;
  token?: string;
  actor: Actor;
  address: string;
  /** Aborts when the caller goes away. */
  signal: AbortSignal;
}

/** The result is sent as `{data: result}` unless it is a `RawReply`. Throw an `AppError` to fail. */
export type Handler<K extends RouteKey> = (
  request: RouteRequest<Validated<K, 'body'>, Validated<K, 'query'>, ParamName<K>>,
) => Reply<ResultOf<K>> | Promise<Reply<ResultOf<K>>>;

type Reply<Result> = Result extends Raw ? RawReply : Result;

/** A route as the router holds it. */
export interface Route extends RouteSpec {
  method: Method;
  /** Under `/adminapi/` or `/api/`. Fixed parts match in any letter case. */
  path: string;
  handle(request: RouteRequest): unknown;
}

export function routeOf(key: string, spec: RouteSpec, handle: Route['handle']): Route {
  const { method, path } = splitKey(key);
  return { ...spec, method, path: apiUrl(path), handle };
}

/** An answer that is not wrapped in `{data}`. */
export class RawReply implements Raw {
  constructor(
    readonly body: string | Uint8Array | Readable,
    readonly headers: Record<string, string>,
    readonly status = 200,
  ) {}
}

export const jsonReply = (body: unknown, status = 200, write: (value: unknown) => string = JSON.stringify) =>
  new RawReply(write(body), { 'content-type': 'application/json; charset=utf-8' }, status);

export const deletedReply = () => jsonReply({ result: 'deleted' });

export function downloadReply(fileName: string, body: RawReply['body'], contentType = 'application/octet-stream') {
  return new RawReply(body, {
    'content-type': contentType,
    'content-disposition': `attachment; filename*=UTF-8''${encodeURIComponent(fileName).replaceAll("'", '%27')}`,
  });
}
