/** What a group can be given. Whatever no permission names is for admins. */
export const PERMISSIONS = {
  viewDevices: { label: 'See devices', hint: 'With their readings, history, alerts and sites' },
  controlDevices: { label: 'Control devices', hint: 'Send them commands, and change their settings' },
  writeNotes: { label: 'Write notes', hint: "In a device's logbook" },
  flashBoards: { label: 'Flash boards', hint: 'Build, flash, update and replace. Firmware holds passwords' },
  editDevices: { label: 'Add and edit devices', hint: 'But not their substitutions, which can run code' },
  editSites: { label: 'Add and edit sites', hint: 'Set their Wi-Fi and broker' },
  carryKits: { label: 'Carry field kits', hint: 'Import and export them. Kits hold passwords' },
  doWorkOrders: { label: 'Work through work orders', hint: 'Tick their steps, and add notes, readings and photos' },
  writeWorkOrders: { label: 'Write work orders', hint: 'Create, change and delete them' },
} as const;

export type Permission = keyof typeof PERMISSIONS;

export const PERMISSION_NAMES = Object.keys(PERMISSIONS) as Permission[];

/** Whom a user's API, task or page is for: admins, anyone signed in, everyone, or admins and the named groups. */
export type Audience = 'admin' | 'user' | 'public' | { groups: string[] };

/** Who may do something: an audience, or admins and the groups with a permission. */
export type Access = Audience | Permission;

/** Who may list and read an entity's records, create and update them, and delete them. Each defaults to admins. */
export type EntityAccess = Partial<Record<'read' | 'write' | 'delete', Access>>;

/** What a permission is of no use without. All of them are about devices, and so need the sight of those too. */
const NEEDS: Partial<Record<Permission, Permission>> = { carryKits: 'flashBoards', writeWorkOrders: 'doWorkOrders' };

/** What a group's members may do: what it was given, and what that needs. */
export function permissionsOf(group?: { admin?: boolean; permissions?: Permission[] }): Permission[] {
  const given = (group?.permissions ?? []).flatMap((name) => [name, NEEDS[name], 'viewDevices']);
  return PERMISSION_NAMES.filter((name) => group?.admin || given.includes(name));
}

/** All that is needed of a user to tell what they may do. */
export interface Rights {
  /** The name of the user's group. */
  type: string;
  admin: boolean;
  permissions: Permission[];
}

/** Differs whenever what a user may do does. */
export const rightsText = ({ type, admin, permissions }: Rights) => JSON.stringify([type, admin, permissions]);

/** The one check, for the core and the page alike. */
export function permits(access: Access = 'admin', user?: Rights): boolean {
  if (access === 'public' || user?.admin) return true;
  if (!user || access === 'admin') return false;
  if (typeof access === 'object') return access.groups.includes(user.type);
  return access === 'user' || user.permissions.includes(access);
}

/**
 * Users' code lends its caller an admin's rights. Code that is open to anyone signed in does not lend them to a group
 * with permissions, which say all that it may do.
 */
export const keepsOwnRights = (audience: Audience, user?: Rights) =>
  audience === 'user' && user?.admin === false && user.permissions.length > 0;
