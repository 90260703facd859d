import { badRequest } from '../api/errors';
import type { DeviceBoard } from '../entities/device-board';
import type { WifiNetwork } from '../entities/site';
import { esphomeBoard } from './boards/esphome-boards';
import { boardForChip, type StoredHardware } from './boards/find-board';
import { chips, isEsp8266, type ChipFamily } from './chips';
import { gpioOf } from './design';

/** What a bare board tells of itself. */
export interface BareBoard {
  chip: ChipFamily;
  /** In bytes. */
  flashSize: number;
  isOnNativeUsb: boolean;
}

/** ESPHome's, where a board names none. */
const USUAL_MEGABYTES = 4;

/** Where the real board differs from the one that stands for it: the image must fit its flash, and the log reach its cable. */
function corrections({ chip, flashSize, isOnNativeUsb }: BareBoard, { config }: DeviceBoard): string {
  const megabytes = flashSize / 2 ** 20;
  const isSmaller =
    !isEsp8266(chips[chip]) && megabytes < (Number.parseInt(config.flash_size ?? '') || USUAL_MEGABYTES);
  const usbPort = chip === 'ESP32-S2' ? 'USB_CDC' : 'USB_SERIAL_JTAG';
  return [
    isSmaller ? `esp32:\n  flash_size: ${megabytes}MB\n` : '',
    chips[chip].hasUsb ? `logger:\n  hardware_uart: ${isOnNativeUsb ? usbPort : 'UART0'}\n` : '',
  ].join('');
}

/** The least that makes a bare board talk and obey. It drives no pin, since nobody has said what is wired to one. */
export function firstDefinition(name: string, bare: BareBoard, wifi: WifiNetwork, stored: StoredHardware) {
  // An ESP8266 has no setting for the size of its flash: its board says it.
  const preferred = bare.flashSize < USUAL_MEGABYTES * 2 ** 20 ? [esphomeBoard('esp01_1m')] : [];
  const found = chips[bare.chip].wifi ? boardForChip(bare.chip, stored, preferred) : undefined;
  if (!found) throw badRequest(`An ${bare.chip} has no Wi-Fi. Draw it a definition with Ethernet, and choose Upload.`);
  const bootPort = found.board.ports.find(({ description }) => description === 'Boot button');
  const pin = bootPort && gpioOf(bootPort);
  const components = [
    { type: 'wifi', params: wifi },
    { type: 'mqtt', params: {} },
    { type: 'keep_alive', params: {} },
    { type: 'switch.template', name: 'test', params: { optimistic: true } },
    ...(pin === undefined
      ? []
      : [{ type: 'gpio_binary_sensor', name: 'boot', params: { pin }, acknowledged: [`strapping:${pin}`] }]),
  ];
  return {
    name,
    board: found.board.name,
    sdk: found.core.sdks[0]!,
    config: { components },
    yaml: corrections(bare, found.board),
  };
}
