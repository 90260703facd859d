import { DEFAULT_PAGE_SIZE } from '@shared/api/list-query';
import { useUrlParams } from '../ui/url-params';

export const PAGE_SIZES = [10, 15, 20, 25, 50, 100, 500, 1000];

/** A list's paging, order and search, all kept in the URL. */
export function useListParams(order?: { by: string; direction: 'asc' | 'desc' }) {
  const [params, change] = useUrlParams();
  const whole = (name: string, least: number) => {
    const text = params.get(name) ?? '';
    return /^\d+$/.test(text) && Number(text) >= least ? Number(text) : undefined;
  };
  const chosenOrder = params.get('orderBy');
  const direction = params.get('orderDirection') ?? (chosenOrder ? 'asc' : (order?.direction ?? 'desc'));
  const query = {
    page: whole('page', 0) ?? 0,
    itemsPerPage: whole('itemsPerPage', 1) ?? DEFAULT_PAGE_SIZE,
    orderBy: chosenOrder ?? order?.by,
    orderDirection: direction === 'desc' ? ('desc' as const) : ('asc' as const),
    search: params.get('search') ?? '',
  };
  return { params, query, change };
}

export type ListParams = ReturnType<typeof useListParams>;
