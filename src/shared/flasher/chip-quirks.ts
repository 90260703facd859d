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
