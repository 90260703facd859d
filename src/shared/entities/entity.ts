import type { z } from 'zod';
import type { EntityAccess } from '../accounts/permissions';
import './field-meta';

export type Fields = Record<string, unknown>;

/** What the store adds to every record. */
export interface RecordStamp {
  id: string;
  created: string;
  _updated?: string;
  _revision: number;
}

export type Item<F = Fields> = F & RecordStamp;

export interface Entity<F extends Fields = Fields, Name extends string = string> {
  /** Plural and lower case: the route, the notification topic and the file name. */
  name: Name;
  /** For people, in lower case: `device board`, `device boards`. */
  singular: string;
  plural: string;
  schema: z.ZodType<F>;
  /** Set by `defineEntity`, for one of `LATER_LISTS`. */
  yieldsName?: boolean;
  /** Made by a user. Its API says who may use it, and no permission does. */
  isObject?: boolean;
  /** The field that is the id. Without one, ids are generated. */
  idField?: string;
  access?: EntityAccess;
  /** Masks secrets that `secret: true` cannot reach, such as those inside free text. Must not change its argument. */
  redact?(item: Item<F>): Item<F>;
  /** A record's secrets, where `redact` hides more than those. By default they are all that a list hides. */
  secretsOf?(item: Item<F>): string[];
}

export type ItemOf<E> = E extends Entity<infer F> ? Item<F> : never;

/** The name keeps its literal type, from which the keys of its routes are made. */
export function defineEntity<F extends Fields, Name extends string>(entity: Entity<F, Name>): Entity<F, Name> {
  return LATER_LISTS.includes(entity.name) ? { ...entity, yieldsName: true } : entity;
}

/** The lists that came after the first release, when a user's object may have had their name. That object keeps it. */
export const LATER_LISTS = [
  'broker-accounts',
  'sites',
  'workorders',
  'work-entries',
  'folders',
  'rollouts',
  'alertrules',
  'notifiers',
  'dashboards',
];

/** The name that such a list has beside an object of its own name. No object's name has a dot. */
export const qualifiedName = (name: string) => `wirebench.${name.toLowerCase()}`;

/** Stands for a secret wherever secrets are not shown. */
export const SECRET_MASK = '••••••••';
