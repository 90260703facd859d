import type { FeatureContext } from '../../feature';
import { unlessDiskFull } from '../../store/disk-space';
import type { DeviceParts } from './parts';

const REVIEW_MS = 1000;
const SAVE_MS = 5000;

/** Takes up what was known at the last stop, reviews it as time passes, and saves it. */
export function keepWatching(context: FeatureContext, parts: DeviceParts): void {
  const { services } = context;
  const { broker, clock, log } = services;
  const { devices, names, fleet, observations, commands, mirrors, native, watch } = parts;
  context.onDispose(clock.onJump((byMs) => fleet.onClockJump(byMs)));
  // The clock may have been set back while Wirebench was closed.
  if (services.listening) observations.retime((time) => Math.min(time, Date.now() - 1));
  for (const uid of observations.formerlySimulated) commands.drop(names.nameOf(uid), 'all');
  // The built-in broker has no connections yet. A simulation that still runs somewhere begins anew when it is back.
  if (services.listening && !broker.isExternal) for (const { name } of devices.all()) fleet.endSimulation(name);

  const save = () =>
    unlessDiskFull(observations.save()).catch((err: unknown) =>
      log.error({ err }, "Could not save the devices' state"),
    );
  context.onDispose(() => {
    commands.stop();
    watch.stop();
    return Promise.all([save(), names.idle()]);
  });
  context.every(SAVE_MS, save);
  context.every(REVIEW_MS, () => {
    mirrors.reviewAll();
    native.links.reviewStandby();
    watch.review();
  });
}
