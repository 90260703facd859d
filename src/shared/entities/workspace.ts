import { z } from 'zod';
import { MENU_ICONS } from '../accounts/menu';
import { defineEntity, type ItemOf } from './entity';

const menuItemSchema = z.object({
  name: z.string().trim().min(1, 'Required'),
  icon: z
    .string()
    .default('point')
    .meta({ examples: [...MENU_ICONS] }),
  type: z.string().trim().min(1, 'Required').meta({ hint: 'A screen such as "devices", or "create", or "link"' }),
  path: z.string().default('').meta({ hint: 'The rest of the address; for "create", the kind of template' }),
});

export const workspaceEntity = defineEntity({
  name: 'workspaces',
  singular: 'workspace',
  plural: 'workspaces',
  idField: 'name',
  schema: z.object({
    name: z.string().trim().min(1, 'Required'),
    label: z.string().optional(),
    default: z.boolean().default(false).meta({ hint: 'Opens first after signing in' }),
    menu: z.record(z.string(), z.array(menuItemSchema)).default({}).meta({ keyName: 'section', size: 2 }),
  }),
});

export type Workspace = ItemOf<typeof workspaceEntity>;
export type MenuItem = z.output<typeof menuItemSchema>;
