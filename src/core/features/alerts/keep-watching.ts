import { acts } from '@shared/entities/notifier';
import type { FeatureContext } from '../../feature';
import { messageOfHalt } from './delivery/message';
import type { AlertParts } from './parts';
import { followSilence } from './routes';

const TICK_MS = 200;
const TICKS_PER_REVIEW = 5;
const PRUNE_EVERY_MS = 3600_000;

/** Gives the rules the time, and follows the clock, the rules, the notifiers and halted rollouts. */
export function keepWatching(context: FeatureContext, parts: AlertParts): void {
  const { services, jobs, rules, notifiers, ledger, engine, alerts, past, reboots, listening, silences, outbox } =
    parts;
  const { clock } = services;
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
      const simulated = jobs.all().some((job) => path === `rollouts/halted/${job.id}` && job.simulated);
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
  context.onDispose(() => listening.stop(Date.now()));
  context.every(TICK_MS, tick);
  context.every(PRUNE_EVERY_MS, () => [past, reboots].forEach((each) => each.prune()));
}
