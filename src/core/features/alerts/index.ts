import { z } from 'zod';
import { invalidFields } from '@shared/api/errors';
import { alertRuleEntity } from '@shared/entities/alert-rule';
import { acts, notifierEntity } from '@shared/entities/notifier';
import type { FeatureContext } from '../../feature';
import { unlessDiskFull } from '../../store/disk-space';
import type { DevicesFeature } from '../devices';
import type { Jobs } from '../jobs';
import type { LowCode } from '../low-code';
import type { Telemetry } from '../telemetry';
import { carrierOf } from './delivery/carriers';
import { Courier } from './delivery/courier';
import { Engine } from './engine';
import { addFirstRules } from './first-rules';
import { Ledger } from './ledger';
import { Listening } from './listening';
import { messageOfHalt } from './delivery/message';
import { OpenAlerts } from './open-alerts';
import { Outbox } from './delivery/outbox';
import type { AlertParts } from './parts';
import { PastAlerts } from './past-alerts';
import { PastReboots } from './past-reboots';
import { addAlertRoutes, followSilence } from './routes';
import { Silences } from './silences';

export type { PastReboots };

const TICK_MS = 200;
const TICKS_PER_REVIEW = 5;
const PRUNE_EVERY_MS = 3600_000;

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
  });

  const ledger = new Ledger(await store.table('alerts.state'), log);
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
    listening: new Listening(ledger.rows('listening'), clock.now()),
    silences: new Silences(ledger.rows('silence'), devices),
    outbox: new Outbox(ledger.rows('delivery'), services),
    minimumBattery: () => settings.get().minimumBatteryLevel,
  };
  const { listening, silences, outbox } = stores;
  const alerts = new OpenAlerts(stores);
  const engine = new Engine({ ...stores, alerts });
  const courier = new Courier({ ...stores, engine });
  const parts: AlertParts = { ...stores, alerts, courier };
  await unlessDiskFull(addFirstRules(parts));
  addAlertRoutes(context, parts);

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
  });
  context.onDispose(() => forAlerts.listen());
  if (!services.listening) return { reboots, deliver() {} };

  // The clock may have been set back while Wirebench was closed.
  alerts.retime((time) => Math.min(time, Date.now() - 1));
  let startedAt = Date.now();
  context.onDispose(
    clock.onJump((byMs) => {
      // As for what devices said: a time from an earlier run was true, and moves only out of the future.
      const [since, now] = [startedAt, Date.now()];
      const move = (time: number) => (time >= since || time > now ? time + byMs : time);
      startedAt += byMs;
      for (const each of [alerts, engine, reboots]) each.retime(move);
      for (const each of [listening, silences, outbox]) each.onClockJump(byMs);
    }),
  );
  if (services.broker.isRunning) listening.confirm(clock.now());
  engine.loadRules();
  context.onDispose(
    rules.onChange(() => {
      engine.loadRules();
      alerts.tellTheRest();
    }),
  );
  context.onDispose(notifiers.onChange(({ item }) => outbox.hurry(item.name)));
  context.onDispose(
    services.events.onRecord(({ path, payload }) => {
      if (!path.startsWith('rollouts/halted/')) return;
      const simulated = needs.jobs.all().some((job) => path === `rollouts/halted/${job.id}` && job.simulated);
      for (const notifier of notifiers.all())
        if (notifier.rollouts && !acts(notifier)) outbox.addMessage(notifier, messageOfHalt(payload, simulated));
    }),
  );

  let ticks = 0;
  function tick(): void {
    const isReview = ticks++ % TICKS_PER_REVIEW === 0;
    engine.tick(isReview);
    for (const silence of silences.expire(clock.now())) followSilence(parts, silence);
    if (isReview) void ledger.save();
  }
  const timers = [
    setInterval(tick, TICK_MS),
    setInterval(() => [past, reboots].forEach((each) => each.prune()), PRUNE_EVERY_MS),
  ];
  context.onDispose(() => {
    timers.forEach(clearInterval);
    listening.stop(Date.now());
  });

  return {
    reboots,
    /** Started after the user's tasks, so that those can run, and stopped before them. */
    deliver(later: FeatureContext, { lowCode }: { lowCode: LowCode }): void {
      const carry = carrierOf(devices, lowCode);
      courier.recover();
      const timer = setInterval(() => courier.tick(carry), TICK_MS / 2);
      later.onDispose(() => {
        clearInterval(timer);
        return courier.close();
      });
    },
  };
}
