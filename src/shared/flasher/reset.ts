import { hasFlowControl, isNativeUsb, isUsbJtag } from './adapters';
import type { Lines, PortInfo } from './port';

/** Line levels, each with the milliseconds for which it is held. */
export type ResetSequence = [lines: Lines, milliseconds: number][];

export const RELEASED = { dtr: false, rts: false };
const IN_RESET = { dtr: false, rts: true };
const BOOT_LOW = { dtr: true, rts: false };
const BOTH = { dtr: true, rts: true };

/** How long BOOT stays low after reset. The second is for boards whose capacitor on EN is large. */
const BOOT_HOLDS = [50, 550];

/** The USB JTAG/serial unit latches BOOT first, and forgets it if both lines are released. */
const OVER_USB_JTAG: ResetSequence = [
  [RELEASED, 100],
  [BOOT_LOW, 100],
  [BOTH, 0],
  [IN_RESET, 100],
  [RELEASED, 0],
];

/**
 * The ways into download mode, to be tried in turn. Straight from reset to BOOT is the only one for a board with no
 * capacitor on EN. Where the lines change one at a time, passing through both keeps reset from ending first.
 */
export function intoBootloader(port: PortInfo, setsLinesTogether: boolean): ResetSequence[] {
  if (isUsbJtag(port)) return [OVER_USB_JTAG];
  const straight: ResetSequence = [
    [RELEASED, 0],
    [BOTH, 0],
    [IN_RESET, 100],
  ];
  const throughBoth: ResetSequence = [
    [IN_RESET, 100],
    [BOTH, 0],
  ];
  // Flow control twitches RTS as bytes come in, which resets the chip unless DTR stays asserted.
  const end: ResetSequence = hasFlowControl(port) ? [] : [[RELEASED, 0]];
  return (setsLinesTogether ? [straight, throughBoth] : [throughBoth]).flatMap((start) =>
    BOOT_HOLDS.map((hold): ResetSequence => [...start, [BOOT_LOW, hold], ...end]),
  );
}

/** With flow control, the chip starts under both lines, and DTR stays asserted if it can outlast the closing port. */
export function intoFirmware(port: PortInfo, keepsLines: boolean): ResetSequence {
  if (hasFlowControl(port)) {
    const end: ResetSequence = keepsLines ? [] : [[RELEASED, 0]];
    return [[RELEASED, 0], [IN_RESET, 100], [BOTH, 100], [BOOT_LOW, 0], ...end];
  }
  // USB-OTG needs the longer times, and so does USB JTAG on the C5.
  return [
    [IN_RESET, isNativeUsb(port) ? 200 : 100],
    [RELEASED, isNativeUsb(port) ? 200 : 0],
  ];
}
