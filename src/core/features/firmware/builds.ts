import PQueue from 'p-queue';
import type { Configuration } from '@shared/devices/configuration';
import { stampBuild } from '@shared/devices/version';
import type { Firmware } from '@shared/entities/firmware';
import { notFound } from '@shared/api/errors';
import { compileTopic, describeFailure, type Build } from '@shared/firmware/build';
import type { Job } from '@shared/jobs/job';
import type { Bus } from '../../broker/bus';
import type { Actor } from '../../store/record-source';
import type { DevicesFeature } from '../devices';
import { BuildError, type Esphome } from '../esphome';
import type { Jobs, JobsOfKind, Outcome, RunningJob } from '../jobs';
import type { Library } from './library';

const CANCELLED_EXIT_CODE = 130;

type BuildData = Pick<Build, 'version' | 'firmware' | 'reused' | 'failure'> & { force: boolean; exitCode?: number };
export type BuildJob = RunningJob<BuildData>;

interface Dependencies {
  bus: Bus;
  devices: DevicesFeature;
  esphome: Esphome;
  jobs: Jobs;
  library: Library;
}

/** A build's job as the routes under `builds` give it, which know of no interruption but as a failure. */
export function asBuild({ id, device, state, message, created, data }: Job<BuildData>): Build {
  const { version, firmware, reused } = data;
  const hasFailed = state === 'failed' || state === 'interrupted';
  const failure = hasFailed ? (data.failure ?? { kind: 'toolchain', message }) : undefined;
  return { id, device: device!, version, state: hasFailed ? 'failed' : state, created, firmware, reused, failure };
}

/** Compiles devices' configurations into the library. */
export class Builds {
  /** One at a time, since each takes every core. */
  private readonly compiler = new PQueue({ concurrency: 1 });
  private readonly jobs: JobsOfKind<BuildData>;

  constructor(private readonly dependencies: Dependencies) {
    this.jobs = dependencies.jobs.define<BuildData>({
      name: 'build',
      queue: ({ data }) => (data.reused ? undefined : this.compiler),
      interrupted: 'Wirebench stopped before the build had ended.',
      resume: ({ device, data }) => {
        const { devices, deployments, configurationOf } = dependencies.devices;
        if (!deployments.isCurrent(devices.require(device!), data.version))
          throw new Error('The configuration has changed since.');
        const configuration = configurationOf(device!);
        return async (run) => {
          const built = data.force ? undefined : await this.intactBuild(device!, configuration);
          return built ? this.reuse(run, built) : this.compile(run, configuration);
        };
      },
      onEnd: ({ device, state, data }) => {
        const code = state === 'succeeded' ? 0 : state === 'cancelled' ? CANCELLED_EXIT_CODE : (data.exitCode ?? 1);
        this.publish(device!, { event: 'exit', code });
      },
    });
  }

  /** Newest first. */
  all(): Build[] {
    return this.jobs.all().map(asBuild).reverse();
  }

  require(id: string): Build {
    const job = this.jobs.get(id);
    if (!job) throw notFound(`There is no build "${id}"`);
    return asBuild(job);
  }

  underWay(device: string): BuildJob[] {
    return this.jobs.running().filter(({ job, signal }) => job.device === device && !signal.aborted);
  }

  /** Joins a build of the same configuration that is under way, or reuses a finished one unless `force` is set. */
  async request(device: string, actor: Actor, { force = false, parent }: { force?: boolean; parent?: string } = {}) {
    const { devices } = this.dependencies;
    await devices.resolved(device);
    const configuration = devices.configurationOf(device);
    const { version } = configuration;
    const built = force ? undefined : await this.intactBuild(device, configuration);
    const same = this.underWay(device).find(({ job }) => job.data.version === version && !job.data.reused);
    if (same && !built) return same;

    const job = { title: `Build ${device}`, device, parent, data: { version, force, reused: built && true } };
    const run = this.jobs.start(job, actor, (it) => (built ? this.reuse(it, built) : this.compile(it, configuration)));
    await (built ? run.ended : run.stored);
    return run;
  }

  private async intactBuild(device: string, configuration: Configuration): Promise<Firmware | undefined> {
    const { devices, library } = this.dependencies;
    const built = devices.deployments.buildOf(devices.devices.require(device), configuration);
    return built && (await library.isIntact(built)) ? built : undefined;
  }

  private async reuse(run: BuildJob, { id }: Firmware): Promise<Outcome> {
    const message = 'The configuration has not changed since its last build.';
    this.logLine(run, message);
    await run.save({ firmware: id, reused: true });
    return { message };
  }

  private async compile(run: BuildJob, unstamped: Configuration): Promise<Outcome> {
    const stamped = stampBuild(unstamped);
    const onLine = (line: string) => {
      this.logLine(run, line);
      // Ninja counts its steps.
      const [, done, total] = /^\[(\d+)\/([1-9]\d*)\]/.exec(line) ?? [];
      if (total) run.progress('Compiling', Math.min(100, (100 * Number(done)) / Number(total)));
    };
    run.progress('Compiling');
    try {
      const { configuration } = stamped;
      const request = { device: run.job.device!, configuration, signal: run.signal, onLine };
      const firmware = await this.keep(run, stamped, await this.dependencies.esphome.compile(request));
      await run.save({ firmware: firmware.id });
      return { message: `Version ${configuration.version} is in the firmware library.` };
    } catch (error) {
      if (run.signal.aborted || !(error instanceof BuildError)) throw error;
      await run.save({ failure: error.failure, exitCode: error.exitCode });
      return { state: 'failed', message: describeFailure(error.failure) };
    }
  }

  /** Where a finished build becomes a firmware record. */
  private async keep(
    { job, lines, actor }: BuildJob,
    { configuration: { chip, version, yaml }, buildId }: ReturnType<typeof stampBuild>,
    { esphomeVersion, factory, ota }: Awaited<ReturnType<Esphome['compile']>>,
  ): Promise<Firmware> {
    const { library } = this.dependencies;
    const { files } = library;
    const device = job.device!;
    const attachments = { ota: await files.put(ota), yaml: await files.put(yaml), log: await files.put(String(lines)) };
    return library.add(
      {
        name: device,
        version: esphomeVersion,
        source: 'build',
        device,
        configurationVersion: version,
        buildId,
        attachments,
      },
      [{ chipFamily: chip, parts: [{ name: `${device}.factory.bin`, offset: 0, bytes: factory }] }],
      actor,
    );
  }

  private logLine(run: BuildJob, line: string): void {
    this.publish(run.job.device!, { event: 'line', data: run.log(line) });
  }

  private publish(device: string, message: object): void {
    this.dependencies.bus.publish(compileTopic(device), JSON.stringify(message)).catch(() => {});
  }
}
