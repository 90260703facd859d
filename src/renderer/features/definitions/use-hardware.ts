import { useQuery } from '@tanstack/react-query';
import { apiUrl } from '@shared/api/address';
import type { StoredHardware } from '@shared/definitions/boards/find-board';
import { api } from '../../api/client';
import { loadCatalogue } from './load-catalogue';
import { fetchStoredHardware } from './stored-hardware';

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
      const [stored, broker] = await Promise.all([fetchStoredHardware(), api('GET studio/broker'), loadCatalogue()]);
      return { ...stored, broker };
    },
  });
