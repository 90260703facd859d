import type { FlashRecord } from '@shared/entities/flash';
import { MOST_MARKS, type Mark } from '@shared/telemetry/telemetry';
import type { FeatureContext } from '../../feature';
import type { PastReboots } from '../alerts';
import type { DevicesFeature } from '../devices';

const DAY_MS = 24 * 3600_000;

interface Dependencies {
  devices: DevicesFeature;
  flashLog: { all(): FlashRecord[] };
  reboots: PastReboots;
}

/** A device's updates and reboots, for its charts. It tells nothing else of the flash log, which not all may read. */
export function startChartMarks(context: FeatureContext, { devices, flashLog, reboots }: Dependencies): void {
  context.route('GET devices/:id/marks', async ({ param, query }) => {
    const { name, uid } = devices.devices.require(param('id'));
    const { to = Date.now(), from = to - DAY_MS, simulated = devices.stateOf(name).simulated } = query;
    const updates = flashLog
      .all()
      .filter((flash) => flash.device === name && flash.result === 'written' && flash.simulated === simulated)
      .map(({ created, via }): Mark => ({
        kind: 'update',
        at: Date.parse(created),
        text: via === 'ota' ? 'Updated over the air' : 'Flashed by cable',
      }))
      .filter(({ at }) => at >= from && at <= to);
    const restarts = (await reboots.find({ uid: uid!, simulated, from, to }, MOST_MARKS)).map(
      ({ at, reason }): Mark => ({
        kind: 'reboot',
        at,
        text: reason ? `Rebooted: ${context.services.redactor.text(reason)}` : 'Rebooted',
      }),
    );
    return [...updates.slice(-MOST_MARKS), ...restarts].sort((a, b) => a.at - b.at);
  });
}
