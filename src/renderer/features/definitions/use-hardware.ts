import { useQuery } from '@tanstack/react-query';
import { apiUrl } from '@shared/api/address';
import type { DeviceBoard } from '@shared/entities/device-board';
import type { DeviceCore } from '@shared/entities/device-core';
import { api } from '../../api/client';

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
        api('GET deviceboards', { query: { all: true, orderBy: 'name' } }),
        api('GET devicecores', { query: { all: true } }),
        api('GET studio/broker'),
      ]);
      return { boards: boards.items, cores: cores.items, broker };
    },
  });
