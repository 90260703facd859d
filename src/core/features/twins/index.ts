import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Device } from '@shared/entities/device';
import type { FeatureContext } from '../../feature';
import type { Definitions } from '../definitions';
import type { DevicesFeature } from '../devices';
import type { Esphome } from '../esphome';
import type { Jobs } from '../jobs';
import { DeviceTwin } from './device-twin';
import { requireTools } from './requirements';
import { TwinBuilder } from './twin-builder';

export { Twin } from './twin';
export { TwinBuildError } from './twin-builder';
export type { DeviceTwin };
export type Twins = ReturnType<typeof startTwins>;

/** Builds twins: a configuration's real firmware, compiled for this computer. */
export function startTwins(
  context: FeatureContext,
  others: { definitions: Definitions; devices: DevicesFeature; esphome: Esphome; jobs: Jobs },
) {
  const { definitions, devices, esphome } = others;
  const { paths, broker, log } = context.services;
  const folder = join(paths.data, 'esphome', 'twins');
  const builder = new TwinBuilder(esphome, others.jobs, join(folder, 'definitions'));
  const folderOf = ({ uid }: Device) => join(folder, 'devices', uid!);

  /** Programs and their sources hold passwords, which should not outlive their owner. */
  const remove = (path: string) =>
    rm(path, { recursive: true, force: true, maxRetries: 5 }).catch((err: unknown) =>
      log.warn({ err }, `Could not remove ${path}`),
    );
  context.onDispose(
    definitions.definitions.onChange(({ kind, item }) => kind === 'delete' && void remove(builder.folderOf(item.name))),
  );

  return {
    builder,
    requireTools: () => requireTools(esphome),
    twinFor: (name: string) =>
      new DeviceTwin(name, folderOf(devices.devices.require(name)), { broker, builder, ...others }),
    forget: (device: Device) => remove(folderOf(device)),
  };
}
