import type { ESPLoader } from 'esptool-js';
import { isEsp8266, type Chip } from '../definitions/chips';

const WATCHDOG_KEY = 0x50d83aa1;

/** A reset over USB JTAG leaves the watchdogs running, and they would restart the chip in mid-write. */
export async function stopWatchdogs(loader: ESPLoader, { reset }: Chip): Promise<void> {
  if (!reset?.superWatchdog) return;
  const { watchdog, superWatchdog } = reset;
  await loader.writeReg(watchdog.lock, WATCHDOG_KEY);
  await loader.writeReg(watchdog.config, 0);
  await loader.writeReg(watchdog.lock, 0);
  await loader.writeReg(superWatchdog.lock, superWatchdog.key);
  const config = await loader.readReg(superWatchdog.config);
  await loader.writeReg(superWatchdog.config, config | (1 << superWatchdog.autoFeedBit));
  await loader.writeReg(superWatchdog.lock, 0);
}

export async function clearForcedDownload(loader: ESPLoader, { reset }: Chip): Promise<void> {
  const usbOtg = reset?.usbOtg;
  if (typeof usbOtg === 'object' && usbOtg.staysForced) await loader.writeReg(usbOtg.options, 0, DOWNLOAD_FORCED);
}

const BOOT_WAS_HIGH = 1 << 3;
const DOWNLOAD_FORCED = 1;
/** Enabled, with a reset of the whole chip when it runs out. */
const WATCHDOG_RESETS_CHIP = 0xd0000102;

/**
 * Over USB-OTG the lines restart the chip without reading BOOT again, so one that was put into download mode by hand
 * stays there. Its watchdog does read it. False where the lines will do.
 */
export async function restartByWatchdog(loader: ESPLoader, { reset }: Chip): Promise<boolean> {
  if (!reset?.usbOtg || !(await loader.usesUsbOtg())) return false;
  const { watchdog, usbOtg } = reset;
  if (usbOtg !== 'always by watchdog') {
    const [straps, options] = [await loader.readReg(usbOtg.straps), await loader.readReg(usbOtg.options)];
    if (straps & BOOT_WAS_HIGH || options & DOWNLOAD_FORCED) return false;
  }
  await loader.writeReg(watchdog.lock, WATCHDOG_KEY);
  await loader.writeReg(watchdog.timeout, 2000);
  await loader.writeReg(watchdog.config, WATCHDOG_RESETS_CHIP);
  // The chip may be gone before it answers.
  await loader.writeReg(watchdog.lock, 0).catch(() => {});
  return true;
}

/** The ESP8266 has no length registers, which esptool-js marks with 0 but tests against null. */
export function mendSpiRegisters(loader: ESPLoader, chip: Chip): void {
  if (isEsp8266(chip)) Object.assign(loader.chip, { SPI_MOSI_DLEN_OFFS: null, SPI_MISO_DLEN_OFFS: null });
}

/** This powers a P4's flash, for one. For the H2 esptool-js only reads an address of the S3, which the H2 lacks. */
export async function finishConnecting(loader: ESPLoader, { family }: Chip): Promise<void> {
  if (family !== 'ESP32-H2') await loader.chip.postConnect?.(loader);
}

const hasOddBitCount = (value: number) => value.toString(2).replaceAll('0', '').length % 2 === 1;

/** The protection, if any, under which a plain image would leave the board unable to start. */
export async function protectionOf(loader: ESPLoader, { rom }: Chip): Promise<string | undefined> {
  if (!rom.securityInfo) {
    const { encryption, secureBootFuse } = rom;
    if (encryption && hasOddBitCount(((await loader.readReg(encryption.fuse)) >>> encryption.bit) & 0x7f))
      return 'flash encryption';
    return secureBootFuse && (await loader.readReg(secureBootFuse)) & 0x30 ? 'secure boot' : undefined;
  }
  const { flashCryptCnt, parsedFlags } = await loader.getSecurityInfo();
  if (hasOddBitCount(flashCryptCnt)) return 'flash encryption';
  if (parsedFlags.SECURE_BOOT_EN) return 'secure boot';
  return parsedFlags.SECURE_DOWNLOAD_ENABLE ? 'secure download mode' : undefined;
}
