import type { Checks } from '../checks';
import type { Definitions } from '../definitions';
import type { DevicesFeature } from '../devices';
import type { FirmwareFeature } from '../firmware';
import type { Flashes } from '../flashes';
import type { Jobs } from '../jobs';
import type { Simulations } from '../simulations';

export interface RolloutParts {
  checks: Checks;
  definitions: Definitions;
  devices: DevicesFeature;
  firmware: FirmwareFeature;
  flashes: Flashes;
  jobs: Jobs;
  simulations: Simulations;
}
