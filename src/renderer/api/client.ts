import { AppError, type ErrorBody } from '@shared/api/errors';
import { setToken, useSession } from './session';

export type QueryValues = Record<string, string | number | boolean | undefined>;

/** A path without a leading slash is under `/adminapi/v1/`. */
export function apiUrl(path: string, query: QueryValues = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value === undefined || value === '' ? [] : [[name, String(value)]],
  );
  const search = given.length > 0 ? `${path.includes('?') ? '&' : '?'}${new URLSearchParams(given)}` : '';
  return `${path.startsWith('/') ? '' : '/adminapi/v1/'}${path}${search}`;
}

export const itemPath = (source: string, id: string) => `${source}/${encodeURIComponent(id)}`;

/** The raw answer, for streams and files. A failure is thrown as the core's `AppError`. */
export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const { token } = useSession.getState();
  const response = await fetch(apiUrl(path), {
    ...init,
    headers: { ...(token && { authorization: `Bearer ${token}` }), ...init.headers },
  }).catch((error: unknown) => {
    if (init.signal?.aborted) throw error;
    throw new AppError(0, 'unreachable', 'Wirebench does not answer. Check that it is still running.');
  });
  if (response.ok) return response;

  const fallback = { error: `The server answered ${response.status}`, code: 'bad_answer' };
  const { error, code, ...extra } = (await response.json().catch(() => fallback)) as ErrorBody;
  if (code === 'unauthenticated' && useSession.getState().token === token) setToken(undefined);
  throw new AppError(response.status, code, error, extra);
}

const dataOf = async <T>(answer: Promise<Response>) => ((await (await answer).json()) as { data: T }).data;

export function saveFile(name: string, content: Blob): void {
  const url = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** Each call answers with the `data` of the reply. */
export const api = {
  get: <T>(path: string, signal?: AbortSignal) => dataOf<T>(request(path, { signal })),

  post: <T>(path: string, body?: unknown, signal?: AbortSignal) =>
    dataOf<T>(
      request(path, {
        method: 'POST',
        body: JSON.stringify(body),
        headers: { 'content-type': 'application/json' },
        signal,
      }),
    ),

  upload: <T>(path: string, file: Blob, signal?: AbortSignal) =>
    dataOf<T>(
      request(path, { method: 'POST', body: file, headers: { 'content-type': 'application/octet-stream' }, signal }),
    ),

  /** Saves the answer under the name that the core gives it. A plain link would not do: it carries no sign-in. */
  async download(path: string, init?: RequestInit): Promise<void> {
    const response = await request(path, init);
    const name = /filename\*=UTF-8''(.+)$/.exec(response.headers.get('content-disposition') ?? '')?.[1];
    saveFile(decodeURIComponent(name ?? 'download'), await response.blob());
  },
};
