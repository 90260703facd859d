import PQueue from 'p-queue';
import { apiUrl } from '@shared/api/address';
import type { BodyOf } from '@shared/api/route-types';
import { pause } from '@shared/waiting';
import type { Simulation } from '@shared/simulations/simulation';
import { twinTopic, type InputValue, type TwinView } from '@shared/twins/twin';
import { api } from '../../api/client';
import { useTopic } from '../../api/live-bus';
import { queryClient, refresh, useApi } from '../../api/queries';

const pathOf = (device: string) => `devices/${device}/simulation`;

/** What runs in place of a device, kept live. */
export function useSimulation(device: string | undefined) {
  const path = device && pathOf(device);
  useTopic(device && twinTopic(device), (messages) => {
    const key = [apiUrl(path!)];
    const known = queryClient.getQueryData<Simulation>(key);
    const last = messages.at(-1);
    if (last?.payload && known?.twin)
      queryClient.setQueryData(key, { ...known, twin: JSON.parse(last.payload) as TwinView });
    else void refresh(path!);
  });
  return useApi('GET devices/:id/simulation', {
    params: { id: device },
    live: `notifications/devices/+/${device}`,
    refetchInterval: 5000,
  });
}

/** Starts a virtual device or a twin, or changes the one that runs. */
export async function simulate(device: string, body: BodyOf<'POST devices/:id/simulation'> = {}): Promise<void> {
  await api('POST devices/:id/simulation', { params: { id: device }, body });
  await refresh(pathOf(device));
}

export async function stopSimulating(device: string): Promise<void> {
  await api('POST devices/:id/simulation/stop', { params: { id: device } });
  await refresh(pathOf(device));
}

const inputs = new PQueue({ concurrency: 1 });

/** In turn, so that a release cannot overtake its press. `afterMs` is counted from the input before. */
export function setInput(device: string, endpoint: string, value: InputValue, afterMs = 0): Promise<unknown> {
  const send = () => api('POST devices/:id/simulation/inputs', { params: { id: device }, body: { endpoint, value } });
  return inputs.add(() => pause(afterMs).then(send));
}
