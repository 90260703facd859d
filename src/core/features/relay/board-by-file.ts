import type { Logger } from 'pino';
import { AppError } from '@shared/api/errors';
import type { Device } from '@shared/entities/device';
import { boardMqttOf } from '@shared/links/board-mqtt';
import type { Definitions } from '../definitions';
import type { Board } from './board-group';

const NO_SETTINGS = { substitutions: {}, modes: [] };

/** Nothing for a board with no MQTT settings of its own. A text is why its files do not tell. */
export function boardByFile(definitions: Definitions, device: Device, log: Logger): Board | string | undefined {
  const { name, uid, deviceDefinition } = device;
  const definition = definitions.definitions.get(deviceDefinition);
  if (!definition?.config?.imported?.keepsIdentity || definitions.profiles.consents.isHeld(definition, NO_SETTINGS))
    return undefined;
  try {
    const mqtt = boardMqttOf(definitions.profiles.designOf(deviceDefinition), device);
    return mqtt && { name, uid: uid!, isLeftAlone: !definitions.reachesBoards(deviceDefinition), ...mqtt };
  } catch (error) {
    if (!(error instanceof AppError))
      return void log.error({ err: error }, `Could not read the MQTT settings of ${name}`);
    // What else is wrong with a definition is on the device's page already.
    return error.code === 'mqtt_unreadable' ? error.message : undefined;
  }
}
