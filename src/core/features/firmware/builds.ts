import PQueue from 'p-queue';
import type { Configuration } from '@shared/definitions/configuration';
import { fingerprintOf, stampBuild } from '@shared/definitions/version';
import type { Device } from '@shared/entities/device';
import type { Firmware } from '@shared/entities/firmware';
import { AppError, notFound } from '@shared/api/errors';
import { compileTopic, describeFailure, type Build } from '@shared/firmware/build';
import type { Job } from '@shared/jobs/job';
import type { Bus } from '../../broker/bus';
import type { Actor } from '../../store/record-source';
import type { DevicesFeature, Stamping } from '../devices';
import { BuildError, type Esphome } from '../esphome';
import type { Jobs, JobsOfKind, Outcome, RunningJob } from '../jobs';
import type { Library } from './library';
import { StampedBuilds } from './stamped-builds';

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

/** What a device's firmware is made from. */
interface Plan {
  device: Device;
  configuration: Configuration;
  stamping?: Stamping;
}

/** Compiles devices' configurations into the library, or stamps their images. */
export class Builds {
  /** One at a time, since each takes every core. */
  private readonly compiler = new PQueue({ concurrency: 1 });
  private readonly jobs: JobsOfKind<BuildData>;
  private readonly stamped: StampedBuilds;

  constructor(private readonly dependencies: Dependencies) {
    this.stamped = new StampedBuilds(dependencies.devices, dependencies.library);
    this.jobs = dependencies.jobs.define<BuildData>({
      name: 'build',
      queue: ({ data }) => (data.reused ? undefined : this.compiler),
      interrupted: 'Wirebench stopped before the build had ended.',
      resume: ({ device, data }) => {
        const { devices, deployments } = dependencies.devices;
        if (!deployments.isCurrent(devices.require(device!), data.version))
          throw new Error('The configuration has changed since.');
        const plan = this.planFor(device!);
        return (run) => this.build(run, plan);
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
    await this.dependencies.devices.resolved(device);
    const plan = this.planFor(device);
    const { version } = plan.configuration;
    const isAtHand = !force && (await this.compiledFor(plan)) !== undefined;
    if (!isAtHand) await this.dependencies.devices.requireTrust(device, actor);
    const same = this.underWay(device).find(({ job }) => job.data.version === version && !job.data.reused);
    if (same && !isAtHand) return same;

    const job = { title: `Build ${device}`, device, parent, data: { version, force, reused: isAtHand || undefined } };
    const run = this.jobs.start(job, actor, (it) => this.build(it, plan));
    await (isAtHand ? run.ended : run.stored);
    return run;
  }

  /** Whether its firmware can be had with no ESPHome. */
  async isAtHand(device: string): Promise<boolean> {
    return (await this.compiledFor(this.planFor(device))) !== undefined;
  }

  /** The firmware of its present configuration, if that takes no compiler. */
  async present(device: string, actor: Actor): Promise<Firmware | undefined> {
    const plan = this.planFor(device);
    const compiled = await this.compiledFor(plan);
    return compiled && plan.stamping ? this.stamped.stamp(plan.device, plan.stamping, compiled, actor) : compiled;
  }

  private planFor(name: string): Plan {
    const { devices, stamps, configurationOf } = this.dependencies.devices;
    const device = devices.require(name);
    return { device, configuration: configurationOf(name), stamping: stamps.forBoard(device) };
  }

  /** Its image if it is stamped, else its own build. */
  private async compiledFor({ device, configuration, stamping }: Plan): Promise<Firmware | undefined> {
    if (stamping) return this.stamped.intactImage(device, stamping);
    const { devices, library } = this.dependencies;
    const built = devices.deployments.buildOf(device, configuration);
    return built && (await library.isIntact(built)) ? built : undefined;
  }

  /** It looks again, since the job before it in the queue may have compiled the same image. */
  private async build(run: BuildJob, plan: Plan): Promise<Outcome> {
    const { device, configuration, stamping } = plan;
    const found = run.job.data.force ? undefined : await this.compiledFor(plan);
    if (stamping?.ownBuild && !found)
      this.logLine(run, `${device.name} needs a build of its own. ${stamping.ownBuild}`);
    let firmware: Firmware;
    try {
      firmware = found ?? (await this.compile(run, plan));
      if (stamping) firmware = await this.stamped.stamp(device, stamping, firmware, run.actor);
    } catch (error) {
      if (run.signal.aborted || !(error instanceof BuildError || error instanceof AppError)) throw error;
      const { failure, exitCode } =
        error instanceof BuildError ? error : new BuildError({ kind: 'configuration', message: error.message });
      await run.save({ failure, exitCode });
      return { state: 'failed', message: describeFailure(failure) };
    }
    await run.save({ firmware: firmware.id, reused: found && true });
    if (!found) return { message: `Version ${configuration.version} is in the firmware library.` };
    const message = stamping
      ? `The image ${firmware.stampedFrom} was stamped for ${device.name}, and nothing was compiled.`
      : 'The configuration has not changed since its last build.';
    this.logLine(run, message);
    return { message };
  }

  private async compile(run: BuildJob, { device: { name, deviceDefinition }, configuration: own, stamping }: Plan) {
    const { esphome, library } = this.dependencies;
    const onLine = (line: string) => {
      this.logLine(run, line);
      // Ninja counts its steps.
      const [, done, total] = /^\[(\d+)\/([1-9]\d*)\]/.exec(line) ?? [];
      if (total) run.progress('Compiling', Math.min(100, (100 * Number(done)) / Number(total)));
    };
    run.progress('Compiling');
    const { configuration, buildId } = stamping ? { ...stamping, buildId: undefined } : stampBuild(own);
    const isShared = stamping && !stamping.ownBuild;
    // No device's name has a hyphen.
    const project = isShared ? `image-${fingerprintOf(deviceDefinition)}` : name;
    const request = { device: project, configuration, signal: run.signal, onLine };
    const { esphomeVersion, factory, ota, elf } = await (stamping
      ? esphome.compileImage(request)
      : esphome.compile(request));

    const { files } = library;
    const attachments = {
      ota: await files.put(ota),
      yaml: await files.put(configuration.yaml),
      log: await files.put(String(run.lines)),
    };
    return library.add(
      {
        name: isShared ? deviceDefinition : name,
        version: esphomeVersion,
        source: stamping ? 'image' : 'build',
        device: isShared ? undefined : name,
        definition: stamping && deviceDefinition,
        configurationVersion: configuration.version,
        buildId,
        elf: elf && (await library.elfs.put(elf)),
        attachments,
      },
      [{ chipFamily: configuration.chip, parts: [{ name: `${project}.factory.bin`, offset: 0, bytes: factory }] }],
      run.actor,
    );
  }

  private logLine(run: BuildJob, line: string): void {
    this.publish(run.job.device!, { event: 'line', data: run.log(line) });
  }

  private publish(device: string, message: object): void {
    this.dependencies.bus.publish(compileTopic(device), JSON.stringify(message)).catch(() => {});
  }
}
