import type { Lines } from './port';

/** Line levels, each with the milliseconds for which it is held. */
export type ResetSequence = [lines: Lines, milliseconds: number][];

export const RELEASED = { dtr: false, rts: false };
const IN_RESET = { dtr: false, rts: true };
const BOOT_LOW = { dtr: true, rts: false };
const BOTH = { dtr: true, rts: true };

/** Windows sets one line at a time; passing through both keeps it from releasing reset before BOOT is low. */
export const intoBootloader = (bootHold: number): ResetSequence => [
  [IN_RESET, 100],
  [BOTH, 0],
  [BOOT_LOW, bootHold],
  [RELEASED, 0],
];

/** The USB JTAG/serial unit of the S3 and C3 latches BOOT first, and forgets it if both lines are released. */
export const INTO_BOOTLOADER_OVER_USB_JTAG: ResetSequence = [
  [RELEASED, 100],
  [BOOT_LOW, 100],
  [BOTH, 0],
  [IN_RESET, 100],
  [RELEASED, 0],
];

export const INTO_FIRMWARE: ResetSequence = [
  [IN_RESET, 100],
  [RELEASED, 0],
];
