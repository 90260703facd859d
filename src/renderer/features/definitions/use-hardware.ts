import { useQuery } from '@tanstack/react-query';
import { apiUrl } from '@shared/api/address';
import type { StoredHardware } from '@shared/definitions/boards/find-board';
import { api } from '../../api/client';
import { loadCatalogue } from './load-catalogue';

export const NO_HARDWARE: StoredHardware = { boards: [], cores: [] };

export interface Hardware extends StoredHardware {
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
        loadCatalogue(),
      ]);
      return { boards: boards.items, cores: cores.items, broker };
    },
  });
