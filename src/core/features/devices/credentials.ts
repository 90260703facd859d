import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { Device } from '@shared/entities/device';

export const generatePassword = () => randomBytes(16).toString('hex');

const digestOf = (password: string | Buffer) => createHash('sha256').update(password).digest();

/** Why a device may not sign in to the broker, or nothing if it may. */
export function signInRefusal(device: Device | undefined, password: Buffer): string | undefined {
  if (!device?.mqttPassword) return 'There is no device with this name. If it was renamed, update its firmware';
  if (timingSafeEqual(digestOf(device.mqttPassword), digestOf(password))) return undefined;
  return 'Wrong password. If it was rotated, flash the device again';
}
