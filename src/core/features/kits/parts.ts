import type { ResourceFields } from '@shared/entities/resource';
import type { BuiltInKind } from '@shared/kits/kit';
import type { Services } from '../../feature';
import type { Collection } from '../../store/collection';
import type { Definitions } from '../definitions';
import type { DevicesFeature } from '../devices';
import type { Files } from '../files';
import type { FirmwareFeature } from '../firmware';
import type { Jobs } from '../jobs';
import type { LowCode } from '../low-code';
import type { Sites } from '../sites';
import type { Telemetry } from '../telemetry';
import type { WorkOrders } from '../work-orders';
import type { KitLedger } from './ledger';

export interface KitDependencies {
  definitions: Definitions;
  devices: DevicesFeature;
  files: Files;
  firmware: FirmwareFeature;
  jobs: Jobs;
  lowCode: LowCode;
  resources: Collection<ResourceFields>;
  sites: Sites;
  telemetry: Telemetry;
  workOrders: WorkOrders;
}

/** What kits are made from and merged into. */
export interface KitParts extends KitDependencies {
  services: Services;
  ledger: KitLedger;
  collectionOf(kind: Exclude<BuiltInKind, 'files'>): Collection;
}
