import type { AlertRuleFields } from '@shared/entities/alert-rule';
import type { NotifierFields } from '@shared/entities/notifier';
import type { Services } from '../../feature';
import type { Collection } from '../../store/collection';
import type { DevicesFeature } from '../devices';
import type { Jobs } from '../jobs';
import type { Telemetry } from '../telemetry';
import type { Courier } from './delivery/courier';
import type { Ledger } from './ledger';
import type { Listening } from './listening';
import type { OpenAlerts } from './open-alerts';
import type { Outbox } from './delivery/outbox';
import type { PastAlerts } from './past-alerts';
import type { Silences } from './silences';

/** What the feature's routes work with. */
export interface AlertParts {
  services: Services;
  devices: DevicesFeature;
  jobs: Jobs;
  telemetry: Telemetry;
  rules: Collection<AlertRuleFields>;
  notifiers: Collection<NotifierFields>;
  ledger: Ledger;
  listening: Listening;
  alerts: OpenAlerts;
  past: PastAlerts;
  silences: Silences;
  outbox: Outbox;
  courier: Courier;
  minimumBattery(): number;
}
