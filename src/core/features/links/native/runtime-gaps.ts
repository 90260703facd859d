import { getCiphers } from 'node:crypto';
import { CipherState, NoiseHandshakeError } from 'esphome-client';

interface Keyed {
  k: Buffer | null;
  n: bigint;
  updateNonce(): Buffer;
}

function withResolvers() {
  const settlers = {};
  const promise = new Promise((resolve, reject) => Object.assign(settlers, { resolve, reject }));
  return { promise, ...settlers };
}

/** Electron's BoringSSL does not offer Noise's cipher through `node:crypto`. */
export async function switchToJavaScriptCipher(): Promise<void> {
  const { chacha20poly1305 } = await import('@noble/ciphers/chacha.js');
  const method = (direction: 'encrypt' | 'decrypt') =>
    function (this: Keyed, associated: Buffer, data: Buffer): Buffer {
      if (!this.k) return data;
      try {
        const result = chacha20poly1305(this.k, this.updateNonce(), associated)[direction](data);
        this.n++;
        return Buffer.from(result);
      } catch (cause) {
        throw new NoiseHandshakeError('Authentication failed', 'AUTH_FAILED', { cause });
      }
    };
  Object.assign(CipherState.prototype, { EncryptWithAd: method('encrypt'), DecryptWithAd: method('decrypt') });
}

let filled: Promise<void> | undefined;

/** The library is written for Node 22. This is all that the parts used here miss in Node 20 and in Electron. */
export function fillRuntimeGaps(): Promise<void> {
  if (!('withResolvers' in Promise))
    Object.defineProperty(Promise, 'withResolvers', { value: withResolvers, writable: true, configurable: true });
  return (filled ??= getCiphers().includes('chacha20-poly1305') ? Promise.resolve() : switchToJavaScriptCipher());
}
