import { join } from 'node:path';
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

  context.route('POST devices/:id/build/yaml', async ({ param }) => {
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
  });
  context.route(
    'POST devices/:id/build',
    async ({ param, query, actor }) =>
      (await queue.request(param('id'), devices.configurationOf(param('id')), actor, query.force)).build,
  );
  context.route('GET devices/:id/firmware', ({ param }) => {
    const firmware = library.buildOf(param('id'), devices.configurationOf(param('id')));
    if (firmware) return factoryReply(library, firmware);
    throw new AppError(
      404,
      'not_built',
      `The present configuration of ${param('id')} is not built yet. Build it first.`,
    );
  });

  context.route('GET builds', () => queue.all());
  context.route('GET builds/:id', ({ param, query }) => {
    const { build, log } = queue.require(param('id'));
    return { ...build, log: log.from(query.from) };
  });
  context.route('POST builds/:id/cancel', async ({ param }) => {
    const { build, cancel, ended } = queue.require(param('id'));
    cancel();
    await ended;
    return build;
  });

  return { library, queue };
}
