import type { BrokerAddress } from '../broker/broker-status';
import type { ListedDevice } from '../devices/device-state';

export interface SiteDevice extends Pick<
  ListedDevice,
  'name' | 'location' | 'tags' | 'otaEnabled' | 'presence' | 'simulated' | 'version' | 'firmware'
> {
  staticAddress?: string;
  /** Where its next firmware will look for the broker. */
  broker: BrokerAddress;
}

export interface SiteStatus {
  /** Where boards reach this installation's broker now. */
  here: BrokerAddress;
  devices: SiteDevice[];
}
