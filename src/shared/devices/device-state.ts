import type { Setting } from '../definitions/settings';
import type { Subsystem } from '../definitions/subsystem';
import type { Device } from '../entities/device';
import type { NativeLinkView } from '../links/native-link';
import type { Health } from './health';
import type { ProfileStatus } from '../profile/profile';

export const PRESENCES = ['online', 'asleep', 'late', 'offline'] as const;
export type Presence = (typeof PRESENCES)[number];

/** Whether the version that a device reports is the one that its definition would give now. */
export type FirmwareStanding = 'current' | 'outdated' | 'unknown';

export interface Battery {
  percent?: number;
  volts?: number;
}

export interface Alert {
  device: string;
  /** Its rule's name. */
  kind: string;
  message: string;
  since: number;
  simulated: boolean;
  /** Of the reading that it is about. */
  endpoint?: string;
  acknowledged?: { user: string; at: number };
  silencedUntil?: number;
}

export interface PastAlert extends Alert {
  /** When it was cleared. */
  until?: number;
}

/** What is known of a device from its messages. Times are milliseconds since 1970, on Wirebench's clock. */
export interface DeviceState {
  presence: Presence;
  lastSeen?: number;
  lastKeepAlive?: number;
  /** As the device reports it. */
  version?: string;
  ip?: string;
  battery?: Battery;
  simulated: boolean;
  alerts: Alert[];
}

/** A device as lists give it. */
export type ListedDevice = Device & Omit<DeviceState, 'ip'> & { firmware: FirmwareStanding; linkProblem?: string };

export interface PendingCommand {
  id: string;
  device: string;
  subsystem: string;
  action: string;
  topic: string;
  payload: string;
  /** What may be shown of it, where it holds a secret. */
  shown?: string;
  since: number;
  /** The endpoints that its part reports on. */
  monitors?: string[];
  /** It waits for the simulation, and never reaches the real board. */
  simulated?: true;
}

export interface MonitorValue {
  /** The payload as text. */
  text: string;
  /** Absent for a retained value whose arrival was not seen. */
  at?: number;
}

/** All that a device's page shows. */
export interface SettingState extends Setting {
  wanted: number;
  /** `wanted` is the device's own value, not its definition's. */
  isOwn: boolean;
  /** Absent until firmware that has the setting has connected. */
  reported?: number;
  isApplied: boolean;
}

export interface DeviceView extends DeviceState {
  firmware: FirmwareStanding;
  health: Health;
  subsystems: Subsystem[];
  profile: ProfileStatus;
  /** By endpoint. */
  values: Record<string, MonitorValue>;
  pending: PendingCommand[];
  /** Which of its old Wi-Fi and broker it is on, since the new ones did not answer. */
  fallback: { wifi: boolean; broker: boolean };
  /** Why the definition gives no firmware. */
  problem?: string;
  /** Its board runs its file as it is, with that file's name, keys and MQTT settings. */
  keepsIdentity: boolean;
  /** Why its board is not reached, over the native API or over MQTT. */
  linkProblem?: string;
  /** Absent for a device that is not reached over the native API. */
  native?: NativeLinkView;
}

export interface FirmwareDiff {
  firmware: FirmwareStanding;
  runningVersion?: string;
  currentVersion: string;
  /** Absent when the running firmware's configuration did not come from this data folder. */
  runningYaml?: string;
  currentYaml: string;
  /** Names of secrets and included files that differ; their values are not kept. */
  otherChanges: string[];
}

/** A device whose firmware looks for the broker where it no longer is. */
export interface StaleAddress {
  device: string;
  compiled: string;
  /** It came in a field kit, so new firmware would look for the same address. */
  fromKit?: true;
}

export interface FleetOverview {
  total: number;
  presence: Record<Presence, number>;
  outdated: number;
  simulated: number;
  alerts: Alert[];
  devices: Pick<ListedDevice, 'name' | 'presence' | 'simulated' | 'battery' | 'lastSeen'>[];
}
