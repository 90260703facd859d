import type { Alert } from '@shared/devices/device-state';
import type { Device, DeviceFields } from '@shared/entities/device';
import type { Profile } from '@shared/profile/profile';
import type { LateDependency } from '../../broker/late-dependency';
import type { Collection } from '../../store/collection';
import type { Definitions } from '../definitions';
import type { Jobs } from '../jobs';
import type { Mirrors, MqttLink } from '../links';
import type { Sites } from '../sites';
import type { Commands } from './commands';
import type { Configurations } from './deployment/configurations';
import type { Deployments } from './deployment/deployments';
import type { Filtering } from './filtering';
import type { DeviceMessage, Fleet } from './fleet/fleet';
import type { FleetWatch } from './fleet/fleet-watch';
import type { DeviceSessions, Side } from './fleet/sessions';
import type { Loans } from './loans';
import type { DeviceNames } from './names';
import type { Native } from './native';
import type { Observations } from './fleet/observations';
import type { Stamps } from './deployment/stamps';
import type { WantedSettings } from './wanted-settings';
import type { Layouts } from './layouts';

export interface DeviceDependencies {
  definitions: Definitions;
  jobs: Jobs;
  sites: Sites;
}

/** What the relay knows of a board that keeps its own MQTT topics. */
export interface Relayed {
  /** What it has announced, if it has no file. */
  profileOf(device: Device): Profile | undefined;
  /** That a board which sleeps is not there is no problem. */
  problemOf(device: Device, isAsleep: boolean): string | undefined;
}

/** The alerts feature, which starts later. */
export interface AlertListener {
  /** A message that raises or clears an alert is acknowledged once that is on disk too. */
  hear(message: DeviceMessage): Promise<unknown> | undefined;
  onSessionChange(name: string): void;
  onSimulationEnd(name: string): void;
  alertsOf(side: Side): Alert[];
}

/** What the feature is made of. */
export interface DeviceParts {
  definitions: Definitions;
  names: DeviceNames;
  devices: Collection<DeviceFields>;
  sites: Sites;
  configurations: Configurations;
  filtering: Filtering;
  fleet: Fleet;
  deployments: Deployments;
  layouts: Layouts;
  link: MqttLink;
  /** Why its board is not reached. */
  linkProblemOf(device: Device): string | undefined;
  native: Native;
  observations: Observations;
  commands: Commands;
  loans: Loans;
  stamps: Stamps;
  wanted: WantedSettings;
  mirrors: Mirrors;
  sessions: DeviceSessions;
  watch: FleetWatch;
  relayed: LateDependency<Relayed>;
  alerts: LateDependency<AlertListener>;
}
