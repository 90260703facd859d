import type { ESPLoader } from 'esptool-js';
import type { ChipFamily } from '../devices/configuration';

const WATCHDOG_KEY = 0x50d83aa1;
const SUPER_WATCHDOG_KEY = 0x8f1d312a;

const WATCHDOGS: Partial<Record<ChipFamily, Record<'config' | 'lock' | 'superConfig' | 'superLock', number>>> = {
  'ESP32-C3': { config: 0x60008090, lock: 0x600080a8, superConfig: 0x600080ac, superLock: 0x600080b0 },
  'ESP32-S3': { config: 0x60008098, lock: 0x600080b0, superConfig: 0x600080b4, superLock: 0x600080b8 },
};

/** A reset over USB JTAG leaves the watchdogs running, and they would restart the chip in mid-write. */
export async function stopWatchdogs(loader: ESPLoader, chip: ChipFamily): Promise<void> {
  const registers = WATCHDOGS[chip];
  if (!registers) return;
  await loader.writeReg(registers.lock, WATCHDOG_KEY);
  await loader.writeReg(registers.config, 0);
  await loader.writeReg(registers.lock, 0);
  await loader.writeReg(registers.superLock, SUPER_WATCHDOG_KEY);
  await loader.writeReg(registers.superConfig, (await loader.readReg(registers.superConfig)) | (1 << 31));
  await loader.writeReg(registers.superLock, 0);
}

/** The S3 keeps a "stay in download mode" bit across resets. */
export async function clearForcedDownload(loader: ESPLoader, chip: ChipFamily): Promise<void> {
  if (chip === 'ESP32-S3') await loader.writeReg(0x6000812c, 0, 1);
}

const USB_OTG: Partial<Record<ChipFamily, Record<'straps' | 'options' | 'config' | 'timeout' | 'lock', number>>> = {
  'ESP32-S2': { straps: 0x3f404038, options: 0x3f408128, config: 0x3f408094, timeout: 0x3f408098, lock: 0x3f4080ac },
  'ESP32-S3': { straps: 0x60004038, options: 0x6000812c, config: 0x60008098, timeout: 0x6000809c, lock: 0x600080b0 },
};
const BOOT_WAS_HIGH = 1 << 3;
const DOWNLOAD_FORCED = 1;
/** Enabled, with a reset of the whole chip when it runs out. */
const WATCHDOG_RESETS_CHIP = 0xd0000102;

/**
 * Over USB-OTG the lines restart the chip without reading BOOT again, so one that was put into download mode by hand
 * stays there. Its watchdog does read it. False where the lines will do.
 */
export async function restartByWatchdog(loader: ESPLoader, chip: ChipFamily): Promise<boolean> {
  const registers = USB_OTG[chip];
  if (!registers || !(await loader.usesUsbOtg())) return false;
  const [straps, options] = [await loader.readReg(registers.straps), await loader.readReg(registers.options)];
  if (straps & BOOT_WAS_HIGH || options & DOWNLOAD_FORCED) return false;
  await loader.writeReg(registers.lock, WATCHDOG_KEY);
  await loader.writeReg(registers.timeout, 2000);
  await loader.writeReg(registers.config, WATCHDOG_RESETS_CHIP);
  // The chip may be gone before it answers.
  await loader.writeReg(registers.lock, 0).catch(() => {});
  return true;
}

/** The ESP8266 has no length registers, which esptool-js marks with 0 but tests against null. */
export function mendSpiRegisters(loader: ESPLoader, chip: ChipFamily): void {
  if (chip === 'ESP8266') Object.assign(loader.chip, { SPI_MOSI_DLEN_OFFS: null, SPI_MISO_DLEN_OFFS: null });
}

const hasOddBitCount = (value: number) => value.toString(2).replaceAll('0', '').length % 2 === 1;

/** The protection, if any, under which a plain image would leave the board unable to start. */
export async function protectionOf(loader: ESPLoader, chip: ChipFamily): Promise<string | undefined> {
  if (chip === 'ESP8266') return undefined;
  if (chip === 'ESP32') {
    if (hasOddBitCount(((await loader.readReg(0x3ff5a000)) >>> 20) & 0x7f)) return 'flash encryption';
    return (await loader.readReg(0x3ff5a018)) & 0x30 ? 'secure boot' : undefined;
  }
  const { flashCryptCnt, parsedFlags } = await loader.getSecurityInfo();
  if (hasOddBitCount(flashCryptCnt)) return 'flash encryption';
  if (parsedFlags.SECURE_BOOT_EN) return 'secure boot';
  return parsedFlags.SECURE_DOWNLOAD_ENABLE ? 'secure download mode' : undefined;
}
