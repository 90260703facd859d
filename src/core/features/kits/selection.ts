import { existsSync } from 'node:fs';
import type { Device } from '@shared/entities/device';
import { LOCAL_RESOURCE_PREFIX, type Resource } from '@shared/entities/resource';
import { AppError, badRequest } from '@shared/errors';
import { joinPath } from '@shared/files';
import { isFlashable, type KitKind, type Readiness, type Selection } from '@shared/kits/kit';
import { carriedFile } from './carried-files';
import { buildsOf, type DeviceBuilds } from './device-builds';
import { fieldsOf } from './manifest';
import type { KitParts } from './parts';
import { loadStarters } from './starters';

export interface ChosenResource {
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
}

/** A resource with this tag goes into every kit. */
const KIT_TAG = 'kit';

function tagsFor({ definitions }: KitParts, devices: Device[]): Set<string> {
  const designs = [...new Set(devices.map((device) => device.deviceDefinition))].flatMap((name) => {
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
async function withoutStarters(parts: KitParts, devices: Device[]): Promise<Device[]> {
  const starters = await loadStarters(parts);
  const isUntouched = (device: Device) =>
    starters.isUntouched('devices', device.id, fieldsOf(parts.collectionOf('devices'), device));
  return devices.filter((device) => parts.devices.loans.of(device) || !isUntouched(device));
}

export async function choose(parts: KitParts, selection: Selection): Promise<Chosen> {
  const { devices: collection, loans } = parts.devices;
  let devices = selection.devices
    ? [...new Set(selection.devices)].map((name) => collection.require(name))
    : collection.all();
  const kind = selection.kind ?? (devices.some((device) => loans.of(device)) ? 'return' : 'field');
  if (kind === 'return' && !selection.devices) devices = await withoutStarters(parts, devices);
  if (devices.length === 0) throw badRequest('There is no device to put in a kit.');

  const all = parts.resources;
  const named = selection.resources && new Set(selection.resources.map((id) => all.require(id).id));
  const tags = tagsFor(parts, devices);
  const isLinked = (resource: Resource) =>
    kind === 'return' || !selection.devices || resource.tags.some((tag) => tags.has(tag.toLowerCase()));
  const resources: ChosenResource[] = [];
  for (const resource of all.all()) {
    resources.push({
      resource,
      included: named?.has(resource.id) ?? isLinked(resource),
      ...(await locate(parts, resource)),
    });
  }
  return { kind, devices: await buildsOf(parts, devices), resources };
}

/** A web link is worth a word, but does not hold a kit back. */
export const readinessOf = ({ kind, devices, resources }: Chosen): Readiness => ({
  kind,
  ready:
    devices.every(({ readiness }) => isFlashable(readiness.state)) &&
    resources.every(
      ({ resource, included, local }) => !included || local || !resource.url.startsWith(LOCAL_RESOURCE_PREFIX),
    ),
  devices: devices.map(({ readiness }) => readiness),
  resources: resources.map(({ resource: { id, name }, included, problem }) => ({ id, name, included, problem })),
});
