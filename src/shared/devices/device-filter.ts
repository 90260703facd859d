import { z } from 'zod';
import { parseSearch, searchTerm } from '../records/search';

const text = z.string().trim().max(200).optional();

/** Narrows the fleet, for the overview, downloads and kits. A device must meet every part that is given. */
export const deviceFilterSchema = z.object({
  site: text.meta({ description: 'Only the devices of this site' }),
  tags: z
    .union([z.array(z.string()), z.string().transform((list) => list.split(','))])
    .transform((tags) => tags.map((tag) => tag.trim()).filter(Boolean))
    .optional()
    .meta({ description: 'Only the devices that have all of these tags: a list, or text with commas' }),
  location: text.meta({ description: 'Only the devices at this location' }),
});

export type DeviceFilter = z.output<typeof deviceFilterSchema>;

export const FILTER_KEYS = ['site', 'tags', 'location'] as const;

const plain = (words = '') => words.toLowerCase();

/** Tags and locations match in any letter case. */
export const meetsFilter = (device: DeviceFilter, { site, tags = [], location }: DeviceFilter) =>
  (!site || device.site === site) &&
  (!location || plain(device.location) === plain(location)) &&
  tags.every((tag) => device.tags?.some((held) => plain(held) === plain(tag)));

/** As the parameters of a URL. */
export const filterParams = ({ site, tags, location }: DeviceFilter) => ({
  site: site || undefined,
  tags: tags?.join(',') || undefined,
  location: location || undefined,
});

/** As a search of the list of devices. Empty for a filter that takes them all. */
export const filterSearch = (filter: DeviceFilter) =>
  Object.entries(filterParams(filter))
    .flatMap(([key, value]) => (value ? searchTerm(key, value) : []))
    .join(' ');

/** The filter that a search of the list of devices holds. */
export function filterIn(search: string): DeviceFilter {
  const valuesOf = (name: string) =>
    parseSearch(search).filters.flatMap(({ key, value }) => (key === name ? value : []));
  const filter = { site: valuesOf('site')[0], tags: valuesOf('tags').join(','), location: valuesOf('location')[0] };
  return deviceFilterSchema.safeParse(filter).data ?? {};
}

/** The list of the devices that meet the filter, and a further search. */
export const devicesPath = (filter: DeviceFilter, search = '') =>
  `/admin/devices?${new URLSearchParams({ search: `${filterSearch(filter)} ${search}`.trim() })}`;

/** What there is to filter by. */
export interface FilterChoices {
  sites: string[];
  tags: string[];
  locations: string[];
}
