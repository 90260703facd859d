import { join } from 'node:path';
import { pino } from 'pino';
import { superviseCore } from '@core/supervisor';
import { SYSTEM } from '@core/store/record-source';
import { scratchFolder } from './scratch';

export const APP_FOLDER = join(import.meta.dirname, '../..');
export const ADMIN = { username: 'admin@example.com', password: 'bench-secret-1' };

/** Calls the API. A path without a leading slash is under `/adminapi/v1/`. Answers `{status, body, data, text, headers}`. */
export function apiClient(url, token) {
  async function call(method, path, body, headers = {}) {
    const raw = body instanceof Uint8Array;
    const response = await fetch(`${url}${path.startsWith('/') ? '' : '/adminapi/v1/'}${path}`, {
      method,
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
      body: body === undefined || raw ? body : JSON.stringify(body),
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    const text = bytes.toString();
    const json = response.headers.get('content-type')?.includes('application/json') ? JSON.parse(text) : undefined;
    return { status: response.status, body: json, data: json?.data, text, bytes, headers: response.headers };
  }
  return {
    token,
    get: (path, headers) => call('GET', path, undefined, headers),
    post: (path, body, headers) => call('POST', path, body, headers),
  };
}

export async function signIn(url, credentials = ADMIN) {
  const { data, text } = await apiClient(url).post('auth/login', credentials);
  if (!data) throw new Error(text);
  return apiClient(url, data.token);
}

/** A real core on free loopback ports, with the starter workspace and a signed-in admin as `api`. */
export async function startTestCore({ dataFolder = scratchFolder(), mqtt, admin = true } = {}) {
  const running = await superviseCore({
    dataFolder,
    appFolder: APP_FOLDER,
    log: pino({ level: process.env.WIREBENCH_LOG ?? 'silent' }),
    http: { host: '127.0.0.1', port: 0 },
    mqtt: { host: '127.0.0.1', port: 0, ...mqtt },
  });
  const { url, services } = running.core;
  const { accounts } = services.auth.directory;
  if (admin && !accounts.get(ADMIN.username)) await accounts.create({ ...ADMIN, type: 'admin' }, SYSTEM);
  const token = admin ? (await services.auth.startSession(accounts.get(ADMIN.username))).token : undefined;
  return {
    url,
    dataFolder,
    api: apiClient(url, token),
    anonymous: apiClient(url),
    get services() {
      return running.core.services;
    },
    get features() {
      return running.core.features;
    },
    close: () => running.close(),
  };
}

/** Posts and answers with the data; a refusal is thrown. */
export const succeeding = (apiOf) => async (path, body) => {
  const { status, data, text } = await apiOf().post(path, body);
  if (status >= 400) throw new Error(text);
  return data;
};

/** A new group that is no admin, and a client signed in as its one member. */
export async function memberOf({ api, url }, type) {
  const credentials = { username: `${type}@example.com`, password: 'long enough' };
  await api.post('groups', { name: type });
  await api.post('accounts', { ...credentials, type });
  return Object.assign(await signIn(url, credentials), { credentials });
}
