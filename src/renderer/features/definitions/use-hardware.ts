import { useQuery } from '@tanstack/react-query';
import type { DeviceBoard } from '@shared/entities/device-board';
import type { DeviceCore } from '@shared/entities/device-core';
import type { Page } from '@shared/api/list-query';
import { api, apiUrl } from '../../api/client';

export interface Hardware {
  boards: DeviceBoard[];
  cores: DeviceCore[];
  /** Where a board finds this computer's broker. */
  broker: { host: string; port: number };
}

/** All that the editor needs besides a definition, as it is when the editor opens. */
export const useHardware = () =>
  useQuery({
    queryKey: [apiUrl('deviceboards'), 'editor'],
    gcTime: 0,
    async queryFn(): Promise<Hardware> {
      const [boards, cores, broker] = await Promise.all([
        api.get<Page<DeviceBoard>>('deviceboards?all=1&orderBy=name'),
        api.get<Page<DeviceCore>>('devicecores?all=1'),
        api.get<Hardware['broker']>('studio/broker'),
      ]);
      return { boards: boards.items, cores: cores.items, broker };
    },
  });
