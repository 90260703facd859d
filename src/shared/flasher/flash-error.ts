import { messageOf } from '../api/errors';
import { describeFailure } from '../firmware/build';

export const FLASH_ERROR_CODES = [
  'failed_initialize',
  'fetch_manifest_failed',
  'not_supported',
  'failed_firmware_download',
  'write_failed',
  'cancelled',
] as const;
export type FlashErrorCode = (typeof FLASH_ERROR_CODES)[number];

export const flashMessages = {
  needsChromium: 'You need Chrome, Opera or Edge to upload the code to the device.',
  choosePort: 'Connect your device and click select to chose the port.',
  holdBoot: 'Please hold the Boot button of your ESP32 board.',
  failedInitialize:
    'Failed to initialize. Try resetting your device or holding the BOOT button while clicking INSTALL.',
  writeFailed: 'Error writing the device. Check that the USB connection and serial port are correctly configured.',
  md5Mismatch: 'MD5 of file does not match data in flash!',
};

export interface FlashFailure {
  code: FlashErrorCode;
  message: string;
  /** The cause, and what to try. */
  hint?: string;
}

export class FlashError extends Error {
  constructor(
    readonly code: FlashErrorCode,
    message: string,
    readonly hint?: string,
  ) {
    super(message);
    this.name = 'FlashError';
  }
}

export const refusal = (message: string, hint?: string) => new FlashError('not_supported', message, hint);
export const cancelled = (hint?: string) => new FlashError('cancelled', 'Cancelled.', hint);

export function failureOf(error: unknown): FlashFailure {
  return error instanceof FlashError
    ? { code: error.code, message: error.message, hint: error.hint }
    : { code: 'write_failed', message: flashMessages.writeFailed, hint: messageOf(error) };
}

/** How a flash's job ended, from its failure or from the words for its success. */
export function jobEndOf(end: FlashFailure | string): ['succeeded' | 'cancelled' | 'failed', message: string] {
  if (typeof end === 'string') return ['succeeded', end];
  return [end.code === 'cancelled' ? 'cancelled' : 'failed', describeFailure(end)];
}
