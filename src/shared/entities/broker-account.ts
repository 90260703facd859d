import { z } from 'zod';
import { isTopicFilter } from '../broker/topics';
import { defineEntity, type ItemOf } from './entity';

/** A filter is also written into other brokers' files, which take a line for each. */
const filter = z
  .string()
  .trim()
  .max(255)
  .refine(isTopicFilter, 'Must be a topic, in which + is any one level and a last # is all the rest')
  .refine((text) => !/^\$|\p{Cc}/u.test(text), 'Must not start with $, or hold a control character');

const filters = z.array(filter).max(100).default([]);

export const brokerAccountEntity = defineEntity({
  name: 'broker-accounts',
  singular: 'broker account',
  plural: 'broker accounts',
  idField: 'name',
  schema: z.object({
    name: z
      .string()
      .trim()
      .regex(/^[a-z\d][a-z\d_-]{0,63}$/, 'Must be up to 64 lower-case letters, digits, - and _')
      .meta({ label: 'User name', hint: 'Such as node-red', search: true, monospace: true, size: 2 }),
    read: filters.meta({ label: 'May read', hint: 'Topic filters, such as +/sensor/#', monospace: true, size: 2 }),
    write: filters.meta({ label: 'May write', hint: 'Such as barn/switch/+/command', monospace: true, size: 2 }),
    hash: z.string().optional().meta({ readOnly: true, writeOnly: true, hidden: true }),
  }),
});

export type BrokerAccount = ItemOf<typeof brokerAccountEntity>;
