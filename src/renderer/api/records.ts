import { apiUrl } from '@shared/api/address';
import type { ListQuery, Page } from '@shared/api/list-query';
import type { Fields, Item } from '@shared/entities/entity';
import { callAddress, itemPath } from './client';

/** The routes that every list has, for a list that is chosen as the page runs and may be a user's own. */
export const recordsAt = <T extends { id: string } = Item>(source: string) => ({
  list: (query: Partial<ListQuery>) => callAddress('GET', apiUrl(source, query)) as Promise<Page<T>>,
  read: (id: string) => callAddress('GET', itemPath(source, id)) as Promise<T>,
  create: (body: Fields) => callAddress('POST', source, { body }) as Promise<T>,
  update: (id: string, body: Fields) => callAddress('POST', itemPath(source, id), { body }) as Promise<T>,
  remove: (id: string) => callAddress('GET', `${itemPath(source, id)}/delete`),
});
