import { once } from 'node:events';
import { WebSocket } from 'ws';
import { apiClient } from './core';

/** A new member of a group that exists, signed in, with `credentials`. */
export async function userIn({ api, url, services: { auth } }, type, name = type) {
  const credentials = { username: `${name}@example.com`, password: 'long enough' };
  await api.post('accounts', { ...credentials, type });
  const { token } = await auth.startSession(auth.findAccount(credentials.username));
  return Object.assign(apiClient(url, token), { credentials });
}

/** The page's websocket. `closed` gives its close code. */
export async function openSocket({ url }, token, filters = ['notifications/#']) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/adminapi/v1/bus`);
  const messages = [];
  const closed = once(socket, 'close').then(([code]) => code);
  socket.on('message', (frame) => messages.push(...JSON.parse(frame).messages));
  await once(socket, 'open');
  socket.send(JSON.stringify({ token, filters }));
  await Promise.race([once(socket, 'message'), closed]);
  return { socket, messages, closed };
}
