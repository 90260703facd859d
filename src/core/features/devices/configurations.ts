import { createHash } from 'node:crypto';
import { sameValue } from '@shared/entities/description';
import { secretsOfDesign } from '@shared/secrets/design-secrets';
import type { Redactor } from '@shared/secrets/redactor';
import type { Configuration, DeviceIdentity } from '@shared/devices/configuration';
import { secretsIn } from '@shared/devices/secrets';
import { DEFAULT_SUBSTITUTIONS, type Device } from '@shared/entities/device';
import { AppError } from '@shared/api/errors';
import type { BrokerAddress } from '@shared/fleet/broker-status';
import type { FirmwareDiff, FirmwareStanding } from '@shared/fleet/device-state';
import type { Services } from '../../feature';
import { pacer } from '../../pacer';
import type { Table } from '../../store/table';
import type { Definitions } from '../definitions';
import type { Loans } from './loans';
import { settingsOf } from './layouts';

/** A configuration that was handed out, kept so that a device that runs it can be compared with its definition later. */
interface Issued {
  version: string;
  yaml: string;
  /** A digest for each secret and included file. */
  digests: Record<string, string>;
  broker?: BrokerAddress;
}

export interface IssuedRecord {
  id: string;
  /** Oldest first. */
  issued: Issued[];
}

const ISSUED_KEPT = 8;

/** The value, or the message of an error that is the user's to mend. */
function attempt<T>(work: () => T): { value?: T; problem?: string } {
  try {
    return { value: work() };
  } catch (error) {
    if (error instanceof AppError) return { problem: error.message };
    throw error;
  }
}

/** What each device's definition gives now, and what it gave before. */
export class Configurations {
  private versions = new WeakMap<Device, { address: string; value?: string; problem?: string }>();

  constructor(
    private readonly services: Services,
    private readonly definitions: Definitions,
    private readonly table: Table<IssuedRecord>,
    private readonly loans: Loans,
    private readonly reportedVersionOf: (name: string) => string | undefined,
  ) {}

  /** For when a definition or a board has changed. */
  invalidate(): void {
    this.versions = new WeakMap();
  }

  /** The device's configuration, for building or running. It is remembered. */
  issue(device: Device): Configuration {
    const configuration = this.generate(device);
    const { id } = device;
    const isLatest = (record?: IssuedRecord) => record?.issued.at(-1)?.version === configuration.version;
    if (isLatest(this.table.get(id))) return configuration;
    const latest = this.summarize(device, configuration);
    this.table
      .commit((draft) => {
        const earlier = (draft.get(id)?.issued ?? []).filter(({ version }) => version !== latest.version);
        const isKept = ({ version }: Issued, index: number) =>
          index > earlier.length - ISSUED_KEPT || version === this.reportedVersionOf(id);
        return { put: [{ id, issued: [...earlier.filter(isKept), latest] }] };
      })
      .catch((err: unknown) => this.services.log.error({ err }, `Could not keep the configuration of ${id}`));
    return configuration;
  }

  problemOf(device: Device): string | undefined {
    return this.currentVersionOf(device).problem;
  }

  standingOf(device: Device): FirmwareStanding {
    const reported = this.reportedVersionOf(device.id);
    const current = reported && this.currentVersionOf(device).value;
    if (!current) return 'unknown';
    return current === reported ? 'current' : 'outdated';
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

  diffOf(device: Device, redactor: Redactor): FirmwareDiff {
    const generated = this.generate(device);
    const current = this.summarize(device, generated);
    const runningVersion = this.reportedVersionOf(device.id);
    const running = runningVersion === current.version ? current : this.running(device.id);
    const names = running ? Object.keys({ ...running.digests, ...current.digests }) : [];
    const otherChanges = names.filter((name) => running?.digests[name] !== current.digests[name]);
    const inlineSecrets = ({ yaml }: Issued) => secretsOfDesign({ yaml, files: generated.files });
    const shown = (issued: Issued) => redactor.with(inlineSecrets(issued)).text(issued.yaml);
    if (running && !sameValue(inlineSecrets(running), inlineSecrets(current)))
      otherChanges.push('a password in the YAML');
    return {
      firmware: this.standingOf(device),
      runningVersion,
      currentVersion: current.version,
      runningYaml: running && shown(running),
      currentYaml: shown(current),
      otherChanges,
    };
  }

  /** Where the device's firmware looks for this broker: by the version that it reports, else the last one handed out. */
  compiledBrokerOf(name: string): Issued['broker'] {
    return (this.running(name) ?? this.table.get(name)?.issued.at(-1))?.broker;
  }

  /** The address that a configuration was handed out with, while it is remembered. */
  brokerIssuedWith(name: string, version?: string): Issued['broker'] {
    return this.table.get(name)?.issued.find((issued) => issued.version === version)?.broker;
  }

  /** The address that goes into the device's configuration. */
  brokerFor(device: Device): BrokerAddress {
    return this.loans.of(device)?.broker ?? this.services.broker.boardAddress;
  }

  /** Unlike `issue`, it is not remembered. */
  generate(device: Device, broker = this.brokerFor(device)): Configuration {
    const { substitutions, modes } = settingsOf(device);
    const used = this.definitions.profiles.substitutionNamesOf(device.deviceDefinition);
    const matters = ([name, value]: [string, string]) => used.has(name) || value !== DEFAULT_SUBSTITUTIONS[name];
    const { publicKey: _publicKey, ...wireguard } = device.wgConfig ?? {};
    const identity: DeviceIdentity = {
      name: device.name,
      broker: { ...broker, password: device.mqttPassword! },
      otaPassword: device.otaEnabled ? device.otaPassword : undefined,
      substitutions: Object.fromEntries(Object.entries(substitutions).filter(matters)),
      modes,
      wireguard: device.wgConfig && (wireguard as DeviceIdentity['wireguard']),
    };
    return this.definitions.configurationOf(device.deviceDefinition, identity);
  }

  private running(name: string): Issued | undefined {
    return this.table.get(name)?.issued.find(({ version }) => version === this.reportedVersionOf(name));
  }

  private currentVersionOf(device: Device) {
    const address = Object.values(this.brokerFor(device)).join();
    let known = this.versions.get(device);
    if (known?.address !== address) {
      known = { address, ...attempt(() => this.generate(device).version) };
      this.versions.set(device, known);
    }
    return known;
  }

  private summarize(device: Device, { version, yaml, secrets, files, brokerHost }: Configuration): Issued {
    const parts = { ...secretsIn(secrets), ...files };
    const digestOf = (value: unknown) =>
      createHash('sha256')
        .update(`${device.created}${typeof value === 'string' ? value : JSON.stringify(value)}`)
        .digest('hex')
        .slice(0, 12);
    const broker = this.brokerFor(device);
    return {
      version,
      yaml,
      digests: Object.fromEntries(Object.entries(parts).map(([name, value]) => [name, digestOf(value)])),
      // A definition that names a broker of its own is not ours to warn about.
      broker: brokerHost === broker.host ? broker : undefined,
    };
  }
}
