import type { Checks } from '../checks';
import type { DevicesFeature } from '../devices';
import type { FirmwareFeature } from '../firmware';
import type { Flashing } from '../flashing';
import type { Jobs } from '../jobs';
import type { Sites } from '../sites';

export interface OrderDependencies {
  checks: Checks;
  devices: DevicesFeature;
  firmware: FirmwareFeature;
  flashing: Flashing;
  jobs: Jobs;
  sites: Sites;
}
