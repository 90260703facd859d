import type { Device, DeviceFields } from '@shared/entities/device';
import type { Collection } from '../../store/collection';
import type { Sites } from '../sites';
import type { Commands } from './commands';
import type { Configurations } from './deployment/configurations';
import type { Deployments } from './deployment/deployments';
import type { Filtering } from './filtering';
import type { Fleet } from './fleet/fleet';
import type { Loans } from './loans';
import type { Native } from './native';
import type { Observations } from './fleet/observations';
import type { MqttLink } from '../links';
import type { Stamps } from './deployment/stamps';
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
