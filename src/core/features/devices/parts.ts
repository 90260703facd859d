import type { Device, DeviceFields } from '@shared/entities/device';
import type { Collection } from '../../store/collection';
import type { Sites } from '../sites';
import type { Commands } from './commands';
import type { Configurations } from './configurations';
import type { Deployments } from './deployments';
import type { Filtering } from './filtering';
import type { Fleet } from './fleet';
import type { Loans } from './loans';
import type { Native } from './native';
import type { Observations } from './observations';
import type { MqttLink } from '../links';
import type { Stamps } from './stamps';
import type { WantedSettings } from './wanted-settings';
import type { Layouts } from './layouts';

/** What the feature's routes work with. */
export interface DeviceParts {
  devices: Collection<DeviceFields>;
  sites: Sites;
  configurations: Configurations;
  filtering: Filtering;
  fleet: Fleet;
  deployments: Deployments;
  layouts: Layouts;
  link: MqttLink;
  linkProblemOf(device: Device): string | undefined;
  native: Native;
  observations: Observations;
  commands: Commands;
  loans: Loans;
  stamps: Stamps;
  wanted: WantedSettings;
}
