import { isUtf8 } from 'node:buffer';
import type { WebSocket } from 'ws';
import { z } from 'zod';
import { permits, rightsText, type Rights } from '@shared/accounts/permissions';
import { BUS_SOCKET_REFUSED, type BusSocketBatch } from '@shared/broker/bus-socket';
import { isTopicFilter } from '@shared/broker/topics';
import type { Auth } from '../auth/auth';
import type { Hearing } from '../auth/hearing';
import type { Bus } from '../broker/bus';

const FLUSH_MS = 50;
const SIGN_IN_MS = 5000;
const MAX_BATCH_MESSAGES = 5000;
const MAX_BATCH_BYTES = 4 * 1024 * 1024;
const MAX_UNSENT_BYTES = 1024 * 1024;
const POLICY_VIOLATION = 1008;

const requestSchema = z.object({ token: z.string(), filters: z.array(z.string().refine(isTopicFilter)).max(200) });

interface Subscription extends BusSocketBatch {
  bytes: number;
  end(): void;
}

/** Carries bus messages to one page, in bounded batches, for as long as its sign-in has the rights that it began with. */
export function serveBusSocket(socket: WebSocket, auth: Auth, bus: Bus, hearing: Hearing): void {
  const subscriptions = new Map<string, Subscription>();
  let token: string | undefined;
  let user: Rights | undefined;
  let flushTimer: NodeJS.Timeout | undefined;

  const stillAllowed = () => {
    const now = auth.userOf(token);
    if (now && permits('viewDevices', now) && rightsText(now) === rightsText((user ??= now))) return true;
    stop();
    socket.close(BUS_SOCKET_REFUSED, 'Sign in as someone who may see devices');
    return false;
  };

  const flush = () => {
    flushTimer = undefined;
    if (!stillAllowed()) return;
    if (socket.bufferedAmount > MAX_UNSENT_BYTES) return scheduleFlush();
    for (const subscription of subscriptions.values()) {
      const { filter, messages, skipped } = subscription;
      if (messages.length + skipped === 0) continue;
      socket.send(JSON.stringify({ filter, messages, skipped } satisfies BusSocketBatch));
      Object.assign(subscription, { messages: [], skipped: 0, bytes: 0 });
    }
  };
  const scheduleFlush = () => void (flushTimer ??= setTimeout(flush, FLUSH_MS));

  const subscribe = (filter: string) => {
    const subscription: Subscription = { filter, messages: [], skipped: 0, bytes: 0, end() {} };
    subscriptions.set(filter, subscription);
    subscription.end = bus.subscribe(filter, (message) => {
      const heard = hearing(message, user!);
      if (!heard) return;
      const { topic, payload, retained, retainedAt, from } = heard;
      // Retained values arrive all at once and only once, so only their size is limited.
      if ((!retained && subscription.messages.length >= MAX_BATCH_MESSAGES) || subscription.bytes > MAX_BATCH_BYTES) {
        subscription.skipped++;
      } else {
        const simulated = from === 'user' ? undefined : from && from === 'simulation';
        const encoding = isUtf8(payload) ? undefined : 'base64';
        subscription.messages.push({
          topic,
          payload: payload.toString(encoding),
          encoding,
          at: Date.now(),
          retained,
          retainedAt,
          simulated,
        });
        subscription.bytes += topic.length + payload.length;
      }
      scheduleFlush();
    });
    // An empty batch tells the page that it now misses nothing.
    socket.send(JSON.stringify({ filter, messages: [], skipped: 0 } satisfies BusSocketBatch));
  };

  socket.on('message', (frame) => {
    let request;
    try {
      request = requestSchema.parse(JSON.parse(String(frame)));
    } catch {
      return socket.close(POLICY_VIOLATION, 'Expected {token, filters}');
    }
    token = request.token;
    if (socket.readyState !== socket.OPEN || !stillAllowed()) return;
    for (const [filter, subscription] of subscriptions) {
      if (request.filters.includes(filter)) continue;
      subscription.end();
      subscriptions.delete(filter);
    }
    for (const filter of request.filters) if (!subscriptions.has(filter)) subscribe(filter);
  });

  const signInTimer = setTimeout(stillAllowed, SIGN_IN_MS);
  const stopWatchingAccess = auth.onAccessChange(() => token && stillAllowed());
  function stop() {
    clearTimeout(signInTimer);
    clearTimeout(flushTimer);
    stopWatchingAccess();
    for (const subscription of subscriptions.values()) subscription.end();
    subscriptions.clear();
  }
  socket.on('close', stop);
}
