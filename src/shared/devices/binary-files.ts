import { inMegabytes } from '../api/limits';
import { tooLarge } from '../api/errors';

/** A definition's files are text in JSON, so a font or an image is kept as a data URL. */
const PREFIX = 'data:application/octet-stream;base64,';

/** A definition is saved in one request. */
const MOST_BYTES = 4 * 2 ** 20;

export const isBinaryPath = (path: string) =>
  /\.(ttf|otf|woff2?|pcf|png|jpe?g|gif|bmp|webp|wav|flac|mp3|opus|tflite|bin)$/i.test(path);

/** The base64 of a file that is not text. */
export const base64In = (content: string) => (content.startsWith(PREFIX) ? content.slice(PREFIX.length) : undefined);

export function binaryContent(name: string, bytes: Uint8Array): string {
  if (bytes.length > MOST_BYTES)
    throw tooLarge(`${name} is larger than the limit of ${inMegabytes(MOST_BYTES)} for a file of a definition`);
  return PREFIX + btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
}
