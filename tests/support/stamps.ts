import { createHash } from 'node:crypto';
import { xorChecksum } from '@shared/flasher/protocol';
import { STAMP_BYTES, STAMP_MARKER } from '@shared/firmware/stamp/block';
import { sampleImage } from '@simulator/board/sample-image';

/** A sample factory image and its OTA image, whose application has an empty block at each of these offsets. */
export function stampableImages(chip, { size = 0x20000, blocks = [0x400] } = {}) {
  const is8266 = chip === 'ESP8266';
  const factory = sampleImage(chip, size, 'shared');
  const app = factory.subarray(is8266 ? 0x1000 : 0x10000);
  for (const at of blocks) app.fill(0, at, at + STAMP_BYTES).write(STAMP_MARKER, at);
  const checked = app.subarray(0, app.length - (is8266 ? 0 : 32));
  checked[checked.length - 1] = xorChecksum(checked.subarray(is8266 ? 16 : 32, -16));
  if (!is8266) app.set(createHash('sha256').update(checked).digest(), checked.length);
  return { factory, ota: is8266 ? factory : app };
}

export function blockIn(image) {
  const at = Buffer.from(image).indexOf(STAMP_MARKER);
  return Buffer.from(image).subarray(at, at + STAMP_BYTES);
}

/** An image's stamp, read as the firmware reads it. */
export function stampIn(image) {
  const [, ...entries] = String(blockIn(image)).split('\0\0')[0].split('\0');
  return Object.fromEntries(entries.map((entry) => entry.split(/=(.*)/s, 2)));
}
