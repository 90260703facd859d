import type { Checks } from '../checks';
import type { DevicesFeature } from '../devices';
import type { FirmwareFeature } from '../firmware';
import type { Flashes } from '../flashes';
import type { Jobs } from '../jobs';
import type { Sites } from '../sites';

export interface OrderDependencies {
  checks: Checks;
  devices: DevicesFeature;
  firmware: FirmwareFeature;
  flashes: Flashes;
  jobs: Jobs;
  sites: Sites;
}
