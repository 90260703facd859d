import { Group, MultiSelect, Select, type GroupProps } from '@mantine/core';
import { IconCurrentLocation, IconMapPin, IconTag } from '@tabler/icons-react';
import { deviceFilterSchema, filterParams, type DeviceFilter } from '@shared/devices/device-filter';
import { useUrlParams } from '../../ui/url-params';
import { useChoices } from './use-choices';

const SHOWN = 100;

/** The filter that the URL's `site`, `tags` and `location` give. */
export function useUrlFilter(): [DeviceFilter, (filter: DeviceFilter) => void] {
  const [params, change] = useUrlParams();
  return [
    deviceFilterSchema.safeParse(Object.fromEntries(params)).data ?? {},
    (filter) => change(filterParams(filter)),
  ];
}

interface Props extends Omit<GroupProps, 'onChange'> {
  filter: DeviceFilter;
  onChange(filter: DeviceFilter): void;
}

/** It offers only what is in use, so a fleet without sites, tags or locations has no bar. */
export function FilterBar({ filter, onChange, ...layout }: Props) {
  const { sites, tags, locations } = useChoices(filter.site);
  // What the URL names stays on show, so that it can be cleared.
  const offered = (known: string[], held: string | string[] = []) =>
    [...new Set([...known, ...[held].flat()])].filter(Boolean);
  const data = {
    site: offered(sites, filter.site),
    tags: offered(tags, filter.tags),
    location: offered(locations, filter.location),
  };
  if (Object.values(data).flat().length === 0) return null;
  const shared = (name: string) =>
    ({
      size: 'xs',
      flex: '1 1 140px',
      miw: 140,
      searchable: true,
      clearable: true,
      limit: SHOWN,
      'aria-label': `Filter by ${name}`,
      clearButtonProps: { 'aria-label': `Clear the ${name} filter` },
      nothingFoundMessage: 'Nothing to choose',
    }) as const;
  return (
    <Group role="group" aria-label="Filters" gap="xs" align="flex-start" {...layout}>
      {data.site.length > 0 && (
        <Select
          {...shared('site')}
          maw={220}
          placeholder="All sites"
          leftSection={<IconMapPin size={14} />}
          data={data.site}
          value={filter.site || null}
          // A location means nothing at another site.
          onChange={(site) => onChange({ tags: filter.tags, site: site ?? undefined })}
        />
      )}
      {data.location.length > 0 && (
        <Select
          {...shared('location')}
          maw={220}
          placeholder="Any location"
          leftSection={<IconCurrentLocation size={14} />}
          data={data.location}
          value={filter.location || null}
          onChange={(location) => onChange({ ...filter, location: location ?? undefined })}
        />
      )}
      {data.tags.length > 0 && (
        <MultiSelect
          {...shared('tags')}
          maw={340}
          placeholder={filter.tags?.length ? undefined : 'Any tags'}
          leftSection={<IconTag size={14} />}
          data={data.tags}
          value={[...new Set(filter.tags)]}
          onChange={(chosen) => onChange({ ...filter, tags: chosen })}
        />
      )}
    </Group>
  );
}
