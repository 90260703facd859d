import type { z } from 'zod';
import type { Raw, Typed } from './route-spec';
import type { routes } from './routes';

// Only types leave this file, so the page's bundle holds nothing of the map.
type Routes = typeof routes;

export type RouteKey = keyof Routes;

/** The keys of the routes whose handler may give a `T`. */
export type KeyGiving<T> = { [K in RouteKey]: [Extract<ResultOf<K>, T>] extends [never] ? never : K }[RouteKey];

export type ParamName<Path> = Path extends `${string}:${infer Name}/${infer Rest}`
  ? Name | ParamName<Rest>
  : Path extends `${string}:${infer Name}`
    ? Name
    : Path extends `${string}*`
      ? '*'
      : never;

/** What the handler gives. */
export type ResultOf<K extends RouteKey> = Routes[K] extends { answer: Typed<infer T> } ? T : void;

/** What a caller finds in `data`. */
export type AnswerOf<K extends RouteKey> = K extends unknown
  ? [ResultOf<K>] extends [Raw]
    ? void
    : Exclude<ResultOf<K>, Raw>
  : never;

/** The body or the query as the handler gets it. */
export type Validated<K extends RouteKey, Part extends 'body' | 'query'> =
  Routes[K] extends Record<Part, infer Schema> ? z.output<Schema> : unknown;

export type BodyOf<K extends RouteKey> = K extends unknown
  ? Routes[K] extends { upload: true }
    ? Blob | Uint8Array<ArrayBuffer>
    : Routes[K] extends { takes: Typed<infer T> }
      ? T
      : Routes[K] extends { body: infer Schema }
        ? z.input<Schema>
        : undefined
  : never;

/** The schema reads text, but callers give the values that the text stands for. */
type Unspelled<Input, Output> = { [Name in keyof Input]: Output[Name & keyof Output] };

export type QueryOf<K extends RouteKey> = K extends unknown
  ? Routes[K] extends { query: infer Schema }
    ? Unspelled<z.input<Schema>, z.output<Schema>>
    : undefined
  : never;

/** Optional if nothing in it is required. */
type Part<Name extends string, T> = undefined extends T
  ? { [N in Name]?: T }
  : Record<never, never> extends T
    ? { [N in Name]?: T }
    : { [N in Name]: T };

/** What a call must give for its address. `Missing` is what may stand for a parameter that is not known yet. */
export type AddressOf<K extends RouteKey, Missing = never> = Part<'query', QueryOf<K>> &
  ([ParamName<K>] extends [never]
    ? { params?: undefined }
    : { params: Record<ParamName<K>, string | number | Missing> });

export type CallOf<K extends RouteKey> = AddressOf<K> & Part<'body', BodyOf<K>>;

/** An argument that may be left out when nothing in it is required. */
export type Given<T> = Record<never, never> extends T ? [given?: T] : [given: T];
