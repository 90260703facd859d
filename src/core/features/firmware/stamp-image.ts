import { createHash } from 'node:crypto';
import { firstAppOffset, readImage } from '@shared/flasher/esp-image';
import { ERASED, SECTOR_SIZE, xorChecksum } from '@shared/flasher/protocol';
import { cannotStamp, STAMP_BYTES, STAMP_MARKER, stampBlock } from '@shared/firmware/stamp/block';
import type { Stamp } from '@shared/firmware/stamp/stamp';

/** Arduino's loader has the first sector of an ESP8266's image. */
const ESP8266_APP_OFFSET = 0x1000;
/** A signature follows its image at once, or in the next whole sector; old tools pad to 64 KB before that. */
const SIGNATURE_REACH = 0x10000 + 2 * SECTOR_SIZE;

function blockOffsetIn(bytes: Buffer): number {
  const at = bytes.indexOf(STAMP_MARKER);
  if (at < 0) throw cannotStamp('it has no marker for a stamp. It was not built as a shared image.');
  if (bytes.includes(STAMP_MARKER, at + 1))
    throw cannotStamp('it has two markers for a stamp, so it is not known which is read. Build it again.');
  if (at + STAMP_BYTES > bytes.length) throw cannotStamp('it is cut short. Build it again.');
  return at;
}

function appOffsetIn(image: Buffer): number {
  const first = readImage(image);
  if (first?.chip === 'ESP8266') return first.length <= ESP8266_APP_OFFSET ? ESP8266_APP_OFFSET : 0;
  return first?.isApp ? 0 : (firstAppOffset(image) ?? 0);
}

/** The same image and values give the same id, and so the same bytes. */
export function withBuildId(stamp: Stamp, image: string): Stamp & { texts: { build: string } } {
  const digest = createHash('sha256').update(image).update(stampBlock(stamp)).digest('hex');
  return { ...stamp, texts: { ...stamp.texts, build: `b${digest.slice(0, 11)}` } };
}

/** A copy of a twin's program, which has no checksums. */
export function stampProgram(program: Buffer, stamp: Stamp): Buffer {
  const stamped = Buffer.from(program);
  stamped.set(stampBlock(stamp), blockOffsetIn(program));
  return stamped;
}

/** A copy of a chip's factory or OTA image, with the application's checksum and digest mended. */
export function stampImage(image: Buffer, stamp: Stamp): Buffer {
  const [at, block] = [blockOffsetIn(image), stampBlock(stamp)];
  const start = appOffsetIn(image);
  const app = readImage(image.subarray(start));
  if (!app || app.truncated) throw cannotStamp('it is no whole image for an ESP chip. Build it again.');
  if (!app.segments.some(([from, to]) => start + from <= at && at + STAMP_BYTES <= start + to))
    throw cannotStamp('its block for a stamp is not inside one segment of the application.');
  const [checksumAt, end] = [start + app.checksumAt, start + app.length];
  if (image.subarray(end, end + SIGNATURE_REACH).some((byte) => byte !== ERASED && byte !== 0))
    throw cannotStamp(
      'it is signed, and a stamp would break the signature. Turn the shared image off for this definition.',
    );

  const stamped = Buffer.from(image);
  stamped.set(block, at);
  stamped[checksumAt] = xorChecksum(block, xorChecksum(image.subarray(at, at + STAMP_BYTES), image[checksumAt]));
  if (end > checksumAt + 1)
    stamped.set(
      createHash('sha256')
        .update(stamped.subarray(start, checksumAt + 1))
        .digest(),
      checksumAt + 1,
    );
  return stamped;
}
