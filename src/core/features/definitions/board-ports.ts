import { ESP8266_A0, isEsp8266, type Chip } from '@shared/definitions/chips';
import { gpioOf } from '@shared/definitions/design';
import type { Port } from '@shared/entities/device-board';
import { invalidFields, type FieldErrors } from '@shared/api/errors';

/** Refuses ports that the editor could not tell apart, or would wire to the wrong GPIO. */
export function checkPorts(ports: Port[], chip: Chip): void {
  const errors: FieldErrors = {};
  const owners = new Map<number, Port>();
  for (const [index, port] of ports.entries()) {
    const refuse = (message: string) => (errors[`ports.${index}.gpio`] = [message]);
    const isBareA0 = port.name === 'A0' && port.gpio === undefined && port.type.startsWith('I');
    const gpio = isBareA0 && isEsp8266(chip) ? ESP8266_A0 : gpioOf(port);
    if (gpio === undefined) {
      if (isBareA0) refuse(`Give the GPIO behind A0. On an ${chip.family} that differs from board to board`);
    } else if (owners.has(gpio)) refuse(`GPIO${gpio} is already the port ${owners.get(gpio)!.name}`);
    else if (!chip.gpios.includes(gpio)) refuse(`An ${chip.family} has no GPIO${gpio}`);
    else owners.set(gpio, port);
  }
  if (Object.keys(errors).length > 0) throw invalidFields(errors);
}
