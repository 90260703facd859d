import { join } from 'node:path';
import { chipsOf, firmwareEntity } from '@shared/entities/firmware';
import type { FeatureContext } from '../../feature';
import type { DevicesFeature } from '../devices';
import type { Esphome } from '../esphome';
import type { Jobs } from '../jobs';
import { addBuildRoutes } from './build-routes';
import { Builds } from './builds';
import { ElfStore } from './elf-store';
import { FileStore } from './file-store';
import { Library } from './library';
import { serveLibrary } from './library-routes';

export { asBuild, type BuildJob } from './builds';
export { FileStore };
export { stampProgram, withBuildId } from './stamp-image';
export { filesOf } from './library';
export type FirmwareFeature = Awaited<ReturnType<typeof startFirmware>>;

/** The firmware library, and the builds that fill it. */
export async function startFirmware(
  context: FeatureContext,
  { devices, esphome, jobs }: { devices: DevicesFeature; esphome: Esphome; jobs: Jobs },
) {
  const { paths, listening } = context.services;
  const firmwares = await context.collection(firmwareEntity, {
    labels: (firmware) => ({ chips: chipsOf(firmware), builtFrom: firmware.configurationVersion }),
  });
  const elfs = new ElfStore(join(paths.data, 'elf'), join(paths.data, 'cache', 'elf'));
  const library = new Library(firmwares, new FileStore(join(paths.data, 'firmware')), elfs);
  if (listening) await library.removeUnusedFiles();
  serveLibrary(context, library);
  devices.deployments.findBuildsIn(() => library.records.all());
  const builds = new Builds({ bus: context.bus, devices, esphome, jobs, library });

  addBuildRoutes(context, { builds, library, devices, esphome, jobs });
  return { library, builds };
}
