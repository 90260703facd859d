import type { AlertRuleFields } from '@shared/entities/alert-rule';
import type { NotifierFields } from '@shared/entities/notifier';
import type { Services } from '../../feature';
import type { Collection } from '../../store/collection';
import type { DevicesFeature } from '../devices';
import type { Jobs } from '../jobs';
import type { Telemetry } from '../telemetry';
import type { Courier } from './delivery/courier';
import type { AlertEngine } from './engine';
import type { AlertLedger } from './ledger';
import type { ListeningTimes } from './listening';
import type { OpenAlerts } from './open-alerts';
import type { Outbox } from './delivery/outbox';
import type { PastAlerts } from './past-alerts';
import type { PastReboots } from './past-reboots';
import type { Silences } from './silences';

/** What the feature is made of. */
export interface AlertParts {
  services: Services;
  devices: DevicesFeature;
  jobs: Jobs;
  telemetry: Telemetry;
  rules: Collection<AlertRuleFields>;
  notifiers: Collection<NotifierFields>;
  ledger: AlertLedger;
  listening: ListeningTimes;
  alerts: OpenAlerts;
  past: PastAlerts;
  silences: Silences;
  outbox: Outbox;
  courier: Courier;
  engine: AlertEngine;
  reboots: PastReboots;
  minimumBattery(): number;
}
