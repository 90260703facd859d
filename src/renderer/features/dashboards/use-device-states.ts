import { useQueries } from '@tanstack/react-query';
import { apiUrl } from '@shared/api/address';
import { AppError, messageOf } from '@shared/api/errors';
import type { DeviceView } from '@shared/devices/device-state';
import { api } from '../../api/client';
import { useTopic } from '../../api/live-bus';
import { queryClient } from '../../api/queries';

export interface ShownDevice {
  state?: DeviceView;
  /** Why there is no state, or why it may be old. */
  problem?: string;
}

/** For what no notification tells, such as an edited definition. */
const REFETCH_MS = 30_000;

const keyOf = (name: string) => [apiUrl(`devices/${encodeURIComponent(name)}/state`)];

/** The states of a tile's devices, kept live. Tiles of one device share its query. */
export function useDeviceStates(names: string[]): ShownDevice[] {
  const unique = [...new Set(names)];
  useTopic('notifications/devices/#', (messages) => {
    // By name and not by id, or a rename would show as a deletion until the tile has followed it.
    const changed = new Set(messages.map(({ payload }) => (JSON.parse(payload) as { name?: string }).name));
    // An empty batch means that news may have been missed.
    const isNamed = (name: string) => messages.length === 0 || changed.has(name);
    for (const name of unique.filter(isNamed))
      void queryClient.invalidateQueries({ queryKey: keyOf(name) }, { cancelRefetch: false });
  });
  const queries = useQueries({
    queries: unique.map((id) => ({
      queryKey: keyOf(id),
      queryFn: () => api('GET devices/:id/state', { params: { id } }),
      refetchInterval: REFETCH_MS,
    })),
  });
  return names.map((name) => {
    const { data, error } = queries[unique.indexOf(name)]!;
    if (error instanceof AppError && error.status === 404)
      return { problem: `The device ${name.replace(/-deleted(-\d+)?$/, '')} was deleted.` };
    return { state: data, problem: error ? messageOf(error) : undefined };
  });
}
