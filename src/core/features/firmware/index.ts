import { join } from 'node:path';
import { z } from 'zod';
import { firmwareEntity } from '@shared/entities/firmware';
import { AppError } from '@shared/api/errors';
import type { FeatureContext } from '../../feature';
import type { DevicesFeature } from '../devices';
import { BuildError, type Esphome } from '../esphome';
import { BuildQueue } from './build-queue';
import { FileStore } from './file-store';
import { Library } from './library';
import { factoryReply, serveLibrary } from './library-routes';

export { BuildLog } from './build-log';
export { filesOf } from './library';
export type FirmwareFeature = Awaited<ReturnType<typeof startFirmware>>;

const DEVICE = '/adminapi/v1/devices/:id';
const BUILDS = '/adminapi/v1/builds';

/** The firmware library, and the queue that builds into it. */
export async function startFirmware(
  context: FeatureContext,
  { devices, esphome }: { devices: DevicesFeature; esphome: Esphome },
) {
  const { paths, listening } = context.services;
  const library = new Library(await context.collection(firmwareEntity), new FileStore(join(paths.data, 'firmware')));
  if (listening) await library.removeUnusedFiles();
  serveLibrary(context, library);
  const queue = new BuildQueue(esphome, library, context.bus);
  context.onDispose(() => queue.close());

  context.route({
    method: 'POST',
    path: `${DEVICE}/build/yaml`,
    summary: "Save a device's YAML to ESPHome, without building it",
    async handle({ param }) {
      const device = param('id');
      const configuration = devices.configurationOf(device);
      // A running build keeps its files; the next one saves its own as it starts.
      const isBuilding = queue.all().some((build) => build.device === device && build.state === 'running');
      if (!isBuilding && !library.buildOf(device, configuration)) {
        await esphome.save(device, configuration).catch((error: unknown) => {
          if (!(error instanceof BuildError)) throw error;
          throw new AppError(409, 'build_service', error.message, { details: error.failure });
        });
      }
      return { version: configuration.version, chip: configuration.chip };
    },
  });
  context.route({
    method: 'POST',
    path: `${DEVICE}/build`,
    summary: "Build a device's firmware, unless its configuration is already built",
    query: z.object({ force: z.stringbool().default(false) }),
    handle: async ({ param, query, actor }) =>
      (await queue.request(param('id'), devices.configurationOf(param('id')), actor, query.force)).build,
  });
  context.route({
    method: 'GET',
    path: `${DEVICE}/firmware`,
    summary: "Download the factory image of a device's present configuration",
    handle({ param }) {
      const firmware = library.buildOf(param('id'), devices.configurationOf(param('id')));
      if (firmware) return factoryReply(library, firmware);
      throw new AppError(
        404,
        'not_built',
        `The present configuration of ${param('id')} is not built yet. Build it first.`,
      );
    },
  });

  context.route({
    method: 'GET',
    path: BUILDS,
    summary: 'The build queue and recent builds',
    handle: () => queue.all(),
  });
  context.route({
    method: 'GET',
    path: `${BUILDS}/:id`,
    summary: 'One build, with its log from a line on',
    query: z.object({ from: z.coerce.number().int().min(0).default(0) }),
    handle({ param, query }) {
      const { build, log } = queue.require(param('id'));
      return { ...build, log: log.from(query.from) };
    },
  });
  context.route({
    method: 'POST',
    path: `${BUILDS}/:id/cancel`,
    summary: 'Stop a build, with every program that it started',
    async handle({ param }) {
      const { build, cancel, ended } = queue.require(param('id'));
      cancel();
      await ended;
      return build;
    },
  });

  return { library, queue };
}
