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

export const contentOfBase64 = (base64: string) => PREFIX + base64;

export function binaryContent(name: string, bytes: Uint8Array): string {
  if (bytes.length > MOST_BYTES)
    throw tooLarge(`${name} is larger than the limit of ${inMegabytes(MOST_BYTES)} for a file of a definition`);
  return contentOfBase64(btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join('')));
}

/** Where a chosen file is kept: under its name, unless another file has that, which some other setting may use. */
export function freePath(name: string, content: string, files: Record<string, string>): string {
  const plain = name.replace(/[^\w. -]/g, '_').replace(/^[. ]+/, '');
  let path = plain;
  for (let number = 2; Object.hasOwn(files, path) && files[path] !== content; number++)
    path = plain.replace(/(\.\w+)?$/, `_${number}$&`);
  return path;
}
