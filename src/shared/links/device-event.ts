import type { KeptPayload } from './payload';
import type { Address } from './mqtt-topics';

/** The endpoints that every device has, whatever its entities. */
export const DEVICE_ENDPOINTS = {
  presence: 'status',
  version: 'version',
  build: 'build',
  keepalive: 'keepalive',
  /** JSON `{uptime, signal, freeMemory, resetReason}`. */
  health: 'health',
  log: 'debug',
  /** A simulation says `true` here just before its birth message, and `ended` when it is stopped. */
  simulation: 'simulated',
} as const;

/** What a message of a device means, whichever link brought it. */
export interface DeviceEvent extends Address {
  /** A `presence` is `online` or `offline`, and an `address` is the device's IP address. */
  type: keyof typeof DEVICE_ENDPOINTS | 'address' | 'reading' | 'command';
  payload: KeptPayload;
}

export const isBirth = ({ type, payload }: DeviceEvent) => type === 'presence' && payload.value === 'online';
export const isLeaving = ({ type, payload }: DeviceEvent) => type === 'presence' && payload.value === 'offline';
