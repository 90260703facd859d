import { ConnectionClosedByPeerError, EncryptionKeyInvalidError, EncryptionRequiredError } from 'esphome-client';
import { AppError, codeOf, messageOf } from '@shared/api/errors';
import { NativeError } from './native-error';

const NETWORK_CAUSES: Record<string, string> = {
  ECONNREFUSED: 'refuses the connection. Check the port, and that its firmware has api:.',
  ENOTFOUND: 'is a name that this computer cannot look up.',
  EAI_AGAIN: 'is a name that this computer cannot look up just now.',
  EHOSTUNREACH: "cannot be reached. Is the device switched on, and on this computer's network?",
  ENETUNREACH: 'is on a network that this computer has no way to.',
  ETIMEDOUT: "does not answer. Is the device switched on, and on this computer's network?",
};

/** What a user should be told of an error of the library's, the network's or ours. */
export function failureOf(error: unknown, address: string, mac?: string): NativeError {
  if (error instanceof NativeError) return error;
  if (error instanceof AppError) return new NativeError('unreachable', error.message);
  if (error instanceof EncryptionRequiredError)
    return new NativeError(
      'key_needed',
      `The device at ${address} needs an encryption key. It is in its file, under api: encryption: key.`,
    );
  if (error instanceof EncryptionKeyInvalidError)
    return new NativeError('wrong_key', `The encryption key is wrong: the device at ${address} refuses it.`, mac);
  const code = codeOf(error) ?? '';
  if (code === 'PEER_PLAINTEXT_DURING_NOISE')
    return new NativeError(
      'not_encrypted',
      `A key is set, but the device at ${address} answers unencrypted, so it is not trusted. If its firmware has no key, remove the key here.`,
    );
  if (Object.hasOwn(NETWORK_CAUSES, code)) return new NativeError('unreachable', `${address} ${NETWORK_CAUSES[code]}`);
  if (error instanceof ConnectionClosedByPeerError || ['PEER_CLOSED_NOISE', 'ECONNRESET', 'EPIPE'].includes(code))
    return new NativeError(
      'unreachable',
      `The device at ${address} closed the connection. It may be restarting, or have as many clients as it takes.`,
    );
  if (/^E[A-Z]+$/.test(code)) return new NativeError('unreachable', `${address} cannot be reached (${code}).`);
  return new NativeError(
    'bad_data',
    `What answers at ${address} does not keep to ESPHome's native API. ${messageOf(error).slice(0, 200)}`,
  );
}
