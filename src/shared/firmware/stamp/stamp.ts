import { z } from 'zod';
import { staticAddressSchema } from '../../entities/device';

/** Where a board looks for its Wi-Fi and its broker. */
export const networkSchema = z.object({
  wifi: z.array(z.object({ ssid: z.string(), password: z.string() })),
  address: staticAddressSchema.optional(),
  broker: z.object({ host: z.string(), port: z.number() }).optional(),
});

export type BoardNetwork = z.output<typeof networkSchema>;

/** The texts that take the place of a shared image's placeholders. */
export type StampedText = 'name' | 'version' | 'build' | 'user' | 'password' | 'ota' | 'hotspot' | 'web';

/** All that tells one device's firmware from another's of the same image. */
export interface Stamp {
  texts: Partial<Record<StampedText, string>>;
  network: BoardNetwork;
  /** What it used until now, as far as that differs. */
  fallback?: BoardNetwork;
  settings: Record<string, number>;
}

export const placeholderFor = (text: StampedText | 'unused') => `wbstamp-${text}`;

/** Stamped firmware says there, retained, which of its old `wifi` and `broker` it is on, or `none`. */
export const FALLBACK_ENDPOINT = 'fallback';

/** How a device gets its firmware, for its page. */
export interface StampingStatus {
  /** Why it cannot use its definition's shared image. */
  ownBuild?: string;
  /** Whether the image is in the library, so that it is flashed with no ESPHome. */
  isBuilt: boolean;
}
