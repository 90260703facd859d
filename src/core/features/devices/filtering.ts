import { notFound } from '@shared/api/errors';
import { listQuerySchema } from '@shared/api/list-query';
import type { Device, DeviceFields } from '@shared/entities/device';
import type { Site } from '@shared/entities/site';
import { meetsFilter, type DeviceFilter, type FilterChoices } from '@shared/devices/device-filter';
import { naturalOrder, someNames } from '@shared/text/name-lists';
import type { Collection } from '../../store/collection';
import type { Sites } from '../sites';

const plain = (text = '') => text.toLowerCase();

/** Each once, whatever its letter case, and `bay 2` before `bay 10`. */
const distinct = (texts: string[]) =>
  [...new Map(texts.toReversed().map((text) => [plain(text), text])).values()].sort(naturalOrder);

/** Finds devices by their site, tags and location, in any letter case, as a search of their list does. */
export class Filtering {
  constructor(
    private readonly devices: Collection<DeviceFields>,
    private readonly sites: Sites,
  ) {}

  /** A site that does not exist is refused, so that a typing error is not taken for an empty site. */
  siteNamed(name: string): Site {
    const all = this.sites.all();
    const site = this.sites.get(name) ?? all.find((each) => plain(each.name) === plain(name));
    if (site) return site;
    throw notFound(`There is no site "${name}". There are: ${someNames(all.map(({ id }) => id)) || 'none'}`);
  }

  matching(filter: DeviceFilter, among = this.devices.all()): Device[] {
    const exact = { ...filter, site: filter.site && this.siteNamed(filter.site).name };
    return among.filter((device) => meetsFilter(device, exact));
  }

  /** Those that a search of their list finds. */
  searching(search: string): Device[] {
    const { items } = this.devices.list(listQuerySchema.parse({ search, all: '1' }));
    return items.map(({ id }) => this.devices.require(id));
  }

  /** That of their site, if they are all of one. */
  timeZoneOf(devices: Device[]): string | undefined {
    const [site, ...others] = new Set(devices.map((device) => device.site));
    return (site && others.length === 0 && this.sites.get(site)?.timeZone) || undefined;
  }

  /** With a site, only the tags and locations that are in use there. */
  choices(site?: string): FilterChoices {
    const devices = this.devices.all().filter((device) => !site || plain(device.site) === plain(site));
    return {
      sites: this.sites
        .all()
        .map(({ name }) => name)
        .sort(naturalOrder),
      tags: distinct(devices.flatMap(({ tags = [] }) => tags)),
      locations: distinct(devices.flatMap(({ location }) => location || [])),
    };
  }
}
