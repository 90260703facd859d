import { exactText } from '../text/json-text';
import { isPlainObject } from '../values';
import type { Battery } from './device-state';
import { numberOf } from '../links/payload';

/** What Wirebench reads from a keep-alive. Each part is optional, and one of the wrong type is passed over. */
export interface KeepAliveFacts {
  version?: string;
  volts?: number;
  percent?: number;
  mode?: string;
  /** Seconds until the next one is due. */
  interval?: number;
}

const shortText = (value: unknown) =>
  (typeof value === 'string' && value !== '') || typeof value === 'number' ? exactText(value).slice(0, 100) : undefined;

export function readKeepAlive(data: unknown): KeepAliveFacts {
  if (!isPlainObject(data)) return {};
  const interval = numberOf(data.interval);
  return {
    version: shortText(data.fw_version),
    volts: [data.voltage]
      .flat()
      .map(numberOf)
      .findLast((volts) => volts !== undefined),
    percent: numberOf(data.battery),
    mode: shortText(data.mode),
    interval: interval !== undefined && interval > 0 ? interval : undefined,
  };
}

/** One lithium cell, and 12 V and 24 V lead-acid batteries at rest. Less than 2 V may be a bare ADC reading. */
const USUAL_BATTERIES = [
  { from: 2, to: 4.4, emptyVolts: 3.3, fullVolts: 4.2 },
  { from: 9, to: 15, emptyVolts: 11.8, fullVolts: 12.7 },
  { from: 18, to: 30, emptyVolts: 23.6, fullVolts: 25.4 },
];

const usualBatteryAt = (volts = NaN) => USUAL_BATTERIES.find(({ from, to }) => volts >= from && volts <= to);

export const isUsualVoltage = (volts?: number) => usualBatteryAt(volts) !== undefined;

/**
 * A reported level wins. Otherwise it lies on the straight line between the empty and the full voltage. A battery that
 * has sunk out of every usual range is still of the kind that it was at `usualVolts`.
 */
export function batteryOf(
  { volts, percent, usualVolts }: Battery & { usualVolts?: number },
  range: { emptyVolts?: number; fullVolts?: number } = {},
): Battery | undefined {
  if (percent === undefined && volts !== undefined) {
    const usual = usualBatteryAt(volts) ?? usualBatteryAt(usualVolts);
    const { emptyVolts, fullVolts } = range.fullVolts === undefined && usual ? usual : range;
    if (emptyVolts === undefined || fullVolts === undefined) return { volts };
    percent = (100 * (volts - emptyVolts)) / (fullVolts - emptyVolts);
  }
  return percent === undefined ? undefined : { percent: Math.round(Math.min(100, Math.max(0, percent))), volts };
}
