import type { Checks } from '../checks';
import type { Definitions } from '../definitions';
import type { DevicesFeature } from '../devices';
import type { FirmwareFeature } from '../firmware';
import type { Flashing } from '../flashing';
import type { Jobs } from '../jobs';
import type { Simulations } from '../simulations';

export interface RolloutDependencies {
  checks: Checks;
  definitions: Definitions;
  devices: DevicesFeature;
  firmware: FirmwareFeature;
  flashing: Flashing;
  jobs: Jobs;
  simulations: Simulations;
}
