import { randomUUID } from 'node:crypto';
import type { Configuration } from '@shared/devices/configuration';
import { stampBuild } from '@shared/devices/version';
import type { Firmware } from '@shared/entities/firmware';
import { messageOf, notFound } from '@shared/api/errors';
import { compileTopic, isUnderWay, type Build } from '@shared/firmware/build';
import type { Bus } from '../../broker/bus';
import type { Actor } from '../../store/record-source';
import { BuildError, type Esphome } from '../esphome';
import { BuildLog } from './build-log';
import type { Library } from './library';

const REMEMBERED_BUILDS = 100;
const CANCELLED_EXIT_CODE = 130;

export interface QueuedBuild {
  build: Build;
  log: BuildLog;
  /** Resolves when the build has ended, in whatever way. */
  ended: Promise<void>;
  cancel(): void;
}

/** Builds run one at a time, since each takes every core. */
export class BuildQueue {
  private readonly entries = new Map<string, QueuedBuild>();
  private last: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly esphome: Esphome,
    private readonly library: Library,
    private readonly bus: Bus,
  ) {}

  /** Newest first. */
  all(): Build[] {
    return [...this.entries.values()].map(({ build }) => build).reverse();
  }

  require(id: string): QueuedBuild {
    const entry = this.entries.get(id);
    if (!entry) throw notFound(`There is no build "${id}"`);
    return entry;
  }

  /** Joins a build of the same configuration that is under way, or reuses a finished one unless `force` is set. */
  async request(device: string, configuration: Configuration, actor: Actor, force = false): Promise<QueuedBuild> {
    const { version } = configuration;
    const built = force ? undefined : this.library.buildOf(device, configuration);
    const reusable = built && (await this.library.isIntact(built)) ? built : undefined;
    const same = this.all().find((build) => isUnderWay(build) && build.device === device && build.version === version);
    if (same && !reusable) return this.require(same.id);

    const build: Build = { id: randomUUID(), device, version, state: 'queued', created: new Date().toISOString() };
    const cancelling = new AbortController();
    const log = new BuildLog();
    let announceEnd = () => {};
    const ended = new Promise<void>((resolve) => (announceEnd = resolve));
    const end = (outcome: Partial<Build>, code: number) => {
      Object.assign(build, outcome);
      this.publish(device, { event: 'exit', code });
      announceEnd();
    };
    const onLine = (line: string) => this.publish(device, { event: 'line', data: log.add(line) });
    const cancel = () => {
      cancelling.abort();
      if (build.state === 'queued') end({ state: 'cancelled' }, CANCELLED_EXIT_CODE);
    };
    const entry = { build, log, ended, cancel };
    this.remember(entry);

    if (reusable) {
      onLine('The configuration has not changed since its last build.');
      end({ state: 'succeeded', firmware: reusable.id, reused: true }, 0);
      return entry;
    }
    this.last = this.last.then(async () => {
      if (build.state !== 'queued') return;
      build.state = 'running';
      try {
        const stamped = stampBuild(configuration);
        const job = { device, configuration: stamped.configuration, signal: cancelling.signal, onLine };
        const firmware = await this.keep(entry, stamped, await this.esphome.compile(job), actor);
        end({ state: 'succeeded', firmware: firmware.id }, 0);
      } catch (error) {
        if (cancelling.signal.aborted) end({ state: 'cancelled' }, CANCELLED_EXIT_CODE);
        else if (error instanceof BuildError) end({ state: 'failed', failure: error.failure }, error.exitCode);
        else end({ state: 'failed', failure: { kind: 'toolchain', message: messageOf(error) } }, 1);
      }
    });
    return entry;
  }

  async close(): Promise<void> {
    for (const entry of this.entries.values()) entry.cancel();
    await this.last;
  }

  private async keep(
    { build: { device }, log }: QueuedBuild,
    { configuration: { chip, version, yaml }, buildId }: ReturnType<typeof stampBuild>,
    { esphomeVersion, factory, ota }: Awaited<ReturnType<Esphome['compile']>>,
    actor: Actor,
  ): Promise<Firmware> {
    const { files } = this.library;
    const attachments = { ota: await files.put(ota), yaml: await files.put(yaml), log: await files.put(String(log)) };
    return this.library.add(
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

  private remember(entry: QueuedBuild): void {
    this.entries.set(entry.build.id, entry);
    const ended = this.all().filter((build) => !isUnderWay(build));
    for (const { id } of ended.slice(REMEMBERED_BUILDS)) this.entries.delete(id);
  }

  private publish(device: string, message: object): void {
    // The log is also kept here, so a broker that is down loses nothing.
    this.bus.publish(compileTopic(device), JSON.stringify(message)).catch(() => {});
  }
}
