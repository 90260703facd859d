import { z } from 'zod';
import { hostnameSchema } from '../entities/device';
import { apiAddressSchema, apiKeySchema } from '../links/native-address';

/** All but `device` and `definition` is the board's own word. */
export interface FoundBoard {
  hostname: string;
  friendlyName?: string;
  address?: string;
  mac?: string;
  /** Of ESPHome. */
  version?: string;
  foundBy: ('mdns' | 'broker')[];
  /** False where there is only what it once left on the broker. */
  answered: boolean;
  /** Where it offers the native API. */
  apiAddress?: string;
  needsKey: boolean;
  /** How many entities it has announced on the broker. */
  entities: number;
  /** The device that it already is. */
  device?: string;
  /** That device's definition, or the one that it would be a further device of. */
  definition?: string;
}

export interface Findings {
  boards: FoundBoard[];
  /** Why one of the two ways could not be tried, or gave only part. */
  problems: string[];
}

export const foundAdoptionSchema = z.object({
  hostname: hostnameSchema,
  address: apiAddressSchema
    .optional()
    .meta({ description: 'Of its native API. Without it, it is adopted on the broker' }),
  key: apiKeySchema.optional().meta({ secret: true }),
});

export const needsItsFile = (hostname: string) =>
  `${hostname} offers no native API and has announced no entities on the broker, so it needs its file. Link the folder that holds its YAML.`;

/** Whether adopting it can work with no native API. */
export const isAdoptableOnBroker = ({ foundBy, entities, definition }: FoundBoard) =>
  definition !== undefined || (foundBy.includes('broker') && entities > 0);
