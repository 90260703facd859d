import type { ChipFamily } from '@shared/definitions/chips';
import { bootloaderOffset, readImage } from '@shared/flasher/esp-image';

const coloured = (colour: number, text: string) => `\x1b[0;${colour}m${text}\x1b[0m\r\n`;

export const DOWNLOAD_MODE_MESSAGE =
  'rst:0x1 (POWERON_RESET),boot:0x3 (DOWNLOAD_BOOT(UART0/UART1/SDIO_REI_REO_V2))\r\nwaiting for download\r\n';

/** What a start prints, and whether the board then resets itself. */
export function bootMessages(chip: ChipFamily, flash: Uint8Array, brownout: boolean): { text: string; loops: boolean } {
  const banner = (reason: string) => `rst:${reason},boot:0x13 (SPI_FAST_FLASH_BOOT)\r\n`;
  if (brownout)
    return { text: `${banner('0xc (SW_CPU_RESET)')}\r\nBrownout detector was triggered\r\n\r\n`, loops: true };

  const boot = flash.subarray(bootloaderOffset(chip));
  const image = readImage(boot);
  if (image?.chip !== chip || image.truncated) {
    const header = Buffer.from(boot.subarray(0, 4)).readUInt32LE().toString(16).padStart(8, '0');
    return { text: `${banner('0x10 (RTCWDT_RTC_RESET)')}invalid header: 0x${header}\r\n`, loops: true };
  }
  const text =
    banner('0x1 (POWERON_RESET)') +
    coloured(32, `[I][simulator]: Found a bootloader for the ${chip} in flash`) +
    coloured(33, '[W][simulator]: This board is simulated: it stores firmware but does not run it');
  return { text, loops: false };
}
