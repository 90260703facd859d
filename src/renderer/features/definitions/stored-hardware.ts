import type { StoredHardware } from '@shared/definitions/boards/find-board';
import { api } from '../../api/client';

export async function fetchStoredHardware(): Promise<StoredHardware> {
  const [boards, cores] = await Promise.all([
    api('GET deviceboards', { query: { all: true, orderBy: 'name' } }),
    api('GET devicecores', { query: { all: true } }),
  ]);
  return { boards: boards.items, cores: cores.items };
}
