import { z } from 'zod';
import type { RecordStamp } from '@shared/entities/entity';
import type { Resource } from '@shared/entities/resource';
import type { Site } from '@shared/entities/site';
import type { WorkOrder } from '@shared/entities/work-order';
import type { BuiltInKind, KitKind } from '@shared/kits/kit';
import type { Collection } from '../../store/collection';
import type { DeviceBuilds } from './export/device-builds';
import type { ChosenExtras } from './export/extras';
import { fieldsOf, type KitRecord, type Manifest } from './format/manifest';
import type { KitParts } from './parts';

interface Taken {
  kind: KitKind;
  devices: DeviceBuilds[];
  sites: Site[];
  orders: WorkOrder[];
  resources: { resource: Resource; included: boolean }[];
  extras: ChosenExtras;
}

/** An object may have a key of its own named `created`, which then travels among the fields. */
const createdSchema = z.iso.datetime().catch(() => new Date().toISOString());

export const kitRecordOf = (collection: Collection, item: RecordStamp): KitRecord => ({
  id: item.id,
  created: createdSchema.parse(item.created),
  fields: fieldsOf(collection, item),
});

/** The kit's records, but for its files and those of objects. */
export function builtInRecordsOf(
  { collectionOf, workOrders }: KitParts,
  { kind: kitKind, devices, sites, orders, resources, extras }: Taken,
): Manifest['records'] {
  type Kind = Exclude<BuiltInKind, 'files'>;
  const listed = (kind: Kind, items: RecordStamp[]) => items.map((item) => kitRecordOf(collectionOf(kind), item));
  const namedBy = (records: KitRecord[], field: string, kind: Kind, also: string[] = []) => {
    const ids = new Set([...records.flatMap(({ fields }) => String(fields[field]) || []), ...also]);
    return listed(
      kind,
      Array.from(ids, (id) => collectionOf(kind).require(id)),
    );
  };
  const names = new Set<unknown>(devices.map(({ device }) => device.name));
  // What was flashed in the field belongs in the log even if it was no device's firmware.
  const ofDevices = (kind: Kind) =>
    collectionOf(kind)
      .all()
      .filter(({ device }) => names.has(device) || (kitKind === 'return' && device === undefined));

  const deviceRecords = listed(
    'devices',
    devices.map(({ device }) => device),
  );
  const devicedefinitions = namedBy(deviceRecords, 'deviceDefinition', 'devicedefinitions', extras.definitions);
  const deviceboards = namedBy(devicedefinitions, 'board', 'deviceboards');
  return {
    devicecores: namedBy(deviceboards, 'core', 'devicecores'),
    deviceboards,
    devicedefinitions,
    sites: listed('sites', sites),
    devices: deviceRecords,
    firmwares: listed('firmwares', [...new Set([...devices.flatMap(({ firmware }) => firmware), ...extras.firmware])]),
    passports: listed('passports', ofDevices('passports')),
    // Nobody at the other end would end the wait.
    flashes: listed(
      'flashes',
      ofDevices('flashes').map((flash) => (flash.check === 'waiting' ? { ...flash, check: undefined } : flash)),
    ),
    devicenotes: listed('devicenotes', ofDevices('devicenotes')),
    workorders: listed('workorders', orders),
    'work-entries': listed(
      'work-entries',
      orders.flatMap(({ id }) => workOrders.entriesOf(id)),
    ),
    resources: listed(
      'resources',
      resources.flatMap(({ resource, included }) => (included ? resource : [])),
    ),
    files: [],
  };
}
