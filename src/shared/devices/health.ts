import type { Subsystem, SubsystemMonitor } from '../definitions/subsystem';
import { numberOf } from '../links/payload';
import { isPlainObject } from '../values';

/** How a board is doing, as far as it says. */
export interface Health {
  /** In dBm. */
  signal?: number;
  /** When it last started, by Wirebench's clock. */
  startedAt?: number;
  /** In bytes. */
  freeMemory?: number;
  resetReason?: string;
}

const SECONDS: Record<string, number> = { s: 1, min: 60, h: 3600, d: 86_400 };
const BYTES: Record<string, number> = { B: 1, kB: 1024, KB: 1024, KiB: 1024 };

const UPTIME = /up[ _]*time/i;

/** The seconds in one unit of a monitor that is an uptime sensor. */
export const uptimeUnitOf = ({ endpoint, reading }: SubsystemMonitor) =>
  UPTIME.test(endpoint) && reading.kind === 'number' && Object.hasOwn(SECONDS, reading.unit ?? '')
    ? SECONDS[reading.unit!]
    : undefined;

const startOf = (at: number | undefined, seconds: number | undefined) =>
  at !== undefined && seconds !== undefined && seconds >= 0 && seconds * 1000 < at
    ? Math.round(at - seconds * 1000)
    : undefined;

/** What firmware that was built here says on `health`. */
export function readHealth(report: unknown, at: number): Health {
  const { uptime, signal, freeMemory, resetReason } = isPlainObject(report) ? report : {};
  return {
    signal: numberOf(signal),
    startedAt: startOf(at, numberOf(uptime)),
    freeMemory: numberOf(freeMemory),
    resetReason: typeof resetReason === 'string' ? resetReason.slice(0, 100) : undefined,
  };
}

/** For other firmware: from the sensors that ESPHome's users add for this, known by their unit and their name. */
export function healthFromSensors(
  subsystems: Subsystem[],
  valueAt: (endpoint: string) => { text: string; at?: number } | undefined,
): Health {
  function find(named: RegExp, units?: Record<string, number>) {
    for (const { name, monitors } of subsystems) {
      const [monitor] = monitors;
      const value = monitor && named.test(name.replace(/[\W_]+/g, ' ')) ? valueAt(monitor.endpoint) : undefined;
      if (!monitor || !value) continue;
      const unit = monitor.reading.kind === 'number' ? monitor.reading.unit : undefined;
      const number = numberOf(value.text);
      if (!units) return { ...value, number: undefined };
      if (unit && Object.hasOwn(units, unit) && number !== undefined)
        return { ...value, number: number * units[unit]! };
    }
    return undefined;
  }
  const uptime = find(UPTIME, SECONDS);
  return {
    signal: find(/wi ?fi|^signal|^rssi/i, { dBm: 1, dB: 1 })?.number,
    startedAt: startOf(uptime?.at, uptime?.number),
    freeMemory: find(/^(?!.*(psram|block|min)).*free/i, BYTES)?.number,
    resetReason: find(/re(set|start|boot) (reason|cause)/i)?.text.slice(0, 100),
  };
}
