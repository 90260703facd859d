import type { Device, DeviceFields } from '@shared/entities/device';
import type { DeviceState } from '@shared/devices/device-state';
import { isJobFor } from '@shared/jobs/job';
import { AppError } from '@shared/api/errors';
import type { CollectionHooks } from '../../store/collection-hooks';
import { generatePassword } from './credentials';
import type { DeviceParts } from './parts';
import type { Jobs } from '../jobs';
import { DeviceNames } from './names';

const LISTED_STATE = ['presence', 'lastSeen', 'lastKeepAlive', 'version', 'battery', 'simulated', 'alerts'] as const;

/** What a device's record gets when it is written, and what lists show beside it. `parts` is opened after the records. */
export function deviceHooks(names: DeviceNames, jobs: Jobs, parts: () => DeviceParts): CollectionHooks<DeviceFields> {
  const listedState = (key: keyof DeviceState) => (device: Device) => parts().fleet.stateOf(device)[key];
  return {
    async prepare({ name, mqttPassword = generatePassword(), otaPassword = generatePassword() }, { previous }) {
      if (!previous) return { uid: await names.newUid(name), mqttPassword, otaPassword };
      if (name !== previous.name) await names.free(name);
      return {};
    },
    check({ before, after }) {
      if (after && !before && names.isLive(after.uid!))
        throw new AppError(409, 'duplicate_id', `A kit has brought this device back, as ${names.nameOf(after.uid!)}.`);
      if (before && after && before.name !== after.name && jobs.running().some(({ job }) => isJobFor(job, before.name)))
        throw new AppError(409, 'device_busy', `A job for ${before.name} is under way. Rename it when that has ended.`);
    },
    afterRename: () => names.settle(),
    labels(device) {
      const { presence, version, lastKeepAlive, battery, simulated } = parts().fleet.stateOf(device);
      const marks = [
        lastKeepAlive === undefined && 'never',
        !version && 'not reported',
        parts().deployments.standingOf(device) === 'outdated' && 'outdated',
        simulated && 'simulated',
        battery && (battery.percent === undefined ? `${battery.volts} V` : `${battery.percent}%`),
      ];
      return { presence, version: version ?? undefined, marks: marks.flatMap((mark) => mark || []) };
    },
    computed: {
      ...Object.fromEntries(LISTED_STATE.map((key) => [key, listedState(key)])),
      firmware: (device) => parts().deployments.standingOf(device),
      linkProblem: (device) => parts().linkProblemOf(device),
    },
  };
}
