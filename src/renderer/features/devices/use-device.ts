import { useState } from 'react';
import type { DeviceView, MonitorValue } from '@shared/devices/device-state';
import { DEVICE_ENDPOINTS } from '@shared/links/device-event';
import { addressOf, allTopicsOf, topicOf } from '@shared/links/mqtt-topics';
import { useTopic } from '../../api/live-bus';
import { refresh, useApi, useNews } from '../../api/queries';
import { useCan } from '../../api/use-can';
import { useSimulation } from '../simulations';

/** A device's record, state and simulation, kept live. */
export function useDevice(name: string) {
  const path = `devices/${encodeURIComponent(name)}`;
  const live = /^[a-z0-9]+$/.test(name) ? `notifications/devices/+/${name}` : undefined;
  const record = useApi('GET devices/:id', { params: { id: name }, live });
  const view = useApi('GET devices/:id/state', { params: { id: record.data && name }, live });
  const simulation = useSimulation(useCan('flashBoards') ? record.data?.name : undefined);
  const reload = (messages: unknown[]) => messages.length > 0 && void refresh(path);
  useTopic('notifications/devicedefinitions/#', reload);
  useTopic('notifications/profiles/#', reload);
  useNews('notifications/sites/#', reload);
  useTopic(live && topicOf(name, DEVICE_ENDPOINTS.health), reload);
  return { record, view, simulation };
}

/** The monitors' values: those that the core knew, overtaken by those heard since. */
export function useLiveValues(
  name: string,
  { subsystems, values, simulated }: DeviceView,
): Record<string, MonitorValue> {
  const [heard, setHeard] = useState<Record<string, MonitorValue>>({});
  const [heardFrom, setHeardFrom] = useState(simulated);
  if (heardFrom !== simulated) {
    setHeardFrom(simulated);
    setHeard({});
  }
  useTopic(allTopicsOf(name), (messages) => {
    // The core knows what came while another tab was open, and whether an empty message was a value.
    if (messages.length === 0 || messages.some(({ payload }) => payload === '')) void refresh(`devices/${name}/state`);
    const endpoints = new Set(subsystems.flatMap(({ monitors }) => monitors.map(({ endpoint }) => endpoint)));
    const news = messages
      .filter(
        (message) => !message.retained && message.payload !== '' && (message.simulated ?? simulated) === simulated,
      )
      .map(({ topic, payload, at }) => [addressOf(topic).endpoint, { text: payload, at }] as const)
      .filter(([endpoint]) => endpoints.has(endpoint));
    if (news.length > 0) setHeard((before) => ({ ...before, ...Object.fromEntries(news) }));
  });
  const newer = Object.entries(heard).filter(([endpoint, { at = 0 }]) => at >= (values[endpoint]?.at ?? 0));
  return { ...values, ...Object.fromEntries(newer) };
}
