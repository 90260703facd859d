import { AppError } from '@shared/api/errors';
import { definitionOf, type Device } from '@shared/entities/device';
import type { Auth } from '../../../auth/auth';
import type { Actor } from '../../../store/record-source';
import type { Definitions } from '../../definitions';
import { settingsOf } from '../layouts';

/** On whose word a device's configuration may go to ESPHome, which runs what that names. */
export function trustIn(auth: Auth, { definitions, profiles }: Definitions, deviceNamed: (name: string) => Device) {
  const isHeld = (device: Device) =>
    profiles.consents.isHeld(definitions.require(definitionOf(device)), settingsOf(device));
  return {
    isTrusted: (name: string, actor: Actor) => auth.isAdmin(actor) || !isHeld(deviceNamed(name)),
    /** For just before it goes. An admin has then agreed to it; anyone else is refused what came in a kit. */
    async requireTrust(name: string, actor: Actor): Promise<void> {
      const device = deviceNamed(name);
      if (!isHeld(device)) return;
      if (auth.isAdmin(actor)) return profiles.agree(device.deviceDefinition, settingsOf(device));
      throw new AppError(
        403,
        'forbidden',
        `The configuration of ${name} came in a kit, and building it can run code on this computer. An admin must build it here once. The kit's own firmware can be flashed without that.`,
      );
    },
  };
}
