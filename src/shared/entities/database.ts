import { z } from 'zod';
import { defineEntity } from './entity';

export const databaseEntity = defineEntity({
  name: 'databases',
  singular: 'database',
  plural: 'databases',
  idField: 'name',
  schema: z.object({
    name: z
      .string()
      .trim()
      .regex(/^[\p{L}\p{N}_][\p{L}\p{N}_ .-]*$/u, 'Only letters, numbers, spaces, "_", "-" and "."')
      .max(64),
  }),
});

/** An entry of a free-form database. Its id is `{database}/{key}`. */
export const databaseEntryEntity = defineEntity({
  name: 'databaseentries',
  singular: 'database entry',
  plural: 'database entries',
  schema: z.object({
    database: z.string().meta({ refersTo: 'databases', static: true }),
    key: z.string().min(1, 'Required').meta({ static: true }),
    value: z.unknown().optional(),
  }),
});

export interface DatabaseSummary {
  id: string;
  name: string;
  /** `records` are those of an entity, and are validated; `free-form` takes any JSON. */
  kind: 'records' | 'free-form';
  count: number;
}

export interface DatabaseEntry {
  key: string;
  value: unknown;
}
