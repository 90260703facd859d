import { useEffect, useEffectEvent } from 'react';
import { create } from 'zustand';
import {
  BUS_SOCKET_PATH,
  BUS_SOCKET_REFUSED,
  type BusSocketBatch,
  type BusSocketRequest,
  type LiveMessage,
} from '@shared/broker/bus-socket';
import { useSession } from './session';

/** Called with no messages each time the subscription (re)starts: whatever happened before that was missed. */
export type BatchListener = (messages: LiveMessage[], skipped: number) => void;

const RECONNECT_MS = 1000;

/**
 * `lost` is set from a broken connection until the next one works; `refusals` counts sign-ins that the core ended.
 * The core lets only those listen who may see devices, so nobody else tries.
 */
export const useBusStatus = create(() => ({ lost: false, refusals: 0, mayListen: false }));

const listeners = new Map<string, Set<BatchListener>>();
let socket: WebSocket | undefined;

function sendFilters(leaveOut?: string): void {
  const { token } = useSession.getState();
  if (!token || !useBusStatus.getState().mayListen) return;
  if (!socket && listeners.size > 0) connect();
  if (socket?.readyState !== WebSocket.OPEN) return;
  socket.send(
    JSON.stringify({
      token,
      filters: [...listeners.keys()].filter((filter) => filter !== leaveOut),
    } satisfies BusSocketRequest),
  );
}

function connect(): void {
  socket = new WebSocket(`${location.origin.replace(/^http/, 'ws')}${BUS_SOCKET_PATH}`);
  socket.onopen = () => {
    useBusStatus.setState({ lost: false });
    sendFilters();
  };
  socket.onmessage = ({ data }: MessageEvent<string>) => {
    const { filter, messages, skipped } = JSON.parse(data) as BusSocketBatch;
    for (const listener of listeners.get(filter) ?? []) listener(messages, skipped);
  };
  socket.onclose = ({ code }) => {
    useBusStatus.setState(({ refusals }) =>
      code === BUS_SOCKET_REFUSED ? { refusals: refusals + 1 } : { lost: true },
    );
    setTimeout(() => {
      socket = undefined;
      sendFilters();
    }, RECONNECT_MS);
  };
}

useSession.subscribe(() => sendFilters());
useBusStatus.subscribe((now, before) => now.mayListen !== before.mayListen && sendFilters());

export function subscribeToTopic(filter: string, listener: BatchListener): () => void {
  // Subscribing afresh makes the core replay retained messages for the newcomer.
  if (listeners.has(filter)) sendFilters(filter);
  else listeners.set(filter, new Set());
  listeners.get(filter)!.add(listener);
  sendFilters();
  return () => {
    listeners.get(filter)?.delete(listener);
    if (listeners.get(filter)?.size === 0) listeners.delete(filter);
    sendFilters();
  };
}

/** Hears an MQTT topic filter while the component is mounted, in batches some 50 ms apart. */
export function useTopic(filter: string | undefined, listener: BatchListener): void {
  const onBatch = useEffectEvent(listener);
  useEffect(
    () => (filter ? subscribeToTopic(filter, (messages, skipped) => onBatch(messages, skipped)) : undefined),
    [filter],
  );
}
