import { z } from 'zod';
import { defineEntity, type ItemOf } from './entity';

export const tokenEntity = defineEntity({
  name: 'tokens',
  singular: 'API token',
  plural: 'API tokens',
  idField: 'name',
  schema: z.object({
    name: z.string().trim().min(1, 'Required').meta({ hint: 'What it is for', search: true }),
    group: z
      .string()
      .min(1, 'Required')
      .meta({ hint: 'It may do what this group may', refersTo: 'groups', search: true }),
    createdBy: z.string().optional().meta({ readOnly: true }),
    digest: z.string().optional().meta({ readOnly: true, writeOnly: true, hidden: true }),
  }),
});

export type ApiToken = ItemOf<typeof tokenEntity>;
