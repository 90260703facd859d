import { FILTER_KEYS, filterIn, filterSearch, type DeviceFilter } from '@shared/devices/device-filter';
import { withoutFilters } from '@shared/records/search';
import { useUrlParams } from '../../ui/url-params';
import { FilterBar } from './filter-bar';

/** For the list of devices, where the filter is a part of the search, and so reaches its exports and downloads. */
export function SearchFilterBar() {
  const [params, change] = useUrlParams();
  const search = params.get('search') ?? '';
  const filterBy = (filter: DeviceFilter) =>
    change({ search: `${filterSearch(filter)} ${withoutFilters(search, FILTER_KEYS)}`.trim(), page: undefined });
  return (
    <FilterBar
      filter={filterIn(search)}
      onChange={filterBy}
      px="md"
      py={8}
      style={{ borderBottom: 'var(--hairline)' }}
    />
  );
}
