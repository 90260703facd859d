import { valueOrProblem } from '@shared/api/errors';
import type { Configuration } from '@shared/definitions/configuration';
import type { Device } from '@shared/entities/device';
import type { Firmware } from '@shared/entities/firmware';
import type { BrokerAddress } from '@shared/broker/broker-status';
import type { FirmwareDiff, FirmwareStanding } from '@shared/devices/device-state';
import type { Image } from '@shared/firmware/stamp/shared-image';
import type { BoardNetwork } from '@shared/firmware/stamp/stamp';
import { sameValue } from '@shared/values';
import type { Services } from '../../../feature';
import { pacer } from '../../../pacer';
import type { Configurations } from './configurations';
import { asIssued, compareIssued, type Issued, type IssuedRecord } from './issued';
import type { Loans } from '../loans';
import type { DeviceTable } from '../names';
import type { Observations } from '../fleet/observations';

const ISSUED_KEPT = 8;

/** The builds that a device's board could be given now. */
export interface Deployment {
  /** The address in `configuration`. */
  broker: BrokerAddress;
  /** Absent when there is a `problem`. */
  configuration?: Configuration;
  problem?: string;
  /** The build of `configuration`. */
  current?: Firmware;
  /** Set if `current` differs from the present configuration, but only in the broker's address. It is the new one. */
  movedTo?: BrokerAddress;
  /** What to go back to: what the board last ran where that is known, else the newest other build. */
  previous?: Firmware;
  /** Where `previous` looks for the broker, if that is elsewhere. */
  earlierBroker?: BrokerAddress;
}

/** Which firmware each device should run, and which it does. Nothing else compares versions. */
export class Deployments {
  private wanted = new WeakMap<Device, { address: string; value?: string; problem?: string }>();
  private library: () => Firmware[] = () => [];
  private lastWritten: (device: string) => { version?: string; at: number } | undefined = () => undefined;

  constructor(
    private readonly services: Services,
    private readonly configurations: Configurations,
    private readonly table: DeviceTable<IssuedRecord>,
    private readonly observations: Observations,
    private readonly loans: Loans,
    private readonly reportedBuildOf: (device: string) => string | undefined,
  ) {}

  /** For the firmware library, which starts later. It gives its records, oldest first. */
  findBuildsIn(library: () => Firmware[]): void {
    this.library = library;
  }

  /** For the flash log, which starts later too. */
  findLastWrittenIn(log: typeof this.lastWritten): void {
    this.lastWritten = log;
  }

  /** For when the definition of these devices has changed or, without any, a board or a site. */
  invalidate(devices?: Device[]): void {
    if (!devices) this.wanted = new WeakMap();
    for (const device of devices ?? []) this.wanted.delete(device);
  }

  /**
   * Firmware that was not built here reports no version. It is taken to be of the files as they were first seen whole,
   * so that an edit makes it outdated.
   */
  async assumeRunning(devices: Device[], { isFlashedAnew = false } = {}): Promise<void> {
    const pause = pacer();
    const assumed: [string, IssuedRecord['assumed']][] = [];
    for (const device of devices.filter(({ name }) => isFlashedAnew || !this.table.get(name)?.assumed)) {
      const { value: version } = valueOrProblem(() => this.issue(device).version);
      const { compiled } = this.observations.peek({ name: device.name, simulated: false }) ?? {};
      if (version) assumed.push([device.name, { version, compiled }]);
      await pause();
    }
    await this.table.commit((draft) => ({
      put: assumed.map(([id, each]) => ({ issued: [], ...draft.get(id), id, assumed: each })),
    }));
  }

  /** A board with another date of compiling has been flashed by other means, presumably from the files as they are. */
  async noteCompiled(device: Device): Promise<void> {
    const { name: id } = device;
    const { assumed } = this.table.get(id) ?? {};
    const { compiled, version } = this.observations.peek({ name: id, simulated: false }) ?? {};
    if (!assumed || !compiled || assumed.compiled === compiled) return;
    if (assumed.compiled || version) return this.assumeRunning([device], { isFlashedAnew: true });
    await this.table.commit((draft) => ({ put: [{ ...draft.get(id)!, assumed: { ...assumed, compiled } }] }));
  }

  /** The configuration that the device should run, for building or running. It is remembered. */
  issue(device: Device, fallback?: BoardNetwork): Configuration {
    const configuration = this.configurations.generate(device);
    const { id } = device;
    const last = this.table.get(id)?.issued.at(-1);
    if (last?.version === configuration.version && sameValue(last.fallback, fallback ?? last.fallback))
      return configuration;
    const revision = this.configurations.revisionOf(device);
    const latest = { ...asIssued(device, configuration, this.configurations.brokerFor(device)), fallback, revision };
    this.table
      .commit((draft) => {
        const earlier = (draft.get(id)?.issued ?? []).filter(({ version }) => version !== latest.version);
        const inUse = [
          this.versionShownBy(device),
          this.versionOnBoard(device),
          draft.get(id)?.assumed?.version,
          this.lastWritten(device.name)?.version,
        ];
        const isKept = ({ version }: Issued, index: number) =>
          index > earlier.length - ISSUED_KEPT || inUse.includes(version);
        latest.fallback ??= draft.get(id)?.issued.find(({ version }) => version === latest.version)?.fallback;
        return { put: [{ ...draft.get(id), id, issued: [...earlier.filter(isKept), latest] }] };
      })
      .catch((err: unknown) => this.services.log.error({ err }, `Could not keep the configuration of ${id}`));
    return configuration;
  }

  /** Why it has no configuration. */
  problemOf(device: Device): string | undefined {
    return this.wantedBy(device).problem;
  }

  /** Whether this is the version that it should run. */
  isCurrent(device: Device, version: string | undefined): boolean {
    return version !== undefined && version === this.wantedBy(device).value;
  }

  /** Of its simulation while one runs, else of the real board. */
  standingOf(device: Device): FirmwareStanding {
    const reported = this.versionShownBy(device);
    if (!reported || this.problemOf(device)) return 'unknown';
    if (!this.isCurrent(device, reported)) return 'outdated';
    return this.observations.peek(this.observations.shown(device.name))?.version ? 'current' : 'unknown';
  }

  /** After a definition changes, each device's version is worked out anew, so this lets other work through. */
  async countOutdated(devices: Device[]): Promise<number> {
    let outdated = 0;
    const pause = pacer();
    for (const device of devices) {
      if (this.standingOf(device) === 'outdated') outdated++;
      await pause();
    }
    return outdated;
  }

  diffOf(device: Device): FirmwareDiff {
    const configuration = this.configurations.generate(device);
    const current = asIssued(device, configuration, this.configurations.brokerFor(device));
    const runningVersion = this.versionShownBy(device);
    const running = runningVersion === current.version ? current : this.issuedAs(device, runningVersion);
    return {
      firmware: this.standingOf(device),
      runningVersion,
      currentVersion: current.version,
      ...compareIssued(running, current, configuration, this.services.redactor),
    };
  }

  /** Where its board looks for this broker: by the version that it reports, else the last one handed out. */
  compiledBrokerOf(device: Device): BrokerAddress | undefined {
    return (this.issuedAs(device, this.versionOnBoard(device)) ?? this.table.get(device.id)?.issued.at(-1))?.broker;
  }

  /**
   * The networks in what its board or its simulation runs. A board that talks to another broker is taken to run what it
   * was last given, here or by the word of a kit.
   */
  runningOn(device: Device, simulated: boolean): Pick<Issued, 'network' | 'fallback' | 'broker'> | undefined {
    const { version, lastSeen = 0 } = this.observations.peek({ name: device.name, simulated }) ?? {};
    if (simulated) return this.issuedAs(device, version);
    const [written, told] = [this.lastWritten(device.name), this.table.get(device.id)?.told];
    const known = [
      { at: lastSeen, running: this.issuedAs(device, version) },
      { at: written?.at ?? 0, running: this.issuedAs(device, written?.version) },
      { at: told?.at ?? 0, running: told },
    ];
    return known.sort((a, b) => b.at - a.at).find(({ running }) => running)?.running;
  }

  /** From a kit that was made at that time. */
  noteNetworks(networks: [device: string, BoardNetwork][], at: number): Promise<void> {
    return this.table.commit((draft) => ({
      put: networks.flatMap(([id, network]) => {
        const record = draft.get(id) ?? { id, issued: [] };
        return record.told && record.told.at > at ? [] : { ...record, id, told: { network, at } };
      }),
    }));
  }

  /** What its board runs, if the library has that. Firmware from before builds had ids is known by its version. */
  runningBuildOf(device: Device): Firmware | undefined {
    const [version, build] = [this.versionOnBoard(device), this.reportedBuildOf(device.name)];
    const same = this.buildsOf(device).filter(
      ({ configurationVersion }) => version && configurationVersion === version,
    );
    return same.find(({ buildId }) => !build || !buildId || buildId === build);
  }

  /** Of the definition, when the configuration that it reports was first handed out. */
  runningRevisionOf(device: Device): number | undefined {
    return this.issuedAs(device, this.versionShownBy(device))?.revision;
  }

  /** The newest image that its stamp can go into. */
  imageOf({ name }: Device, { configuration, ownBuild }: Image): Firmware | undefined {
    return this.library().findLast(
      ({ source, configurationVersion, device }) =>
        source === 'image' && configurationVersion === configuration.version && device === (ownBuild && name),
    );
  }

  /** The newest build of exactly this configuration. */
  buildOf(device: Device, { version }: Configuration): Firmware | undefined {
    return this.buildsOf(device).find((build) => build.configurationVersion === version);
  }

  of(device: Device): Deployment {
    const builds = this.buildsOf(device);
    const present = this.configurations.brokerFor(device);
    const { value: found, problem } = valueOrProblem(() => this.findCurrent(device, present, builds));
    const broker = found?.broker ?? present;
    const others = builds.filter((build) => build.configurationVersion !== found?.configuration.version);
    const previous = others.find((build) => build.configurationVersion === this.versionOnBoard(device)) ?? others[0];
    const earlier =
      this.issuedAs(device, previous?.configurationVersion)?.broker ?? this.loans.of(device)?.earlierBroker;
    const earlierBroker = previous && !sameValue(earlier, broker) ? earlier : undefined;
    return { ...found, broker, problem, previous, earlierBroker };
  }

  /** The build of the present configuration; failing that, one that differs only in the broker's address. */
  private findCurrent(device: Device, broker: BrokerAddress, builds: Firmware[]) {
    const configuration = this.configurations.generate(device, broker);
    const current = this.buildOf(device, configuration);
    for (const build of current || this.configurations.isShared(device) ? [] : builds) {
      const then = this.issuedAs(device, build.configurationVersion)?.broker;
      const asThen = then && !sameValue(then, broker) && this.configurations.generate(device, then);
      if (asThen && asThen.version === build.configurationVersion)
        return { broker: then, configuration: asThen, current: build, movedTo: broker };
    }
    return { broker, configuration, current };
  }

  /** Newest first. */
  private buildsOf({ name }: Device): Firmware[] {
    return this.library()
      .filter(({ source, device }) => source === 'build' && device === name)
      .reverse();
  }

  private wantedBy(device: Device) {
    const address = Object.values(this.configurations.brokerFor(device)).join();
    let known = this.wanted.get(device);
    if (known?.address !== address) {
      known = { address, ...valueOrProblem(() => this.configurations.generate(device).version) };
      this.wanted.set(device, known);
    }
    return known;
  }

  private issuedAs({ id }: Device, version: string | undefined): Issued | undefined {
    return this.table.get(id)?.issued.find((issued) => issued.version === version);
  }

  private versionShownBy({ name }: Device): string | undefined {
    const side = this.observations.shown(name);
    return (
      this.observations.peek(side)?.version ??
      (this.observations.isSimulating(name) ? undefined : this.table.get(name)?.assumed?.version)
    );
  }

  private versionOnBoard({ name }: Device): string | undefined {
    return this.observations.peek({ name, simulated: false })?.version;
  }
}
