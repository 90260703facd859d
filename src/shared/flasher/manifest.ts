import { z } from 'zod';
import { serialTypeSchema } from '../entities/firmware';
import { messageOf } from '../api/errors';
import { validate } from '../api/validation';
import { FlashError } from './flash-error';

export const MAX_MANIFEST_BYTES = 1024 * 1024;

/** JSON has no hex numbers, so people write offsets as `"0x10000"` too. */
const offset = z.preprocess(
  (value) => (typeof value === 'string' && /^(0x[\da-f]+|\d+)$/i.test(value) ? Number(value) : value),
  z.number().int().min(0),
);

/** The manifest of ESP Web Tools. */
export const manifestSchema = z.object({
  name: z.string().trim().min(1).max(200),
  version: z.union([z.string().max(100), z.number().transform(String)]).default(''),
  builds: z
    .array(
      z.object({
        chipFamily: z.string().max(40),
        serialType: serialTypeSchema,
        parts: z
          .array(z.object({ path: z.string().min(1).max(1000), offset }))
          .min(1)
          .max(32),
      }),
    )
    .min(1)
    .max(32),
});
export type Manifest = z.output<typeof manifestSchema>;

export function parseManifest(bytes: Uint8Array, fileName: string): Manifest {
  try {
    if (bytes.length > MAX_MANIFEST_BYTES) throw new Error('A manifest is at most 1 MB.');
    return validate(manifestSchema, JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes)));
  } catch (error) {
    const message = `${fileName} is not an ESP Web Tools manifest in UTF-8 JSON.`;
    throw new FlashError('fetch_manifest_failed', message, messageOf(error));
  }
}

export const fileNameOf = (path: string) => path.split(/[\\/]/).at(-1)!;
