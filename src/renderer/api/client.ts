import { addressOf, apiUrl, encodeBody, splitKey, type AddressParts } from '@shared/api/address';
import { AppError, type ErrorBody } from '@shared/api/errors';
import type { Method, Raw } from '@shared/api/route-spec';
import type { AddressOf, AnswerOf, CallOf, Given, KeyGiving, RouteKey } from '@shared/api/route-types';
import type { Fields } from '@shared/entities/entity';
import { setToken, useSession } from './session';

export const itemPath = (source: string, id: string) => `${source}/${encodeURIComponent(id)}`;

interface Sending {
  body?: unknown;
  signal?: AbortSignal;
}

/** A failure is thrown as the core's `AppError`. */
async function send(method: Method, address: string, { body, signal }: Sending): Promise<Response> {
  const { token } = useSession.getState();
  const response = await fetch(apiUrl(address), {
    method,
    signal,
    body: encodeBody(body),
    headers: {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(method === 'POST' && {
        'content-type': body instanceof Blob ? 'application/octet-stream' : 'application/json',
      }),
    },
  }).catch((error: unknown) => {
    if (signal?.aborted) throw error;
    throw new AppError(0, 'unreachable', 'Wirebench does not answer. Check that it is still running.');
  });
  if (response.ok) return response;

  const fallback = { error: `The server answered ${response.status}`, code: 'bad_answer' };
  const { error, code, ...extra } = (await response.json().catch(() => fallback)) as ErrorBody;
  if (code === 'unauthenticated' && useSession.getState().token === token) setToken(undefined);
  throw new AppError(response.status, code, error, extra);
}

/** The `data` at an address that is not known until the page runs: a user's API, or one that a schema names. */
export async function callAddress(method: Method, address: string, sending: Sending = {}): Promise<unknown> {
  return ((await (await send(method, address, sending)).json()) as { data: unknown }).data;
}

/** `form` stands in for `body` where the values come from a form that a schema drew, and so have no type of their own. */
type Call<K extends RouteKey> = (CallOf<K> | (AddressOf<K> & { form: Fields })) & { signal?: AbortSignal };

function prepare(key: RouteKey, call: object = {}): Parameters<typeof send> {
  const { form, body = form, signal, ...parts } = call as AddressParts & Sending & { form?: Fields };
  const { method, path } = splitKey(key);
  return [method, addressOf(path, parts), { body, signal }];
}

/** Calls a route of the map in `shared/api/routes`, and answers with the reply's `data`. */
export const api = <K extends RouteKey>(key: K, ...[call]: Given<Call<K>>) =>
  callAddress(...prepare(key, call)) as Promise<AnswerOf<K>>;

/** The whole reply, for streams and files. */
export const request = <K extends KeyGiving<Raw>>(key: K, ...[call]: Given<Call<K>>) => send(...prepare(key, call));

/** A route's address, which is also the key of its answer in the query cache. */
export const urlOf = <K extends RouteKey>(key: K, ...[parts]: Given<AddressOf<K>>) => prepare(key, parts)[1];

export function saveFile(name: string, content: Blob): void {
  const url = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** Saves the answer under the name that the core gives it. A plain link would not do: it carries no sign-in. */
export async function download<K extends KeyGiving<Raw>>(key: K, ...call: Given<Call<K>>): Promise<void> {
  const response = await request(key, ...call);
  const name = /filename\*=UTF-8''(.+)$/.exec(response.headers.get('content-disposition') ?? '')?.[1];
  saveFile(decodeURIComponent(name ?? 'download'), await response.blob());
}
