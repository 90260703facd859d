import type { DeviceBoard, Port } from '../entities/device-board';
import type { DeviceCore } from '../entities/device-core';
import type { DeviceDefinition } from '../entities/device-definition';
import { AppError } from '../api/errors';
import { getOrInsert } from '../maps';
import { chipOnBoard } from './boards/esphome-boards';
import { listedIdOf } from './boards/plain-board';
import { CHIP_FAMILIES, chipNamed, ESP8266_A0, isEsp8266, pinName, type Chip } from './chips';
import { withPartsReadAgain } from './import/earlier-parts';
import type { Part } from './part';
import type { Secrets } from './secrets';
import type { Setting } from './settings';
import type { Profile } from '../profile/profile';

/** A definition with its board and chip looked up: all that generating and checking need. */
export interface Design {
  name: string;
  board: DeviceBoard;
  chip: Chip;
  sdk: string;
  parts: Part[];
  /** Hand-written YAML; for an import, the whole file. */
  yaml: string;
  imported?: NonNullable<DeviceDefinition['config']>['imported'];
  secrets: Secrets;
  files: Record<string, string>;
  settings?: Setting[];
  /** What ESPHome makes of it as it stands, where that is known. */
  profile?: Profile;
}

export const chipOfCore = (core: DeviceCore) => chipNamed(core.config.chip ?? core.name);

export function designOf(definition: DeviceDefinition, board: DeviceBoard, core: DeviceCore): Design {
  const chip = chipOfCore(core);
  if (!chip) {
    const message = `The core "${core.name}" names no chip. Set "chip" in its config to one of ${CHIP_FAMILIES.join(', ')}.`;
    throw new AppError(400, 'unknown_chip', message);
  }
  const { components = [], imported, secrets = {}, files = {} } = definition.config ?? {};
  const { name, sdk, yaml = '', settings } = definition;
  return {
    name,
    board: isEsp8266(chip) ? withAnalogInput(board) : board,
    chip: chipOnBoard(chip, listedIdOf(board)),
    sdk,
    parts: imported && !imported.hasEveryEntry ? withPartsReadAgain(components, yaml, chip) : components,
    yaml,
    imported: imported && { ...imported, hasEveryEntry: true },
    secrets,
    files,
    settings,
  };
}

const completed = new WeakMap<DeviceBoard, DeviceBoard>();

/** Only on an ESP8266 does the name A0 say which pin it is. */
function withAnalogInput(board: DeviceBoard): DeviceBoard {
  const withGpio = (port: Port) => (port.name === 'A0' ? { ...port, gpio: port.gpio ?? ESP8266_A0 } : port);
  return getOrInsert(completed, board, () => ({ ...board, ports: board.ports.map(withGpio) }));
}

/** The GPIO behind a port: the one given, or else the one in a name such as `IO4`. */
export function gpioOf(port: Port): number | undefined {
  if (port.type !== 'I' && port.type !== 'IO') return undefined;
  if (port.gpio !== undefined) return port.gpio;
  const digits = /^(?:GPIO|IO)?(\d+)$/i.exec(port.name)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

export const portOf = (board: DeviceBoard, gpio: number) => board.ports.find((port) => gpioOf(port) === gpio);

/** The GPIO, and what the board prints beside it where that is something else: `GPIO5 (D1)`. */
export function pinLabel({ chip, board }: Design, gpio: number): string {
  const [name, printed] = [pinName(chip, gpio), portOf(board, gpio)?.name];
  return printed === undefined || name.endsWith(printed) ? name : `${name} (${printed})`;
}

/** Boards whose USB socket leads to a serial adapter. They were stored before a board could say so itself. */
const BRIDGED_BOARDS = ['esp32-c3-devkitm-1', 'esp32-s2-saola-1', 'esp32-s3-devkitc-1'];

/** ESPHome's `hardware_uart`. Without one it logs on the chip's own USB where there is one, else on UART0. */
export const logPortOf = ({ board: { config } }: Design): string | undefined =>
  config.hardware_uart ?? (BRIDGED_BOARDS.includes(config.esphome_board ?? '') ? 'UART0' : undefined);

/** The UARTs left for parts. */
export function freeUarts(design: Design): number {
  const { uarts, hasUsb } = design.chip;
  return uarts - Number(logPortOf(design)?.toUpperCase().startsWith('UART') ?? !hasUsb);
}
