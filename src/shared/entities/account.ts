import { z } from 'zod';
import { defineEntity, type ItemOf } from './entity';

export const emailSchema = z.string().trim().pipe(z.email('Must be a valid email address'));
export const passwordSchema = z.string().min(6, 'Must have at least 6 characters').max(1000);

export const accountEntity = defineEntity({
  name: 'accounts',
  singular: 'user',
  plural: 'users',
  idField: 'username',
  schema: z.object({
    username: emailSchema.meta({ label: 'Email', search: true }),
    type: z.string().min(1, 'Required').meta({ hint: "The user's group", refersTo: 'groups', search: true }),
    password: passwordSchema.meta({ secret: true, writeOnly: true }),
    createdAt: z.string().optional().meta({ label: 'Created', readOnly: true, format: 'date-time' }),
    lastLogin: z.string().optional().meta({ readOnly: true, format: 'date-time' }),
    from: z.string().default('admin').meta({ readOnly: true }),
  }),
});

export type Account = ItemOf<typeof accountEntity>;
