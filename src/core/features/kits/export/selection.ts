import { existsSync } from 'node:fs';
import type { Device } from '@shared/entities/device';
import { firmwareLabel } from '@shared/entities/firmware';
import { LOCAL_RESOURCE_PREFIX, type Resource } from '@shared/entities/resource';
import { AppError, badRequest } from '@shared/api/errors';
import { joinPath } from '@shared/files/files';
import { filterSearch } from '@shared/devices/device-filter';
import { isFlashable, RECORD_KINDS, type KitKind, type Readiness, type Selection } from '@shared/kits/kit';
import type { Actor } from '../../../store/record-source';
import { carriedFile } from '../carried/files';
import { ordersFor } from '../carried/work-orders';
import { sitesFor } from '../carried/sites';
import { buildsOf, type DeviceBuilds } from './device-builds';
import { chooseExtras, lineOf, type ChosenExtras } from './extras';
import { builtInRecordsOf } from '../kit-records';
import { fieldsOf, keyOf, type Manifest } from '../format/manifest';
import { leaveUnfitRecords } from '../carried/object-records';
import type { KitParts } from '../parts';
import { loadStarters, type Starters } from '../starters';

interface ChosenResource {
  resource: Resource;
  included: boolean;
  /** Its file, if it has one that can go along. */
  local?: { path: string; file: string };
  problem?: string;
}

export interface Chosen {
  kind: KitKind;
  devices: DeviceBuilds[];
  resources: ChosenResource[];
  extras: ChosenExtras;
  records: Manifest['records'];
  staysBehind: string[];
}

/** A resource with this tag goes into every kit. */
const KIT_TAG = 'kit';

function tagsFor({ definitions }: KitParts, devices: Device[]): Set<string> {
  const designs = [...new Set(devices.flatMap((device) => device.deviceDefinition || []))].flatMap((name) => {
    const { board, config } = definitions.definitions.require(name);
    return [name, board, ...(config?.components ?? []).map(({ type }) => type)];
  });
  return new Set([KIT_TAG, ...devices.map(({ name }) => name), ...designs].map((tag) => tag.toLowerCase()));
}

async function locate({ files }: KitParts, { url }: Resource): Promise<Pick<ChosenResource, 'local' | 'problem'>> {
  if (!url.startsWith(LOCAL_RESOURCE_PREFIX)) return { problem: 'It is on the web, so only its link goes along.' };
  const path = joinPath(url.slice(LOCAL_RESOURCE_PREFIX.length));
  try {
    const file = await carriedFile(files.tree.root, path);
    return existsSync(file) ? { local: { path, file } } : { problem: `There is no file "${path}".` };
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    return { problem: error.message.replace(/\.?$/, '.') };
  }
}

/** A laptop's own `demo` is not the bench's, and does not go back with the rest. */
function withoutStarters(parts: KitParts, starters: Starters, devices: Device[]): Device[] {
  const isUntouched = (device: Device) =>
    starters.isUntouched('devices', device.id, fieldsOf(parts.collectionOf('devices'), device));
  return devices.filter((device) => parts.devices.loans.of(device) || !isUntouched(device));
}

export async function choose(parts: KitParts, selection: Selection, actor: Actor): Promise<Chosen> {
  const { devices: collection, filtering, loans } = parts.devices;
  const filter = filterSearch(selection);
  const isWholeFleet = !selection.devices && !filter;
  const listed = selection.devices && [...new Set(selection.devices)].map((name) => collection.require(name));
  let devices = filtering.matching(selection, listed);
  const kind = selection.kind ?? (devices.some((device) => loans.of(device)) ? 'return' : 'field');
  const starters = await loadStarters(parts);
  const candidates = kind === 'return' ? withoutStarters(parts, starters, collection.all()) : collection.all();
  if (!selection.devices) devices = filtering.matching(selection, candidates);
  if (devices.length === 0) throw badRequest(`There is no device ${filter && `with ${filter} `}to put in a kit.`);
  const { orders, staysBehind: ordersLeft } = ordersFor(parts, kind, devices, isWholeFleet);
  const sites = sitesFor(parts, [...devices, ...orders], isWholeFleet);

  const all = parts.resources;
  const named = selection.resources && new Set(selection.resources.map((id) => all.require(id).id));
  const tags = tagsFor(parts, devices);
  const isLinked = (resource: Resource) =>
    kind === 'return' ||
    isWholeFleet ||
    sites.some((site) => site.resources?.includes(resource.id)) ||
    selection.everything === true ||
    resource.tags.some((tag) => tags.has(tag.toLowerCase()));
  const resources: ChosenResource[] = [];
  for (const resource of all.all()) {
    resources.push({
      resource,
      included: named?.has(resource.id) ?? isLinked(resource),
      ...(await locate(parts, resource)),
    });
  }
  const taken = {
    kind,
    devices: await buildsOf(parts, devices),
    sites,
    orders,
    resources,
    extras: chooseExtras(parts, selection, kind, devices, starters, actor),
  };
  const records = builtInRecordsOf(parts, taken);
  const keys = new Set(RECORD_KINDS.flatMap((each) => records[each].map(({ id }) => keyOf(each, id))));
  const olderBuilds = parts.firmware.library.records
    .all()
    .filter(
      ({ id, source, device }) =>
        source === 'build' && keys.has(keyOf('devices', device ?? '')) && !keys.has(keyOf('firmwares', id)),
    );
  const staysBehind = [
    ...lineOf(
      'Devices',
      candidates.flatMap(({ name }) => (keys.has(keyOf('devices', name)) ? [] : name)),
    ),
    ...lineOf(
      'Sites',
      parts.sites.all().flatMap((site) => (sites.includes(site) ? [] : site.name)),
    ),
    ...ordersLeft,
    ...lineOf('Older builds', olderBuilds.map(firmwareLabel)),
    ...lineOf(
      'Resources',
      resources.flatMap(({ resource, included }) => (included ? [] : resource.name)),
    ),
    ...taken.extras.staysBehind,
    ...leaveUnfitRecords(taken.extras.objects, keys),
  ];
  return { ...taken, records, staysBehind };
}

/** A web link is worth a word, but does not hold a kit back. */
export const readinessOf = ({ kind, devices, resources, extras, records, staysBehind }: Chosen): Readiness => ({
  kind,
  ready:
    devices.every(({ readiness }) => isFlashable(readiness.state)) &&
    resources.every(
      ({ resource, included, local }) => !included || local || !resource.url.startsWith(LOCAL_RESOURCE_PREFIX),
    ),
  devices: devices.map(({ readiness }) => readiness),
  resources: resources.map(({ resource: { id, name }, included, problem }) => ({ id, name, included, problem })),
  extras: extras.offered,
  orders: records.workorders.map(({ id, fields }) => ({ id, title: String(fields.title) })),
  staysBehind,
});
