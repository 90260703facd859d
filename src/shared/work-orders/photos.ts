export const MAX_PHOTO_BYTES = 10 * 1024 * 1024;

const HEAD_LENGTH = 16;

/** How each begins, with one character for a byte. */
const BEGINNINGS = {
  'image/jpeg': /^\xff\xd8\xff[\xc0-\xfe]/,
  'image/png': /^\x89PNG\r\n.\n.{4}IHDR/s,
  'image/webp': /^RIFF.{4}WEBPVP8[ LX]/s,
};

export const PHOTO_TYPES = Object.keys(BEGINNINGS);
export const NO_PHOTO = 'A photo must be a JPEG, PNG or WebP image';

/** By its bytes, never by its name. None of these formats can hold a script, as SVG can. */
export function photoTypeOf(bytes: Uint8Array): string | undefined {
  if (bytes.length <= HEAD_LENGTH) return undefined;
  const head = String.fromCharCode(...bytes.subarray(0, HEAD_LENGTH));
  return Object.entries(BEGINNINGS).find(([, beginning]) => beginning.test(head))?.[0];
}
