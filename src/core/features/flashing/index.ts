import type { FeatureContext } from '../../feature';
import { addCrashRoute } from './crashes';
import type { FlashingDependencies } from './dependencies';
import { openFlashLog } from './flash-log';
import { addNewBoardRoute } from './new-boards';
import { OtaUpdates } from './ota/ota-updates';
import { flashingSettingsSchema } from './settings';

export type Flashing = Awaited<ReturnType<typeof startFlashing>>;

/** The log of flashes, board passports, the check after a flash, and updates over the air. */
export async function startFlashing(context: FeatureContext, others: FlashingDependencies) {
  const settings = context.settings('flashing', 'Flashing', flashingSettingsSchema);
  const waitSeconds = () => settings.get().waitSeconds;
  const { flashes, flashLog, boardsOf } = await openFlashLog(context, others, waitSeconds);
  addNewBoardRoute(context, { ...others, flashLog: flashes });
  addCrashRoute(context, { ...others, flashes: () => flashes.all() });

  const updates = new OtaUpdates({ ...others, waitSeconds, flashLog });
  context.route('GET ota', () => updates.all());
  context.route('POST ota', ({ body: { devices: names, firmware: chosen }, actor }) => {
    for (const name of names) others.devices.devices.require(name);
    const started = names.map((name) => updates.start(name, actor, { firmware: chosen }));
    return Promise.all(started.map(({ stored, job }) => stored.then(() => updates.describe(job))));
  });
  context.route('POST ota/cancel', ({ body }) => updates.cancel(body.devices).then(() => updates.all()));

  return { extraPorts: () => settings.get().extraPorts, updates, log: flashes, boardsOf };
}
