import { createPrivateKey, createPublicKey, randomBytes } from 'node:crypto';
import type { Device } from '@shared/entities/device';

/** What precedes the 32 bytes of an X25519 key in PKCS #8 (RFC 8410). */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b656e04220420', 'hex');

export function generatePrivateKey(): string {
  const key = randomBytes(32);
  // Clamped, as Curve25519 keys are.
  key[0] = key[0]! & 248;
  key[31] = (key[31]! & 127) | 64;
  return key.toString('base64');
}

export function publicKeyOf(privateKey: string): string {
  const key = Buffer.concat([PKCS8_PREFIX, Buffer.from(privateKey, 'base64')]);
  const publicKey = createPublicKey(createPrivateKey({ key, format: 'der', type: 'pkcs8' }));
  return publicKey.export({ format: 'der', type: 'spki' }).subarray(-32).toString('base64');
}

/** What the server's WireGuard configuration needs to let the device in. */
export function peerEntryOf(name: string, { privateKey, address }: NonNullable<Device['wgConfig']>): string {
  return `[Peer]\n# ${name}\nPublicKey = ${publicKeyOf(privateKey)}\nAllowedIPs = ${address}/32\n`;
}
