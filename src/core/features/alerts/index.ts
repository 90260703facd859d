import { z } from 'zod';
import { invalidFields } from '@shared/api/errors';
import { coverText, ruleText } from '@shared/alerts/wording';
import { alertRuleEntity } from '@shared/entities/alert-rule';
import { notifierEntity } from '@shared/entities/notifier';
import type { FeatureContext } from '../../feature';
import { unlessDiskFull } from '../../store/disk-space';
import type { DevicesFeature } from '../devices';
import type { Jobs } from '../jobs';
import type { LowCode } from '../low-code';
import type { Telemetry } from '../telemetry';
import { carrierOf } from './delivery/carriers';
import { Courier } from './delivery/courier';
import { AlertEngine } from './engine';
import { addFirstRules } from './first-rules';
import { keepWatching } from './keep-watching';
import { AlertLedger } from './ledger';
import { ListeningTimes } from './listening';
import { OpenAlerts } from './open-alerts';
import { Outbox } from './delivery/outbox';
import type { AlertParts } from './parts';
import { PastAlerts } from './past-alerts';
import { PastReboots } from './past-reboots';
import { addAlertRoutes } from './routes';
import { Silences } from './silences';

export type { PastReboots };

const DELIVER_EVERY_MS = 100;

const settingsSchema = z.object({
  minimumBatteryLevel: z
    .number()
    .min(0)
    .max(100)
    .default(20)
    .meta({ hint: 'Percent, for a device that has no mode. 0 turns the alert off' }),
});

/** Rules raise alerts, and alerts go to notifiers by way of an outbox on disk. */
export async function startAlerts(
  context: FeatureContext,
  needs: { devices: DevicesFeature; jobs: Jobs; telemetry: Telemetry },
) {
  const { services } = context;
  const { clock, store, log } = services;
  const { devices } = needs;
  const { names, forAlerts } = devices;
  const settings = context.settings('alerts', 'Fleet alerts', settingsSchema);

  /** A device may be deleted while a rule names it, but a name that was never there is a slip. */
  function requireDevices(field: string, named: (string | undefined)[] = [], before: (string | undefined)[] = []) {
    const missing = named.find((name) => name && !before.includes(name) && !devices.devices.get(name));
    if (missing) throw invalidFields({ [field]: [`There is no device "${missing}"`] });
    return {};
  }
  const notifiers = await context.collection(notifierEntity, {
    prepare: ({ device }, { previous }) => requireDevices('device', [device], [previous?.device]),
  });
  const rules = await context.collection(alertRuleEntity, {
    prepare: (rule, { previous }) => requireDevices('devices', rule.devices, previous?.devices),
    labels: (rule) => ({ condition: ruleText(rule), devices: coverText(rule) }),
  });

  const ledger = new AlertLedger(await store.table('alerts.state'), log);
  const past = await PastAlerts.open(services);
  context.onDispose(() => ledger.save().then(() => past.close()));
  const reboots = await PastReboots.open({ ...needs, services });
  context.onDispose(() => reboots.close());
  const stores = {
    ...needs,
    services,
    rules,
    notifiers,
    ledger,
    past,
    listening: new ListeningTimes(ledger.rows('listening'), clock.now()),
    silences: new Silences(ledger.rows('silence'), devices),
    outbox: new Outbox(ledger.rows('delivery'), services),
    minimumBattery: () => settings.get().minimumBatteryLevel,
  };
  const alerts = new OpenAlerts(stores);
  const engine = new AlertEngine({ ...stores, alerts });
  const courier = new Courier({ ...stores, engine });
  const parts: AlertParts = { ...stores, alerts, courier, engine, reboots };
  await unlessDiskFull(addFirstRules(parts));
  addAlertRoutes(context, parts);

  context.onDispose(
    forAlerts.listen({
      alertsOf: ({ name, simulated }) => alerts.shownOf(names.uidOf(name), simulated),
      hear(message) {
        const { revision } = ledger;
        if (services.listening) engine.hear(message);
        reboots.hear(message);
        return ledger.revision === revision ? undefined : ledger.save();
      },
      onSessionChange: (name) => engine.onSessionChange(name),
      onSimulationEnd: (name) => [engine, reboots].forEach((each) => each.endSimulation(names.uidOf(name))),
    }),
  );
  if (!services.listening) return { reboots, deliver() {} };
  keepWatching(context, parts);
  return {
    reboots,
    /** Started after the user's tasks, so that those can run, and stopped before them. */
    deliver(later: FeatureContext, { lowCode }: { lowCode: LowCode }): void {
      const carry = carrierOf(devices, lowCode);
      courier.recover();
      later.onDispose(() => courier.close());
      later.every(DELIVER_EVERY_MS, () => courier.tick(carry));
    },
  };
}
