import type { Readable } from 'node:stream';
import type { z } from 'zod';
import type { Access } from '@shared/entities/entity';
import type { SignedInUser } from '@shared/accounts/session';
import type { Actor } from '../store/record-source';

export interface RouteRequest<Body = unknown, Query = unknown> {
  /** One of the path's `:name` parts, or `*` for its tail, decoded. */
  param(name: string): string;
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

export interface Route<Body = unknown, Query = unknown> {
  method: 'GET' | 'POST';
  /** Under `/adminapi/` or `/api/`. Fixed parts match in any letter case. */
  path: string;
  /** One line for OpenAPI. */
  summary: string;
  /** Defaults to admins only. */
  access?: Access;
  body?: z.ZodType<Body>;
  query?: z.ZodType<Query>;
  /** Anybody may call it, so a body of more than a few words is refused unread. */
  shortBody?: boolean;
  /** The body is a file, to be read from `stream`. */
  upload?: boolean;
  /** Schemas for OpenAPI alone, where the handler does its own validation. */
  documents?: { body?: z.ZodType; data?: z.ZodType };
  /** The result is sent as `{data: result}` unless it is a `RawReply`. Throw an `AppError` to fail. */
  handle(request: RouteRequest<Body, Query>): unknown;
}

/** An answer that is not wrapped in `{data}`. */
export class RawReply {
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
