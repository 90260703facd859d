import type { z } from 'zod';
import type { Access } from '../accounts/permissions';

export type Method = 'GET' | 'POST';

/** An answer that is not wrapped in `{data}`: a file, a stream, or `{result: "deleted"}`. */
export interface Raw {
  readonly status: number;
  readonly headers: Record<string, string>;
}

/** Carries a type and nothing else. */
export interface Typed<T> {
  readonly type?: [T];
}

/** The type of what a route answers. The handler is checked against it, and callers infer it. */
export const answer = <T>(): Typed<T> => ({});

/** The type of a body that the handler validates itself. */
export const takes = answer;

/** All that is known of a route but its address and its handler. */
export interface RouteSpec {
  /** One line for OpenAPI. */
  summary: string;
  /** Defaults to admins only. */
  access?: Access;
  body?: z.ZodType;
  query?: z.ZodType;
  /** Anybody may call it, so a body of more than a few words is refused unread. */
  shortBody?: boolean;
  /** The body is a file, to be read from the request's `stream`. */
  upload?: true;
  /** Schemas for OpenAPI alone, where the handler does its own validation. No start should have to make them. */
  documents?: () => { body?: z.ZodType; data?: z.ZodType };
  /** What callers send, where the handler does its own validation. */
  takes?: Typed<unknown>;
  /** Without one, the route answers `{data: null}`. */
  answer?: Typed<unknown>;
}

/** A key is a method and a path, which is under `/adminapi/v1/` unless it starts with a slash. */
export const defineRoutes = <Specs extends Record<`${Method} ${string}`, RouteSpec>>(specs: Specs): Specs => specs;
