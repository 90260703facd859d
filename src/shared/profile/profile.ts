import { z } from 'zod';

const text = z.string().max(1000);
export const MOST_ENTITIES = 2000;

const entitySchema = z.object({
  /** Such as `sensor` or `climate`. */
  kind: text,
  id: text,
  /** Both are empty for one that is called after the device that runs it. */
  name: text,
  objectId: z.string().regex(/^[\w-]{0,1000}$/),
  platform: text,
  /** The C++ classes that its driver derives from. */
  ancestors: z.array(text),
  /** Its configuration, with defaults. Times are in seconds, and an automation is `true`. */
  settings: z.record(z.string(), z.unknown()),
  /** The arguments of what the firmware calls on it, by method. */
  calls: z.record(z.string(), z.array(z.unknown())),
});

/** What ESPHome makes of a configuration. `resources/esphome/wirebench_profile` writes it, and kits carry it. */
export const profileSchema = z.object({
  /** The version that resolved it. */
  esphome: text,
  name: text,
  mqtt: z.object({ broker: text, port: z.int(), prefix: text, hasUsername: z.boolean() }).nullable(),
  /** The chip's section, with its board and variant. */
  hardware: z.record(text, z.object({ board: text.nullable(), variant: text.nullable() })).optional(),
  hasApi: z.boolean(),
  isOtaProtected: z.boolean(),
  /** Those that are not internal. */
  entities: z.array(entitySchema).max(MOST_ENTITIES, `It has more than ${MOST_ENTITIES} entities`),
});

export type Profile = z.output<typeof profileSchema>;
export type ResolvedEntity = z.output<typeof entitySchema>;

/** How far a definition's subsystems are known. All but `ready` may lack what is hand-written. */
export interface ProfileStatus {
  state: 'ready' | 'resolving' | 'needs-consent' | 'no-esphome' | 'refused';
  /** What a user should know or do. */
  message?: string;
}

/** With the name, topic prefix and broker that the definition's own YAML sets, and the ESPHome that said so. */
export type ProfileView = ProfileStatus & Partial<Record<'esphome' | 'name' | 'prefix' | 'broker', string>>;

export const storedProfileSchema = z.object({
  /** A digest of the definition's name, its content, and the device's substitutions that it uses. */
  id: text,
  definition: text,
  /** The version of the definition's configuration on its own. */
  content: text,
  profile: profileSchema,
});

export type StoredProfile = z.output<typeof storedProfileSchema>;
