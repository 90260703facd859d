import { AppError } from '@shared/api/errors';
import type { FeatureContext } from '../../feature';
import type { DevicesFeature } from '../devices';
import { BuildError, type Esphome } from '../esphome';
import type { Jobs } from '../jobs';
import { asBuild, Builds } from './builds';
import { Library } from './library';
import { factoryReply } from './library-routes';

interface Parts {
  builds: Builds;
  library: Library;
  devices: DevicesFeature;
  esphome: Esphome;
  jobs: Jobs;
}

export function addBuildRoutes(context: FeatureContext, { builds, library, devices, esphome, jobs }: Parts): void {
  context.route('POST devices/:id/build/yaml', async ({ param, actor }) => {
    const device = param('id');
    const configuration = devices.configurationOf(device);
    const isStamped = devices.stamps.forBoard(devices.devices.require(device)) !== undefined;
    // A running build keeps its files; the next one saves its own as it starts.
    const isBuilding = builds.underWay(device).some(({ job }) => job.state === 'running');
    if (!isBuilding && !isStamped && !(await builds.isAtHand(device))) {
      await devices.requireTrust(device, actor);
      await esphome.save(device, configuration).catch((error: unknown) => {
        if (!(error instanceof BuildError)) throw error;
        throw new AppError(409, 'build_service', error.message, { details: error.failure });
      });
    }
    return { version: configuration.version, chip: configuration.chip };
  });
  context.route('POST devices/:id/build', async ({ param, query, actor }) =>
    asBuild((await builds.request(param('id'), actor, query)).job),
  );
  context.route('GET devices/:id/image', ({ param }) => {
    const device = devices.devices.require(param('id'));
    const stamping = devices.stamps.forBoard(device);
    return stamping ? { ownBuild: stamping.ownBuild, isBuilt: !!devices.deployments.imageOf(device, stamping) } : null;
  });
  context.route('GET devices/:id/firmware', async ({ param, actor }) => {
    const firmware = await builds.present(param('id'), actor);
    if (firmware) return factoryReply(library, firmware);
    throw new AppError(
      404,
      'not_built',
      `The present configuration of ${param('id')} is not built yet. Build it first.`,
    );
  });

  context.route('GET builds', () => builds.all());
  context.route('GET builds/:id', async ({ param, query }) => {
    // The build first: once it has ended, the log that is read after it is whole.
    const build = builds.require(param('id'));
    return { ...build, log: await jobs.logOf(build.id, query.from) };
  });
  context.route('POST builds/:id/cancel', async ({ param }) => {
    await jobs.cancel(builds.require(param('id')).id);
    return builds.require(param('id'));
  });
}
