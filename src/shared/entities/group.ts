import { z } from 'zod';
import { PERMISSION_NAMES, PERMISSIONS, permissionsOf } from '../accounts/permissions';
import { defineEntity, type ItemOf } from './entity';

export const groupEntity = defineEntity({
  name: 'groups',
  singular: 'group',
  plural: 'groups',
  idField: 'name',
  schema: z.object({
    name: z.string().trim().min(1, 'Required'),
    workspaces: z
      .array(z.string())
      .default([])
      .meta({ hint: 'The menus that its members see', refersTo: 'workspaces' }),
    admin: z.boolean().optional().meta({ hint: 'Admins can change everything, and run code on this computer' }),
    permissions: z.array(z.enum(PERMISSION_NAMES)).optional().meta({ size: 2 }),
  }),
});

export type Group = ItemOf<typeof groupEntity>;

export function permissionsLabel(group: Group): string {
  const labels = permissionsOf(group).map((name) => PERMISSIONS[name].label);
  return group.admin ? 'All' : labels.join(', ') || 'None';
}
