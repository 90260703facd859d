import type { Checks } from '../checks';
import type { Definitions } from '../definitions';
import type { DevicesFeature } from '../devices';
import type { Esphome } from '../esphome';
import type { FirmwareFeature } from '../firmware';
import type { Jobs, ReportedJobs } from '../jobs';
import type { Simulations } from '../simulations';

export interface FlashingDependencies {
  checks: Checks;
  definitions: Definitions;
  devices: DevicesFeature;
  esphome: Esphome;
  firmware: FirmwareFeature;
  jobs: Jobs;
  reported: ReportedJobs;
  simulations: Simulations;
}
